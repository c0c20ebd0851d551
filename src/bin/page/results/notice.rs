//! Says why the results on screen are not those of the scenario: it is invalid, running, or waiting.

use leptos::prelude::*;
use tepid::scenario::Scope;
use tepid::sim::EVENTS_A_REQUEST;
use tepid::units::significant;
use tepid::workspace::Workspace;

use crate::run::Runner;
use crate::state::{Activity, Effort, State};
use crate::widgets::sentence;

/// "2.6 billion requests, and may take 9 min"
fn spelled(Effort { events, takes }: Effort) -> String {
    let requests = events / EVENTS_A_REQUEST;
    let (unit, name) = if requests < 1e9 { (1e6, "million") } else { (1e9, "billion") };
    let takes = takes.roughly();
    format!("about {} {name} requests, and may take {takes}", significant(requests / unit, 2))
}

/// A run shows its progress once it `is_late`.
#[component]
pub fn Notice(is_late: Signal<bool>) -> impl IntoView {
    let (state, runner): (_, Runner) = (State::get(), expect_context());
    let problem = Memo::new(move |_| {
        let (problem, document) = (state.problem()?, state.document.read());
        let sets_it = |(index, _): &&(usize, String)| {
            document.variant(Scope::Option(*index)).is_some_and(|it| it.covering(&problem.path).is_some())
        };
        let whose = problem.option.as_ref().filter(sets_it).map(|(_, name)| format!("option “{name}”: "));
        // A rate has no field while there is no bill.
        let rate = Some(problem.path.clone()).filter(|path| path.starts_with("prices.") && whose.is_none());
        Some((sentence(&(whose.unwrap_or_default() + &document.explain(&problem))), rate))
    });
    let refusal = move |text: String, rate: Option<String>| {
        let reset = |path: String| {
            let reset = move |_| state.edit(|workspace| workspace.set(Scope::Base, &path, serde_json::Value::Null));
            view! { <button on:click=reset>"Use the list price"</button> }
        };
        view! { <div class="notice error" role="alert"><span>{text}</span>{rate.map(reset)}</div> }.into_any()
    };
    let activity = Memo::new(move |_| state.activity.get());
    let earlier = move || {
        if untrack(|| state.results.read().is_some() && !state.is_answered()) {
            " The results below are for earlier settings."
        } else {
            ""
        }
    };
    let offer = move |class: &'static str, text: String, action: &'static str| {
        view! {
            <div class=class role="alert">
                <span>{text}{earlier()}</span>
                <button on:click=move |_| runner.run_anyway()>{action}</button>
            </div>
        }
        .into_any()
    };
    let running = move |label: &'static str| {
        view! {
            <div class="running">
                <span>{label}</span>
                <progress aria-label=label value=move || state.progress.get() />
                <button on:click=move |_| runner.stop(Activity::Cancelled)>"Cancel"</button>
            </div>
        }
        .into_any()
    };
    move || match (problem.get(), activity.get()) {
        (Some((problem, rate)), _) => refusal(problem + earlier(), rate),
        (None, Activity::Done) => ().into_any(),
        (None, Activity::Running | Activity::Settling) if !is_late.get() => ().into_any(),
        (None, Activity::Running | Activity::Settling) if state.is_exact.get() => running("Playing every request"),
        (None, Activity::Running) => running("Simulating"),
        (None, Activity::Settling) => running("Settling the figures"),
        (None, Activity::Asking(effort)) => offer("notice", format!("This is {}.", spelled(effort)), "Run it"),
        (None, Activity::Cancelled) => offer("notice", "The run was cancelled.".into(), "Run again"),
        (None, Activity::Failed(reason)) => offer("notice error", sentence(&reason), "Try again"),
    }
}

/// Names the first field whose text was not understood, as it may be out of sight.
#[component]
pub fn Typos() -> impl IntoView {
    let state = State::get();
    let first = Memo::new(move |_| state.workspace.read().typos().next().cloned());
    move || {
        let typo = first.get()?;
        Some(view! {
            <div class="notice error" role="alert">
                <span>{sentence(&format!("{}: {}", typo.label, typo.message))}" The results use the value that it had."</span>
                <button on:click=move |_| state.edit(Workspace::discard_typos)>"Put that back"</button>
            </div>
        })
    }
}
