//! Drives a simulation through its span in slices, and replays any window of it.

use super::recorder::Recorder;
use super::{Counts, Day, Histogram, LayerTally, Phase, Sampling, Series, Simulation, Usage, Workload};
use crate::knob::Problem;
use crate::units::Time;

const CHECKPOINTS: usize = 36;
/// In a longer window a boot or a request is far thinner than a pixel, and totals say more than lanes.
const LONGEST_LANE_WINDOW: Time = Time::minutes(3 * 60);

/// All that a finished simulation counted.
#[derive(Clone)]
pub struct Outcome {
    pub layers: Vec<LayerTally>,
    pub pings: Counts,
    /// Of served requests that are not background work.
    pub latency: Histogram,
    pub series: Series,
    pub usage: Usage,
    pub peak_instances: u32,
    /// Absent if every request was played.
    pub sampling: Option<Sampling>,
    /// In order of time; the first is at time zero. An estimate has none.
    pub(super) checkpoints: Vec<(Time, Simulation)>,
}

impl Outcome {
    /// The pings come last in `layers`.
    pub(super) fn new(mut layers: Vec<LayerTally>, latency: Histogram, series: Series, usage: Usage) -> Self {
        let (pings, peak_instances) = (layers.pop().unwrap_or_default().counts, series.peak_alive.max() as u32);
        Self { layers, pings, latency, series, usage, peak_instances, sampling: None, checkpoints: Vec::new() }
    }
}

/// A simulation under way.
pub struct Run {
    simulation: Simulation,
    recorder: Recorder,
    /// A replay has yet to reach its window, and what it records until then is thrown away.
    approaching: Option<(Time, Workload)>,
    /// A replay stops at the end of its window, and leaves `whole` alone.
    is_replay: bool,
    whole: Whole,
}

/// What is kept from the span as a whole.
#[derive(Default)]
struct Whole {
    checkpoints: Vec<(Time, Simulation)>,
    checkpoint_count: usize,
    usage: Usage,
    /// The totals at the end of the last day.
    so_far: Day,
}

impl Run {
    /// `zoomable` keeps checkpoints, which make replays quick.
    pub fn new(mut simulation: Simulation, workload: &Workload, zoomable: bool) -> Self {
        let whole = Whole {
            checkpoints: vec![(Time::ZERO, simulation.clone())],
            checkpoint_count: if zoomable { CHECKPOINTS } else { 1 },
            usage: Usage::default(),
            so_far: Day::default(),
        };
        let recorder = Self::record(&mut simulation, workload, workload.span);
        Self { simulation, recorder, approaching: None, is_replay: false, whole }
    }

    /// For figures only. On a short run, the buckets of a chart would cost more than the requests.
    pub fn uncharted(simulation: Simulation, workload: &Workload) -> Self {
        let mut run = Self::new(simulation, workload, false);
        run.recorder.series.is_coarse = true;
        run.simulation.world().fleet.lanes = None;
        run
    }

    /// Plays `from..to` of a finished exact run again, from the checkpoint before it.
    pub fn replay(outcome: &Outcome, workload: &Workload, from: Time, to: Time) -> Self {
        let to = to.clamp(Time(1), workload.span);
        let from = from.clamp(Time::ZERO, to - Time(1));
        let checkpoint = outcome.checkpoints.partition_point(|(at, _)| *at <= from) - 1;
        let mut simulation = outcome.checkpoints[checkpoint].1.clone();
        let recorder = Recorder::new(workload, &mut simulation.world().fleet, to);
        Self {
            simulation,
            recorder,
            approaching: Some((from, workload.clone())),
            is_replay: true,
            whole: Whole::default(),
        }
    }

    fn record(simulation: &mut Simulation, workload: &Workload, to: Time) -> Recorder {
        let fleet = &mut simulation.world().fleet;
        if to - fleet.now <= LONGEST_LANE_WINDOW {
            fleet.begin_lanes();
        }
        Recorder::new(workload, fleet, to)
    }

    /// The time that it has reached, which passes the span's end while the last requests finish.
    pub fn now(&mut self) -> Time {
        self.simulation.world().fleet.now
    }

    /// From 0 to 1.
    pub fn progress(&mut self) -> f64 {
        let series = &self.recorder.series;
        let done = (self.simulation.world().fleet.now - series.from).per(series.to - series.from);
        if self.approaching.is_some() { 0.0 } else { done.min(1.0) }
    }

    /// Runs up to `events` events. True once the run is complete.
    pub fn advance(&mut self, mut events: u32) -> Result<bool, Problem> {
        if let Some((from, workload)) = &self.approaching {
            if !self.simulation.run_until(*from, &mut events, &mut self.recorder)? {
                return Ok(false);
            }
            self.recorder = Self::record(&mut self.simulation, workload, self.recorder.series.to);
            self.approaching = None;
        }
        let (buckets, end) = (self.recorder.series.buckets(), self.recorder.series.to);
        while self.recorder.series.rate.0.len() < buckets {
            let closed = self.recorder.series.rate.0.len() + 1;
            let bucket_end = self.recorder.series.edge(closed);
            let day_end =
                if self.is_replay { end } else { end.min(Time::DAY * (self.whole.usage.days.len() as u32 + 1)) };
            let stop = bucket_end.min(day_end);
            if !self.simulation.run_until(stop, &mut events, &mut self.recorder)? {
                return Ok(false);
            }
            if stop == day_end && !self.is_replay {
                self.whole.close_day(&mut self.simulation, &self.recorder);
            }
            if stop == bucket_end {
                self.close_bucket(closed);
            }
        }
        // Requests in flight at the end of the span finish and are counted.
        while !self.is_replay && self.simulation.world().has_work() {
            let next = self.simulation.world().fleet.now + Time::SECOND;
            if !self.simulation.run_until(next, &mut events, &mut self.recorder)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn close_bucket(&mut self, closed: usize) {
        let fleet = &mut self.simulation.world().fleet;
        self.recorder.close_bucket(fleet);
        let (now, buckets) = (fleet.now, self.recorder.series.buckets());
        if closed == buckets {
            self.recorder.series.lanes = fleet.lanes.take().and_then(|log| log.into_lanes(fleet.rules.billed_idle_cap));
        } else if !self.is_replay && closed * self.whole.checkpoint_count >= buckets * self.whole.checkpoints.len() {
            let lanes = fleet.lanes.take();
            self.whole.checkpoints.push((now, self.simulation.clone()));
            self.simulation.world().fleet.lanes = lanes;
        }
    }

    /// Runs to the end.
    pub fn complete(mut self) -> Result<Self, Problem> {
        while !self.advance(1 << 20)? {}
        Ok(self)
    }

    pub fn into_series(self) -> Series {
        self.recorder.series
    }

    /// Call once a whole run is complete.
    pub fn into_outcome(mut self) -> Outcome {
        let Whole { checkpoints, mut usage, so_far, .. } = self.whole;
        // Requests that end after the span count for its last day.
        let late = self.recorder.ran().into_iter().zip(so_far.ran).map(|(all, in_span)| all - in_span);
        usage.days.last_mut().into_iter().flat_map(|day| &mut day.ran).zip(late).for_each(|(ran, late)| *ran += late);
        let Recorder { mut layers, mut latency, series, .. } = self.recorder;
        let world = self.simulation.world();
        latency.close_bucket();
        for (index, layer) in layers.iter_mut().enumerate() {
            layer.visits = if layer.has_visits { world.arrivals.visits_in(index) } else { 0 };
            world.feeders[index].close(series.to, layer);
        }
        usage.kills = world.fleet.kills;
        usage.meters = world.fleet.read_meters();
        usage.count_requests(&layers);
        Outcome { checkpoints, ..Outcome::new(layers, latency, series, usage) }
    }
}

impl Whole {
    fn close_day(&mut self, simulation: &mut Simulation, recorder: &Recorder) {
        let fleet = &mut simulation.world().fleet;
        let (totals, now) = (fleet.census.totals(fleet.now), Day::so_far(fleet, recorder));
        self.usage.days.push(now.since(&self.so_far));
        self.so_far = now;
        (self.usage.alive, self.usage.active) = (totals.alive(), totals.of(&[Phase::Active]));
    }
}
