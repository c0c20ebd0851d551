//! Estimates a heavy run from a few windows of it, played one after another through the same engine.
//!
//! The engine's clock runs on while the traffic leaps to the next window, so the fleet is warm from the start of each.
//! A warm-up then lets it forget the leap before a block is measured.

mod blocks;
mod plan;
mod sample;
mod strata;
mod weights;

use self::plan::Plan;
use self::sample::{Reading, Sample};
use self::weights::Weights;
use super::recorder::Recorder;
use super::{Histogram, LayerTally, Outcome, Simulation, Usage, Workload};
use crate::traffic::Shape;
use crate::units::Time;

/// A task queue that gets this share less done than its own limits allow is held back, and may be falling behind.
const TASKS_ASTRAY: f64 = 0.02;
/// Above this share of errors, client retries can feed a storm that outlasts any window.
const STORMY_ERRORS: f64 = 0.01;
/// A queue whose wait grows by this much in a block will go on growing in the time that is skipped.
const GROWING_WAIT: Time = Time::seconds(5);

/// What an estimated outcome has that an exact one has not.
#[derive(Clone)]
pub struct Sampling {
    /// The share of the requests that were played.
    pub played: f64,
    /// Pairs of other readings of the same windows. The bills within a pair differ by twice a standard error.
    pub alternatives: Vec<[(Usage, Vec<LayerTally>); 2]>,
}

pub enum Sampled {
    Working,
    Done(Box<Outcome>),
    /// The windows met something that builds up over time, or one of Tepid's limits.
    Untrustworthy,
}

pub struct Sampler {
    plan: Plan,
    weights: Vec<f64>,
    workload: Workload,
    simulation: Simulation,
    recorder: Recorder,
    /// The position of the window being played, and how far its traffic is ahead of the engine's clock.
    window: usize,
    lead: Time,
    /// At the start of the block being measured, with the longest wait in the queue.
    before: Option<(Reading, Time)>,
    samples: Vec<Sample>,
    latency: Histogram,
}

impl Sampler {
    /// Plans to play about `budget` requests. `None` where the distant past or the calendar matters to the fleet.
    /// The workload must not [build up](Workload::builds_up).
    pub fn new(mut simulation: Simulation, workload: &Workload, budget: f64) -> Option<Self> {
        let fleet = &mut simulation.world().fleet;
        let plan = Plan::new(workload, &fleet.rules, budget)?;
        Some(Self {
            weights: Weights::new(&plan, None).over((Time::ZERO, workload.span)),
            plan,
            workload: workload.clone(),
            recorder: Recorder::new(workload, fleet, workload.span),
            simulation,
            window: 0,
            lead: Time::ZERO,
            before: None,
            samples: Vec::new(),
            latency: Histogram::default(),
        })
    }

    /// The requests that it will play.
    pub fn cost(&self) -> f64 {
        self.plan.cost()
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        self.samples.len() as f64 / self.plan.measured.len() as f64
    }

    /// Runs up to `events` events.
    pub fn advance(&mut self, mut events: u32) -> Sampled {
        while let Some(&block) = self.plan.measured.get(self.samples.len()) {
            let ((from, to), (_, window_end)) = (self.plan.blocks.bounds(block), self.plan.windows[self.window]);
            let stop = if self.before.is_some() { to } else { from.min(window_end) };
            match self.simulation.run_until(stop - self.lead, &mut events, &mut self.recorder) {
                Ok(true) => {}
                Ok(false) => return Sampled::Working,
                Err(_) => return Sampled::Untrustworthy,
            }
            if let Some((before, wait)) = self.before.take() {
                let stands_for_others = self.weights[self.samples.len()] > 2.0;
                if stands_for_others && self.simulation.world().longest_wait() > wait + GROWING_WAIT {
                    return Sampled::Untrustworthy;
                }
                self.end_block(before);
            } else if from >= window_end {
                self.leap();
            } else {
                let world = self.simulation.world();
                self.recorder = Recorder::new(&self.workload, &mut world.fleet, to - self.lead);
                self.before = Some((Reading::of(&mut world.fleet, &self.recorder), world.longest_wait()));
            }
        }
        if self.has_backlog_or_storm() { Sampled::Untrustworthy } else { Sampled::Done(Box::new(self.outcome())) }
    }

    fn leap(&mut self) {
        self.window += 1;
        let (world, (from, _)) = (self.simulation.world(), self.plan.windows[self.window]);
        let before = std::mem::replace(&mut self.lead, from - world.fleet.now);
        world.fleet.grow_older(self.lead - before);
        world.arrivals = self.workload.arrivals_from(world.fleet.rules.cpu, from, self.lead);
    }

    fn end_block(&mut self, before: Reading) {
        let fleet = &mut self.simulation.world().fleet;
        let after = Reading::of(fleet, &self.recorder);
        self.recorder.close_bucket(fleet);
        self.latency.add(&self.recorder.latency, self.weights[self.samples.len()]);
        let mut layers = self.recorder.layers.clone();
        for (tally, layer) in layers.iter_mut().zip(&self.workload.layers).filter(|(tally, _)| tally.has_visits) {
            tally.visits = (tally.counts.arrived as f64 / layer.shape.requests_a_start()) as u64;
        }
        self.samples.push(Sample { before, after, layers, series: self.recorder.series.clone() });
    }

    fn has_backlog_or_storm(&self) -> bool {
        self.workload.layers.iter().enumerate().any(|(index, layer)| {
            let (mut expected, mut astray, mut errors) = (0.0, 0.0, 0.0);
            for ((sample, block), weight) in self.samples.iter().zip(&self.plan.measured).zip(&self.weights) {
                let (counts, planned) = (sample.layers[index].counts, self.plan.blocks.requests[index][*block]);
                expected += weight * planned;
                astray += weight * (counts.served as f64 - planned);
                errors += weight * (counts.rejected + counts.failed) as f64;
            }
            match layer.shape {
                Shape::FanOut(_) => f64::abs(astray) > TASKS_ASTRAY * expected,
                _ => layer.requests.retries > 0 && errors > STORMY_ERRORS * expected,
            }
        })
    }

    fn outcome(&self) -> Outcome {
        let (plan, span) = (&self.plan, self.workload.span);
        let swapped = |swap| sample::totals(&self.samples, &Weights::new(plan, Some(swap)), span);
        let alternatives = plan.twins.iter().map(|&[a, b]| [swapped([a, b]), swapped([b, a])]).collect();
        let weights = Weights::new(plan, None);
        let (usage, layers) = sample::totals(&self.samples, &weights, span);
        let outcome = Outcome::new(layers, self.latency.clone(), sample::series(&self.samples, &weights, plan), usage);
        let played = self.cost() / plan.blocks.requests_in((Time::ZERO, span));
        Outcome { sampling: Some(Sampling { played, alternatives }), ..outcome }
    }
}
