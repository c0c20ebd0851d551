//! What the page knows: the scenario being edited, the view of it, and the latest results.

use std::sync::Arc;

use leptos::prelude::*;
use tepid::knob::Problem;
use tepid::report::{Charts, likely_events};
use tepid::scenario::view::{Input, Inputs, Zoom};
use tepid::scenario::{Document, Published, Runnable, Scenario, Target, Variant, gallery};
use tepid::sim::Series;
use tepid::study::Answer;
use tepid::traffic::SpanStart;
use tepid::units::Time;
use tepid::workspace::Workspace;

use crate::browser::focus;

/// A stretch of the span.
pub type Window = (Time, Time);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Why,
    Latency,
    Bill,
    Savings,
    Explore,
    Search,
    Sure,
    Config,
}

impl Tab {
    pub const ALL: [Self; 8] =
        [Self::Why, Self::Latency, Self::Bill, Self::Savings, Self::Explore, Self::Search, Self::Sure, Self::Config];

    /// Its name in a link, which must never change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Why => "why",
            Self::Latency => "latency",
            Self::Bill => "bill",
            Self::Savings => "savings",
            Self::Explore => "explore",
            Self::Search => "search",
            Self::Sure => "sure",
            Self::Config => "config",
        }
    }

    pub fn element_id(self) -> String {
        format!("tab-{}", self.name())
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Why => "Why",
            Self::Latency => "Latency",
            Self::Bill => "Bill",
            Self::Savings => "Savings",
            Self::Explore => "Explore a knob",
            Self::Search => "Find the best setup",
            Self::Sure => "How sure",
            Self::Config => "Config to paste",
        }
    }
}

/// An option that cannot run.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// Among all the options.
    pub position: usize,
    pub name: String,
    pub reason: String,
    pub problem: Problem,
}

/// What the page needs of a valid scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// With only the options that can run. Results and studies are of these.
    pub document: Document,
    pub refusals: Vec<Refusal>,
    /// The stretch and the chart that an example opens on.
    pub usual_view: (Zoom, String),
    pub title: String,
    pub notes: String,
    pub source: String,
    pub published: Vec<Published>,
    pub span: Time,
    pub start: SpanStart,
    pub target: Target,
    /// Of each option.
    pub fingerprints: Vec<String>,
    /// About how many events a study plays to try the heaviest option once: as usual, and exactly.
    pub trial_events: [f64; 2],
}

impl Plan {
    fn of(whole: &Document, failures: &[(String, String)]) -> Result<Self, Problem> {
        let Runnable { document, scenario, refusals } = whole.runnable_but_for(failures)?;
        let Scenario { general, target, published, options, .. } = scenario;
        let refusal = |problem: Problem| {
            let (position, name) = problem.option.clone().unwrap_or_default();
            Refusal { position, name, reason: whole.explain(&problem), problem }
        };
        let view = gallery::view_of(whole);
        let trial_events =
            [false, true].map(|is_exact| options.iter().map(|it| likely_events(it, is_exact)).fold(0.0, f64::max));
        Ok(Self {
            document,
            refusals: refusals.into_iter().map(refusal).collect(),
            usual_view: (view.zoom, view.inputs[Input::Chart as usize].clone()),
            title: general.title,
            notes: general.notes,
            source: general.source,
            published,
            span: general.duration,
            start: general.start,
            target,
            fingerprints: options.into_iter().map(|option| option.fingerprint).collect(),
            trial_events,
        })
    }
}

pub struct Results {
    pub plan: Plan,
    pub answer: Answer,
    /// Otherwise these are first figures, and surer ones follow.
    pub is_settled: bool,
    pub charts: Vec<Charts>,
    /// For each option whose charts are not pieced, if zoomed in.
    pub windows: Vec<Option<Series>>,
}

impl Results {
    pub fn is_only_backlog(&self) -> bool {
        self.answer.options.iter().all(|report| report.backlog.is_some() && !report.has_users())
    }

    /// The most detailed series of an option that covers `window`.
    pub fn series(&self, option: usize, (from, to): Window) -> Option<&Series> {
        let zoomed = self.windows.get(option)?.as_ref().filter(|series| series.from <= from && to <= series.to);
        zoomed.or(self.charts.get(option).map(|charts| &charts.series))
    }
}

/// How long a run is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort {
    pub events: f64,
    pub takes: Time,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Activity {
    /// The results on screen are those of the scenario.
    Done,
    Running,
    /// First figures are on screen, and the settled ones are on their way.
    Settling,
    /// A long run waits for the user's go-ahead.
    Asking(Effort),
    Cancelled,
    Failed(String),
}

/// What made an edit.
#[derive(Clone, Default, PartialEq)]
pub enum Source {
    /// It may have rebuilt the form.
    #[default]
    Button,
    Field,
    /// With the control's id, so that its small steps make one history entry.
    Drag(String),
}

#[derive(Clone, Copy)]
pub struct State {
    pub workspace: RwSignal<Workspace>,
    pub document: Memo<Document>,
    pub options: Memo<Vec<Variant>>,
    pub last_source: StoredValue<Source>,
    /// What the latest edit did besides what it was asked to.
    pub notice: RwSignal<Option<String>>,
    /// The scenario is the same, but a trace that it names can now be played.
    pub trace_loaded: Trigger,
    /// The fingerprints of options whose run has failed, each with the reason.
    pub failures: RwSignal<Vec<(String, String)>>,
    /// The address holds a link that cannot be opened, so there is no scenario.
    pub broken_link: RwSignal<Option<String>>,
    pub plan: Memo<Result<Plan, Problem>>,
    pub tab: RwSignal<Tab>,
    pub zoom: RwSignal<Zoom>,
    pub inputs: RwSignal<Inputs>,
    pub results: RwSignal<Option<Arc<Results>>>,
    pub activity: RwSignal<Activity>,
    pub progress: RwSignal<f64>,
    pub studies_running: RwSignal<i32>,
    /// A scenario whose sureness has been checked, with the first thing that flips its verdict.
    pub flip: RwSignal<Option<(Document, String)>>,
    /// Every request of the span is played.
    pub is_exact: RwSignal<bool>,
}

impl State {
    pub fn new() -> Self {
        let workspace = RwSignal::new(Workspace::new(gallery::opening()));
        let document = Memo::new(move |_| workspace.read().document().clone());
        let (trace_loaded, failures) = (Trigger::new(), RwSignal::new(Vec::new()));
        Self {
            workspace,
            document,
            options: Memo::new(move |_| document.read().variants().unwrap_or_default()),
            last_source: StoredValue::default(),
            notice: RwSignal::new(None),
            trace_loaded,
            failures,
            broken_link: RwSignal::new(None),
            plan: Memo::new(move |_| {
                trace_loaded.track();
                Plan::of(&document.read(), &failures.read())
            }),
            tab: RwSignal::default(),
            zoom: RwSignal::default(),
            inputs: RwSignal::default(),
            results: RwSignal::new(None),
            activity: RwSignal::new(Activity::Running),
            progress: RwSignal::new(0.0),
            studies_running: RwSignal::new(0),
            flip: RwSignal::new(None),
            is_exact: RwSignal::new(false),
        }
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn edit(self, edit: impl FnOnce(&mut Workspace)) {
        self.edit_from(Source::Button, edit);
    }

    pub fn edit_from(self, source: Source, edit: impl FnOnce(&mut Workspace)) {
        let mut workspace = self.workspace.get_untracked();
        edit(&mut workspace);
        self.take(source, workspace);
    }

    fn take(self, source: Source, mut edited: Workspace) {
        let notice = edited.take_notice();
        let goes_on = matches!(source, Source::Drag(_)) && source == *self.last_source.read_value();
        if notice.is_some() || !goes_on {
            self.notice.set(notice);
        }
        self.last_source.set_value(source);
        self.workspace.set(edited);
    }

    /// Starts afresh on the scenario that `open` puts in place.
    pub fn open_with(self, open: impl FnOnce(&mut Workspace)) {
        self.broken_link.set(None);
        self.zoom.set(Zoom::Usual);
        self.inputs.set(Inputs::default());
        self.is_exact.set(false);
        self.edit(open);
    }

    pub fn open(self, document: Document) {
        self.open_with(|workspace| workspace.open(document));
    }

    pub fn input(self, input: Input) -> String {
        self.inputs.read()[input as usize].clone()
    }

    pub fn set_input(self, input: Input, text: String) {
        self.inputs.write()[input as usize] = text;
    }

    /// Whether a field holds text that was not understood.
    pub fn has_typo(self) -> bool {
        self.workspace.read().typos().next().is_some()
    }

    /// The scenario's title as the start of a file's name.
    pub fn file_stem(self) -> String {
        let document = self.document.read_untracked();
        let title = document.get("title").and_then(|title| title.as_str()).unwrap_or_default().to_lowercase();
        let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        if words.is_empty() { "scenario".into() } else { words.join("-").chars().take(50).collect() }
    }

    /// Opens a tab and takes the keyboard there.
    pub fn go_to(self, tab: Tab) {
        self.tab.set(tab);
        focus(&tab.element_id());
    }

    /// Whether the results on screen, settled or not, are those of the scenario as it is now.
    pub fn is_answered(self) -> bool {
        self.plan.read().is_ok() && matches!(*self.activity.read(), Activity::Done | Activity::Settling)
    }

    pub fn problem(self) -> Option<Problem> {
        self.plan.with(|plan| plan.as_ref().err().cloned())
    }

    /// The zoomed window, if it lies inside the span.
    pub fn zoom_within(self, plan: &Plan) -> Option<Window> {
        match Some(self.zoom.get()).filter(|zoom| *zoom != Zoom::Usual).unwrap_or(plan.usual_view.0) {
            Zoom::Window(from, to) if to <= plan.span => Some((from, to)),
            _ => None,
        }
    }

    pub fn show_all(self) {
        let opens_zoomed = untrack(|| self.with_results(|results| results.plan.usual_view.0 != Zoom::Usual));
        self.zoom.set(if opens_zoomed { Zoom::All } else { Zoom::Usual });
    }

    /// Reads the results, if there are any yet.
    pub fn with_results<T: Default>(self, read: impl FnOnce(&Results) -> T) -> T {
        self.results.with(|results| results.as_deref().map(read).unwrap_or_default())
    }
}
