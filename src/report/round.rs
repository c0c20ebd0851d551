//! One round of simulation: the samples that a bill needs, played one after another.

use crate::knob::Problem;
use crate::pricing::Coverage;
use crate::scenario::Setup;
use crate::sim::{Plan, Planner, Sample, Sampler, Workload};

/// A span with fewer independent events than this tells too little of a month, even if every request is played.
const LEAST_EXACT_EVENTS: f64 = 30.0;
/// Retries and timers can make a plan take far more events than expected. Past this, it is made again, smaller.
const MOST_OVERRUN: f64 = 4.0;
const HARMLESS_EVENTS: f64 = 200e3;
/// A plan is worth playing after another if it is this much larger.
const WORTHWHILE_GROWTH: f64 = 1.5;
/// For the usual month beside a span that is heavy, or exact.
const MOST_USUAL_EVENTS: f64 = 3e6;

pub struct Round {
    pub(super) level: usize,
    /// The long run, or the span if the bill is for one-off traffic.
    pub main: Sample,
    /// For one-off traffic on top of a month: the same span without it, and the long run without it.
    pub(super) usual: Option<[Sample; 2]>,
    /// Every request of the span was played, in one run.
    pub(super) is_exact: bool,
    /// An exact run was asked for, and this is the long run instead.
    pub(super) is_too_little_for_exact: bool,
}

impl Round {
    /// How many times the expected events it took, as a power of two so that options mostly get the same plans.
    pub(super) fn overrun(&self) -> f64 {
        let ratio = (self.main.events as f64 / self.main.plan.cost).max(1.0);
        f64::from(1 << (ratio as u32).ilog2().min(20))
    }

    pub fn requests(&self) -> u64 {
        self.main.requests + self.usual.iter().flatten().map(|sample| sample.requests).sum::<u64>()
    }

    /// The span alone, played once. It begins with nothing running, whatever the traffic.
    pub fn from_rest(setup: &Setup) -> Result<Self, Problem> {
        let plan = with_planner(setup, &setup.workload, |it| {
            Planner { is_running: false, ..it }.span(it.workload.span, false)
        });
        Ok(Self {
            level: 0,
            main: play(setup, plan, &|_| {})?,
            usual: None,
            is_exact: true,
            is_too_little_for_exact: false,
        })
    }
}

fn with_planner<T>(setup: &Setup, workload: &Workload, plan: impl FnOnce(Planner) -> T) -> T {
    let is_running = workload.has_recurring() && !setup.backends.is_one_off();
    plan(Planner { workload, rules: &setup.rules(), backend_memory: setup.backends.memory(), is_running })
}

/// The span as the charts show it.
pub fn chart_plan(setup: &Setup) -> Plan {
    with_planner(setup, &setup.workload, |planner| planner.span(setup.workload.span, false))
}

/// Plays a plan to its end. `watch` gets the share that is done.
pub fn play(setup: &Setup, plan: Plan, watch: &dyn Fn(f64)) -> Result<Sample, Problem> {
    let mut sampler = Sampler::new(plan);
    while !sampler.advance(&|workload| setup.simulation(workload), &mut (1 << 20))? {
        watch(sampler.progress());
    }
    Ok(sampler.into_sample())
}

/// A round under way.
pub(super) struct Playing {
    pub level: usize,
    budget: f64,
    wants_exact: bool,
    is_exact: bool,
    draws: u32,
    done: Vec<Sample>,
    sampler: Sampler,
    /// Where the sampler's plan is made again, unless it cannot be smaller.
    most_events: Option<u64>,
}

impl Playing {
    pub fn new(setup: &Setup, level: usize, budget: f64, wants_exact: bool, draws: u32) -> Self {
        let exact = wants_exact.then(|| exact_plan(setup)).flatten();
        let is_exact = exact.is_some();
        let plan = exact.unwrap_or_else(|| sampled_plan(setup, budget, draws));
        let can_shrink = !is_exact && !setup.workload.has_backlog();
        let most_events = can_shrink.then_some((plan.cost * MOST_OVERRUN + HARMLESS_EVENTS) as u64);
        Self { level, budget, wants_exact, is_exact, draws, done: Vec::new(), sampler: Sampler::new(plan), most_events }
    }

    pub fn improves_on(&self, round: &Round) -> bool {
        self.sampler.plan().cost >= round.main.plan.cost * WORTHWHILE_GROWTH || round.main.is_projected()
    }

    /// The events expected, and those spent.
    pub fn work(&self) -> [f64; 2] {
        [self.sampler.plan().cost, self.sampler.spent() as f64]
    }

    /// Gives the round, or else itself with up to `events` more played.
    pub fn advance(mut self, setup: &Setup, events: u32) -> Result<Result<Round, Box<Self>>, Problem> {
        let left = self.most_events.map_or(u64::MAX, |most| most - self.sampler.spent());
        let mut events = left.min(events.into()) as u32;
        if !self.sampler.advance(&|workload| setup.simulation(workload), &mut events)? {
            if self.most_events == Some(self.sampler.spent()) {
                self.shrink(setup);
            }
            return Ok(Err(Box::new(self)));
        }
        self.done.push(self.sampler.into_sample());
        let plan = match self.done.len() {
            1 if setup.terms.coverage == Coverage::MonthWithOneOff => self.done[0].plan.without_one_off(),
            2 => {
                // The month gets as much work as the span, which may be a single run of any size.
                let budget = self.budget.max(self.done[0].plan.cost.min(MOST_USUAL_EVENTS));
                let budget = if self.is_exact { MOST_USUAL_EVENTS } else { budget };
                with_planner(setup, &setup.workload.without_one_off(), |planner| planner.long_run(budget, self.draws))
            }
            _ => {
                let main = self.done.remove(0);
                let (level, usual, is_exact) = (self.level, self.done.try_into().ok(), self.is_exact);
                let is_too_little_for_exact = self.wants_exact && !is_exact;
                return Ok(Ok(Round { level, main, usual, is_exact, is_too_little_for_exact }));
            }
        };
        Ok(Err(Box::new(Self { sampler: Sampler::new(plan), most_events: None, ..self })))
    }

    fn shrink(&mut self, setup: &Setup) {
        self.budget /= MOST_OVERRUN * MOST_OVERRUN;
        let plan = sampled_plan(setup, self.budget, self.draws);
        if plan.cost * WORTHWHILE_GROWTH > self.sampler.plan().cost {
            return self.most_events = None;
        }
        self.sampler = Sampler::new(plan);
    }
}

fn sampled_plan(setup: &Setup, budget: f64, draws: u32) -> Plan {
    with_planner(setup, &setup.workload, |planner| match setup.terms.coverage {
        Coverage::Month => planner.long_run(budget, draws),
        Coverage::MonthWithOneOff | Coverage::Span => planner.repeats(budget, draws),
    })
}

/// `None` where the span is too little to tell a month.
fn exact_plan(setup: &Setup) -> Option<Plan> {
    with_planner(setup, &setup.workload, |planner| {
        if setup.terms.coverage != Coverage::Month {
            return Some(planner.span(setup.workload.span, true));
        }
        let turns = Workload { span: planner.whole_turns(), ..setup.workload.clone() };
        let events = turns.independent_events().unwrap_or_else(|| turns.expected_requests());
        (events >= LEAST_EXACT_EVENTS).then(|| planner.span(turns.span, false))
    })
}
