//! What instances use, counted in whole numbers and free of any price.

use super::Instance;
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

    pub(super) fn since(&self, before: &Self) -> Self {
        Self {
            requests: self.requests - before.requests,
            working: self.working - before.working,
            uptime: self.uptime - before.uptime,
            boots: self.boots - before.boots,
            boot_time: self.boot_time - before.boot_time,
        }
    }
}
