//! One order, carried out a step at a time. Every option gets first figures, then charts, and then settled figures.

use std::collections::{BTreeMap, VecDeque};

use tepid::knob::Problem;
use tepid::protocol::{OptionResult, Order};
use tepid::report::{Charts, History, MOST_CHARTED_EVENTS, Precision, Report, Runner, Stage, chart_plan};
use tepid::scenario::Scenario;
use tepid::sim::{Run, Sample, Sampler, Series};

/// A millisecond or two of work.
const EVENTS_A_STEP: u32 = 20_000;
/// A first result does not wait for charts that take longer than this, if it can piece some together.
const QUICK_CHART_EVENTS: f64 = 400e3;

/// The simulations of the latest order. A change of price, target or zoom runs none of them again.
#[derive(Default)]
pub struct Held {
    /// By the runner's key.
    histories: BTreeMap<String, History>,
    /// The span itself, by fingerprint.
    spans: BTreeMap<String, Sample>,
}

pub enum Step {
    Working { option: usize, done: f64 },
    Figures { option: usize, report: Box<Report> },
    Done { option: usize, result: Box<OptionResult> },
    Tried(Box<Report>),
    TooLong { events: f64 },
    Idle,
}

/// What follows the first figures.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Charts,
    Settling,
}

/// The making of one result.
struct Task {
    option: usize,
    runner: Runner,
    /// Whether the result may be provisional.
    is_first: bool,
    /// Once the runner has gone as far as this result needs, with whether it is settled.
    report: Option<(Report, bool)>,
    span: Option<Sampler>,
    /// Whether the span is too heavy to play for this result.
    skips_span: bool,
    replay: Option<Run>,
}

pub struct Job {
    pub order: Order,
    scenario: Scenario,
    /// The options still to do, each with whether it is for their first result.
    waiting: VecDeque<(usize, bool)>,
    task: Option<Task>,
    /// Tasks that have given first figures, and play their spans once the others have too.
    uncharted: VecDeque<Task>,
}

impl Job {
    pub fn new(order: Order, held: &mut Held) -> Result<Self, Problem> {
        let document = serde_json::from_str(&order.document).map_err(|error| Problem::new("", error.to_string()))?;
        let scenario = Scenario::read_as_part_of(&document, order.trial.unwrap_or_default().0)?;
        let waiting = order.options.iter().map(|option| (*option, order.trial.is_none())).collect();
        let job = Self { order, scenario, waiting, task: None, uncharted: VecDeque::new() };
        let keys: Vec<String> = job.order.options.iter().map(|option| job.runner(*option).key()).collect();
        held.histories.retain(|key, _| keys.contains(key));
        held.spans.retain(|fingerprint, _| job.scenario.options.iter().any(|it| it.fingerprint == *fingerprint));
        Ok(job)
    }

    fn runner(&self, option: usize) -> Runner {
        let (Scenario { options, target, .. }, order) = (&self.scenario, &self.order);
        Runner::new(&options[option], target, order.precision, order.trial.unwrap_or_default().1)
    }

    /// The one that is being worked on.
    pub fn option(&self) -> Option<usize> {
        self.task.as_ref().map(|task| task.option)
    }

    /// The pass that is next, if no task is under way and the page has had results to draw from the one before.
    pub fn next_pass(&self) -> Option<Pass> {
        if self.task.is_some() || self.order.trial.is_some() {
            return None;
        }
        match self.waiting.front() {
            Some((_, true)) => None,
            _ if !self.uncharted.is_empty() => Some(Pass::Charts),
            next => next.map(|_| Pass::Settling),
        }
    }

    /// Hands back what the tasks under way have played.
    pub fn abandon(mut self, held: &mut Held) {
        self.uncharted.drain(..).for_each(|task| task.put_down(held));
        self.put_down(held);
    }

    fn put_down(&mut self, held: &mut Held) {
        self.task.take().into_iter().for_each(|task| task.put_down(held));
    }

    pub fn step(&mut self, held: &mut Held) -> Result<Step, Problem> {
        let Some(task) = &mut self.task else { return Ok(self.take_up(held)) };
        let option = task.option;
        let Some((report, is_settled)) = task.report.clone().filter(|_| task.span.is_none()) else {
            return Ok(Step::Working { option, done: task.play(held)? });
        };
        if self.order.trial.is_some() {
            self.put_down(held);
            return Ok(Step::Tried(Box::new(report)));
        }
        if task.begins_span(&report, self.order.precision, held) {
            if task.is_first && task.span.as_ref().is_some_and(|span| span.plan().cost <= QUICK_CHART_EVENTS) {
                self.uncharted.extend(self.task.take());
                return Ok(Step::Figures { option, report: Box::new(report) });
            }
            return Ok(Step::Working { option, done: 0.0 });
        }
        let Some(window) = task.zoom(&self.order, held)? else { return Ok(Step::Working { option, done: 1.0 }) };
        let (setup, round) = (&task.runner.setup, task.runner.round());
        let charts = Charts::new(setup, round, &report, held.spans.get(&setup.fingerprint).map(|span| &span.series));
        let charts = charts.ok_or_else(|| Problem::new("", "the span has no charts"))?;
        // Pieced charts may yet give way to played ones.
        let is_settled = is_settled && !(task.is_first && charts.is_pieced);
        self.waiting.extend((!is_settled).then_some((option, false)));
        self.put_down(held);
        Ok(Step::Done { option, result: Box::new(OptionResult { report, charts, window, is_settled }) })
    }

    fn take_up(&mut self, held: &mut Held) -> Step {
        if self.waiting.front().is_none_or(|(_, is_first)| !is_first)
            && let Some(task) = self.uncharted.pop_front()
        {
            return Step::Working { option: self.task.insert(task).option, done: 0.0 };
        }
        let Some((option, is_first)) = self.waiting.pop_front() else { return Step::Idle };
        let runner = self.runner(option);
        let history = held.histories.remove(&runner.key()).unwrap_or_default();
        let mut runner = runner.with_history(history);
        let [events, _] = runner.work();
        if is_first && self.order.most_events.is_some_and(|most| events > most) {
            self.waiting.clear();
            self.uncharted.clear();
            return Step::TooLong { events };
        }
        self.task = Some(Task { option, runner, is_first, report: None, span: None, skips_span: false, replay: None });
        Step::Working { option, done: 0.0 }
    }
}

impl Task {
    fn put_down(self, held: &mut Held) {
        held.histories.insert(self.runner.key(), self.runner.into_history());
    }

    /// A step of the span or else of the runner. Gives how far that has come.
    fn play(&mut self, held: &mut Held) -> Result<f64, Problem> {
        let setup = &self.runner.setup;
        if let Some(span) = &mut self.span {
            if !span.advance(&|workload| setup.simulation(workload), &mut { EVENTS_A_STEP })? {
                return Ok(span.progress());
            }
            held.spans.extend(self.span.take().map(|span| (setup.fingerprint.clone(), span.into_sample())));
            return Ok(1.0);
        }
        let stage = self.runner.advance(EVENTS_A_STEP)?;
        if stage == Stage::Settled || stage == Stage::Provisional && self.is_first && self.runner.must_play() {
            self.report = Some((self.runner.report()?, stage == Stage::Settled));
        }
        Ok(self.runner.progress())
    }

    /// Starts playing the span for its charts, unless they are there already or can be pieced together instead.
    fn begins_span(&mut self, report: &Report, precision: Precision, held: &Held) -> bool {
        let (setup, round) = (&self.runner.setup, self.runner.round());
        if self.skips_span || round.main.plan.is_charted() || held.spans.contains_key(&setup.fingerprint) {
            return false;
        }
        let plan = chart_plan(setup);
        let is_too_heavy = match precision {
            _ if self.is_first => plan.cost > QUICK_CHART_EVENTS,
            Precision::Exact => false,
            _ => plan.cost > MOST_CHARTED_EVENTS,
        };
        self.skips_span = is_too_heavy && Charts::new(setup, round, report, None).is_some();
        self.span = (!self.skips_span).then(|| Sampler::new(plan));
        !self.skips_span
    }

    /// A step of replaying the order's window. Once that is done, it gives the series if there is one.
    fn zoom(&mut self, order: &Order, held: &Held) -> Result<Option<Option<Series>>, Problem> {
        let setup = &self.runner.setup;
        if let (None, Some((from, to))) = (&self.replay, order.window) {
            let span = held.spans.get(&setup.fingerprint).unwrap_or(&self.runner.round().main);
            self.replay = Run::replay(&span.checkpoints, &setup.workload, from, to);
        }
        let Some(replay) = &mut self.replay else { return Ok(Some(None)) };
        let is_complete = replay.advance(&mut { EVENTS_A_STEP })?;
        Ok(is_complete.then(|| self.replay.take().map(Run::into_series)))
    }
}
