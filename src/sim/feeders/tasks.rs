//! A push queue: tasks leave through a token bucket, and come back when they fail.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::MAX_WAITING;
use crate::random::StreamKey;
use crate::sim::{LayerTally, TokenBucket};
use crate::traffic::{Arrival, FanOut, TaskQueue};
use crate::units::{Distribution, Time};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    /// When it may next be sent.
    ready_at: Time,
    /// When the cron job that added it ran.
    run_at: Time,
    index: u32,
    retries: u32,
}

#[derive(Clone)]
pub(in crate::sim) struct Tasks {
    settings: FanOut,
    layer: u8,
    key: StreamKey,
    work: Distribution,
    /// The traffic's time when the engine's clock is zero.
    origin: Time,
    bucket: TokenBucket,
    /// Retries, and the next unsent task of each run.
    waiting: BinaryHeap<Reverse<Task>>,
    /// Indexed by the request's tag.
    sent: Vec<Task>,
    vacant: Vec<usize>,
}

impl Tasks {
    pub fn new(settings: &FanOut, layer: u8, key: StreamKey, work: Distribution, origin: Time) -> Self {
        let bucket = TokenBucket::new(settings.queue.rate.per_second(), settings.queue.bucket_size);
        let (waiting, sent, vacant) = (BinaryHeap::new(), Vec::new(), Vec::new());
        Self { settings: settings.clone(), layer, key: key.named("tasks"), work, origin, bucket, waiting, sent, vacant }
    }

    pub fn add_run(&mut self, now: Time, tally: &mut LayerTally) {
        tally.tasks_added += u64::from(self.settings.tasks);
        self.waiting.push(Reverse(Task { ready_at: now, run_at: now, index: 0, retries: 0 }));
    }

    fn due(&self, task: &Task) -> Time {
        task.run_at + self.settings.spread.scaled(f64::from(task.index) / f64::from(self.settings.tasks))
    }

    /// When the next task can be sent. It may be in the past.
    pub fn next_at(&self) -> Time {
        let has_room = ((self.sent.len() - self.vacant.len()) as u32) < self.settings.queue.max_concurrent_requests;
        let first = self.waiting.peek().filter(|_| has_room);
        first.map_or(Time::NEVER, |Reverse(task)| task.ready_at.max(self.bucket.ready_at()))
    }

    pub fn send(&mut self, now: Time) -> Option<Arrival> {
        if !self.bucket.take(now) {
            return None;
        }
        let Reverse(task) = self.waiting.pop()?;
        if task.retries == 0 && task.index + 1 < self.settings.tasks {
            let next = Task { index: task.index + 1, ..task };
            self.waiting.push(Reverse(Task { ready_at: self.due(&next), ..next }));
        }
        let tag = self.vacant.pop().unwrap_or(self.sent.len());
        self.sent.resize(self.sent.len().max(tag + 1), task);
        self.sent[tag] = task;
        let run = self.key.child((task.run_at + self.origin).0 as u64);
        let key = run.child(u64::from(task.index) << 32 | u64::from(task.retries));
        Some(Arrival {
            at: now,
            work: self.work.draw(&mut key.stream()),
            tag: tag as u64,
            layer: self.layer,
            retries: 0,
        })
    }

    pub fn ended(&mut self, tag: u64, served: bool, now: Time, tally: &mut LayerTally) {
        self.vacant.push(tag as usize);
        let task = self.sent[tag as usize];
        let queue = &self.settings.queue;
        if served {
            return tally.judge(Some(now - self.due(&task)));
        }
        if queue.task_retry_limit.is_some_and(|limit| task.retries >= limit) || self.waiting.len() >= MAX_WAITING {
            return tally.judge(None);
        }
        let ready_at = now + backoff(queue, task.retries);
        self.waiting.push(Reverse(Task { ready_at, retries: task.retries + 1, ..task }));
    }

    /// Counts the tasks still in the queue, and those of them that are past their deadline.
    pub fn add_waiting(&self, now: Time, tally: &mut LayerTally) {
        let overdue_from = now - tally.deadline;
        let (tasks, spread) = (f64::from(self.settings.tasks), self.settings.spread);
        let count = |Reverse(task): &Reverse<Task>| {
            let overdue = self.due(task) < overdue_from;
            if task.retries > 0 {
                return (1, u64::from(overdue));
            }
            let share_due = if overdue { (overdue_from - task.run_at).per(spread).min(1.0) } else { 0.0 };
            let overdue = ((share_due * tasks).ceil() as u32).saturating_sub(task.index);
            (u64::from(self.settings.tasks - task.index), u64::from(overdue))
        };
        for (queued, overdue) in self.waiting.iter().map(count) {
            tally.queued += queued;
            tally.missed += overdue;
        }
    }
}

/// The wait after a task that has been retried `retries` times fails again.
fn backoff(queue: &TaskQueue, retries: u32) -> Time {
    let doubled = libm::exp2(retries.min(queue.max_doublings).into());
    let steps = 1 + retries.saturating_sub(queue.max_doublings);
    queue.min_backoff.scaled(doubled * f64::from(steps)).min(queue.max_backoff)
}
