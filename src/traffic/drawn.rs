//! Draws requests from a sketch. Links depend on every detail of this, so it must not change.

use super::{Ogive, Sketch, Stretch};
use crate::random::{Random, StreamKey};
use crate::units::Time;

/// Gaps are drawn this many at a time, and then stretched to fill their part of the stretch.
const BLOCK: u64 = 1024;

/// The requests of one stretch, in rising order.
#[derive(Clone)]
pub struct Take {
    curves: [Option<Ogive>; 3],
    random: Random,
    /// What is left of the stretch, which begins `at`.
    rest: Stretch,
    at: Time,
    /// The latest first.
    block: Vec<Time>,
}

impl Take {
    pub(super) fn new(sketch: &Sketch, index: usize, take: u64) -> Self {
        let (rest, random) = (sketch.stretches[index], StreamKey::new(index as u64).child(take).stream());
        let curves = rest.curve_keys().map(|key| sketch.curves.get(&key).cloned());
        Self { curves, random, rest, at: Time::ZERO, block: Vec::new() }
    }

    fn draw_block(&mut self) {
        let requests = self.rest.requests / self.rest.requests.div_ceil(BLOCK);
        let length = self.rest.length.scaled(requests as f64 / self.rest.requests as f64);
        let ([gaps, sizes, inner_gaps], random) = (&self.curves, &mut self.random);
        // Gaps inside clumps keep their length, and those between clumps share the time that is left.
        let (mut inside, mut between, mut left_in_clump) = (Time::ZERO, f64::MIN_POSITIVE, 0);
        let draw = |index: u64| {
            let before = (inside, between);
            if left_in_clump == 0 {
                left_in_clump = sizes.as_ref().map_or(1, |sizes| sizes.draw(random).round().max(1.0) as u64);
            }
            left_in_clump -= 1;
            match (inner_gaps.as_ref().filter(|_| left_in_clump > 0 && index + 1 < requests), gaps) {
                (Some(inner_gaps), _) => inside += Time::from_seconds(inner_gaps.draw(random)),
                (None, Some(gaps)) => between += gaps.draw(random),
                (None, None) => between += random.exponential(),
            }
            before
        };
        let offsets: Vec<_> = (0..requests).map(draw).collect();
        let (free, latest) = ((length - inside).max(Time::ZERO), (length - Time(1)).max(Time::ZERO));
        let moment = |&(fixed, share): &(Time, f64)| self.at + (fixed + free.scaled(share / between)).min(latest);
        self.block.extend(offsets.iter().rev().map(moment));
        self.at += length;
        self.rest = Stretch { requests: self.rest.requests - requests, length: self.rest.length - length };
    }
}

impl Iterator for Take {
    type Item = Time;

    #[inline]
    fn next(&mut self) -> Option<Time> {
        if self.block.is_empty() && self.rest.requests > 0 {
            self.draw_block();
        }
        self.block.pop()
    }
}

/// The requests of a whole sketch, in rising order.
#[derive(Clone)]
pub struct Drawn {
    sketch: Sketch,
    index: usize,
    start: Time,
    take: Take,
}

impl Drawn {
    pub(super) fn new(sketch: &Sketch) -> Self {
        Self { sketch: sketch.clone(), index: 0, start: Time::ZERO, take: sketch.take(0, sketch.takes[0]) }
    }

    /// Skips the stretches that end by `time`.
    pub(super) fn skip_towards(&mut self, time: Time) {
        let Sketch { stretches, takes, .. } = &self.sketch;
        while self.index + 1 < stretches.len() && self.start + stretches[self.index].length <= time {
            self.start += stretches[self.index].length;
            self.index += 1;
        }
        self.take = self.sketch.take(self.index, takes[self.index]);
    }
}

impl Iterator for Drawn {
    type Item = Time;

    #[inline]
    fn next(&mut self) -> Option<Time> {
        let moment = self.take.next().or_else(|| {
            let take = *self.sketch.takes.get(self.index + 1)?;
            self.take = self.sketch.take(self.index + 1, take);
            self.start += self.sketch.stretches[self.index].length;
            self.index += 1;
            self.take.next()
        });
        Some(self.start + moment?)
    }
}
