//! The answer, from the top: a sentence, the options side by side, then why.

mod bill;
mod config;
mod grade;
mod latency;
mod left_out;
mod notice;
mod panels;
mod summary;
mod why;

use std::time::Duration;

use leptos::prelude::*;
use tepid::study::Table;

pub use self::bill::Bills;
pub use self::config::ConfigToPaste;
pub use self::grade::grade;
pub use self::latency::Latency;
use self::left_out::LeftOut;
pub use self::left_out::left_out;
use self::notice::{Notice, Typos};
pub use self::panels::Panels;
pub use self::summary::options_table;
use self::summary::{Comparison, Headline};
use self::why::Story;
pub use self::why::Why;
use crate::state::{Activity, State};
use crate::widgets::text_table;

const NOTICEABLE: Duration = Duration::from_millis(350);
const SLOW_TO_SETTLE: Duration = Duration::from_millis(1200);

/// A view for each option, kept while the results change so that canvases are redrawn and not rebuilt.
fn for_each_option(view: impl Fn(usize) -> AnyView + Clone + Send + 'static) -> AnyView {
    let state = State::get();
    let count = Memo::new(move |_| state.with_results(|results| results.answer.options.len()));
    view! { <For each=move || 0..count.get() key=|option| *option children=view /> }.into_any()
}

fn name_of(option: usize) -> Memo<String> {
    let state = State::get();
    Memo::new(move |_| {
        state.with_results(|it| it.answer.options.get(option).map(|report| report.name.clone()).unwrap_or_default())
    })
}

fn headings(figures: &Table) -> Vec<String> {
    [figures.caption.as_str()].iter().chain(&figures.headings).map(|heading| (*heading).into()).collect()
}

/// A study's table whose rows start with their names.
pub fn named_rows(label: &str, figures: Table) -> AnyView {
    text_table(label.into(), [vec![headings(&figures)], figures.rows].concat())
}

/// Dims results that are not those of the scenario, under a notice that says why.
#[component]
fn Current(children: Children) -> impl IntoView {
    let state = State::get();
    // A short run changes no style, which spares a moving slider any flicker and much work.
    let is_late = |is_waiting: Memo<bool>, patience: Duration| {
        let is_late = RwSignal::new(false);
        Effect::new(move || {
            is_late.maybe_update(std::mem::take);
            if is_waiting.get()
                && let Ok(timer) = set_timeout_with_handle(move || is_late.set(true), patience)
            {
                on_cleanup(move || timer.clear());
            }
        });
        is_late
    };
    let is_stale = is_late(Memo::new(move |_| !state.is_answered()), NOTICEABLE);
    let is_slow_to_settle = is_late(Memo::new(move |_| *state.activity.read() == Activity::Settling), SLOW_TO_SETTLE);
    let shows_progress = Signal::derive(move || is_stale.get() || is_slow_to_settle.get());
    view! { <Notice is_late=shows_progress /><div class="answer" class:stale=is_stale>{children()}</div> }.into_any()
}

fn has_results() -> Memo<bool> {
    let state = State::get();
    Memo::new(move |_| state.results.read().is_some())
}

/// `children` come under the options, once there are results.
#[component]
pub fn Answer(children: ChildrenFn) -> impl IntoView {
    let has_results = has_results();
    view! {
        <Typos />
        <Current>
            <Headline />
            <Show when=move || has_results.get()>
                <Comparison /><LeftOut /><div class="details"><Story />{children()}</div>
            </Show>
        </Current>
    }
}
