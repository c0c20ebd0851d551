//! The arrivals of each layer, and all layers merged in order of time.

use super::clusters::{Clusters, Pattern, Starts};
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
    Poisson(Poisson, u32),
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
    /// Arrivals outside `from..to` are dropped, and the rest are counted from `origin`.
    from: Time,
    to: Time,
    origin: Time,
}

impl Stream {
    /// A fan-out gives the runs of its cron job; the tasks follow from the queue. `starts` places bursts, which are
    /// otherwise drawn.
    pub fn of_shape(
        shape: &Shape,
        starts: Option<&Moments>,
        span: Time,
        key: StreamKey,
        work: Distribution,
        layer: u8,
    ) -> Self {
        let poisson = || Poisson::new(shape.profile(span), key.named("times"));
        let starts = || starts.map_or_else(|| Starts::Random(poisson()), |listed| Starts::Listed(listed.clone(), 0));
        let clusters = |pattern| Source::Clusters(Box::new(Clusters::new(pattern, starts(), key.named("clusters"))));
        let punctual =
            |ticks, width| Source::Ticks { ticks, offset: Time::ZERO, jitter: Time::ZERO, width, random: key.stream() };
        let source = match shape {
            Shape::Visits(visits, ..) => clusters(Pattern::Visit(visits.clone())),
            Shape::Bursts(bursts) => clusters(Pattern::Burst(bursts.clone())),
            Shape::Even(steady) => match Ticks::at_rate(steady.moments()) {
                Some(ticks) => punctual(ticks, steady.together),
                None => Source::Listed(Moments([].into())),
            },
            Shape::FanOut(fan_out) => punctual(fan_out.runs(), 1),
            Shape::Backlog(_) => Source::Listed(Moments([].into())),
            Shape::Times(times) => Source::Listed(times.at.clone()),
            Shape::Recorded(recorded) => Source::Recorded(Box::new(Replay::new(recorded))),
            _ => Source::Poisson(poisson(), shape.requests_a_start() as u32),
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
        let (last, from, to, origin) = (Time::ZERO, Time::ZERO, Time::NEVER, Time::ZERO);
        Self { source, layer, work, work_key, work_random, slice: 0, drawn: 0, last, from, to, origin }
    }

    /// Turns a fresh stream into its arrivals in `from..to`, counted from `origin`.
    pub fn during(mut self, from: Time, to: Time, origin: Time) -> Self {
        if from > Time::ZERO {
            self.skip_towards(from);
        }
        Self { from, to, origin, ..self }
    }

    fn skip_towards(&mut self, time: Time) {
        // It keys the request times, which must differ from one window to the next.
        self.drawn = time.0 as u64;
        match &mut self.source {
            Source::Poisson(poisson, _) => poisson.skip_towards(time),
            Source::Clusters(clusters) => clusters.skip_towards(time),
            Source::Ticks { ticks, offset, jitter, random, .. } => {
                ticks.skip_towards((time - *offset - *jitter).max(Time::ZERO));
                *random = self.work_key.named("jitter").child(self.drawn).stream();
            }
            Source::Listed(times) => self.drawn = times.0.partition_point(|at| *at < time) as u64,
            Source::Recorded(replay) => replay.skip_towards(time),
        }
    }

    /// Refills `batch`. It is left empty once the stream is used up.
    fn fill(&mut self, batch: &mut Vec<Arrival>) {
        self.draw(batch);
        while batch.last().is_some_and(|last| last.at < self.from) {
            self.draw(batch);
        }
        if batch.first().is_some_and(|first| first.at < self.from) {
            batch.retain(|arrival| arrival.at >= self.from);
        }
        batch.iter_mut().for_each(|arrival| arrival.at = arrival.at - self.origin);
    }

    #[inline(never)]
    fn draw(&mut self, batch: &mut Vec<Arrival>) {
        batch.clear();
        let span = self.to;
        let Self { source, layer, work, work_key, work_random, slice, drawn, last, .. } = self;
        if let Source::Clusters(clusters) = source {
            batch.extend(std::iter::from_fn(|| clusters.next(span, work, *layer)).take(BATCH));
            return;
        }
        while batch.len() < BATCH && *last < span {
            let (at, in_slice, count) = match source {
                Source::Poisson(poisson, together) => (poisson.next(), poisson.slice, *together),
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
    /// What follows when these are used up.
    later: Option<Box<Self>>,
}

impl Arrivals {
    /// `later` begins after the last of `streams` has ended.
    pub fn new(streams: Vec<Stream>, later: Option<Self>) -> Self {
        let mut layers: Vec<_> =
            streams.into_iter().map(|stream| Buffered { stream, batch: Vec::new(), position: 0 }).collect();
        let heads = if layers.len() == 1 { Vec::new() } else { layers.iter_mut().map(Buffered::head).collect() };
        let later = later.map(Box::new);
        let mut arrivals = Self { layers, heads, batch: Vec::new(), position: 0, next_at: Time::NEVER, later };
        arrivals.refill();
        arrivals
    }

    /// [`Time::NEVER`] when none is left.
    #[inline]
    pub fn next_at(&self) -> Time {
        self.next_at
    }

    #[inline(never)]
    fn refill(&mut self) {
        self.position = 0;
        if let [only] = &mut self.layers[..] {
            only.stream.fill(&mut self.batch);
        } else {
            self.batch.clear();
            while self.batch.len() < BATCH && self.merge_one() {}
        }
        self.next_at = self.batch.first().map_or(Time::NEVER, |arrival| arrival.at);
        if let Some(later) = self.later.take_if(|_| self.batch.is_empty()) {
            *self = *later;
        }
    }

    #[inline]
    fn merge_one(&mut self) -> bool {
        let earliest = self.heads.iter().enumerate().min_by_key(|(_, at)| **at);
        let Some((index, _)) = earliest.filter(|(_, at)| **at < Time::NEVER) else { return false };
        let layer = &mut self.layers[index];
        self.batch.push(layer.batch[layer.position]);
        layer.position += 1;
        self.heads[index] = layer.head();
        true
    }
}

impl Buffered {
    #[inline]
    fn head(&mut self) -> Time {
        if self.position == self.batch.len() {
            self.stream.fill(&mut self.batch);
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
