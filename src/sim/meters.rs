//! Usage, counted in whole numbers and free of any price.

use super::recorder::Recorder;
use super::{Fleet, Instance, LayerTally, Readings, Role};
use crate::units::Time;

/// A billed length: at least `minimum`, in whole `step`s.
#[derive(Clone, Copy, Debug)]
pub struct Rounding {
    pub step: Time,
    pub minimum: Time,
    /// Whether the time that an instance takes to start is part of it.
    pub with_boot: bool,
}

impl Rounding {
    #[inline]
    pub(super) fn billed(&self, length: Time) -> Time {
        length.max(self.minimum).round_up_to(self.step)
    }
}

/// What [`Meter::working`] counts. Uptime is always counted.
#[derive(Clone, Copy, Debug)]
pub enum Metering {
    UptimeOnly,
    /// The run time of each request.
    EachRequest(Rounding),
    /// Each stretch in which an instance has at least one request. Requests that overlap share it.
    BusyTime(Rounding),
}

/// The usage of the instances of one role.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meter {
    /// Requests that reached an instance, pings included.
    pub requests: u64,
    pub working: Time,
    /// Time alive within the span.
    pub uptime: Time,
    /// Instances started, and residents replaced.
    pub boots: u64,
    pub boot_time: Time,
}

impl Meter {
    /// Bills a busy stretch. One that begins inside the padding of the last extends it, so nothing is billed twice.
    /// Returns the period that is now paid for.
    #[inline]
    pub(super) fn bill_stretch(&mut self, instance: &Instance, rounding: &Rounding, end: Time) -> (Time, Time) {
        let (mut from, mut paid_until) = instance.paid;
        if instance.busy_since >= paid_until {
            (from, paid_until) = (instance.busy_since, instance.busy_since);
        }
        let until = from + rounding.billed(end - from);
        self.working += until - paid_until;
        (from, until)
    }
}

/// One day of the span, for allowances that are daily.
#[derive(Clone, Debug, Default)]
pub struct Day {
    /// Starting, active, and idle or stopped while billed.
    pub billed_uptime: Time,
    /// Computing, as time on one whole vCPU.
    pub cpu: Time,
    /// The requests of each layer that ended, served or failed.
    pub ran: Vec<u64>,
    pub(super) backends: Readings,
}

impl Day {
    /// One of the totals that backends keep.
    pub fn total(&self, name: &str) -> f64 {
        self.backends.iter().find(|(known, _)| *known == name).map_or(0.0, |(_, total)| *total)
    }

    /// Running totals.
    pub(super) fn so_far(fleet: &mut Fleet, recorder: &Recorder) -> Self {
        let (billed_uptime, backends) = (fleet.census.totals(fleet.now).billed(), fleet.read_backend_totals());
        Self { billed_uptime, cpu: fleet.cpu_used(), ran: recorder.ran(), backends }
    }

    /// What was added since `before`, where both hold running totals.
    pub(super) fn since(&self, before: &Self) -> Self {
        let earlier = before.ran.iter().chain(std::iter::repeat(&0));
        Self {
            billed_uptime: self.billed_uptime - before.billed_uptime,
            cpu: self.cpu - before.cpu,
            ran: self.ran.iter().zip(earlier).map(|(now, before)| now - before).collect(),
            backends: self.backends.iter().map(|(name, total)| (*name, total - before.total(name))).collect(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub(super) meters: [Meter; 3],
    pub days: Vec<Day>,
    pub alive: Time,
    pub active: Time,
    /// Keep-alive requests sent.
    pub pings: u64,
    /// Requests from users, served or not.
    pub user_requests: u64,
    /// Instances that ran out of memory.
    pub kills: u64,
}

impl Usage {
    /// The pings come last in `layers`.
    pub(super) fn count_requests(&mut self, layers: &[LayerTally]) {
        self.user_requests = layers.iter().filter(|layer| !layer.background).map(|layer| layer.counts.arrived).sum();
        self.pings = layers.last().map_or(0, |pings| pings.counts.arrived);
    }

    pub fn of(&self, role: Role) -> &Meter {
        &self.meters[role as usize]
    }

    /// Summed over every role.
    pub fn total<T: std::iter::Sum>(&self, part: impl Fn(&Meter) -> T) -> T {
        self.meters.iter().map(part).sum()
    }

    pub fn backend_total(&self, name: &str) -> f64 {
        self.days.iter().map(|day| day.total(name)).sum()
    }

    pub fn billed_uptime(&self) -> Time {
        self.days.iter().map(|day| day.billed_uptime).sum()
    }
}
