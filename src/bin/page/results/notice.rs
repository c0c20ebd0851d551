//! Says why the results on screen are not those of the scenario: it is invalid, running, or waiting.

use leptos::prelude::*;
use tepid::knob::Problem;
use tepid::scenario::{Document, Scope};
use tepid::sim::EVENTS_A_REQUEST;
use tepid::units::significant;

use crate::run::Runner;
use crate::state::{Activity, Effort, State};
use crate::widgets::sentence;

/// Names the knob by its label where it has one.
fn describe(problem: &Problem, document: &Document) -> String {
    let scope = problem.option.as_ref().map_or(Scope::Base, |(index, _)| Scope::Option(*index));
    let field = document.seen_by(scope).all_fields().into_iter().find(|field| field.path == problem.path);
    let path = field.map_or(problem.path.clone(), |field| field.knob.label.into());
    sentence(&Problem { path, ..problem.clone() }.to_string())
}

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
    let problem = Memo::new(move |_| state.problem().map(|problem| describe(&problem, &state.document.read())));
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
        (Some(problem), _) => view! { <div class="notice error" role="alert">{problem}{earlier()}</div> }.into_any(),
        (None, Activity::Done) => ().into_any(),
        (None, Activity::Running | Activity::Settling) if !is_late.get() => ().into_any(),
        (None, Activity::Running) => running("Simulating"),
        (None, Activity::Settling) => running("Settling the figures"),
        (None, Activity::Asking(effort)) => offer("notice", format!("This is {}.", spelled(effort)), "Run it"),
        (None, Activity::Cancelled) => offer("notice", "The run was cancelled.".into(), "Run again"),
        (None, Activity::Failed(reason)) => offer("notice error", sentence(&reason), "Try again"),
    }
}
