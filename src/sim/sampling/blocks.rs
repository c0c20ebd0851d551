//! The span in equal blocks, each described by the traffic in it and just before it.

use std::collections::VecDeque;

use crate::sim::Workload;
use crate::sort::sort_by;
use crate::traffic::Outline;
use crate::units::{Time, Vcpus};

const SHORTEST_BLOCK: usize = 10;
const LONGEST_BLOCK: usize = 240;
/// Blocks are lengthened to hold about this many requests, so that chance matters little in one.
const REQUESTS_A_BLOCK: f64 = 20_000.0;
/// A layer that peaks at this multiple of its own mean has events, if the peak is at least this share of all traffic.
const EVENT_HEIGHT: f64 = 1.5;
const EVENT_SHARE: f64 = 0.05;
/// A rise by this share of the peak within a minute is a shock, which may start instances cold.
const SUDDEN_RISE: f64 = 0.05;

pub struct Blocks {
    pub span: Time,
    minutes: usize,
    /// For each layer, the requests expected in each block.
    pub requests: Vec<Vec<f64>>,
    /// For each block: each layer's load, the load that the fleet is still sized for, and how much the load rose.
    /// The mean load of all layers is 1.
    pub features: Vec<Vec<f64>>,
    /// The blocks with the highest peaks and the steepest rise.
    pub extremes: Vec<usize>,
    /// No window may begin or end inside these. They are in order, and do not overlap.
    unbroken: Vec<(Time, Time)>,
    /// The requests expected before each minute.
    so_far: Vec<f64>,
}

/// The first of the highest.
fn highest(values: &[f64]) -> (usize, f64) {
    let top = values.iter().copied().fold(0.0, f64::max);
    (values.iter().position(|value| *value >= top * (1.0 - 1e-6)).unwrap_or(0), top)
}

fn sliding_maximum(values: &[f64], length: usize) -> Vec<f64> {
    let mut falling = VecDeque::new();
    let maximum = |(index, value): (usize, &f64)| {
        while falling.pop_back_if(|earlier| values[*earlier] <= *value).is_some() {}
        falling.push_back(index);
        falling.pop_front_if(|first| *first + length < index);
        values[falling[0]]
    };
    values.iter().enumerate().map(maximum).collect()
}

impl Blocks {
    /// The fleet depends on the traffic of the last `memory`.
    pub fn of(workload: &Workload, cpu: Vcpus, memory: Time) -> Self {
        let Workload { layers, span, .. } = workload;
        let count = span.per(Time::MINUTE).ceil() as usize;
        let wanted = REQUESTS_A_BLOCK * count as f64 / workload.expected_requests();
        let minutes = (wanted as usize).next_multiple_of(SHORTEST_BLOCK).clamp(SHORTEST_BLOCK, LONGEST_BLOCK);
        let means = |values: &[f64]| -> Vec<f64> {
            values.chunks(minutes).map(|block| block.iter().sum::<f64>() / block.len() as f64).collect()
        };
        let work: Vec<Time> = layers.iter().map(|layer| workload.work_on(layer, cpu).0.mean().max(Time(1))).collect();
        let totals = || layers.iter().map(|layer| layer.shape.expected_requests(*span));
        let all_requests: f64 = totals().sum();
        let all_work: f64 = totals().zip(&work).map(|(requests, work)| requests * work.as_micros()).sum();
        let (mut load, mut arrivals) = (vec![0.0; count], vec![0.0; count]);
        let (mut requests, mut columns, mut extremes, mut unbroken) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (layer, work) in layers.iter().zip(work) {
            let outline = Outline::of(&layer.shape, *span, workload.layer_key(layer), work);
            // Bills follow both the number of requests and the time that they take.
            let weight = count as f64 * (1.0 / all_requests + work.as_micros() / all_work) / 2.0;
            let own: Vec<f64> = outline.requests.iter().map(|requests| requests * weight).collect();
            load.iter_mut().zip(&own).for_each(|(sum, own)| *sum += own);
            arrivals.iter_mut().zip(&outline.requests).for_each(|(sum, own)| *sum += own);
            let (peak_at, peak) = highest(&own);
            if peak > EVENT_SHARE.max(EVENT_HEIGHT * own.iter().sum::<f64>() / count as f64) {
                extremes.push(peak_at);
            }
            requests.push(outline.requests.chunks(minutes).map(|block| block.iter().sum()).collect());
            columns.push(means(&own));
            unbroken.extend(outline.draining);
        }
        let before = [0.0].into_iter().chain(load.iter().copied());
        let mut rises: Vec<f64> = load.iter().zip(before).map(|(now, before)| (now - before).max(0.0)).collect();
        // The opening is played anyway.
        rises[0] = 0.0;
        let ((peak_at, peak), (rise_at, rise)) = (highest(&load), highest(&rises));
        extremes.extend([peak_at].into_iter().chain((rise > SUDDEN_RISE * peak).then_some(rise_at)));
        columns.extend([means(&sliding_maximum(&load, memory.per(Time::MINUTE) as usize)), means(&rises)]);
        let features = (0..count.div_ceil(minutes)).map(|block| columns.iter().map(|it| it[block]).collect()).collect();
        let so_far = [0.0].into_iter().chain(arrivals).scan(0.0, |sum, requests| {
            *sum += requests;
            Some(*sum)
        });
        Self {
            span: *span,
            minutes,
            requests,
            features,
            extremes: extremes.into_iter().map(|minute| minute / minutes).collect(),
            unbroken: joined(unbroken, |end, start| start < end),
            so_far: so_far.collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.features.len()
    }

    /// All but the last have this length.
    pub fn length(&self) -> Time {
        Time::MINUTE * self.minutes as u32
    }

    pub fn bounds(&self, block: usize) -> (Time, Time) {
        (self.length() * block as u32, (self.length() * (block as u32 + 1)).min(self.span))
    }

    /// The blocks that overlap a stretch of time, each with the length of the overlap.
    pub fn within(&self, (from, to): (Time, Time)) -> impl Iterator<Item = (usize, Time)> {
        let blocks = (from.0 / self.length().0) as usize..(to.per(self.length()).ceil() as usize).min(self.count());
        blocks.map(move |block| (block, self.bounds(block).1.min(to) - self.bounds(block).0.max(from)))
    }

    pub fn requests_in(&self, (from, to): (Time, Time)) -> f64 {
        self.so_far[to.per(Time::MINUTE).ceil() as usize] - self.so_far[from.per(Time::MINUTE) as usize]
    }

    /// Requests a second: the mean, and in the busiest minute.
    pub fn rates_in(&self, (from, to): (Time, Time)) -> (f64, f64) {
        let counts = &self.so_far[from.per(Time::MINUTE) as usize..=to.per(Time::MINUTE).ceil() as usize];
        let rates = || counts.windows(2).map(|pair| (pair[1] - pair[0]) / Time::MINUTE.as_seconds());
        (rates().sum::<f64>() / rates().count() as f64, rates().fold(0.0, f64::max))
    }

    /// Moves the ends of a stretch outward, to where no task is waiting.
    pub fn widened(&self, (from, to): (Time, Time)) -> (Time, Time) {
        let around = |at: Time| {
            let next = self.unbroken.get(self.unbroken.partition_point(|(_, end)| *end <= at));
            next.copied().filter(|(start, _)| *start < at).unwrap_or((at, at))
        };
        (around(from).0, around(to).1.min(self.span))
    }
}

/// In order, with each stretch that `meets` the end of an earlier one made part of it.
pub fn joined(mut stretches: Vec<(Time, Time)>, meets: fn(Time, Time) -> bool) -> Vec<(Time, Time)> {
    sort_by(&mut stretches, Ord::cmp);
    stretches.dedup_by(|next, last| {
        let joins = meets(last.1, next.0);
        last.1 = if joins { last.1.max(next.1) } else { last.1 };
        joins
    });
    stretches
}
