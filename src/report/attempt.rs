//! Plays a setup a slice at a time: in sampled windows where that is wanted and can be trusted, and otherwise in full.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::Estimate;
use crate::knob::Problem;
use crate::scenario::Setup;
use crate::sim::{Outcome, Run, Sampled, Sampler};
use crate::units::Time;

/// A first estimate plays this share of the requests, within the two limits below.
const FIRST_SHARE: f64 = 0.005;
const LEAST_BUDGET: f64 = 1.5e6;
const MOST_BUDGET: f64 = 13e6;
/// About what the fewest windows come to, with their warm-ups.
const LEAST_PLAYED: Time = Time::minutes(4 * 60);
/// Sampling that plays more of the requests than this saves too little to be worth its error.
const MOST_PLAYED: f64 = 0.25;
/// Each refinement plays this many times as much.
const REFINEMENT: f64 = 4.0;
/// Ranges, as a share of the bill either way. An estimate is refined to the first while that is quick, and is never
/// given with more than the second.
const WANTED_RANGE: f64 = 0.025;
const WIDEST_RANGE: f64 = 0.05;

/// In rising order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Precision {
    Estimate,
    Refined,
    #[default]
    Exact,
}

enum Way {
    Sampled(Box<Sampler>),
    Whole(Box<Run>),
}

pub struct Attempt {
    setup: Setup,
    /// Those of the whole run. Working them out rebuilds every layer's profile.
    requests: f64,
    /// Starts the whole run.
    begin: fn(&Setup) -> Run,
    way: Way,
}

/// The requests that a first estimate plays, unless the setup is light or has something that builds up.
fn first_budget(Setup { workload, backends, .. }: &Setup, requests: f64) -> Option<f64> {
    let fits = requests * MOST_PLAYED >= LEAST_BUDGET && !workload.builds_up() && !backends.can_fall_behind();
    fits.then(|| (requests * FIRST_SHARE).clamp(LEAST_BUDGET, MOST_BUDGET))
}

/// About how many requests an attempt at an estimate plays, judged without planning it.
pub fn likely_cost(setup: &Setup) -> f64 {
    let requests = setup.workload.expected_requests();
    let sampled =
        first_budget(setup, requests).map(|budget| budget.max(requests * LEAST_PLAYED.per(setup.workload.span)));
    sampled.filter(|cost| *cost <= requests * MOST_PLAYED).unwrap_or(requests)
}

fn sampler(setup: &Setup, requests: f64, budget: f64) -> Option<Box<Sampler>> {
    let most = requests * MOST_PLAYED;
    Sampler::new(setup.simulation(), &setup.workload, budget.min(most)).filter(|it| it.cost() <= most).map(Box::new)
}

impl Attempt {
    pub fn new(setup: &Setup, precision: Precision, begin: fn(&Setup) -> Run) -> Self {
        let requests = setup.workload.expected_requests();
        let budget = match precision {
            Precision::Estimate => first_budget(setup, requests),
            Precision::Refined => first_budget(setup, requests).map(|budget| (budget * REFINEMENT).max(MOST_BUDGET)),
            Precision::Exact => None,
        };
        let way = budget.and_then(|budget| sampler(setup, requests, budget)).map(Way::Sampled);
        Self { setup: setup.clone(), requests, begin, way: way.unwrap_or_else(|| Way::Whole(Box::new(begin(setup)))) }
    }

    /// The requests that it is now set to play. This rises if its windows prove too few.
    pub fn cost(&self) -> f64 {
        match &self.way {
            Way::Sampled(sampler) => sampler.cost(),
            Way::Whole(_) => self.requests,
        }
    }

    /// From 0 to 1.
    pub fn progress(&mut self) -> f64 {
        match &mut self.way {
            Way::Sampled(sampler) => sampler.progress(),
            Way::Whole(run) => run.progress(),
        }
    }

    /// Runs up to `events` events.
    pub fn advance(mut self, events: u32) -> Result<ControlFlow<Outcome, Self>, Problem> {
        let finer = match self.way {
            Way::Whole(mut run) => {
                if run.advance(events)? {
                    return Ok(ControlFlow::Break(run.into_outcome()));
                }
                return Ok(ControlFlow::Continue(Self { way: Way::Whole(run), ..self }));
            }
            Way::Sampled(mut windows) => match windows.advance(events) {
                Sampled::Working => Some(windows),
                Sampled::Untrustworthy => None,
                Sampled::Done(outcome) => {
                    let range = Estimate::of(&self.setup, &outcome)?.map_or(0.0, |estimate| estimate.margin());
                    let budget = windows.cost() * REFINEMENT;
                    let wants_more = range > WIDEST_RANGE || range > WANTED_RANGE && budget <= MOST_BUDGET;
                    let finer = wants_more.then(|| sampler(&self.setup, self.requests, budget)).flatten();
                    match finer.filter(|finer| finer.cost() > 1.5 * windows.cost()) {
                        None if range <= WIDEST_RANGE => return Ok(ControlFlow::Break(*outcome)),
                        finer => finer,
                    }
                }
            },
        };
        self.way = finer.map_or_else(|| Way::Whole(Box::new((self.begin)(&self.setup))), Way::Sampled);
        Ok(ControlFlow::Continue(self))
    }

    pub fn complete(mut self) -> Result<Outcome, Problem> {
        loop {
            match self.advance(1 << 20)? {
                ControlFlow::Break(outcome) => return Ok(outcome),
                ControlFlow::Continue(rest) => self = rest,
            }
        }
    }
}
