//! Runs one option and reports what happened and what it cost.

mod assessment;
mod attempt;
mod estimate;
mod runs;

pub use assessment::{Assessment, Miss};
pub use attempt::{Attempt, Precision, likely_cost};
pub use estimate::Estimate;
pub use runs::{Runs, Survey, mean, pooled_runs};
use serde::{Deserialize, Serialize};

use crate::backend::{BackendKind, BackendReports};
use crate::knob::Problem;
use crate::platform::Platform;
use crate::pricing::{Bill, Decimal};
use crate::scenario::{Setup, Target};
use crate::sim::{Band, Causes, Counts, Histogram, LayerTally, Outcome, Run, Series, Usage};
use crate::units::{Money, Quantity, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub name: String,
    /// How the option differs from the base, in words.
    pub changes: String,
    pub platform: String,
    pub instance_size: String,
    /// Users' requests and background work. Each try of a task is a request; pings are not.
    pub requests: Requests,
    pub users: Requests,
    pub pings: Counts,
    pub visits: Option<Visits>,
    pub background: Option<Background>,
    pub backlog: Option<Backlog>,
    pub backends: BackendReports,
    pub layers: Vec<LayerReport>,
    /// Of the user requests that were served.
    pub latency_ms: Latency,
    pub instances: Instances,
    pub bill: Bill,
    /// The same run under the platform's other price lists.
    pub other_bills: Vec<NamedBill>,
    /// What a real bill may hold that this one does not.
    pub left_out: String,
    /// Judged on all of `runs` together.
    pub target: Assessment,
    pub runs: Runs,
    /// Absent if every request was played.
    pub estimate: Option<Estimate>,
    /// Reasons to doubt the figures.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Requests {
    pub arrived: u64,
    pub served: u64,
    pub rejected: u64,
    pub failed: u64,
    pub cold: u64,
    pub cold_share: f64,
    pub rejected_share: f64,
    pub failed_share: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visits {
    pub started: u64,
    /// Visits in which a request waited for a boot.
    pub cold: u64,
    pub cold_share: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Background {
    pub on_time: u64,
    /// Done late, dropped, or still queued past the deadline.
    pub missed: u64,
    pub missed_share: f64,
    /// Tasks still in their queue when the span ended.
    pub queued: u64,
    /// From falling due to being done.
    pub slowest_ms: f64,
}

/// All backlog layers together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Backlog {
    pub items: u64,
    /// Within the span.
    pub done: u64,
    pub items_a_day: f64,
    /// Projected from the pace so far, if it is not drained within the span. Absent if nothing was done.
    pub drain_ms: Option<f64>,
    /// The span's whole bill over the items done.
    pub cost_a_million: Option<Money>,
}

impl Backlog {
    fn of(layers: &[LayerTally], bill: &Bill) -> Option<Self> {
        let backlogs = || layers.iter().filter_map(|layer| layer.drained);
        let last_done_at = backlogs().map(|it| it.last_done_at).max()?;
        let (items, done): (u64, u64) = (backlogs().map(|it| it.items).sum(), backlogs().map(|it| it.done).sum());
        let finish = backlogs().map(|it| it.finish()).try_fold(Time::ZERO, |latest, finish| Some(latest.max(finish?)));
        Some(Self {
            items,
            done,
            items_a_day: done as f64 / last_done_at.max(Time(1)).per(Time::DAY),
            drain_ms: finish.map(Time::as_millis),
            cost_a_million: (bill.span.0 * Decimal::from(1_000_000))
                .checked_div(done.into())
                .map(|cost| Money(cost.round_dp(6))),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerReport {
    pub name: String,
    pub requests: Requests,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Latency {
    pub mean: f64,
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
    /// These add up to `mean`.
    pub causes: Causes<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instances {
    pub mean_alive: f64,
    pub mean_active: f64,
    pub mean_billed: f64,
    pub peak: u32,
    pub billed_hours: f64,
    pub boots: u64,
    /// Killed for running out of memory.
    pub killed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedBill {
    pub name: String,
    pub bill: Bill,
}

/// What the charts need beyond the report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Charts {
    pub series: Series,
    pub bands: Vec<Band>,
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

impl Requests {
    fn of<'a>(layers: impl IntoIterator<Item = &'a LayerTally>) -> Self {
        let Counts { arrived, served, rejected, failed, cold } = layers.into_iter().map(|layer| layer.counts).sum();
        let [cold_share, rejected_share, failed_share] = [cold, rejected, failed].map(|count| share(count, arrived));
        Self { arrived, served, rejected, failed, cold, cold_share, rejected_share, failed_share }
    }

    pub fn error_share(&self) -> f64 {
        share(self.rejected + self.failed, self.arrived)
    }
}

impl Visits {
    fn of(layers: &[LayerTally]) -> Option<Self> {
        let (started, cold) = (layers.iter().map(|it| it.visits).sum(), layers.iter().map(|it| it.cold_visits).sum());
        layers.iter().any(|layer| layer.has_visits).then(|| Self { started, cold, cold_share: share(cold, started) })
    }
}

impl Background {
    fn of(layers: &[LayerTally]) -> Option<Self> {
        let layers = || layers.iter().filter(|layer| layer.background);
        let sum = |part: fn(&LayerTally) -> u64| layers().map(part).sum();
        let (on_time, missed, queued) = (sum(|it| it.on_time), sum(|it| it.missed), sum(|it| it.queued));
        let slowest_ms = layers().map(|layer| layer.slowest).max()?.as_millis();
        Some(Self { on_time, missed, missed_share: share(missed, on_time + missed), queued, slowest_ms })
    }
}

impl Latency {
    fn of(histogram: &Histogram) -> Self {
        let percentile = |share| histogram.percentile(share, histogram.count()).unwrap_or_default().as_millis();
        let ([p50, p95, p99], causes) = ([0.5, 0.95, 0.99].map(percentile), histogram.band_from(Time::ZERO).causes_ms);
        Self { mean: causes.parts().iter().sum(), p50, p95, p99, max: histogram.max().as_millis(), causes }
    }
}

impl Report {
    /// Prices and judges a finished simulation.
    pub fn new(setup: &Setup, target: &Target, outcome: &Outcome) -> Result<Self, Problem> {
        let (Setup { workload, platform, .. }, Outcome { layers, usage, .. }) = (setup, outcome);
        let users = Requests::of(layers.iter().filter(|layer| !layer.background));
        let background = Background::of(layers);
        let billed = platform.billed_time(usage);
        let bill_under = |platform: &Platform| bill(setup, platform, usage, layers);
        let named =
            |(name, platform): (&str, Platform)| Ok(NamedBill { name: name.into(), bill: bill_under(&platform)? });
        let (bill, backends) = (bill_under(platform)?, setup.backends.reports(workload, outcome, platform.services()));
        let backlog = Backlog::of(layers, &bill);
        let layer_report = |(layer, tally): (&crate::sim::Layer, _)| LayerReport {
            name: layer.name.clone(),
            requests: Requests::of([tally]),
        };
        let report = Self {
            runs: Runs::default(),
            estimate: Estimate::of(setup, outcome)?,
            name: setup.name.clone(),
            changes: setup.changes.clone(),
            platform: platform.kind().name().into(),
            instance_size: platform.size().spelled(),
            requests: Requests::of(layers),
            users,
            pings: outcome.pings,
            visits: Visits::of(layers),
            background,
            layers: workload.layers.iter().zip(layers).map(layer_report).collect(),
            latency_ms: Latency::of(&outcome.latency),
            instances: Instances {
                mean_alive: usage.alive.per(workload.span),
                mean_active: usage.active.per(workload.span),
                mean_billed: billed.per(workload.span),
                peak: outcome.peak_instances,
                billed_hours: billed.per(Time::HOUR),
                boots: usage.total(|meter| meter.boots),
                killed: usage.kills,
            },
            bill,
            other_bills: platform.other_tariffs().into_iter().map(named).collect::<Result<_, Problem>>()?,
            left_out: left_out(setup),
            target: Assessment::new(target, &users, background.as_ref(), backends.pipeline.as_ref(), &outcome.latency),
            backlog,
            backends,
            warnings: warnings(setup, backlog),
        };
        Ok(Self { runs: Runs::of_one(&report, &users, target, &outcome.latency), ..report })
    }
}

/// `platform` is the setup's own, or that under another price list.
fn bill(setup: &Setup, platform: &Platform, usage: &Usage, layers: &[LayerTally]) -> Result<Bill, Problem> {
    let of_backends = setup.backends.charges(&setup.workload, usage, layers, platform.services());
    setup.terms.bill(&[platform.charges(&setup.workload, usage), of_backends].concat())
}

fn left_out(setup: &Setup) -> String {
    let has = |kind| setup.backends.kinds.contains(&kind);
    let databases = if has(BackendKind::Datastore) || has(BackendKind::Database) || has(BackendKind::Pipeline) {
        ""
    } else {
        "databases, "
    };
    let network = if has(BackendKind::Network) { "" } else { "logs, network, " };
    format!("{databases}{network}{}", setup.platform.kind().about().left_out)
}

fn warnings(setup: &Setup, backlog: Option<Backlog>) -> Vec<String> {
    let span = setup.workload.span;
    // A month is scaled from the span, which is fair only if the span holds whole turns of the traffic.
    let warn = |layer: &crate::sim::Layer| {
        let period = layer.shape.period().filter(|period| *period > Time::ZERO)?;
        let turns = span.per(period);
        ((turns - turns.round()).abs() > 0.05 * turns).then(|| {
            format!(
                "The “{}” layer repeats every {} but {} was simulated, so the monthly figures may be off.",
                layer.name,
                period.spelled(),
                span.spelled()
            )
        })
    };
    let inexact = setup.workload.layers.iter().filter_map(|layer| match &layer.shape {
        crate::traffic::Shape::Recorded(recorded) => recorded.warning(&layer.name),
        _ => None,
    });
    let is_paid_while_idle = setup.workload.warm.resident > 0 || setup.platform.kind().about().ping_every.is_none();
    let early =
        backlog.and_then(|it| it.drain_ms).filter(|drain| is_paid_while_idle && *drain < 0.8 * span.as_millis());
    let early = early.map(|_| format!("“{}” drains its backlog early, yet is billed for the whole span.", setup.name));
    let uneven = setup.workload.layers.iter().filter(|_| !setup.terms.one_off).filter_map(warn);
    setup.warnings.iter().cloned().chain(uneven).chain(inexact).chain(early).collect()
}

impl Charts {
    pub fn new(outcome: &Outcome) -> Self {
        Self { series: outcome.series.clone(), bands: outcome.latency.bands() }
    }
}

/// Simulates a setup to its end.
pub fn simulate(setup: &Setup) -> Result<Outcome, Problem> {
    simulate_to(setup, Precision::Exact)
}

/// Or samples it, if `precision` allows and it is heavy.
pub fn simulate_to(setup: &Setup, precision: Precision) -> Result<Outcome, Problem> {
    Attempt::new(setup, precision, |setup| Run::new(setup.simulation(), &setup.workload, false)).complete()
}
