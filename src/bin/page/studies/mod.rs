//! The tabs that make many runs.

mod advice;
mod explore;
mod lab;
mod platforms;
mod search;
mod sureness;

use std::pin::Pin;

pub use advice::WhyExpensive;
pub use explore::Explore;
use leptos::prelude::*;
pub use platforms::ComparePlatforms;
pub use search::FindBest;
pub use sureness::HowSure;
use tepid::knob::Problem;
use tepid::scenario::Document;
use tepid::units::Time;

use self::lab::Workers;
use crate::browser::after;
use crate::run::{ASK_ABOVE, EVENTS_A_SECOND};
use crate::state::State;
use crate::widgets::{Entry, Select, sentence};

/// A study that starts by itself waits for a slider to rest this long.
const SETTLE: Time = Time(300_000);

#[derive(Clone, PartialEq)]
enum Stage {
    /// Nothing has been run for the scenario as it is now.
    Waiting,
    Running,
    Done,
    Failed(String),
}

type Work = Pin<Box<dyn Future<Output = Result<(), Problem>>>>;

/// One study: its workers, its progress and its button. The result goes to a signal of its tab's own.
#[derive(Clone, Copy)]
struct Study {
    state: State,
    stage: RwSignal<Stage>,
    progress: RwSignal<f64>,
    workers: StoredValue<Option<Workers>, LocalStorage>,
    /// Rises with every start and stop, so that a late result is known for what it is.
    turn: StoredValue<u32>,
    begin: StoredValue<Box<dyn Fn(Workers, Document) -> Work>, LocalStorage>,
    /// About how many times it runs one option.
    runs: Signal<f64>,
}

impl Study {
    fn new<F>(runs: Signal<f64>, begin: impl Fn(Workers, Document) -> F + 'static) -> Self
    where
        F: Future<Output = Result<(), Problem>> + 'static,
    {
        let study = Self {
            state: State::get(),
            stage: RwSignal::new(Stage::Waiting),
            progress: RwSignal::new(0.0),
            workers: StoredValue::new_local(None),
            turn: StoredValue::new(0),
            begin: StoredValue::new_local(Box::new(move |workers, document| Box::pin(begin(workers, document)))),
            runs,
        };
        on_cleanup(move || study.stop(Stage::Waiting));
        study
    }

    /// Outdates the result whenever anything that `inputs` reads changes. If `inputs` gives true and the study is
    /// short, it then runs again by itself.
    fn follow(self, inputs: impl Fn() -> bool + 'static) -> Self {
        Effect::new(move |before: Option<()>| {
            self.state.is_exact.track();
            let starts = inputs() && untrack(|| self.state.plan.read().is_ok() && self.takes() <= ASK_ABOVE);
            self.stop(Stage::Waiting);
            let turn = self.turn.get_value();
            if starts {
                self.enter(Stage::Running);
                after(before.map_or(Time::ZERO, |()| SETTLE), move || {
                    if self.turn.try_get_value() == Some(turn) {
                        self.start();
                    }
                });
            }
        });
        self
    }

    fn takes(self) -> Time {
        let exactly = usize::from(self.state.is_exact.get());
        let events = self.state.plan.with(|plan| plan.as_ref().map_or(0.0, |plan| plan.trial_events[exactly]));
        Time::from_seconds(events * self.runs.get() / EVENTS_A_SECOND / 2.0)
    }

    fn enter(self, stage: Stage) {
        let count = |stage: &Stage| i32::from(*stage == Stage::Running);
        let change = count(&stage) - self.stage.try_with_untracked(count).unwrap_or(0);
        self.state.studies_running.try_update(|running| *running += change);
        self.stage.try_set(stage);
    }

    fn stop(self, stage: Stage) {
        self.turn.try_update_value(|turn| *turn += 1);
        self.workers.try_update_value(|workers| workers.take().iter().for_each(Workers::close));
        self.enter(stage);
    }

    fn start(self) {
        self.stop(Stage::Running);
        self.progress.set(0.0);
        let (workers, turn) = (Workers::new(self.progress, self.state.is_exact.get_untracked()), self.turn.get_value());
        self.workers.set_value(Some(workers.clone()));
        let work = self.begin.with_value(|begin| begin(workers, self.state.document.get_untracked()));
        leptos::task::spawn_local(async move {
            let ended = work.await;
            if self.turn.try_get_value() == Some(turn) {
                self.stop(ended.map_or_else(|problem| Stage::Failed(problem.message), |()| Stage::Done));
            }
        });
    }

    /// Whether what is shown belongs to earlier settings, or was cut short.
    fn is_stale(self) -> bool {
        !matches!(*self.stage.read(), Stage::Done | Stage::Running)
    }

    /// The button, or the progress bar and its way out.
    fn controls(self, action: &'static str) -> AnyView {
        let stage = Memo::new(move |_| self.stage.get());
        let warning = move || {
            Some(self.takes())
                .filter(|takes| *takes > ASK_ABOVE)
                .map(|takes| format!("It may take {}.", takes.roughly()))
        };
        let button = move || {
            view! {
                <button class="primary" disabled=move || self.state.plan.read().is_err() on:click=move |_| self.start()>{action}</button>
                <span class="hint">{warning}</span>
            }
        };
        let inside = move || match stage.get() {
            Stage::Running => view! {
                <progress aria-label=action value=move || self.progress.get() />
                <button on:click=move |_| self.stop(Stage::Waiting)>"Cancel"</button>
            }
            .into_any(),
            Stage::Failed(reason) => {
                view! { {button()}<span class="message" role="alert">{sentence(&reason)}</span> }.into_any()
            }
            Stage::Waiting => button().into_any(),
            Stage::Done => ().into_any(),
        };
        view! { <div class="study-controls">{inside}</div> }.into_any()
    }
}

fn option_count(state: State) -> f64 {
    state.plan.with(|plan| plan.as_ref().map_or(1, |plan| plan.fingerprints.len())) as f64
}

/// A menu of the options, and the name of the chosen one. With none chosen, a study takes the first.
fn option_menu(label: &'static str) -> (AnyView, Memo<Option<String>>) {
    let (state, picked) = (State::get(), RwSignal::new(String::new()));
    let names = Memo::new(move |_| {
        state.document.read().variants().unwrap_or_default().into_iter().map(|it| it.name).collect::<Vec<_>>()
    });
    let chosen = Memo::new(move |_| Some(picked.get()).filter(|name| names.read().contains(name)));
    let entries = Signal::derive(move || names.read().iter().map(|name| Entry::new(name, name)).collect::<Vec<_>>());
    let shown = Signal::derive(move || chosen.get().or(names.read().first().cloned()).unwrap_or_default());
    let menu = view! {
        <label hidden=move || names.read().len() < 2>{label}" "<Select entries chosen=shown on_pick=move |name| picked.set(name) /></label>
    };
    (menu.into_any(), chosen)
}

/// A button that adds a setup to the comparison.
fn add_as_option(variant: tepid::scenario::Variant) -> AnyView {
    let state = State::get();
    let has_it = {
        let set = variant.set.clone();
        Memo::new(move |_| state.document.read().variants().is_ok_and(|all| all.iter().any(|it| it.set == set)))
    };
    let is_full = move || option_count(state) >= tepid::scenario::MAX_OPTIONS as f64;
    let label = format!("Add “{}” as an option", variant.name);
    view! {
        <button aria-label=label disabled=move || has_it.get() || is_full() on:click=move |_| state.edit(|document| document.add_option(variant.clone()))>
            {move || if has_it.get() { "Added" } else { "Add as an option" }}
        </button>
    }
    .into_any()
}
