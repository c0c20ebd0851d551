//! The config tab: what to paste to set an option up.

use leptos::prelude::*;
use tepid::export::config::{Config, Snippet};
use tepid::knob::Problem;
use tepid::scenario::view::Input;
use tepid::units::Time;

use crate::browser::{after, copy};
use crate::state::State;
use crate::widgets::{Entry, Select, sentence};

#[component]
pub fn ConfigToPaste() -> impl IntoView {
    let state = State::get();
    // A scenario that is being edited and has a problem keeps its last config.
    let configs = Memo::new(move |last: Option<&Result<Vec<Config>, Problem>>| match &*state.plan.read() {
        Ok(plan) => (0..plan.fingerprints.len()).map(|index| Config::of(&plan.document, index)).collect(),
        Err(_) => last.cloned().unwrap_or(Ok(Vec::new())),
    });
    let problem = move || configs.get().err().map(|it| view! { <p class="message">{sentence(&it.to_string())}</p> });
    let configs = Memo::new(move |_| configs.get().unwrap_or_default());
    let shown = Memo::new(move |_| {
        let configs = configs.read();
        let by_name = configs.iter().position(|config| config.option == state.input(Input::ConfigOption));
        by_name
            .unwrap_or_else(|| state.with_results(|it| it.answer.verdict.closest).min(configs.len().saturating_sub(1)))
    });
    let config = Memo::new(move |_| configs.read().get(shown.get()).cloned());
    let entries = Signal::derive(move || {
        let winner = state.with_results(|results| results.answer.verdict.winner);
        let entry = |(index, config): (usize, &Config)| {
            Entry::new(&config.option, &format!("{}{}", config.option, if winner == Some(index) { " ✓" } else { "" }))
        };
        configs.read().iter().enumerate().map(entry).collect::<Vec<_>>()
    });
    let chosen = Signal::derive(move || config.get().map(|config| config.option).unwrap_or_default());
    let body = |config: Config| {
        view! {
            <ul>{config.notes.into_iter().map(|note| view! { <li>{note}</li> }).collect_view()}</ul>
            {config.snippets.into_iter().map(snippet).collect_view()}
        }
    };
    view! {
        <section class="card config">
            <div class="toolbar">
                <h3>{move || config.get().map(|config| config.platform)}</h3>
                <Select label="Option to set up" entries chosen on_pick=move |name| state.set_input(Input::ConfigOption, name) />
            </div>
            {problem}
            {move || config.get().map(body)}
        </section>
    }
}

fn snippet(Snippet { name, usage, text }: Snippet) -> AnyView {
    let label = RwSignal::new("Copy");
    let report = move |copied: bool| {
        label.try_set(if copied { "Copied" } else { "Select it to copy" });
        after(Time::seconds(3), move || _ = label.try_set("Copy"));
    };
    let shown = text.clone();
    view! {
        <section aria-label=name>
            <div class="heading">
                <div><h3>{name}</h3><p class="hint">{usage}</p></div>
                <button aria-live="polite" on:click=move |_| copy(&text, report)>{label}</button>
            </div>
            <pre tabindex="0">{shown}</pre>
        </section>
    }
    .into_any()
}
