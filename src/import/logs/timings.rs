//! What a log tells of request times, start-up times and cold starts.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::request::Start;
use crate::import::{Preview, Timing};
use crate::sim::{Causes, Histogram};
use crate::units::Time;

const MOST_INSTANCES: usize = 1 << 20;

#[derive(Default)]
pub struct Timings {
    warm: Histogram,
    boots: Histogram,
    /// Of cold requests whose time includes their boot.
    loading: Histogram,
    /// The earliest request seen on each instance: when it came, and how long it took.
    firsts: HashMap<u64, (Time, Option<Time>)>,
    cold: u64,
    /// Requests that are known to be either cold or warm.
    known: u64,
}

fn record(histogram: &mut Histogram, time: Option<Time>) {
    if let Some(work) = time {
        histogram.record(work, Causes { work, ..Causes::default() });
    }
}

/// Each percentile is shortened by `less`.
fn timing(histogram: &mut Histogram, less: Time) -> Option<Timing> {
    let [p50, p99, _] = histogram.close_bucket(1)?.map(|time| (time - less).max(Time::ZERO).as_millis());
    Some(Timing { samples: histogram.count(), p50, p99 })
}

impl Timings {
    pub fn add(&mut self, at: Time, duration: Option<Time>, start: Start) {
        self.known += u64::from(start != Start::Unknown);
        self.cold += u64::from(matches!(start, Start::Booted(_) | Start::Loading));
        match start {
            Start::Unknown | Start::Warm => record(&mut self.warm, duration),
            Start::Booted(boot) => {
                record(&mut self.warm, duration);
                record(&mut self.boots, Some(boot));
            }
            Start::Loading => self.add_boot(duration),
            Start::OnInstance(id) => self.add_on_instance(id, (at, duration)),
        }
    }

    /// A request that included a boot, whether or not it came from a user.
    pub fn add_boot(&mut self, duration: Option<Time>) {
        record(&mut self.loading, duration);
    }

    fn add_on_instance(&mut self, id: u64, request: (Time, Option<Time>)) {
        if self.firsts.len() == MOST_INSTANCES {
            self.close_instances();
        }
        match self.firsts.entry(id) {
            Entry::Vacant(vacant) => drop(vacant.insert(request)),
            Entry::Occupied(mut first) => {
                let later = if request < *first.get() { first.insert(request) } else { request };
                record(&mut self.warm, later.1);
            }
        }
    }

    fn close_instances(&mut self) {
        self.cold += self.firsts.len() as u64;
        self.firsts.drain().for_each(|(_, (_, duration))| record(&mut self.loading, duration));
    }

    pub fn report(mut self, preview: &mut Preview) {
        if !self.firsts.is_empty() {
            let note =
                "The first request on each instance counts as cold, even if the instance started before the log did.";
            preview.notes.push(note.into());
        }
        self.close_instances();
        preview.duration_ms = timing(&mut self.warm, Time::ZERO);
        let typical = preview.duration_ms.map(|it| Time::MILLISECOND.scaled(it.p50));
        preview.startup_ms = timing(&mut self.boots, Time::ZERO).or_else(|| timing(&mut self.loading, typical?));
        preview.cold_share = (self.known > 0).then(|| self.cold as f64 / self.known as f64);
    }
}
