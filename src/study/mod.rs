//! From many runs to an answer: the verdict, sweeps, the search, sureness, calibration and advice.

pub mod advice;
mod assumptions;
pub mod calibration;
mod lab;
mod published;
pub mod search;
pub mod sureness;
pub mod sweep;
mod table;
mod verdict;

pub use lab::{Here, Lab, Trial, Tried, at_once};
pub use published::beside_published;
use serde::Serialize;
pub use table::{Table, comparison};
pub use verdict::{Finding, Verdict};

use crate::knob::Problem;
use crate::report::{Precision, Report, Survey, pooled_runs, simulate_to};
use crate::scenario::Scenario;
use crate::sim::Outcome;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    pub verdict: Verdict,
    pub options: Vec<Report>,
}

/// Runs every option. Those that differ only in price share one simulation.
pub fn answer(scenario: &Scenario) -> Result<Answer, Problem> {
    answer_to(scenario, Precision::Exact)
}

/// Heavy options are sampled, if `precision` allows.
pub fn answer_to(scenario: &Scenario, precision: Precision) -> Result<Answer, Problem> {
    let mut outcomes: Vec<(&str, Outcome)> = Vec::new();
    let mut options = Vec::new();
    for (index, setup) in scenario.options.iter().enumerate() {
        let in_option = |problem| Problem { option: Some((index, setup.name.clone())), ..problem };
        let known = outcomes.iter().position(|(fingerprint, _)| *fingerprint == setup.fingerprint);
        if known.is_none() {
            outcomes.push((&setup.fingerprint, simulate_to(setup, precision).map_err(in_option)?));
        }
        let first = &outcomes[known.unwrap_or(outcomes.len() - 1)].1;
        let survey = Survey::after(first, setup, &scenario.target, pooled_runs(scenario))?;
        options.push(survey.complete().map_err(in_option)?);
    }
    Ok(Answer { verdict: Verdict::new(&scenario.target, &options), options })
}
