//! Every option along one knob, or over a grid of two.

use serde::Serialize;
use serde_json::json;

use super::lab::{Lab, Subject, Trial, Tried};
use super::verdict::winner;
use crate::knob::{Knob, Problem, unknown};
use crate::report::Report;
use crate::scenario::{Document, Field, Scenario, Scope};

const POINTS_ON_A_LINE: usize = 14;
const POINTS_ON_A_MAP_SIDE: usize = 8;
/// Enough to keep every worker busy.
const TRIALS_AT_ONCE: usize = 8;
/// A sweep leaves out values with more requests than this, unless the scenario itself has nearly as many.
const MAX_REQUESTS_A_POINT: f64 = 2e6;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stop {
    /// As a file would hold it.
    pub value: String,
    pub label: String,
    pub magnitude: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Axis {
    pub path: String,
    pub label: String,
    /// Rising.
    pub stops: Vec<Stop>,
    /// The scenario's own value, if it is a number.
    pub current: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figures {
    pub cost: f64,
    /// At the target's percentile.
    pub latency_ms: f64,
    pub cold_share: f64,
    pub met: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Point {
    /// One for each axis.
    pub at: Vec<Stop>,
    /// Absent where the platform refuses the option.
    pub options: Vec<Option<Figures>>,
    /// The cheapest option that meets the target.
    pub winner: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BreakEven {
    /// The first value at which the answer is another.
    pub at: Stop,
    pub sentence: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sweep {
    pub axes: Vec<Axis>,
    pub options: Vec<String>,
    pub points: Vec<Point>,
    /// Only for one knob.
    pub break_evens: Vec<BreakEven>,
}

/// Where a knob is moved: in the options that set it, or else in the base, or else in the options that have it.
fn places(document: &Document, path: &str) -> Vec<(Scope, Field)> {
    let variants = document.variants().unwrap_or_default();
    let field_in = |scope| {
        Some((scope, document.seen_by(scope).all_fields().into_iter().find(|it| it.path == path && it.applies)?))
    };
    let options = |covering: bool| {
        let scopes =
            variants.iter().enumerate().filter(move |(_, variant)| variant.covering(path).is_some() == covering);
        scopes.filter_map(|(index, _)| field_in(Scope::Option(index))).collect::<Vec<_>>()
    };
    let is_set = |(scope, _): &(Scope, Field)| document.variant(*scope).is_some_and(|it| it.value_at(path).is_some());
    let (covering, in_base) = (options(true), field_in(Scope::Base));
    if covering.iter().any(is_set) { covering } else { in_base.into_iter().chain(covering).collect() }
}

/// Sets a knob wherever a sweep moves it. A time that varies keeps its spread.
pub fn apply(document: &mut Document, path: &str, value: &str) {
    for (scope, field) in places(document, path) {
        let current = field.value(document.seen_by(scope).get(path));
        document.edit(scope, path, field.knob.moved_to(&current, value));
    }
}

/// The knobs that can be swept, each once.
pub fn sweepable(document: &Document) -> Vec<Field> {
    let scopes = (0..document.variants().map_or(0, |it| it.len())).map(Scope::Option);
    let mut fields: Vec<Field> = Vec::new();
    for field in [Scope::Base].into_iter().chain(scopes).flat_map(|scope| document.seen_by(scope).all_fields()) {
        if field.applies && field.knob.stops().len() > 1 && fields.iter().all(|known| known.path != field.path) {
            fields.push(field);
        }
    }
    fields
}

fn stop(knob: &Knob, (magnitude, value): (f64, String)) -> Stop {
    Stop { label: knob.spelled(&json!(value)), value, magnitude }
}

/// With every round value that is quick enough to run.
fn axis(subject: &Subject, path: &str) -> Result<Axis, Problem> {
    let Some((scope, field)) = places(&subject.document, path).into_iter().find(|(_, it)| it.knob.stops().len() > 1)
    else {
        let known = sweepable(&subject.document);
        return Err(Problem::new("", unknown("numeric knob", path, known.iter().map(|field| field.path.as_str()))));
    };
    let limit = MAX_REQUESTS_A_POINT.max(3.0 * subject.scenario.expected_requests());
    let is_quick = |stop: &Stop| {
        let mut document = subject.document.clone();
        apply(&mut document, path, &stop.value);
        Scenario::read(&document).is_ok_and(|scenario| scenario.expected_requests() <= limit)
    };
    let current = field.knob.magnitude(&field.value(subject.document.seen_by(scope).get(path)));
    let mut stops: Vec<Stop> = field.knob.stops().into_iter().map(|it| stop(field.knob, it)).collect();
    // The work only rises or only falls along a knob, so bisecting outward from the scenario's own value finds the ends.
    let own = stops.partition_point(|stop| stop.magnitude < current.unwrap_or(0.0));
    let changes_work = path.starts_with("traffic.") || path == "duration";
    if changes_work {
        stops.truncate(own + stops[own..].partition_point(is_quick).max(1).min(stops.len() - own));
        stops.drain(..stops[..own].partition_point(|stop| !is_quick(stop)));
    }
    Ok(Axis { path: path.into(), label: field.knob.label.into(), stops, current })
}

impl Axis {
    pub fn nearest_to_current(&self) -> Option<&Stop> {
        let current = self.current?;
        self.stops.iter().min_by(|a, b| (a.magnitude - current).abs().total_cmp(&(b.magnitude - current).abs()))
    }

    /// About `count` stops, evenly spread, with both ends and the one nearest the scenario's own value.
    fn thinned(&self, count: usize) -> Vec<Stop> {
        let last = self.stops.len().saturating_sub(1);
        let own = self.current.map(|current| self.stops.partition_point(|stop| stop.magnitude < current));
        let mut kept: Vec<usize> = (0..count).map(|step| step * last / (count - 1)).collect();
        if let Some(own) = own.filter(|own| *own <= last)
            && let Some(nearest) = kept[1..count - 1].iter_mut().min_by_key(|index| index.abs_diff(own))
        {
            *nearest = own;
        }
        self.stops.iter().enumerate().filter(|(index, _)| kept.contains(index)).map(|(_, stop)| stop.clone()).collect()
    }
}

impl Point {
    fn of(at: &[Stop], tried: &[Tried]) -> Self {
        let (positions, reports): (Vec<usize>, Vec<Report>) =
            tried.iter().enumerate().filter_map(|(index, it)| Some((index, it.clone().ok()?))).unzip();
        let figures = |report: &Report| Figures {
            cost: report.runs.cost(),
            latency_ms: report.runs.latency_ms,
            cold_share: report.runs.cold_share,
            met: report.target.met,
        };
        let options = tried.iter().map(|it| it.as_ref().ok().map(figures)).collect();
        Self { at: at.to_vec(), options, winner: winner(&reports).map(|best| positions[best]) }
    }
}

impl Sweep {
    async fn measure(&mut self, lab: &impl Lab, document: &Document, places: &[Vec<Stop>]) -> Result<(), Problem> {
        let mut trials = Vec::new();
        for at in places {
            let mut document = document.clone();
            self.axes.iter().zip(at).for_each(|(axis, stop)| apply(&mut document, &axis.path, &stop.value));
            let variants =
                Some(document.variants()?).filter(|it| !it.is_empty()).unwrap_or_else(|| vec![Default::default()]);
            let seeds = 0..Scenario::read(&document).map_or(1, |scenario| crate::report::pooled_runs(&scenario));
            trials.extend(variants.iter().map(|variant| Trial::new(&document, variant, seeds.clone())));
        }
        let tried = lab.run(trials).await?;
        self.points.extend(places.iter().zip(tried.chunks(self.options.len())).map(|(at, it)| Point::of(at, it)));
        Ok(())
    }

    /// A stop halfway between two neighbours that have different winners, if there is one.
    fn undecided(&self, all: &[Stop]) -> Option<Stop> {
        self.points.windows(2).filter(|pair| pair[0].winner != pair[1].winner).find_map(|pair| {
            let inside =
                |stop: &&Stop| pair[0].at[0].magnitude < stop.magnitude && stop.magnitude < pair[1].at[0].magnitude;
            let between: Vec<&Stop> = all.iter().filter(inside).collect();
            between.get(between.len() / 2).map(|stop| (*stop).clone())
        })
    }

    fn find_break_evens(&mut self) {
        let name = |option: usize| format!("“{}”", self.options[option]);
        let runnable: Vec<&Point> =
            self.points.iter().filter(|point| point.options.iter().any(Option::is_some)).collect();
        let describe = |pair: &[&Point]| {
            let (before, after) = (pair[0], pair[1]);
            let still_meets = |option: usize| after.options[option].is_some_and(|figures| figures.met);
            let change = match (before.winner, after.winner) {
                (old, new) if old == new => return None,
                (_, None) => "no option meets the target".into(),
                (None, Some(new)) => format!("{} meets the target", name(new)),
                (Some(old), Some(new)) if still_meets(old) => {
                    format!("{} is enough, and {} buys nothing", name(new), name(old))
                }
                (Some(old), Some(new)) => format!("{} misses the target, and {} is the choice", name(old), name(new)),
            };
            Some(BreakEven { at: after.at[0].clone(), sentence: format!("From {}, {change}.", after.at[0].label) })
        };
        self.break_evens = runnable.windows(2).filter_map(describe).collect();
    }
}

/// Sweeps one knob or two. `show` gets the sweep so far.
pub async fn sweep(
    lab: &impl Lab,
    document: &Document,
    paths: &[String],
    show: impl Fn(&Sweep),
) -> Result<Sweep, Problem> {
    let subject = Subject::of(document)?;
    let full = paths.iter().map(|path| axis(&subject, path)).collect::<Result<Vec<_>, _>>()?;
    let count = if paths.len() == 1 { POINTS_ON_A_LINE } else { POINTS_ON_A_MAP_SIDE };
    let axes: Vec<Axis> = full.iter().map(|axis| Axis { stops: axis.thinned(count), ..axis.clone() }).collect();
    let grid: Vec<Vec<Stop>> = match &axes[..] {
        [only] => only.stops.iter().map(|stop| vec![stop.clone()]).collect(),
        [across, up] if across.path != up.path => {
            up.stops.iter().flat_map(|y| across.stops.iter().map(|x| vec![x.clone(), y.clone()])).collect()
        }
        _ => return Err(Problem::new("", "give one knob, or two different ones")),
    };
    let options = subject.variants.iter().map(|variant| variant.name.clone()).collect();
    let mut sweep = Sweep { axes, options, points: Vec::new(), break_evens: Vec::new() };
    let total = grid.len();
    for places in grid.chunks(TRIALS_AT_ONCE.div_ceil(sweep.options.len())) {
        sweep.measure(lab, document, places).await?;
        lab.progress(sweep.points.len() as f64 / total as f64);
        show(&sweep);
    }
    if let [only] = &full[..] {
        while let Some(stop) = sweep.undecided(&only.stops).filter(|_| sweep.points.len() < 2 * POINTS_ON_A_LINE) {
            sweep.measure(lab, document, &[vec![stop]]).await?;
            sweep.points.sort_by(|a, b| a.at[0].magnitude.total_cmp(&b.at[0].magnitude));
        }
        sweep.axes[0].stops = sweep.points.iter().map(|point| point.at[0].clone()).collect();
        sweep.find_break_evens();
    }
    Ok(sweep)
}
