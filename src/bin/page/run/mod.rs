//! Turns each edit into a run. A short run is left to finish, so that a moving slider keeps getting results. A long one
//! starts with an estimate.

mod pool;

use std::sync::Arc;

use leptos::prelude::*;
use tepid::protocol::{OptionResult, Order, Reply};
use tepid::report::Precision;
use tepid::study::Verdict;
use tepid::units::Time;

pub use self::pool::Pool;
use crate::browser::{after, now, set_body_attribute};
use crate::state::{Activity, Effort, Plan, Results, State, Window};

/// A run that has lasted this long gives way to a newer edit.
const SHORT_RUN: Time = Time(150_000);
const ESTIMATE_ABOVE: Time = Time::seconds(3);
pub const ASK_ABOVE: Time = Time::seconds(10);
/// What one worker manages on a modest machine.
pub const REQUESTS_A_SECOND: f64 = 5e6;

/// How far the workers may go.
#[derive(Clone, Copy, Default, PartialEq)]
struct Leave {
    precision: Precision,
    /// For one option.
    most_requests: Option<f64>,
}

#[derive(Clone)]
struct Request {
    document: String,
    plan: Plan,
    window: Option<Window>,
    leave: Leave,
}

struct Underway {
    id: u32,
    started: Time,
    request: Request,
    results: Vec<Option<OptionResult>>,
    progress: Vec<f64>,
}

#[derive(Default)]
struct Runs {
    pool: Option<Pool>,
    last_id: u32,
    underway: Option<Underway>,
    next: Option<Request>,
    /// The fingerprints that the workers hold, or have been told to run, exactly.
    accepted: Vec<String>,
    /// What the notice's button does.
    offer: Leave,
}

impl Runs {
    /// Of what is left to simulate, if no option plays more than `most_requests`.
    fn effort(&self, plan: &Plan, most_requests: f64) -> Effort {
        let new: Vec<_> = distinct(plan).into_iter().filter(|(print, _)| !self.accepted.contains(print)).collect();
        let requests: f64 = new.iter().map(|(_, requests)| requests.min(most_requests)).sum();
        let workers = self.pool.as_ref().map_or(1, Pool::size).min(new.len().max(1));
        Effort { requests, takes: Time::from_seconds(requests / REQUESTS_A_SECOND / workers as f64) }
    }

    /// What may be done for a plan without asking.
    fn leave_for(&self, plan: &Plan) -> Leave {
        let exact = self.effort(plan, f64::INFINITY);
        let most_requests = ASK_ABOVE.per(self.effort(plan, REQUESTS_A_SECOND).takes) * REQUESTS_A_SECOND;
        Leave {
            precision: if exact.takes > ESTIMATE_ABOVE { Precision::Estimate } else { Precision::Exact },
            most_requests: (exact.takes > ASK_ABOVE).then_some(most_requests),
        }
    }

    /// Lines up what comes after a finished run: after an estimate, the exact run if it is short, or else a refinement.
    fn follow(&mut self, Underway { request, results, .. }: &Underway) -> Activity {
        if results.iter().flatten().all(|result| result.report.estimate.is_none()) {
            self.accepted = fingerprints(&request.plan);
            return Activity::Done;
        }
        let exact = self.effort(&request.plan, f64::INFINITY);
        self.offer = Leave::default();
        let leave = match self.leave_for(&request.plan) {
            Leave { most_requests: None, .. } => Leave::default(),
            _ if request.leave.precision == Precision::Refined => return Activity::Estimated(exact),
            leave => Leave { precision: Precision::Refined, ..leave },
        };
        self.next = Some(Request { leave, ..request.clone() });
        Activity::Refining(exact)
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
        Effect::new(move || runner.submit(None));
        runner
    }

    /// Carries out what the notice offers.
    pub fn run_anyway(self) {
        let runs = self.runs.read_value();
        let offer = runs.offer;
        let has_begun = runs.underway.as_ref().is_some_and(|run| run.request.leave == offer);
        drop(runs);
        if !has_begun {
            untrack(|| self.submit(Some(offer)));
        }
    }

    fn submit(self, granted: Option<Leave>) {
        let plan = self.state.plan.get().ok().filter(|_| self.state.broken_link.read().is_none());
        let Some(plan) = plan else { return self.stop(Activity::Done) };
        let document = self.state.document.with(|document| document.as_value().to_string());
        let window = self.state.zoom_within(plan.span);
        let mut runs = self.runs.write_value();
        runs.offer = granted.unwrap_or_else(|| runs.leave_for(&plan));
        let request = Request { document, plan, window, leave: runs.offer };
        let was_waiting = runs.next.replace(request).is_some();
        let patience = runs.underway.as_ref().map(|run| (run.id, run.started + SHORT_RUN - now()));
        drop(runs);
        self.state.activity.update(|activity| {
            *activity = match *activity {
                Activity::Refining(exact) | Activity::Estimated(exact) if granted.is_some() => {
                    Activity::Refining(exact)
                }
                _ => Activity::Running,
            }
        });
        let may_rebuild_form =
            self.state.last_control.read_value().is_empty() && self.state.results.read_untracked().is_some();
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
        let Request { document, plan, window, leave: Leave { precision, most_requests } } = &request;
        let prints = fingerprints(plan);
        runs.last_id += 1;
        if *precision == Precision::Exact {
            runs.accepted.clone_from(&prints);
        } else {
            runs.accepted.retain(|print| prints.contains(print));
        }
        // Options that share a simulation go to the same worker.
        let worker_of =
            |option: usize| prints.iter().position(|it| *it == plan.simulations[option].0).unwrap_or(0) % pool.size();
        let (id, count) = (runs.last_id, plan.simulations.len());
        let sent = (0..pool.size()).try_for_each(|worker| {
            let (document, options) = (document.clone(), (0..count).filter(|it| worker_of(*it) == worker).collect());
            let (window, precision, most_requests) = (*window, *precision, *most_requests);
            pool.send(worker, Order { id, document, options, window, precision, most_requests, seeds: None })
        });
        runs.underway =
            Some(Underway { id, started: now(), request, results: vec![None; count], progress: vec![0.0; count] });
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
            runs.accepted.clear();
            // A worker that cannot be reached has stopped already.
            (0..pool.size()).for_each(|worker| drop(pool.send(worker, Order::default())));
        }
        self.state.activity.set(activity);
    }

    /// Frees the workers, and with them the runs that they hold. No run may be under way.
    pub fn end_workers(self) {
        let mut runs = self.runs.write_value();
        runs.accepted.clear();
        runs.pool.iter().for_each(Pool::end_all);
    }

    fn receive(self, reply: Result<Reply, String>) {
        let mut runs = self.runs.write_value();
        let Some(run) = &mut runs.underway else { return };
        match reply {
            Ok(Reply::Progress { id, option, done }) if id == run.id => run.progress[option] = done,
            Ok(Reply::Done { id, option, result, memory_bytes }) if id == run.id => {
                (run.results[option], run.progress[option]) = (Some(*result), 1.0);
                set_body_attribute("data-worker-bytes", &memory_bytes.to_string());
            }
            Ok(Reply::TooLong { id, requests }) if id == run.id => {
                let plan = run.request.plan.clone();
                // The other options may be somewhat heavier.
                runs.offer = Leave { precision: Precision::Estimate, most_requests: Some(2.0 * requests) };
                let (effort, is_latest) = (runs.effort(&plan, requests), runs.next.is_none());
                drop(runs);
                return if is_latest { self.stop(Activity::Asking(effort)) } else { self.start_next() };
            }
            Ok(Reply::Failed { id, message }) if id == run.id => {
                drop(runs);
                return self.stop(Activity::Failed(message));
            }
            Err(message) => {
                drop(runs);
                return self.stop(Activity::Failed(message));
            }
            Ok(_) => return,
        }
        self.state.progress.set(run.progress.iter().sum::<f64>() / run.progress.len() as f64);
        if let Some(run) = runs.underway.take_if(|run| run.results.iter().all(Option::is_some)) {
            let activity = runs.next.is_none().then(|| runs.follow(&run));
            drop(runs);
            self.start_next();
            self.state.results.set(Some(Arc::new(run.into_results())));
            if let Some(activity) = activity {
                self.state.activity.set(activity);
            }
        }
    }
}

fn distinct(plan: &Plan) -> Vec<&(String, f64)> {
    let all = &plan.simulations;
    all.iter().enumerate().filter(|(index, it)| !all[..*index].contains(it)).map(|(_, it)| it).collect()
}

fn fingerprints(plan: &Plan) -> Vec<String> {
    distinct(plan).into_iter().map(|(fingerprint, _)| fingerprint.clone()).collect()
}

impl Underway {
    fn into_results(self) -> Results {
        let (mut reports, mut charts, mut windows) = (Vec::new(), Vec::new(), Vec::new());
        for result in self.results.into_iter().flatten() {
            reports.push(result.report);
            charts.push(result.charts);
            windows.push(result.window);
        }
        let plan = self.request.plan;
        Results { verdict: Verdict::new(&plan.target, &reports), plan, reports, charts, windows }
    }
}
