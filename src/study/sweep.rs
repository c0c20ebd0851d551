//! Every option along one knob, or over a grid of two.

use serde::Serialize;
use serde_json::json;

use super::choice::{rival, winner};
use super::lab::{Lab, Subject, Trial, Tried};
use crate::knob::{Knob, Problem, text_of, unknown};
use crate::report::{Precision, Report};
use crate::scenario::{Document, Field, Scenario, Scope, Variant};
use crate::sort::sort_by;
use crate::units::Unit;
use crate::workspace::varying::Varying;

const POINTS_ON_A_LINE: usize = 14;
const POINTS_ON_A_MAP_SIDE: usize = 8;
/// Enough to keep every worker busy.
const TRIALS_AT_ONCE: usize = 8;
/// A rough run of this many requests is of heavy traffic, for which a settled one is little surer.
const MOST_REPLAYED: u64 = 1_000_000;
/// Heavy traffic is slow to play. Unasked, a sweep goes past a tenth of the end of a rate's slider only as
/// far as this many times the scenario's own rate.
const MOST_GROWTH: f64 = 1000.0;
/// A change of winner is narrowed down until the values on either side are within this ratio.
const CLOSE_VALUES: f64 = 1.07;
/// Bills within this ratio are hardly changed by warming.
const CLOSE_COSTS: f64 = 1.02;

/// The part of the first knob to sweep, as a file would write its ends. By default it is the slider's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bounds {
    pub from: Option<String>,
    pub to: Option<String>,
}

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
    #[serde(skip)]
    ways_to_stay_warm: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Point {
    /// One for each axis.
    pub at: Vec<Stop>,
    /// Absent where the platform refuses the option.
    pub options: Vec<Option<Figures>>,
    /// Why, for each option that is refused.
    pub refusals: Vec<Option<String>>,
    /// The best option that meets the target.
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
    /// What was tried and found: the range, the break-evens, and the values at which an option cannot run.
    pub sentences: Vec<String>,
    /// The position of the copy of an option, if the knob moves in one.
    #[serde(skip)]
    copy: Option<usize>,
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

/// Where options differ in a knob, moving it in all would make them one. It then moves in a copy of the first.
fn option_to_copy(document: &Document, path: &str) -> Option<(Variant, Field)> {
    let own = |(scope, field): (Scope, Field)| {
        let variant = document.variant(scope)?;
        Some((field.knob.spelled(variant.value_at(path)?), (variant, field)))
    };
    let mut setting = places(document, path).into_iter().filter_map(own);
    let (value, first) = setting.next()?;
    setting.any(|(other, _)| other != value).then_some(first)
}

/// Sets each path to its value wherever a sweep moves it. A time that varies keeps its spread. If they move in a copy
/// of an option, it gives that copy, which is not added.
pub fn apply(document: &mut Document, moves: &[(&str, &str)]) -> Option<Variant> {
    let mut copied = Vec::new();
    for &(path, value) in moves {
        if let Some((_, field)) = option_to_copy(document, path) {
            copied.push((field, value));
            continue;
        }
        for (scope, field) in places(document, path) {
            let current = field.value(document.seen_by(scope).get(path));
            document.edit_alone(scope, path, field.knob.moved_to(&current, value));
        }
    }
    let (mut copy, _) = option_to_copy(document, &copied.first()?.0.path)?;
    let mut names = Vec::new();
    for (field, value) in copied {
        let value = field.knob.moved_to(&field.value(copy.value_at(&field.path)), value);
        names.push(format!("{} {}", field.knob.label, field.knob.spelled(&value)));
        copy = copy.and(&field.path, value);
    }
    Some(Variant { name: names.join(", "), ..copy })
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

/// One end of a sweep, as it is understood. A bare number takes the unit of the scenario's own value.
pub fn bound(document: &Document, path: &str, text: &str) -> Result<Stop, String> {
    let (scope, field) = places(document, path).into_iter().next().ok_or("there is no such knob")?;
    let own = Varying::of(&field.value(document.seen_by(scope).get(path)), field.knob).first;
    let value = field.knob.understand(text, &own.into())?;
    let magnitude = field.knob.magnitude(&value).ok_or(format!("“{text}” is not a number"))?;
    Ok(stop(field.knob, (magnitude, text_of(&value)?)))
}

/// With every round value, and the scenario's own.
fn axis(document: &Document, path: &str, bounds: &Bounds) -> Result<(Axis, &'static Knob), Problem> {
    let Some((scope, field)) = places(document, path).into_iter().find(|(_, it)| it.knob.stops().len() > 1) else {
        let known = sweepable(document);
        return Err(Problem::new("", unknown("numeric knob", path, known.iter().map(|field| field.path.as_str()))));
    };
    let (knob, mut values) = (field.knob, field.knob.stops());
    let written = field.value(document.seen_by(scope).get(path));
    let measured = |text: &str| Some((knob.magnitude(&json!(text))?, text.to_owned()));
    if let (Some(Unit::Rate), Some(own), None) =
        (knob.unit(), knob.magnitude(&written), bounds.from.as_ref().or(bounds.to.as_ref()))
    {
        let most = (own * MOST_GROWTH).max(values[values.len() - 1].0 / 10.0);
        values.retain(|(at, _)| *at <= most);
    }
    let end = |name: &str, given: &Option<String>, own: &(f64, String)| {
        let Some(text) = given.as_deref().map(str::trim) else { return Ok(own.clone()) };
        let end = bound(document, path, text).map_err(|message| Problem::new("", format!("{name}: {message}")))?;
        Ok::<_, Problem>((end.magnitude, end.value))
    };
    let (low, high) = (end("from", &bounds.from, &values[0])?, end("to", &bounds.to, &values[values.len() - 1])?);
    let [from, to] = [&low, &high].map(|(_, text)| knob.spelled(&json!(text)));
    Problem::refuse_if(low.0 >= high.0, "", format!("a sweep must rise, but this goes from {from} to {to}"))?;
    if *bounds != Bounds::default() && knob.only.is_empty() {
        values =
            knob.round_values_between(low.0.max(high.0 / 1e9), high.0).iter().filter_map(|it| measured(it)).collect();
    }
    let current = knob.magnitude(&written).filter(|_| option_to_copy(document, path).is_none());
    let own = text_of(written.get("p50").unwrap_or(&written)).ok().and_then(|text| measured(&text));
    values.retain(|(at, _)| low.0 < *at && *at < high.0 && own.as_ref().is_none_or(|(own, _)| own != at));
    values.extend(own.filter(|(at, _)| low.0 < *at && *at < high.0).into_iter().chain([low, high]));
    sort_by(&mut values, |a, b| a.0.total_cmp(&b.0));
    let stops = values.into_iter().map(|value| stop(knob, value)).collect();
    Ok((Axis { path: path.into(), label: knob.label.into(), stops, current }, knob))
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
    /// With whether chance could have made another option its winner.
    fn of(at: &[Stop], tried: &[Tried]) -> (Self, bool) {
        let (positions, reports): (Vec<usize>, Vec<Report>) =
            tried.iter().enumerate().filter_map(|(index, it)| Some((index, it.clone().ok()?))).unzip();
        let figures = |report: &Report| Figures {
            cost: report.bill.shown_total().into(),
            latency_ms: report.runs.latency_ms,
            cold_share: report.runs.cold_share,
            met: report.target.met,
            ways_to_stay_warm: report.upkeep.ways_to_stay_warm,
        };
        let options = tried.iter().map(|it| it.as_ref().ok().map(figures)).collect();
        let refusals = tried.iter().map(|it| it.clone().err()).collect();
        let point = Self { at: at.to_vec(), options, refusals, winner: winner(&reports).map(|best| positions[best]) };
        (point, !reports.is_empty() && rival(&reports).is_some())
    }

    /// Whether the traffic keeps itself warm, and warming is lost in its bill.
    fn has_outgrown_warming(&self) -> bool {
        let Some(best) = self.winner.and_then(|it| self.options[it]) else { return false };
        let is_alike = |it: &Option<Figures>| it.is_some_and(|it| it.met && it.cost < best.cost * CLOSE_COSTS);
        best.ways_to_stay_warm == 0 && self.options.iter().all(is_alike)
    }

    pub fn can_run(&self) -> bool {
        self.options.iter().any(Option::is_some)
    }
}

impl Sweep {
    fn trials(&self, subject: &Subject, at: &[Stop], precision: Precision) -> Result<Vec<Trial>, Problem> {
        let mut document = subject.document.clone();
        let moved = self.axes.iter().zip(at).filter(|(axis, stop)| axis.current != Some(stop.magnitude));
        let moves: Vec<_> = moved.map(|(axis, stop)| (axis.path.as_str(), stop.value.as_str())).collect();
        let copy = apply(&mut document, &moves);
        // The scenario's own point has the figures of its table.
        let precision = if moves.is_empty() { Precision::Settled } else { precision };
        let comparison = Scenario::read(&document).map_or(subject.scenario.comparison, |it| it.comparison);
        let variants =
            Some(document.variants()?).filter(|it| !it.is_empty()).unwrap_or_else(|| vec![Variant::default()]);
        Ok(variants.iter().chain(&copy).map(|variant| Trial::new(&document, variant, comparison, precision)).collect())
    }

    /// Rough figures will do where they leave no doubt of the winner.
    async fn measure(&mut self, lab: &impl Lab, subject: &Subject, places: &[Vec<Stop>]) -> Result<(), Problem> {
        let trials =
            places.iter().map(|at| self.trials(subject, at, Precision::Rough)).collect::<Result<Vec<_>, _>>()?;
        let tried = lab.run(trials.concat()).await?;
        for (at, tried) in places.iter().zip(tried.chunks(self.options.len())) {
            let (mut point, is_in_doubt) = Point::of(at, tried);
            if is_in_doubt && self.axes.len() == 1 && tried.iter().flatten().all(|it| it.runs.played < MOST_REPLAYED) {
                (point, _) = Point::of(at, &lab.run(self.trials(subject, at, Precision::Settled)?).await?);
            }
            self.points.push(point);
        }
        Ok(())
    }

    /// A value halfway between two neighbours that have different winners, if there is one.
    fn undecided(&self, all: &[Stop], knob: &Knob) -> Option<Stop> {
        self.points
            .windows(2)
            .filter(|pair| self.break_even(&pair[0], &pair[1]).is_some() || pair[0].winner != pair[1].winner)
            .find_map(|pair| {
                let (low, high) = (pair[0].at[0].magnitude, pair[1].at[0].magnitude);
                let is_inside = |stop: &Stop| low < stop.magnitude && stop.magnitude < high;
                let between: Vec<&Stop> = all.iter().filter(|stop| is_inside(stop)).collect();
                let finer = || {
                    let text = knob.unit()?.write((low * high).sqrt());
                    let can_differ =
                        knob.only.is_empty() && high > low * CLOSE_VALUES && pair.iter().all(Point::can_run);
                    Some(stop(knob, (knob.magnitude(&json!(text))?, text))).filter(|stop| can_differ && is_inside(stop))
                };
                between.get(between.len() / 2).map(|stop| (*stop).clone()).or_else(finer)
            })
    }

    fn name(&self, option: usize) -> String {
        format!("“{}”", self.options[option])
    }

    fn break_even(&self, before: &Point, after: &Point) -> Option<BreakEven> {
        let change = match (before.winner, after.winner) {
            (old, new) if old == new => {
                let copy = self.copy?;
                let met = Some(after.options[copy]?.met)
                    .filter(|met| before.options[copy].is_some_and(|it| it.met != *met))?;
                format!("{} {} the target", self.name(copy), if met { "meets" } else { "misses" })
            }
            (_, None) if after.options.contains(&None) => "no option that can run meets the target".into(),
            (_, None) => "no option meets the target".into(),
            (None, Some(new)) => format!("{} meets the target", self.name(new)),
            (Some(old), Some(new)) => {
                let did_miss = before.options[new].is_some_and(|it| !it.met);
                let (loser, winner, [old, new]) =
                    (after.options[old], after.options[new]?, [old, new].map(|it| self.name(it)));
                match loser {
                    None => format!("{old} cannot run, and {new} is the choice"),
                    Some(loser) if !loser.met => format!("{old} misses the target, and {new} is the choice"),
                    Some(loser) if loser.ways_to_stay_warm > 0 && winner.ways_to_stay_warm == 0 => {
                        format!("{new} is enough, and {old} buys nothing")
                    }
                    Some(loser) if winner.cost < loser.cost && did_miss => {
                        format!("{new} meets the target, and costs less than {old}")
                    }
                    Some(loser) if winner.cost < loser.cost => {
                        format!("{new} costs less than {old}, and is the choice")
                    }
                    Some(_) => format!("{new} costs about as little as {old}, and is the choice"),
                }
            }
        };
        Some(BreakEven { at: after.at[0].clone(), sentence: format!("From {}, {change}.", after.at[0].label) })
    }

    /// Of one knob, once every point is in.
    fn conclude(&mut self) {
        self.axes[0].stops = self.points.iter().map(|point| point.at[0].clone()).collect();
        let runnable: Vec<&Point> = self.points.iter().filter(|point| point.can_run()).collect();
        self.break_evens = runnable.windows(2).filter_map(|pair| self.break_even(pair[0], pair[1])).collect();
        let range = |points: &[&Point]| match points {
            [first, .., last] => format!("from {} to {}", first.at[0].label, last.at[0].label),
            _ => format!("at {}", points[0].at[0].label),
        };
        let all: Vec<&Point> = self.points.iter().collect();
        let opening = runnable.first().map(|first| {
            let outcome = first
                .winner
                .map_or("no option meets the target".into(), |it| format!("{} is the choice", self.name(it)));
            match self.break_evens.is_empty() {
                true => format!("At every value tried {}, {outcome}.", range(&runnable)),
                false => format!("Values were tried {}. At {}, {outcome}.", range(&runnable), first.at[0].label),
            }
        });
        let refusals = |option: usize| {
            let runs = all.chunk_by(move |a, b| a.refusals[option].is_some() == b.refusals[option].is_some());
            runs.filter_map(move |run| Some((range(run), run[0].refusals[option].clone()?)))
        };
        let mut refused: Vec<((String, String), Vec<String>)> = Vec::new();
        for (option, refusal) in (0..self.options.len()).flat_map(|option| refusals(option).map(move |it| (option, it)))
        {
            match refused.iter_mut().find(|(known, _)| *known == refusal) {
                Some((_, names)) => names.push(self.name(option)),
                None => refused.push((refusal, vec![self.name(option)])),
            }
        }
        let refused = refused.into_iter().map(|((range, why), names)| match names.len() == self.options.len() {
            true => format!("Nothing can run {range}: {why}."),
            false => format!("{} cannot run {range}: {why}.", names.join(" and ")),
        });
        let break_evens = self.break_evens.iter().map(|it| it.sentence.clone());
        self.sentences = opening.into_iter().chain(break_evens).chain(refused).collect();
    }
}

/// Sweeps one knob or two. `show` gets the sweep so far.
pub async fn sweep(
    lab: &impl Lab,
    document: &Document,
    paths: &[String],
    bounds: &Bounds,
    show: impl Fn(&Sweep),
) -> Result<Sweep, Problem> {
    let subject = Subject::of(document)?;
    let full = paths
        .iter()
        .zip([bounds].into_iter().chain(std::iter::repeat(&Bounds::default())))
        .map(|(path, bounds)| axis(document, path, bounds))
        .collect::<Result<Vec<_>, _>>()?;
    let count = if paths.len() == 1 { POINTS_ON_A_LINE } else { POINTS_ON_A_MAP_SIDE };
    let axes: Vec<Axis> = full.iter().map(|(axis, _)| Axis { stops: axis.thinned(count), ..axis.clone() }).collect();
    let grid: Vec<Vec<Stop>> = match &axes[..] {
        [only] => only.stops.iter().map(|stop| vec![stop.clone()]).collect(),
        [across, up] if across.path != up.path => {
            up.stops.iter().flat_map(|y| across.stops.iter().map(|x| vec![x.clone(), y.clone()])).collect()
        }
        _ => return Err(Problem::new("", "give one knob, or two different ones")),
    };
    let copy = paths.iter().find_map(|path| option_to_copy(document, path));
    let copy = copy.map(|(_, field)| format!("{} as explored", field.knob.label));
    let options = subject.variants.iter().map(|variant| variant.name.clone()).chain(copy.clone()).collect();
    let copy = copy.map(|_| subject.variants.len());
    let mut sweep = Sweep { axes, options, points: Vec::new(), break_evens: Vec::new(), sentences: Vec::new(), copy };
    let total = grid.len();
    // Heavy traffic is slow to play, and tells nothing new of options that differ only in their warming.
    let is_warming = |path: &String| path.starts_with("warm.") || path == "platform.min_instances";
    let may_end_early = matches!(paths, [path] if path.starts_with("traffic.") && path.ends_with(".rate"))
        && bounds.to.is_none()
        && subject.variants.len() > 1
        && subject.variants.iter().all(|variant| variant.set.keys().all(is_warming));
    let at_once = if may_end_early { 1 } else { TRIALS_AT_ONCE.div_ceil(sweep.options.len()) };
    for places in grid.chunks(at_once) {
        sweep.measure(lab, &subject, places).await?;
        lab.progress(sweep.points.len() as f64 / total as f64);
        show(&sweep);
        let is_past_now = |point: &&Point| sweep.axes[0].current.is_some_and(|now| point.at[0].magnitude > now);
        if may_end_early && sweep.points.last().filter(is_past_now).is_some_and(Point::has_outgrown_warming) {
            break;
        }
    }
    if let [(only, knob)] = &full[..] {
        while let Some(stop) = sweep.undecided(&only.stops, knob).filter(|_| sweep.points.len() < 2 * POINTS_ON_A_LINE)
        {
            sweep.measure(lab, &subject, &[vec![stop]]).await?;
            sweep.points.sort_by(|a, b| a.at[0].magnitude.total_cmp(&b.at[0].magnitude));
        }
        sweep.conclude();
    }
    Ok(sweep)
}
