//! One study: its workers, its button, and a result that knows which scenario it is of.

use std::pin::Pin;
use std::rc::Rc;

use leptos::prelude::*;
use tepid::knob::Problem;
use tepid::scenario::view::Input;
use tepid::scenario::{Document, gallery};
use tepid::units::Time;

use super::lab::Workers;
use crate::browser::after;
use crate::later::Later;
use crate::run::{ASK_ABOVE, EVENTS_A_SECOND};
use crate::state::{State, Tab};
use crate::widgets::sentence;

/// A study that starts by itself waits for a slider to rest this long.
const SETTLE: Time = Time(300_000);

/// All that a study's result depends on.
#[derive(Clone, PartialEq)]
struct Subject {
    document: Document,
    is_exact: bool,
    inputs: Vec<String>,
}

/// Takes a result so far.
pub type Show<R> = Rc<dyn Fn(&R)>;
type Work<R> = Pin<Box<dyn Future<Output = Result<R, Problem>>>>;
type Begin<R> = Box<dyn Fn(Workers, Document, Show<R>) -> Work<R>>;

pub struct Setup {
    /// About how many times it runs one option.
    pub runs: fn(State) -> f64,
    pub inputs: &'static [Input],
    /// It starts from the base, so adding its results as options does not outdate it.
    pub ignores_options: bool,
    /// While this tab is open it starts by itself, if it is short.
    pub starts_on: Option<Tab>,
}

#[derive(Clone, PartialEq)]
enum Stage {
    Idle,
    Running(Subject),
    Failed(String),
}

pub struct Study<R: 'static> {
    state: State,
    setup: &'static Setup,
    /// Nothing while the scenario cannot run.
    subject: Memo<Option<Subject>>,
    stage: RwSignal<Stage>,
    pub progress: RwSignal<f64>,
    pub result: RwSignal<Option<R>>,
    /// What the result is of, and whether it is whole.
    result_of: RwSignal<Option<(Subject, bool)>>,
    workers: StoredValue<Option<Workers>, LocalStorage>,
    /// Rises with every start and stop, so that a late result is known for what it is.
    turn: StoredValue<u32>,
    begin: StoredValue<Begin<R>, LocalStorage>,
}

impl<R> Clone for Study<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Study<R> {}

impl<R: Clone + Send + Sync> Study<R> {
    /// The page has one study for each kind of result. It outlives its tab.
    pub fn kept<F>(setup: &'static Setup, begin: impl Fn(Workers, Document, Show<R>) -> F + 'static) -> Self
    where
        F: Future<Output = Result<R, Problem>> + 'static,
    {
        let begin: Begin<R> = Box::new(move |workers, document, show| Box::pin(begin(workers, document, show)));
        expect_context::<Later>().kept(|| Self::new(setup, begin))
    }

    fn new(setup: &'static Setup, begin: Begin<R>) -> Self {
        let state = State::get();
        let subject = Memo::new(move |_| {
            let mut document = gallery::without_words(&state.plan.read().as_ref().ok()?.document);
            if setup.ignores_options {
                document.set_variants(&[]);
            }
            let inputs = setup.inputs.iter().map(|input| state.input(*input)).collect();
            Some(Subject { document, is_exact: state.is_exact.get(), inputs })
        });
        let (progress, result, result_of, turn) = Default::default();
        let (stage, workers, begin) =
            (RwSignal::new(Stage::Idle), StoredValue::new_local(None), StoredValue::new_local(begin));
        let study = Self { state, setup, subject, stage, progress, result, result_of, workers, turn, begin };
        Effect::new(move |last: Option<Option<Subject>>| {
            let (subject, is_open) = (subject.get(), Some(state.tab.get()) == setup.starts_on);
            let delay = if last.is_some_and(|last| last != subject) { SETTLE } else { Time::ZERO };
            untrack(|| study.follow(subject.clone(), is_open.then_some(delay)));
            subject
        });
        study
    }

    /// Ends a run that is of another subject. It then starts after `delay`, if there is one and it is short.
    fn follow(self, subject: Option<Subject>, delay: Option<Time>) {
        if subject.clone().is_some_and(|subject| *self.stage.read() == Stage::Running(subject)) {
            return;
        }
        self.stop(Stage::Idle);
        let Some((subject, delay)) = subject.zip(delay).filter(|_| !self.is_done() && self.takes() <= ASK_ABOVE) else {
            return;
        };
        self.stop(Stage::Running(subject));
        let turn = self.turn.get_value();
        after(delay, move || {
            if self.turn.get_value() == turn {
                self.start();
            }
        });
    }

    fn takes(self) -> Time {
        let exactly = usize::from(self.state.is_exact.get());
        let events = self.state.plan.with(|plan| plan.as_ref().map_or(0.0, |plan| plan.trial_events[exactly]));
        Time::from_seconds(events * (self.setup.runs)(self.state) / EVENTS_A_SECOND / 2.0)
    }

    fn stop(self, stage: Stage) {
        *self.turn.write_value() += 1;
        self.workers.write_value().take().iter().for_each(Workers::close);
        let change = i32::from(matches!(stage, Stage::Running(_))) - i32::from(untrack(|| self.is_running()));
        self.state.studies_running.update(|running| *running += change);
        self.stage.set(stage);
    }

    pub fn start(self) {
        let Some(subject) = self.subject.get_untracked() else { return };
        self.stop(Stage::Running(subject.clone()));
        self.progress.set(0.0);
        let (workers, turn) = (Workers::new(self.progress, subject.is_exact), self.turn.get_value());
        self.workers.set_value(Some(workers.clone()));
        let document = self.state.plan.get_untracked().map_or(subject.document.clone(), |plan| plan.document);
        let take = move |result: &R, is_whole: bool| {
            if self.turn.get_value() == turn {
                self.result.set(Some(result.clone()));
                self.result_of.set(Some((subject.clone(), is_whole)));
            }
        };
        let take_part = take.clone();
        let show: Show<R> = Rc::new(move |so_far| take_part(so_far, false));
        let work = untrack(|| self.begin.with_value(|begin| begin(workers, document, show)));
        leptos::task::spawn_local(async move {
            let ended = work.await.map(|result| take(&result, true));
            if self.turn.get_value() == turn {
                self.stop(ended.map_or_else(|problem| Stage::Failed(problem.message), |()| Stage::Idle));
            }
        });
    }

    pub fn start_or_cancel(self) {
        if untrack(|| self.is_running()) { self.stop(Stage::Idle) } else { self.start() }
    }

    pub fn is_running(self) -> bool {
        matches!(*self.stage.read(), Stage::Running(_))
    }

    /// Whether the result is of earlier settings.
    pub fn is_outdated(self) -> bool {
        self.result_of.read().as_ref().is_some_and(|(of, _)| Some(of) != self.subject.read().as_ref())
    }

    /// Whether the result is whole, and of the scenario as it is now.
    pub fn is_done(self) -> bool {
        !self.is_outdated() && self.result_of.read().as_ref().is_some_and(|(_, is_whole)| *is_whole)
    }

    pub fn failure(self) -> AnyView {
        let failure = move || match self.stage.get() {
            Stage::Failed(reason) => Some(view! { <span class="message" role="alert">{sentence(&reason)}</span> }),
            _ => None,
        };
        failure.into_any()
    }

    /// One button that stays where it is, and a line under it with the progress and the standing of the result.
    pub fn controls(self, action: &'static str) -> AnyView {
        let standing = move || match self.result.read().is_some() {
            true if self.is_outdated() => Some("Out of date: for earlier settings"),
            true if !self.is_done() && !self.is_running() => Some("Stopped before the end"),
            _ => None,
        };
        let is_due = move || !self.is_running() && !self.is_done();
        let warning = move || {
            let takes = Some(self.takes()).filter(|takes| is_due() && *takes > ASK_ABOVE)?;
            Some(format!("It may take {}.", takes.roughly()))
        };
        // Pressing it commits a field, which may start a run before the click. It does what it said when pressed.
        let said_cancel = StoredValue::new(None);
        let on_click = move |_| match said_cancel.write_value().take() {
            Some(false) => self.start(),
            Some(true) => self.stop(Stage::Idle),
            None => self.start_or_cancel(),
        };
        view! {
            <div class="study-controls">
                <button class:primary=is_due disabled=move || self.subject.read().is_none() on:click=on_click
                    on:pointerdown=move |_| said_cancel.set_value(Some(untrack(|| self.is_running())))
                    on:keydown=move |_| said_cancel.set_value(None)>
                    {move || if self.is_running() { "Cancel" } else { action }}
                </button>
                <div class="standing">
                    <progress aria-label=action hidden=move || !self.is_running() value=move || self.progress.get() />
                    <span aria-live="polite">{move || standing().map(|text| view! { <span class="badge">{text}</span> })}</span>
                    <span class="hint">{warning}</span>
                    {self.failure()}
                </div>
            </div>
        }
        .into_any()
    }

    /// Holds the result's view. Nothing in one that is out of date can be acted on.
    pub fn frame(self, inside: impl IntoView + 'static) -> AnyView {
        let is_outdated = Memo::new(move |_| self.is_outdated());
        view! { <fieldset class="result" class:outdated=is_outdated disabled=is_outdated aria-label="Result">{inside}</fieldset> }
            .into_any()
    }
}
