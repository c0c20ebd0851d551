//! Sources of requests that react to how earlier ones ended.

mod backlog;
mod retries;
mod tasks;

use self::backlog::Drain;
pub use self::backlog::Drained;
use self::retries::Retries;
use self::tasks::Tasks;
use super::{Fleet, Layer, LayerTally, Workload};
use crate::traffic::{Arrival, Shape};
use crate::units::Time;

/// Past this many waiting retries a failed request is given up, so that memory stays bounded.
const MAX_WAITING: usize = 200_000;

#[derive(Clone)]
pub(super) enum Feeder {
    /// The layer's arrivals are all there is.
    None,
    Tasks(Box<Tasks>),
    Backlog(Box<Drain>),
    Retries(Retries),
}

impl Feeder {
    pub fn new(workload: &Workload, layer: &Layer, index: u8, fleet: &Fleet) -> Self {
        let (key, (work, _)) = (workload.layer_key(layer), workload.work_on(layer, fleet.rules.cpu));
        let origin = workload.window.origin();
        match &layer.shape {
            Shape::FanOut(fan_out) => Self::Tasks(Box::new(Tasks::new(fan_out, index, key, work, origin))),
            Shape::Backlog(backlog) => {
                let workers = backlog.workers.unwrap_or((fleet.alive() * fleet.rules.concurrency).max(1));
                Self::Backlog(Box::new(Drain::new(backlog, workers, index, key, work, Time::ZERO - origin)))
            }
            _ if layer.requests.retries > 0 => Self::Retries(Retries::new(&layer.requests)),
            _ => Self::None,
        }
    }

    /// When it next has a request to send. That may be in the past.
    pub fn next_at(&self) -> Time {
        match self {
            Self::None => Time::NEVER,
            Self::Tasks(tasks) => tasks.next_at(),
            Self::Backlog(drain) => drain.next_at(),
            Self::Retries(retries) => retries.next_at(),
        }
    }

    pub fn send(&mut self, now: Time) -> Option<Arrival> {
        match self {
            _ if self.next_at() > now => None,
            Self::None => None,
            Self::Tasks(tasks) => tasks.send(now),
            Self::Backlog(drain) => drain.send(now),
            Self::Retries(retries) => retries.send(now),
        }
    }

    /// Retries what was not served, and holds background work to its deadline.
    pub fn ended(&mut self, request: &Arrival, served: bool, now: Time, tally: &mut LayerTally) {
        match self {
            Self::Tasks(tasks) => tasks.ended(request.tag, served, now, tally),
            Self::Backlog(drain) => drain.ended(request.tag, served, now),
            Self::Retries(retries) if !served && retries.has_room_for(request) => retries.add(*request, now),
            Self::None | Self::Retries(_) => tally.judge(served.then_some(now - request.at)),
        }
    }

    pub fn has_backlog_left(&self) -> bool {
        matches!(self, Self::Backlog(drain) if drain.drained.done < drain.drained.items)
    }

    /// Adds the work that is still waiting at `now` to a copy of the layer's tally.
    pub fn add_waiting(&self, now: Time, tally: &mut LayerTally) {
        match self {
            Self::Tasks(tasks) => tasks.add_waiting(now, tally),
            Self::Backlog(drain) => tally.drained = Some(drain.drained),
            Self::None | Self::Retries(_) => {}
        }
    }
}
