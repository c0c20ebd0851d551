//! Turns each edit into a run. A run gives first figures and then settles them. It is left alone until it has given
//! the first, if they come soon, so that a moving slider keeps getting results.

mod pool;

use std::sync::Arc;

use leptos::prelude::*;
use tepid::protocol::{OptionResult, Order, Reply};
use tepid::report::{Precision, Report};
use tepid::study::{Answer, Verdict};
use tepid::units::Time;

pub use self::pool::Pool;
use crate::browser::{after, now, set_body_attribute};
use crate::state::{Activity, Effort, Plan, Results, Source, State, Window};

/// A run that has lasted this long gives way to a newer edit.
const SHORT_RUN: Time = Time(150_000);
pub const ASK_ABOVE: Time = Time::seconds(10);
/// What one worker manages on a modest machine.
pub const EVENTS_A_SECOND: f64 = 15e6;

#[derive(Clone)]
struct Request {
    document: String,
    plan: Plan,
    window: Option<Window>,
    is_exact: bool,
    /// The user has agreed to a long run.
    may_be_long: bool,
}

struct Underway {
    id: u32,
    started: Time,
    request: Request,
    /// First figures that came ahead of their charts.
    figures: Vec<Option<Report>>,
    results: Vec<Option<OptionResult>>,
    progress: Vec<f64>,
    has_shown_results: bool,
}

#[derive(Default)]
struct Runs {
    pool: Option<Pool>,
    last_id: u32,
    underway: Option<Underway>,
    next: Option<Request>,
}

impl Runs {
    /// How many simulations each worker has to do one after another.
    fn turns(&self, plan: &Plan) -> f64 {
        distinct(plan).len().div_ceil(self.pool.as_ref().map_or(1, Pool::size)) as f64
    }
}

#[derive(Clone, Copy)]
pub struct Runner {
    state: State,
    runs: StoredValue<Runs, LocalStorage>,
}

impl Runner {
    pub fn start(state: State) -> Self {
        let runner = Self { state, runs: StoredValue::new_local(Runs::default()) };
        runner.runs.write_value().pool = Some(Pool::new(move |reply| runner.receive(reply)));
        Effect::new(move || runner.submit(false));
        runner
    }

    /// Carries out what the notice offers.
    pub fn run_anyway(self) {
        untrack(|| self.submit(true));
    }

    fn submit(self, may_be_long: bool) {
        let plan = self.state.plan.get().ok().filter(|_| self.state.broken_link.read().is_none());
        let Some(plan) = plan else { return self.stop(Activity::Done) };
        self.state.trace_loaded.track();
        let document = plan.document.as_value().to_string();
        let (window, is_exact) = (self.state.zoom_within(&plan), self.state.is_exact.get());
        let mut runs = self.runs.write_value();
        let was_waiting = runs.next.replace(Request { document, plan, window, is_exact, may_be_long }).is_some();
        let unanswered = runs.underway.as_ref().filter(|run| !run.has_shown_results);
        let patience = unanswered.map(|run| (run.id, run.started + SHORT_RUN - now()));
        drop(runs);
        self.state.activity.set(Activity::Running);
        let may_rebuild_form =
            *self.state.last_source.read_value() == Source::Button && self.state.results.read_untracked().is_some();
        match patience.filter(|(_, left)| *left > Time::ZERO) {
            // Opening a scenario rebuilds the form in this task, which busy workers would stretch.
            None if may_rebuild_form && pool::takes_every_core() => after(Time::ZERO, move || self.start_next()),
            None => self.start_next(),
            Some(_) if was_waiting => {}
            Some((id, left)) => after(left, move || {
                if self.runs.read_value().last_id == id {
                    self.start_next();
                }
            }),
        }
    }

    fn start_next(self) {
        let mut runs = self.runs.write_value();
        let (Some(request), Some(pool)) = (runs.next.take(), runs.pool.clone()) else { return };
        let Request { document, plan, window, is_exact, may_be_long } = &request;
        runs.last_id += 1;
        // Options that share a simulation go to the same worker.
        let prints = distinct(plan);
        let worker_of =
            |option: usize| prints.iter().position(|it| **it == plan.fingerprints[option]).unwrap_or(0) % pool.size();
        let (id, count) = (runs.last_id, plan.fingerprints.len());
        let precision = if *is_exact { Precision::Exact } else { Precision::Settled };
        let most_events = (!may_be_long).then(|| ASK_ABOVE.as_seconds() * EVENTS_A_SECOND / runs.turns(plan));
        let sent = (0..pool.size()).try_for_each(|worker| {
            let (document, options) = (document.clone(), (0..count).filter(|it| worker_of(*it) == worker).collect());
            pool.send(worker, Order { id, document, options, window: *window, precision, most_events, trial: None })
        });
        let (figures, results, progress) = (vec![None; count], vec![None; count], vec![0.0; count]);
        let started = now();
        runs.underway = Some(Underway { id, started, request, figures, results, progress, has_shown_results: false });
        drop(runs);
        self.state.progress.set(0.0);
        if let Err(reason) = sent {
            self.stop(Activity::Failed(reason));
        }
    }

    pub fn stop(self, activity: Activity) {
        let mut runs = self.runs.write_value();
        runs.next = None;
        if let (Some(_), Some(pool)) = (runs.underway.take(), runs.pool.clone()) {
            // A worker that cannot be reached has stopped already.
            (0..pool.size()).for_each(|worker| drop(pool.send(worker, Order::default())));
        }
        self.state.activity.set(activity);
    }

    /// Frees the workers, and with them the runs that they hold. No run may be under way.
    pub fn end_workers(self) {
        self.runs.read_value().pool.iter().for_each(Pool::end_all);
    }

    fn receive(self, reply: Result<Reply, String>) {
        let mut runs = self.runs.write_value();
        let Some(run) = &mut runs.underway else { return };
        match reply {
            Ok(Reply::Progress { id, option, done }) if id == run.id => run.progress[option] = done,
            Ok(Reply::Figures { id, option, report }) if id == run.id => {
                run.figures[option] = Some(*report);
                let shown = self
                    .state
                    .results
                    .get_untracked()
                    .filter(|_| *self.state.last_source.read_value() != Source::Button);
                let Some(results) = shown.and_then(|shown| run.figures_to_show(&shown)) else { return };
                drop(runs);
                return self.state.results.set(Some(Arc::new(results)));
            }
            Ok(Reply::Done { id, option, result, memory_bytes }) if id == run.id => {
                (run.results[option], run.progress[option]) = (Some(*result), 1.0);
                set_body_attribute("data-worker-bytes", &memory_bytes.to_string());
            }
            Ok(Reply::TooLong { id, events }) if id == run.id => {
                let plan = run.request.plan.clone();
                let takes = Time::from_seconds(events * runs.turns(&plan) / EVENTS_A_SECOND);
                let (effort, is_latest) =
                    (Effort { events: events * distinct(&plan).len() as f64, takes }, runs.next.is_none());
                drop(runs);
                return if is_latest { self.stop(Activity::Asking(effort)) } else { self.start_next() };
            }
            Ok(Reply::Failed { id, option, message }) if id == run.id => {
                let all = &run.request.plan.fingerprints;
                let failed = option.filter(|_| all.len() > 1).map(|option| all[option].clone());
                drop(runs);
                let Some(fingerprint) = failed else { return self.stop(Activity::Failed(message)) };
                self.state.failures.write().push((fingerprint, message));
                self.stop(Activity::Running);
                return untrack(|| self.submit(false));
            }
            Err(message) => {
                drop(runs);
                return self.stop(Activity::Failed(message));
            }
            Ok(_) => return,
        }
        let results = run.results_to_show();
        self.state.progress.set(run.progress.iter().sum::<f64>() / run.progress.len() as f64);
        let Some(results) = results else { return };
        let is_latest = runs.next.is_none();
        runs.underway.take_if(|_| results.is_settled);
        drop(runs);
        self.start_next();
        let activity = if results.is_settled { Activity::Done } else { Activity::Settling };
        self.state.results.set(Some(Arc::new(results)));
        if is_latest {
            self.state.activity.set(activity);
        }
    }
}

fn distinct(plan: &Plan) -> Vec<&String> {
    let all = &plan.fingerprints;
    all.iter().enumerate().filter(|(index, it)| !all[..*index].contains(it)).map(|(_, it)| it).collect()
}

impl Underway {
    /// A moving knob changes the figures at once. The charts that are shown stay for the moment that new ones take.
    fn figures_to_show(&self, shown: &Results) -> Option<Results> {
        let plan = &self.request.plan;
        if shown.plan.span != plan.span || shown.charts.len() != self.figures.len() {
            return None;
        }
        let known = self.results.iter().zip(&self.figures);
        let reports = known.map(|(result, figures)| result.as_ref().map(|it| &it.report).or(figures.as_ref()).cloned());
        let options: Vec<Report> = reports.collect::<Option<_>>()?;
        Some(Results {
            plan: plan.clone(),
            answer: Answer { verdict: Verdict::provisional(&plan.target, &options), options },
            is_settled: false,
            charts: shown.charts.clone(),
            windows: shown.windows.clone(),
        })
    }

    /// Charted results are shown twice at most: when every option has one, and when every one is settled.
    fn results_to_show(&mut self) -> Option<Results> {
        let results: Vec<&OptionResult> = self.results.iter().map(Option::as_ref).collect::<Option<_>>()?;
        let is_settled = results.iter().all(|result| result.is_settled);
        if std::mem::replace(&mut self.has_shown_results, true) && !is_settled {
            return None;
        }
        self.progress = results.iter().map(|result| f64::from(result.is_settled)).collect();
        let (plan, options) =
            (self.request.plan.clone(), results.iter().map(|it| it.report.clone()).collect::<Vec<_>>());
        let judge = if is_settled { Verdict::new } else { Verdict::provisional };
        let verdict = judge(&plan.target, &options);
        Some(Results {
            plan,
            answer: Answer { verdict, options },
            is_settled,
            charts: results.iter().map(|result| result.charts.clone()).collect(),
            windows: results.iter().map(|result| result.window.clone()).collect(),
        })
    }
}
