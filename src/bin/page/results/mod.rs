//! The answer, from the top: a sentence, the options side by side, then why.

mod bill;
mod config;
mod latency;
mod notice;
mod panels;
mod summary;
mod why;

use leptos::prelude::*;

use self::bill::Bills;
use self::config::ConfigToPaste;
use self::latency::Latency;
use self::notice::Notice;
pub use self::panels::Panels;
use self::summary::{Comparison, Headline};
use self::why::{Story, Why};
use crate::later::Later;
use crate::state::{Activity, State, Tab};
use crate::studies::{Explore, FindBest, HowSure, WhyExpensive};

/// A message from the library, with a capital and a full stop.
pub fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// A view for each option, kept while the results change so that canvases are redrawn and not rebuilt.
fn for_each_option(view: impl Fn(usize) -> AnyView + Clone + Send + 'static) -> AnyView {
    let state = State::get();
    let count = Memo::new(move |_| state.with_results(|results| results.reports.len()));
    view! { <For each=move || 0..count.get() key=|option| *option children=view /> }.into_any()
}

fn name_of(option: usize) -> Memo<String> {
    let state = State::get();
    Memo::new(move |_| {
        state.with_results(|it| it.reports.get(option).map(|report| report.name.clone()).unwrap_or_default())
    })
}

/// A table whose first column names its rows. It scrolls sideways where it does not fit.
pub fn table(label: String, headings: Vec<String>, rows: AnyView) -> AnyView {
    view! {
        <div class="scroller" tabindex="0" role="region" aria-label=label>
            <table>
                <thead><tr>{headings.into_iter().map(|heading| view! { <th scope="col">{heading}</th> }).collect_view()}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}

/// A table whose rows start with their names.
pub fn named_rows(label: &str, figures: tepid::study::Table) -> AnyView {
    let row = |mut row: Vec<String>| view! { <tr><th scope="row">{row.remove(0)}</th>{cells(row)}</tr> };
    let headings = [figures.caption].into_iter().chain(figures.headings.into_iter().map(String::from)).collect();
    table(label.into(), headings, figures.rows.into_iter().map(row).collect_view().into_any())
}

pub fn cells(texts: impl IntoIterator<Item = String>) -> AnyView {
    texts.into_iter().map(|text| view! { <td>{text}</td> }).collect_view().into_any()
}

/// Only [`Later`] may call this, or every tab joins the first download.
pub fn any_tab(tab: Tab) -> AnyView {
    match tab {
        Tab::Why => view! { <Why /> }.into_any(),
        Tab::Latency => view! { <Latency /> }.into_any(),
        Tab::Bill => view! { <Bills /> }.into_any(),
        Tab::Savings => view! { <WhyExpensive /> }.into_any(),
        Tab::Explore => view! { <Explore /> }.into_any(),
        Tab::Search => view! { <FindBest /> }.into_any(),
        Tab::Sure => view! { <HowSure /> }.into_any(),
        Tab::Config => view! { <ConfigToPaste /> }.into_any(),
    }
}

#[component]
pub fn Answer() -> impl IntoView {
    let state = State::get();
    let has_results = Memo::new(move |_| state.results.read().is_some());
    let is_stale = move || state.plan.read().is_err() || *state.activity.read() != Activity::Done;
    let tab = move |tab: Tab| {
        view! {
            <button role="tab" aria-selected=move || (state.tab.get() == tab).to_string() on:click=move |_| state.tab.set(tab)>
                {tab.label()}
            </button>
        }
    };
    let shown = Memo::new(move |_| state.tab.get());
    view! {
        <main>
            <Notice />
            <Show when=move || has_results.get()>
                <div class="answer" class:stale=is_stale>
                    <Headline />
                    <Comparison />
                    <Story />
                    <div class="tabs" role="tablist">{Tab::ALL.map(tab)}</div>
                    <div role="tabpanel" aria-label=move || shown.get().label()>
                        {move || match shown.get() {
                            Tab::Why => view! { <Why /> }.into_any(),
                            tab => expect_context::<Later>().tab(tab),
                        }}
                    </div>
                </div>
            </Show>
        </main>
    }
}
