//! The arrivals of each layer, and all layers merged in order of time.

use super::clusters::{Clusters, Pattern};
use super::poisson::{Poisson, SLICE};
use super::recorded::Replay;
use super::{Moments, Shape, Ticks};
use crate::random::{Random, StreamKey};
use crate::units::{Distribution, Time};

/// Arrivals are drawn this many at a time, which keeps the drawing loop tight.
const BATCH: usize = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrival {
    pub at: Time,
    /// How long the request takes with an instance to itself.
    pub work: Time,
    /// The visit or task that the request belongs to, if its layer has those.
    pub tag: u64,
    pub layer: u8,
    /// How often its client has tried it before.
    pub retries: u8,
}

/// Identifies a visit, and orders visits by the time of their last page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VisitId(pub u64);

impl VisitId {
    const SERIAL_BITS: u32 = 14;

    pub(super) fn new(last_page: Time, serial: u64) -> Self {
        Self((last_page.min(Time::NEVER).0 as u64) << Self::SERIAL_BITS | (serial % (1 << Self::SERIAL_BITS)))
    }

    pub fn last_page(self) -> Time {
        Time((self.0 >> Self::SERIAL_BITS) as i64)
    }
}

#[derive(Clone)]
enum Source {
    Poisson(Poisson),
    Clusters(Box<Clusters>),
    Ticks { ticks: Ticks, offset: Time, jitter: Time, width: u32, random: Random },
    Listed(Moments),
    Recorded(Box<Replay>),
}

/// The arrivals of one layer.
#[derive(Clone)]
pub struct Stream {
    source: Source,
    layer: u8,
    work: Distribution,
    /// Durations have their own stream, so that changing them leaves the arrival times alone.
    work_key: StreamKey,
    work_random: Random,
    slice: u64,
    drawn: u64,
    last: Time,
    /// Arrivals before the first are dropped, and the rest come earlier by the second.
    leap: Option<(Time, Time)>,
}

impl Stream {
    /// A fan-out gives the runs of its cron job; the tasks follow from the queue.
    pub fn of_shape(shape: &Shape, span: Time, key: StreamKey, work: Distribution, layer: u8) -> Self {
        let poisson = || Poisson::new(shape.profile(span), key.named("times"));
        let clusters = |pattern| Source::Clusters(Box::new(Clusters::new(pattern, poisson(), key.named("clusters"))));
        let punctual =
            |ticks| Source::Ticks { ticks, offset: Time::ZERO, jitter: Time::ZERO, width: 1, random: key.stream() };
        let source = match shape {
            Shape::Visits(visits, ..) => clusters(Pattern::Visit(visits.clone())),
            Shape::Bursts(bursts) => clusters(Pattern::Burst(bursts.clone())),
            Shape::Even(steady) => Ticks::at_rate(steady.rate).map_or(Source::Listed(Moments([].into())), punctual),
            Shape::FanOut(fan_out) => punctual(fan_out.runs()),
            Shape::Backlog(_) => Source::Listed(Moments([].into())),
            Shape::Times(times) => Source::Listed(times.at.clone()),
            Shape::Recorded(recorded) => Source::Recorded(Box::new(Replay::new(recorded))),
            _ => Source::Poisson(poisson()),
        };
        Self::new(source, key, work, layer)
    }

    /// `width` requests at each tick, all late by `offset` and by one draw of up to `jitter`.
    pub fn of_ticks(
        ticks: Ticks,
        [offset, jitter]: [Time; 2],
        width: u32,
        key: StreamKey,
        work: Distribution,
        layer: u8,
    ) -> Self {
        Self::new(Source::Ticks { ticks, offset, jitter, width, random: key.stream() }, key, work, layer)
    }

    fn new(source: Source, key: StreamKey, work: Distribution, layer: u8) -> Self {
        let work_key = key.named("work");
        let work_random = work_key.child(0).stream();
        Self { source, layer, work, work_key, work_random, slice: 0, drawn: 0, last: Time::ZERO, leap: None }
    }

    /// Turns a fresh stream into the arrivals from `from` on, each earlier by `lead`.
    pub fn leaping(mut self, from: Time, lead: Time) -> Self {
        // It keys the request times, which must differ from one leap to the next.
        self.drawn = from.0 as u64;
        match &mut self.source {
            Source::Poisson(poisson) => poisson.skip_towards(from),
            Source::Clusters(clusters) => clusters.skip_towards(from),
            Source::Ticks { ticks, offset, jitter, .. } => {
                ticks.skip_towards((from - *offset - *jitter).max(Time::ZERO))
            }
            Source::Listed(times) => self.drawn = times.0.partition_point(|at| *at < from) as u64,
            Source::Recorded(replay) => replay.skip_towards(from),
        }
        Self { leap: Some((from, lead)), ..self }
    }

    /// Refills `batch`. It is left empty once the span is used up.
    fn fill(&mut self, batch: &mut Vec<Arrival>, span: Time) {
        self.draw(batch, span);
        let Some((from, lead)) = self.leap else { return };
        while batch.last().is_some_and(|last| last.at < from) {
            self.draw(batch, span);
        }
        batch.drain(..batch.partition_point(|arrival| arrival.at < from));
        batch.iter_mut().for_each(|arrival| arrival.at = arrival.at - lead);
    }

    #[inline(never)]
    fn draw(&mut self, batch: &mut Vec<Arrival>, span: Time) {
        batch.clear();
        let Self { source, layer, work, work_key, work_random, slice, drawn, last, .. } = self;
        if let Source::Clusters(clusters) = source {
            batch.extend(std::iter::from_fn(|| clusters.next(span, work, *layer)).take(BATCH));
            return;
        }
        while batch.len() < BATCH && *last < span {
            let (at, in_slice, count) = match source {
                Source::Poisson(poisson) => (poisson.next(), poisson.slice, 1),
                Source::Ticks { ticks, offset, jitter, width, random } => {
                    (ticks.advance() + *offset + jitter.scaled(random.uniform()), *drawn / SLICE, *width)
                }
                Source::Listed(times) => (times.0.get(*drawn as usize).copied().unwrap_or(span), *drawn / SLICE, 1),
                Source::Recorded(replay) => (replay.next(), *drawn / SLICE, 1),
                Source::Clusters(_) => break,
            };
            *drawn += 1;
            *last = at.max(*last);
            if in_slice != *slice {
                (*slice, *work_random) = (in_slice, work_key.child(in_slice).stream());
            }
            for _ in (0..count).filter(|_| *last < span) {
                batch.push(Arrival { at: *last, work: work.draw(work_random), tag: 0, layer: *layer, retries: 0 });
            }
        }
    }
}

#[derive(Clone)]
struct Buffered {
    stream: Stream,
    batch: Vec<Arrival>,
    position: usize,
}

/// Every layer's arrivals in order of time. At equal times the earlier layer comes first.
#[derive(Clone)]
pub struct Arrivals {
    layers: Vec<Buffered>,
    /// The time of each layer's next arrival.
    heads: Vec<Time>,
    batch: Vec<Arrival>,
    position: usize,
    next_at: Time,
    span: Time,
}

impl Arrivals {
    pub fn new(streams: Vec<Stream>, span: Time) -> Self {
        let mut layers: Vec<_> =
            streams.into_iter().map(|stream| Buffered { stream, batch: Vec::new(), position: 0 }).collect();
        let heads = if layers.len() == 1 { Vec::new() } else { layers.iter_mut().map(|it| it.head(span)).collect() };
        let mut arrivals = Self { layers, heads, batch: Vec::new(), position: 0, next_at: Time::NEVER, span };
        arrivals.refill();
        arrivals
    }

    /// [`Time::NEVER`] when none is left.
    #[inline]
    pub fn next_at(&self) -> Time {
        self.next_at
    }

    /// The visits begun in `layer`. It is exact once the span is used up.
    pub fn visits_in(&self, layer: usize) -> u64 {
        match &self.layers[layer].stream.source {
            Source::Clusters(clusters) => clusters.started,
            _ => 0,
        }
    }

    #[inline(never)]
    fn refill(&mut self) {
        self.position = 0;
        if let [only] = &mut self.layers[..] {
            only.stream.fill(&mut self.batch, self.span);
        } else {
            self.batch.clear();
            while self.batch.len() < BATCH && self.merge_one() {}
        }
        self.next_at = self.batch.first().map_or(Time::NEVER, |arrival| arrival.at);
    }

    #[inline]
    fn merge_one(&mut self) -> bool {
        let earliest = self.heads.iter().enumerate().min_by_key(|(_, at)| **at);
        let Some((index, _)) = earliest.filter(|(_, at)| **at < Time::NEVER) else { return false };
        let layer = &mut self.layers[index];
        self.batch.push(layer.batch[layer.position]);
        layer.position += 1;
        self.heads[index] = layer.head(self.span);
        true
    }
}

impl Buffered {
    #[inline]
    fn head(&mut self, span: Time) -> Time {
        if self.position == self.batch.len() {
            self.stream.fill(&mut self.batch, span);
            self.position = 0;
        }
        self.batch.get(self.position).map_or(Time::NEVER, |arrival| arrival.at)
    }
}

impl Iterator for Arrivals {
    type Item = Arrival;

    #[inline(always)]
    fn next(&mut self) -> Option<Arrival> {
        // A plain copy would move the padding too, in pieces that stall the processor.
        let &Arrival { at, work, tag, layer, retries } = self.batch.get(self.position)?;
        self.position += 1;
        match self.batch.get(self.position) {
            Some(next) => self.next_at = next.at,
            None => self.refill(),
        }
        Some(Arrival { at, work, tag, layer, retries })
    }
}
