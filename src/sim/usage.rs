//! All that was counted in a block of time.

use super::engine::World;
use super::recorder::Recorder;
use super::{LayerTally, Meter, Phase, Readings, Role, Workload};
use crate::units::Time;

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// By the traffic's clock.
    pub from: Time,
    pub to: Time,
    meters: [Meter; 3],
    pub alive: Time,
    pub active: Time,
    /// Starting, active, and idle or stopped while billed.
    pub billed_uptime: Time,
    /// Computing, as time on one whole vCPU.
    pub cpu: Time,
    /// Instances that ran out of memory.
    pub kills: u64,
    /// The pings come last.
    pub layers: Vec<LayerTally>,
    backends: Readings,
}

impl Usage {
    /// Running totals. `origin` is the traffic's time when the engine's clock is zero.
    pub(super) fn so_far(World { fleet, feeders, .. }: &mut World, recorder: &Recorder, origin: Time) -> Self {
        let (totals, mut layers) = (fleet.census.totals(fleet.now), recorder.layers.clone());
        feeders.iter().zip(&mut layers).for_each(|(feeder, tally)| feeder.add_waiting(fleet.now, tally));
        Self {
            from: origin,
            to: origin + fleet.now,
            meters: fleet.read_meters(),
            alive: totals.alive(),
            active: totals.of(&[Phase::Active]),
            billed_uptime: totals.billed(),
            cpu: fleet.cpu_used(),
            kills: fleet.kills,
            layers,
            backends: fleet.read_backend_totals(),
        }
    }

    /// Running totals that take in the requests that ended since, but no more of anything that goes by time.
    pub(super) fn with_late_requests(self, later: Self) -> Self {
        let layer = |(now, later): (&LayerTally, LayerTally)| LayerTally { drained: now.drained, ..later };
        let layers = self.layers.iter().zip(later.layers).map(layer).collect();
        Self { layers, meters: later.meters, kills: later.kills, ..self }
    }

    /// What was added since `before`, where both hold running totals.
    pub(super) fn since(&self, before: &Self) -> Self {
        Self {
            from: before.to,
            to: self.to,
            meters: std::array::from_fn(|role| self.meters[role].since(&before.meters[role])),
            alive: self.alive - before.alive,
            active: self.active - before.active,
            billed_uptime: self.billed_uptime - before.billed_uptime,
            cpu: self.cpu - before.cpu,
            kills: self.kills - before.kills,
            layers: self.layers.iter().zip(&before.layers).map(|(now, before)| now.since(before)).collect(),
            backends: self.backends.iter().map(|(name, total)| (*name, total - before.backend_total(name))).collect(),
        }
    }

    pub fn length(&self) -> Time {
        self.to - self.from
    }

    pub fn of(&self, role: Role) -> &Meter {
        &self.meters[role as usize]
    }

    /// Summed over every role.
    pub fn total<T: std::iter::Sum>(&self, part: impl Fn(&Meter) -> T) -> T {
        self.meters.iter().map(part).sum()
    }

    /// One of the totals that backends keep.
    pub fn backend_total(&self, name: &str) -> f64 {
        self.backends.iter().find(|(known, _)| *known == name).map_or(0.0, |(_, total)| *total)
    }

    /// Keep-alive requests sent.
    pub fn pings(&self) -> u64 {
        self.layers.last().map_or(0, |pings| pings.counts.arrived)
    }

    /// Requests that came through the front door, served or not.
    pub fn outside_requests(&self, workload: &Workload) -> u64 {
        let outside = self.layers.iter().zip(&workload.layers).filter(|(_, layer)| !layer.requests.background);
        outside.map(|(tally, _)| tally.counts.arrived).sum()
    }
}
