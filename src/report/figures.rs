//! What happened to the requests, from a sample: counts for one span, and shares for the long run.

use serde::{Deserialize, Serialize};

use crate::pricing::{Bill, Decimal};
use crate::sim::{Causes, Counts, Drained, Estimator, Histogram, Layer, LayerTally, Workload};
use crate::traffic::Shape;
use crate::units::{Money, Time};

/// A queue that gets this share less done than is added to it is falling behind. A window may cut through its work,
/// and so needs the second.
const SHORTFALL: f64 = 0.02;
const SHORTFALL_IN_WINDOWS: f64 = 0.2;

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

impl Requests {
    pub fn error_share(&self) -> f64 {
        (self.rejected_share + self.failed_share).min(1.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerReport {
    pub name: String,
    pub requests: Requests,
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
    /// Tasks still in their queue when the simulation ended.
    pub queued: u64,
    /// From falling due to being done.
    pub slowest_ms: f64,
    /// A task queue gets less done than is added to it, so in the long run all of its tasks are late.
    pub falls_behind: bool,
}

/// All backlog layers together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Backlog {
    pub items: u64,
    /// All of them, unless it was too long to play to its end.
    pub done: u64,
    pub items_a_day: f64,
    /// Projected from the pace so far, if it was not played to its end. Absent if nothing was done.
    pub drain_ms: Option<f64>,
    pub cost_a_million: Option<Money>,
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

impl Latency {
    pub(super) fn of(histogram: &Histogram) -> Self {
        let percentile = |share| histogram.percentile(share).unwrap_or_default().as_millis();
        let ([p50, p95, p99], causes) = ([0.5, 0.95, 0.99].map(percentile), histogram.band_from(Time::ZERO).causes_ms);
        Self { mean: causes.parts().iter().sum(), p50, p95, p99, max: histogram.max().as_millis(), causes }
    }
}

pub(super) fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 }
}

/// A sample's tallies.
pub(super) struct Tallies<'a> {
    pub estimator: Estimator<'a>,
    pub workload: &'a Workload,
    /// How many of the sample's laps the span holds.
    pub laps: f64,
}

impl Tallies<'_> {
    pub fn layers(&self, is_wanted: fn(&Layer) -> bool) -> Vec<usize> {
        (0..self.workload.layers.len()).filter(|layer| is_wanted(&self.workload.layers[*layer])).collect()
    }

    /// For each block.
    pub fn each(&self, layers: &[usize], figure: fn(&LayerTally) -> u64) -> Vec<f64> {
        self.estimator.each(&|usage| layers.iter().map(|layer| figure(&usage.layers[*layer]) as f64).sum())
    }

    /// In one span.
    fn total(&self, layer: usize, figure: fn(&LayerTally) -> u64) -> f64 {
        self.estimator.total_of(&self.each(&[layer], figure)) * self.laps * self.estimator.count_correction(layer)
    }

    /// In one span, and not rounded: those that arrived, and of them those rejected, failed and cold.
    fn fates(&self, layer: usize) -> [f64; 4] {
        // Requests cross the ends of blocks, so shares are of those that ended.
        let (arrived, ended) = (self.total(layer, |it| it.counts.arrived), self.total(layer, ended));
        let part = |figure| arrived * share(self.total(layer, figure), ended);
        [arrived, part(|it| it.counts.rejected), part(|it| it.counts.failed), part(|it| it.counts.cold)]
    }

    /// The pings have the layer number after the last.
    pub fn counts(&self, layer: usize) -> Counts {
        let [arrived, rejected, failed, cold] = self.fates(layer).map(|count| count.round() as u64);
        let failed = failed.min(arrived - rejected);
        Counts { arrived, served: arrived - rejected - failed, rejected, failed, cold }
    }

    pub fn requests(&self, layers: &[usize]) -> Requests {
        let Counts { arrived, served, rejected, failed, cold } = layers.iter().map(|layer| self.counts(*layer)).sum();
        let fates: Vec<[f64; 4]> = layers.iter().map(|layer| self.fates(*layer)).collect();
        let sum = |fate: usize| fates.iter().map(|fates| fates[fate]).sum::<f64>();
        let [rejected_share, failed_share, cold_share] = [1, 2, 3].map(|fate| share(sum(fate), sum(0)));
        Requests { arrived, served, rejected, failed, cold, cold_share, rejected_share, failed_share }
    }

    pub fn visits(&self) -> Option<Visits> {
        let layers = self.layers(|layer| layer.is_users() && matches!(layer.shape, Shape::Visits(..)));
        let begun = |layer: &usize| {
            self.total(*layer, |it| it.counts.arrived - it.retried)
                / self.workload.layers[*layer].shape.requests_a_start()
        };
        let cold: f64 = layers.iter().map(|layer| self.total(*layer, |it| it.cold_visits)).sum();
        // The span may end in the middle of a visit.
        let started = layers.iter().map(begun).sum::<f64>().max(cold);
        let visits =
            Visits { started: started.round() as u64, cold: cold.round() as u64, cold_share: share(cold, started) };
        (!layers.is_empty()).then_some(visits)
    }

    /// The mean of the laps.
    fn drained(&self, layer: usize) -> Option<Drained> {
        let laps: Vec<Drained> = self.estimator.sample.lap_ends().filter_map(|end| end.layers[layer].drained).collect();
        let count = laps.len() as u64;
        let took = laps.iter().map(|it| it.took).sum::<Time>().scaled(1.0 / count as f64);
        Some(Drained { items: laps.first()?.items, done: laps.iter().map(|it| it.done).sum::<u64>() / count, took })
    }

    fn falls_behind(&self, layer: usize) -> bool {
        let (Layer { shape, .. }, plan) = (&self.workload.layers[layer], &self.estimator.sample.plan);
        let (Shape::FanOut(fan_out), false) = (shape, plan.is_from_rest() || self.workload.has_one_off()) else {
            return false;
        };
        let (added, done) = (shape.mean_per_second(), self.each(&[layer], |it| it.counts.served));
        let dropped = self.total(layer, |it| it.missed) / self.laps;
        let most_done = self.estimator.total_of(&done) + self.estimator.margin_of(&done).unwrap_or_default();
        let gives_up = fan_out.queue.task_retry_limit.is_some();
        let most_ended = (most_done + if gives_up { dropped } else { 0.0 }) / self.estimator.seconds();
        let shortfall = if plan.is_in_windows() { SHORTFALL_IN_WINDOWS } else { SHORTFALL };
        added > fan_out.queue.rate.per_second() * (1.0 + 1e-9) || most_ended < added * (1.0 - shortfall)
    }

    /// In one span: the background work that is on time, and that is not.
    fn punctuality(&self, layer: usize) -> [f64; 2] {
        let Layer { shape, requests, .. } = &self.workload.layers[layer];
        if let Some(drained) = self.drained(layer) {
            let in_time = drained.finish().map_or(0.0, |finish| requests.deadline.per(finish.max(Time(1))).min(1.0));
            let on_time = (drained.items as f64 * in_time).floor();
            [on_time, drained.items as f64 - on_time]
        } else if self.falls_behind(layer) {
            [0.0, shape.mean_per_second() * self.workload.span.as_seconds()]
        } else {
            [self.total(layer, |it| it.on_time), self.total(layer, |it| it.missed)]
        }
    }

    pub fn background(&self) -> Option<Background> {
        let (layers, blocks) = (self.layers(|layer| layer.requests.background), &self.estimator.sample.blocks);
        let punctuality: Vec<[f64; 2]> = layers.iter().map(|layer| self.punctuality(*layer)).collect();
        let [on_time, missed] = [0, 1].map(|part| punctuality.iter().map(|it| it[part]).sum::<f64>());
        let slowest = |layer: &usize| match self.drained(*layer) {
            Some(drained) => drained.finish(),
            None => blocks.iter().map(|usage| usage.layers[*layer].slowest).max(),
        };
        let queued = |layer: &usize| match self.drained(*layer) {
            Some(drained) => drained.items - drained.done,
            None => blocks[blocks.len() - 1].layers[*layer].queued,
        };
        Some(Background {
            on_time: on_time.round() as u64,
            missed: missed.round() as u64,
            missed_share: share(missed, on_time + missed),
            queued: layers.iter().map(queued).sum(),
            slowest_ms: layers.iter().map(slowest).max()?.unwrap_or_default().as_millis(),
            falls_behind: layers.iter().any(|layer| self.falls_behind(*layer)),
        })
    }

    pub fn backlog(&self, bill: &Bill) -> Option<Backlog> {
        let backlogs: Vec<Drained> = (0..self.workload.layers.len()).filter_map(|layer| self.drained(layer)).collect();
        let took = backlogs.iter().map(|it| it.took).max()?;
        let (items, done): (u64, u64) =
            (backlogs.iter().map(|it| it.items).sum(), backlogs.iter().map(|it| it.done).sum());
        let finish = backlogs.iter().try_fold(Time::ZERO, |latest, it| Some(latest.max(it.finish()?)));
        let priced_items = if finish.is_some() && self.estimator.sample.is_projected() { items } else { done };
        let cost = (bill.one_off.unwrap_or(bill.span).0 * Decimal::from(1_000_000)).checked_div(priced_items.into());
        Some(Backlog {
            items,
            done,
            items_a_day: done as f64 / took.max(Time(1)).per(Time::DAY),
            drain_ms: finish.map(Time::as_millis),
            cost_a_million: cost.map(|cost| Money(cost.round_dp(6))),
        })
    }
}

pub(super) fn ended(tally: &LayerTally) -> u64 {
    tally.counts.served + tally.counts.dropped()
}
