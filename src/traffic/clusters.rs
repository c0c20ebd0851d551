//! Arrivals that come in groups: the requests of a visit or of a burst.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::poisson::Poisson;
use super::{Arrival, Bursts, Moments, VisitId, Visits};
use crate::random::{Random, StreamKey};
use crate::units::{Distribution, Time};

#[derive(Clone)]
pub(super) enum Pattern {
    Visit(Visits),
    Burst(Bursts),
}

/// When clusters begin.
#[derive(Clone)]
pub(super) enum Starts {
    Random(Poisson),
    /// With the position of the next.
    Listed(Moments, usize),
}

impl Starts {
    /// The next start, and the slice whose random streams it takes.
    fn next(&mut self) -> (Time, u64) {
        match self {
            Self::Random(poisson) => (poisson.next(), poisson.slice),
            Self::Listed(moments, next) => {
                *next += 1;
                (moments.0.get(*next - 1).copied().unwrap_or(Time::NEVER), *next as u64)
            }
        }
    }

    fn skip_towards(&mut self, time: Time) {
        match self {
            Self::Random(poisson) => poisson.skip_towards(time),
            Self::Listed(moments, next) => *next = moments.0.partition_point(|at| *at < time),
        }
    }
}

#[derive(Clone)]
struct Cluster {
    start: Time,
    timing: Random,
    work: Random,
    /// Requests sent in a visit; expected requests so far in a burst.
    progress: f64,
    visit: u64,
}

/// Merges the clusters that are under way.
#[derive(Clone)]
pub(super) struct Clusters {
    pattern: Pattern,
    starts: Starts,
    next_start: Time,
    key: StreamKey,
    /// Of the next start.
    slice: u64,
    started_in_slice: u64,
    /// The next request of each open cluster, with its place in `open`.
    due: BinaryHeap<Reverse<(Time, usize)>>,
    open: Vec<Cluster>,
    vacant: Vec<usize>,
    skipped_to: Time,
    started: u64,
}

impl Clusters {
    pub fn new(pattern: Pattern, mut starts: Starts, key: StreamKey) -> Self {
        let ((next_start, slice), due, open, vacant) = (starts.next(), BinaryHeap::new(), Vec::new(), Vec::new());
        let skipped_to = Time::ZERO;
        Self { pattern, starts, next_start, key, slice, started_in_slice: 0, due, open, vacant, skipped_to, started: 0 }
    }

    /// The next request, unless it falls at or after `span`.
    pub fn next(&mut self, span: Time, work: &Distribution, layer: u8) -> Option<Arrival> {
        while self.next_start < self.due.peek().map_or(span, |Reverse((at, _))| span.min(*at)) {
            self.start_cluster();
        }
        let Reverse((at, index)) = self.due.pop().filter(|Reverse((at, _))| *at < span)?;
        let cluster = &mut self.open[index];
        let arrival = Arrival { at, work: work.draw(&mut cluster.work), tag: cluster.visit, layer, retries: 0 };
        self.schedule(index, at);
        Some(arrival)
    }

    /// Skips to the clusters that are under way at `time`. None may have begun yet.
    pub fn skip_towards(&mut self, time: Time) {
        let length = match &self.pattern {
            Pattern::Visit(visit) => visit.think.mean() * visit.pages + visit.think.percentile(0.99),
            Pattern::Burst(burst) => burst.length,
        };
        let from = (time - length).max(Time::ZERO);
        self.starts.skip_towards(from);
        ((self.next_start, self.slice), self.started_in_slice) = (self.starts.next(), 0);
        while self.next_start < from {
            self.take_start();
        }
        self.skipped_to = time;
    }

    fn take_start(&mut self) -> (Time, StreamKey) {
        let taken = (self.next_start, self.key.child(self.slice).child(self.started_in_slice));
        let (next_start, slice) = self.starts.next();
        self.started_in_slice = if slice == self.slice { self.started_in_slice + 1 } else { 0 };
        (self.next_start, self.slice) = (next_start, slice);
        taken
    }

    fn start_cluster(&mut self) {
        let (start, key) = self.take_start();
        let mut cluster =
            Cluster { start, timing: key.child(0).stream(), work: key.child(1).stream(), progress: 0.0, visit: 0 };
        match &self.pattern {
            Pattern::Visit(visit) => {
                let mut timing = cluster.timing.clone();
                let end = (1..visit.pages).fold(start, |at, _| at + visit.think.draw(&mut timing));
                cluster.visit = VisitId::new(end, self.started).0;
            }
            Pattern::Burst(burst) => {
                let skipped = (self.skipped_to - start).per(burst.length).clamp(0.0, 1.0);
                cluster.progress = f64::from(burst.size) * Bursts::sent_by(skipped);
            }
        }
        self.started += 1;
        let index = self.vacant.pop().unwrap_or(self.open.len());
        if index == self.open.len() {
            self.open.push(cluster)
        } else {
            self.open[index] = cluster
        }
        self.schedule(index, start);
    }

    fn schedule(&mut self, index: usize, previous: Time) {
        match self.open[index].advance(&self.pattern, previous) {
            Some(at) => self.due.push(Reverse((at, index))),
            None => self.vacant.push(index),
        }
    }
}

impl Cluster {
    fn advance(&mut self, pattern: &Pattern, previous: Time) -> Option<Time> {
        match pattern {
            Pattern::Visit(visit) => {
                let sent = self.progress as u32;
                self.progress += 1.0;
                let turns_page = sent > 0 && sent.is_multiple_of(visit.parallel);
                (sent < visit.pages * visit.parallel)
                    .then(|| if turns_page { previous + visit.think.draw(&mut self.timing) } else { previous })
            }
            Pattern::Burst(burst) => {
                self.progress += self.timing.exponential();
                // The rate falls in a straight line, so the requests left shrink with the square of the time left.
                let left = 1.0 - self.progress / f64::from(burst.size);
                (left > 0.0).then(|| self.start + burst.length.scaled(1.0 - left.sqrt()))
            }
        }
    }
}
