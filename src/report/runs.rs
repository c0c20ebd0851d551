//! One option over several seeds, so that a verdict does not rest on the luck of one.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::{Assessment, Attempt, Precision, Report, Requests};
use crate::knob::Problem;
use crate::scenario::{Scenario, Setup, Target};
use crate::sim::{Histogram, LayerTally, Outcome, Run};
use crate::traffic::Shape;

/// Seeds are pooled until about this many user requests back the verdict, within the two limits below.
const POOLED_REQUESTS: f64 = 10_000.0;
const MAX_POOLED_RUNS: f64 = 100.0;
/// For one option, pings and background work included.
const MAX_POOLED_WORK: f64 = 500_000.0;

/// What an option did over all its runs. The rest of its report is of the first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Runs {
    /// The target's highest.
    pub percentile: u8,
    /// For each run, its bill in dollars.
    pub costs: Vec<f64>,
    /// For each run, the latency at the target's percentile, among served requests.
    pub latencies_ms: Vec<f64>,
    /// For each run, the share of user requests that were slower than the target or dropped.
    pub slow_shares: Vec<f64>,
    /// The rest is of all runs together.
    pub requests: u64,
    pub latency_ms: f64,
    pub cold_share: f64,
    pub error_share: f64,
    pub billed_hours: f64,
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

impl Runs {
    pub(super) fn of_one(report: &Report, users: &Requests, target: &Target, latency: &Histogram) -> Self {
        let limit = target.latency[0];
        let latency_ms = latency.percentile(limit.share(), latency.count()).unwrap_or_default().as_millis();
        let slow = latency.count_over(limit.within()) + users.rejected + users.failed;
        Self {
            percentile: limit.percentile,
            costs: vec![report.bill.total().into()],
            latencies_ms: vec![latency_ms],
            slow_shares: vec![super::share(slow, users.arrived)],
            requests: users.arrived,
            latency_ms,
            cold_share: if users.arrived > 0 { users } else { &report.requests }.cold_share,
            error_share: users.error_share(),
            billed_hours: report.instances.billed_hours,
        }
    }

    pub fn count(&self) -> usize {
        self.costs.len()
    }

    pub fn cost(&self) -> f64 {
        mean(&self.costs)
    }
}

/// How many seeds the scenario's verdict pools. Traffic with no randomness in it is run once.
pub fn pooled_runs(scenario: &Scenario) -> u32 {
    let runs_for = |Setup { workload, .. }: &Setup| {
        let users = || workload.layers.iter().filter(|layer| !layer.requests.background);
        let is_random = |shape: &Shape| match shape {
            Shape::Even(_) | Shape::Times(_) | Shape::FanOut(_) | Shape::Backlog(_) => false,
            Shape::Recorded(recorded) => recorded.replayed().is_none(),
            _ => true,
        };
        let requests: f64 = users().map(|layer| layer.shape.expected_requests(workload.span)).sum();
        let wanted = if requests > 0.0 && users().any(|layer| is_random(&layer.shape)) {
            POOLED_REQUESTS / requests
        } else {
            1.0
        };
        wanted.round().min(MAX_POOLED_RUNS).min(MAX_POOLED_WORK / workload.expected_requests()).max(1.0) as u32
    };
    scenario.options.iter().map(runs_for).min().unwrap_or(1)
}

/// Runs an option with each of several seeds, a slice at a time.
pub struct Survey {
    setup: Setup,
    target: Target,
    /// The scenario's own seed is number zero.
    seeds: std::ops::Range<u32>,
    base_seed: u64,
    precision: Precision,
    attempt: Option<Attempt>,
    reports: Vec<Report>,
    layers: Vec<LayerTally>,
    latency: Histogram,
}

impl Survey {
    /// `seeds` is not empty.
    pub fn new(setup: &Setup, target: &Target, seeds: std::ops::Range<u32>, precision: Precision) -> Self {
        let (reports, layers, latency) = Default::default();
        Self {
            setup: setup.clone(),
            target: target.clone(),
            seeds,
            base_seed: setup.workload.seed,
            precision,
            attempt: None,
            reports,
            layers,
            latency,
        }
    }

    /// Of `runs` seeds, the first of which has been run already.
    pub fn after(first: &Outcome, setup: &Setup, target: &Target, runs: u32) -> Result<Self, Problem> {
        let mut survey = Self::new(setup, target, 0..runs, Precision::Exact);
        survey.add(first)?;
        Ok(survey)
    }

    fn add(&mut self, outcome: &Outcome) -> Result<(), Problem> {
        self.seeds.start += 1;
        self.reports.push(Report::new(&self.setup, &self.target, outcome)?);
        self.layers.extend_from_slice(&outcome.layers);
        self.latency.add(&outcome.latency, 1.0);
        Ok(())
    }

    /// Runs up to `events` events. Gives the report once every seed is done.
    pub fn advance(&mut self, events: u32) -> Result<Option<Report>, Problem> {
        if self.seeds.is_empty() {
            return Ok(self.pooled());
        }
        // A scenario's seed has 32 bits, so these never meet one that a user could have chosen.
        self.setup.workload.seed = self.base_seed + (u64::from(self.seeds.start) << 32);
        let uncharted = |setup: &Setup| Run::uncharted(setup.simulation(), &setup.workload);
        let attempt = self.attempt.take().unwrap_or_else(|| Attempt::new(&self.setup, self.precision, uncharted));
        match attempt.advance(events)? {
            ControlFlow::Break(outcome) => self.add(&outcome)?,
            ControlFlow::Continue(rest) => self.attempt = Some(rest),
        }
        Ok(None)
    }

    pub fn complete(mut self) -> Result<Report, Problem> {
        loop {
            if let Some(report) = self.advance(1 << 20)? {
                return Ok(report);
            }
        }
    }

    fn pooled(&self) -> Option<Report> {
        let mut report = self.reports.first()?.clone();
        if self.reports.len() == 1 {
            return Some(report);
        }
        let each =
            |figure: fn(&Runs) -> f64| self.reports.iter().map(|report| figure(&report.runs)).collect::<Vec<_>>();
        let users = Requests::of(self.layers.iter().filter(|layer| !layer.background));
        let pipelines = self.reports.iter().filter_map(|report| report.backends.pipeline);
        let pipeline = pipelines.max_by(|a, b| a.max_lag_ms.total_cmp(&b.max_lag_ms));
        let background = super::Background::of(&self.layers);
        report.target = Assessment::new(&self.target, &users, background.as_ref(), pipeline.as_ref(), &self.latency);
        let whole = Runs::of_one(&report, &users, &self.target, &self.latency);
        report.runs = Runs {
            costs: each(Runs::cost),
            latencies_ms: each(|runs| runs.latency_ms),
            slow_shares: each(|runs| runs.slow_shares[0]),
            billed_hours: mean(&each(|runs| runs.billed_hours)),
            ..whole
        };
        Some(report)
    }
}
