//! One order, carried out a step at a time.

use std::collections::BTreeMap;
use std::ops::Range;

use tepid::knob::Problem;
use tepid::protocol::{OptionResult, Order};
use tepid::report::{Charts, Report, Survey, pooled_runs};
use tepid::scenario::Scenario;
use tepid::sim::{Outcome, Run};
use tepid::units::Time;

/// A few milliseconds of work.
const EVENTS_A_STEP: u32 = 50_000;

/// The simulations of the latest order, by fingerprint. A change of price, target or zoom runs none of them again.
pub type Finished = BTreeMap<String, Outcome>;

pub enum Step {
    Working { option: usize, done: f64 },
    Done { option: usize, result: Box<OptionResult> },
    Tried(Box<Report>),
    Idle,
}

pub struct Job {
    pub id: u32,
    scenario: Scenario,
    /// The next is last.
    options: Vec<usize>,
    window: Option<(Time, Time)>,
    /// Those of a trial.
    seeds: Option<Range<u32>>,
    run: Option<Run>,
    survey: Option<Survey>,
    report: Option<Report>,
}

impl Job {
    pub fn new(order: &Order, finished: &mut Finished) -> Result<Self, Problem> {
        let document = serde_json::from_str(&order.document).map_err(|error| Problem::new("", error.to_string()))?;
        let scenario = Scenario::read(&document)?;
        finished.retain(|fingerprint, _| scenario.options.iter().any(|option| option.fingerprint == *fingerprint));
        let options = order.options.iter().rev().copied().collect();
        Ok(Self {
            id: order.id,
            scenario,
            options,
            window: order.window,
            seeds: order.seeds.clone(),
            run: None,
            survey: None,
            report: None,
        })
    }

    pub fn step(&mut self, finished: &mut Finished) -> Result<Step, Problem> {
        let Some(&option) = self.options.last() else { return Ok(Step::Idle) };
        let setup = &self.scenario.options[option];
        if let Some(seeds) = &self.seeds {
            let survey = self.survey.get_or_insert_with(|| Survey::new(setup, &self.scenario.target, seeds.clone()));
            let Some(report) = survey.advance(EVENTS_A_STEP)? else { return Ok(Step::Working { option, done: 0.0 }) };
            self.options.pop();
            return Ok(Step::Tried(Box::new(report)));
        }
        let Some(outcome) = finished.get(&setup.fingerprint) else {
            let mut run = self.run.take().unwrap_or_else(|| Run::new(setup.simulation(), &setup.workload, true));
            let (complete, done) = (run.advance(EVENTS_A_STEP)?, run.progress());
            if complete {
                finished.insert(setup.fingerprint.clone(), run.into_outcome());
            } else {
                self.run = Some(run);
            }
            return Ok(Step::Working { option, done });
        };
        let Some(report) = self.report.take() else {
            let mut survey = match self.survey.take() {
                Some(survey) => survey,
                None => Survey::after(outcome, setup, &self.scenario.target, pooled_runs(&self.scenario))?,
            };
            self.report = survey.advance(EVENTS_A_STEP)?;
            self.survey = self.report.is_none().then_some(survey);
            return Ok(Step::Working { option, done: 1.0 });
        };
        let mut window = None;
        if let Some((from, to)) = self.window {
            let mut replay = self.run.take().unwrap_or_else(|| Run::replay(outcome, &setup.workload, from, to));
            if !replay.advance(EVENTS_A_STEP)? {
                self.report = Some(report);
                let done = self.run.insert(replay).progress();
                return Ok(Step::Working { option, done });
            }
            window = Some(replay.into_series());
        }
        self.options.pop();
        Ok(Step::Done { option, result: Box::new(OptionResult { report, charts: Charts::new(outcome), window }) })
    }
}
