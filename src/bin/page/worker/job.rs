//! One order, carried out a step at a time.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use tepid::knob::Problem;
use tepid::protocol::{OptionResult, Order};
use tepid::report::{Attempt, Charts, Precision, Report, Survey, pooled_runs};
use tepid::scenario::{Scenario, Setup};
use tepid::sim::{Outcome, Run};

/// A few milliseconds of work.
const EVENTS_A_STEP: u32 = 50_000;

/// The simulations of the latest order, by fingerprint. A change of price, target or zoom runs none of them again.
pub type Finished = BTreeMap<String, (Outcome, Precision)>;

pub enum Step {
    Working { option: usize, done: f64 },
    Done { option: usize, result: Box<OptionResult> },
    Tried(Box<Report>),
    TooLong { requests: f64 },
    Idle,
}

pub struct Job {
    pub order: Order,
    scenario: Scenario,
    attempt: Option<Attempt>,
    survey: Option<Survey>,
    /// Of an option whose window is being replayed.
    zooming: Option<(Report, Run)>,
}

impl Job {
    pub fn new(mut order: Order, finished: &mut Finished) -> Result<Self, Problem> {
        let document = serde_json::from_str(&order.document).map_err(|error| Problem::new("", error.to_string()))?;
        let scenario = Scenario::read(&document)?;
        finished.retain(|fingerprint, _| scenario.options.iter().any(|option| option.fingerprint == *fingerprint));
        // The next is last.
        order.options.reverse();
        Ok(Self { order, scenario, attempt: None, survey: None, zooming: None })
    }

    pub fn step(&mut self, finished: &mut Finished) -> Result<Step, Problem> {
        let Some(&option) = self.order.options.last() else { return Ok(Step::Idle) };
        let (setup, target, precision) = (&self.scenario.options[option], &self.scenario.target, self.order.precision);
        if let Some(seeds) = &self.order.seeds {
            let survey = self.survey.get_or_insert_with(|| Survey::new(setup, target, seeds.clone(), precision));
            let Some(report) = survey.advance(EVENTS_A_STEP)? else { return Ok(Step::Working { option, done: 0.0 }) };
            self.order.options.pop();
            return Ok(Step::Tried(Box::new(report)));
        }
        let Some((outcome, _)) = finished.get(&setup.fingerprint).filter(|(_, reached)| *reached >= precision) else {
            return self.simulate(option, finished);
        };
        let (report, window) = if let Some((report, mut replay)) = self.zooming.take() {
            if !replay.advance(EVENTS_A_STEP)? {
                return Ok(Step::Working { option, done: self.zooming.insert((report, replay)).1.progress() });
            }
            (report, Some(replay.into_series()))
        } else {
            let survey = match &mut self.survey {
                Some(survey) => survey,
                none => none.insert(Survey::after(outcome, setup, target, pooled_runs(&self.scenario))?),
            };
            let Some(report) = survey.advance(EVENTS_A_STEP)? else { return Ok(Step::Working { option, done: 1.0 }) };
            self.survey = None;
            if let Some((from, to)) = self.order.window.filter(|_| outcome.sampling.is_none()) {
                self.zooming = Some((report, Run::replay(outcome, &setup.workload, from, to)));
                return Ok(Step::Working { option, done: 0.0 });
            }
            (report, None)
        };
        self.order.options.pop();
        Ok(Step::Done { option, result: Box::new(OptionResult { report, charts: Charts::new(outcome), window }) })
    }

    fn simulate(&mut self, option: usize, finished: &mut Finished) -> Result<Step, Problem> {
        let (setup, precision) = (&self.scenario.options[option], self.order.precision);
        let zoomable = |setup: &Setup| Run::new(setup.simulation(), &setup.workload, true);
        let attempt = self.attempt.take().unwrap_or_else(|| Attempt::new(setup, precision, zoomable));
        if self.order.most_requests.is_some_and(|most| attempt.cost() > most) {
            // An estimate that would take too long to refine stands as it is.
            let Some((_, reached)) = finished.get_mut(&setup.fingerprint) else {
                self.order.options.clear();
                return Ok(Step::TooLong { requests: attempt.cost() });
            };
            *reached = precision;
            return Ok(Step::Working { option, done: 1.0 });
        }
        let done = match attempt.advance(EVENTS_A_STEP)? {
            ControlFlow::Continue(rest) => self.attempt.insert(rest).progress(),
            ControlFlow::Break(outcome) => {
                let reached = if outcome.sampling.is_some() { precision } else { Precision::Exact };
                finished.insert(setup.fingerprint.clone(), (outcome, reached));
                1.0
            }
        };
        Ok(Step::Working { option, done })
    }
}
