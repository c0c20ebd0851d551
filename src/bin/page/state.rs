//! What the page knows: the scenario being edited, the view of it, and the latest results.

use std::sync::Arc;

use leptos::prelude::*;
use tepid::knob::Problem;
use tepid::report::{Charts, likely_events};
use tepid::scenario::{Document, Published, Scenario, Target, gallery};
use tepid::sim::Series;
use tepid::study::Answer;
use tepid::traffic::SpanStart;
use tepid::units::Time;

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

/// What the page needs of a valid scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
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
    fn of(document: &Document) -> Result<Self, Problem> {
        let Scenario { general, target, published, options, .. } = Scenario::read(document)?;
        let trial_events =
            [false, true].map(|is_exact| options.iter().map(|it| likely_events(it, is_exact)).fold(0.0, f64::max));
        Ok(Self {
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

#[derive(Clone, Copy)]
pub struct State {
    pub document: RwSignal<Document>,
    /// Names the control that made the latest edit, so that its small steps make one history entry.
    pub last_control: StoredValue<String>,
    /// The address holds a link that cannot be opened, so there is no scenario.
    pub broken_link: RwSignal<Option<String>>,
    pub plan: Memo<Result<Plan, Problem>>,
    pub tab: RwSignal<Tab>,
    pub zoom: RwSignal<Option<Window>>,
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
        let document = RwSignal::new(gallery::opening());
        Self {
            document,
            last_control: StoredValue::default(),
            broken_link: RwSignal::new(None),
            plan: Memo::new(move |_| document.with(Plan::of)),
            tab: RwSignal::default(),
            zoom: RwSignal::new(None),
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

    /// An edit that makes its own history entry.
    pub fn edit(self, change: impl FnOnce(&mut Document)) {
        self.edit_with("", change);
    }

    pub fn edit_with(self, control: &str, change: impl FnOnce(&mut Document)) {
        self.last_control.set_value(control.into());
        self.document.update(change);
    }

    /// Starts afresh on another scenario.
    pub fn open(self, document: Document) {
        self.broken_link.set(None);
        self.zoom.set(None);
        self.is_exact.set(false);
        self.edit(|old| *old = document);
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

    /// The zoomed window, if it lies inside `span`.
    pub fn zoom_within(self, span: Time) -> Option<Window> {
        self.zoom.get().filter(|(_, to)| *to <= span)
    }

    /// Reads the results, if there are any yet.
    pub fn with_results<T: Default>(self, read: impl FnOnce(&Results) -> T) -> T {
        self.results.with(|results| results.as_deref().map(read).unwrap_or_default())
    }
}
