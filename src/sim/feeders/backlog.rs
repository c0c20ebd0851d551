//! Workers that drain a backlog: each takes a batch of items, and the next as soon as that is done.

use std::collections::VecDeque;

use crate::random::StreamKey;
use crate::traffic::{Arrival, Backlog};
use crate::units::{Distribution, Time};

/// A worker whose batch was rejected or failed waits this long.
const PAUSE: Time = Time::SECOND;

/// How far a backlog has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drained {
    pub items: u64,
    pub done: u64,
    /// From its start to the last batch done.
    pub took: Time,
}

impl Drained {
    /// How long it takes in all, at its pace so far.
    pub fn finish(&self) -> Option<Time> {
        (self.done > 0).then(|| self.took.scaled(self.items as f64 / self.done as f64))
    }
}

#[derive(Clone)]
pub(in crate::sim) struct Drain {
    pub drained: Drained,
    begins: Time,
    batch: u32,
    unclaimed: u32,
    claims: u64,
    idle_workers: u32,
    /// When each paused worker is ready again.
    paused: VecDeque<Time>,
    layer: u8,
    key: StreamKey,
    work: Distribution,
}

impl Drain {
    pub fn new(backlog: &Backlog, workers: u32, layer: u8, key: StreamKey, work: Distribution, begins: Time) -> Self {
        let Backlog { items, batch, .. } = *backlog;
        let (key, paused) = (key.named("batches"), VecDeque::new());
        let drained = Drained { items: items.into(), ..Drained::default() };
        Self { drained, begins, batch, unclaimed: items, claims: 0, idle_workers: workers, paused, layer, key, work }
    }

    pub fn next_at(&self) -> Time {
        match (self.unclaimed, self.idle_workers) {
            (0, _) => Time::NEVER,
            (_, 0) => self.paused.front().copied().unwrap_or(Time::NEVER),
            _ => self.begins,
        }
    }

    pub fn send(&mut self, now: Time) -> Option<Arrival> {
        if self.idle_workers > 0 {
            self.idle_workers -= 1;
        } else {
            self.paused.pop_front()?;
        }
        let items = self.batch.min(self.unclaimed);
        self.unclaimed -= items;
        self.claims += 1;
        let work = self.work.draw(&mut self.key.child(self.claims).stream()).scaled(items.into());
        Some(Arrival { at: now, work, tag: items.into(), layer: self.layer, retries: 0 })
    }

    /// The items of a batch that was not served go back.
    pub fn ended(&mut self, items: u64, served: bool, now: Time) {
        if served {
            self.idle_workers += 1;
            self.drained.done += items;
            self.drained.took = now - self.begins;
        } else {
            self.unclaimed += items as u32;
            self.paused.push_back(now + PAUSE);
        }
    }
}
