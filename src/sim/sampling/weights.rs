//! How many times each measured block counts.
//!
//! It counts once for itself and once for each block that it stands for. The second part is then tilted until the
//! sample holds as much of each layer's traffic as the span does: the regression estimator of survey sampling.

use super::plan::Plan;
use crate::units::Time;

/// Stops a feature that hardly varies in the sample from driving the weights apart.
const RIDGE: f64 = 1e-4;
/// How often a tilt is tried again after cutting off the weights that it made negative.
const RETRIES: usize = 8;

pub struct Weights<'a> {
    plan: &'a Plan,
    stand_ins: Vec<usize>,
    /// For each measured block, what it counts for each other block that it stands for.
    tilts: Vec<f64>,
}

impl<'a> Weights<'a> {
    /// With `swap`, the second measured block also stands for those that the first would.
    pub fn new(plan: &'a Plan, swap: Option<[usize; 2]>) -> Self {
        let mut stand_ins = plan.stand_ins.clone();
        if let Some([out, twin]) = swap {
            stand_ins.iter_mut().filter(|it| **it == out).for_each(|it| *it = twin);
            stand_ins[plan.measured[out]] = out;
        }
        let features = &plan.blocks.features;
        let (mut counts, mut totals) = (vec![0.0; plan.measured.len()], vec![0.0; features[0].len()]);
        for (block, &sample) in stand_ins.iter().enumerate().filter(|(block, it)| plan.measured[**it] != *block) {
            counts[sample] += 1.0;
            totals.iter_mut().zip(&features[block]).for_each(|(total, value)| *total += value);
        }
        let others: f64 = counts.iter().sum();
        let column = |(feature, total): (usize, f64)| {
            plan.measured.iter().map(|block| features[*block][feature] - total / others).collect()
        };
        let offsets: Vec<Vec<f64>> = totals.into_iter().enumerate().filter(|_| others > 0.0).map(column).collect();
        let mut shares = tilted(counts.iter().map(|count| count / others.max(1.0)).collect(), offsets.clone());
        // A swap only yields a bill, for which a negative weight does no harm. The estimate also counts latencies.
        for retry in (0..=RETRIES).filter(|_| swap.is_none() && others > 0.0) {
            let sum: f64 = shares.iter().map(|share| share.max(0.0)).sum();
            shares.iter_mut().for_each(|share| *share = share.max(0.0) / sum);
            if retry < RETRIES {
                shares = tilted(shares, offsets.clone());
            }
        }
        let tilts = shares.iter().zip(&counts).map(|(share, count)| share * others / count.max(1.0)).collect();
        Self { plan, stand_ins, tilts }
    }

    /// For each measured block, how many times it counts towards a stretch of the span.
    pub fn over(&self, stretch: (Time, Time)) -> Vec<f64> {
        let mut weights = vec![0.0; self.tilts.len()];
        for (block, overlap) in self.plan.blocks.within(stretch) {
            let (sample, (from, to)) = (self.stand_ins[block], self.plan.blocks.bounds(block));
            let tilt = if self.plan.measured[sample] == block { 1.0 } else { self.tilts[sample] };
            weights[sample] += tilt * overlap.per(to - from);
        }
        weights
    }
}

/// Moves `shares`, which add up to one, as little as brings the mean of each list of `offsets` to zero.
///
/// Each list is first rid of what the earlier ones explain (Gram-Schmidt), so that no step undoes another.
fn tilted(shares: Vec<f64>, mut offsets: Vec<Vec<f64>>) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut tilted = shares.clone();
    while !offsets.is_empty() {
        let list = offsets.remove(0);
        let mean = dot(&shares, &list);
        let direction: Vec<f64> = shares.iter().zip(&list).map(|(share, offset)| share * (offset - mean)).collect();
        let variance = dot(&direction, &list) + RIDGE;
        let step = dot(&tilted, &list) / variance;
        tilted.iter_mut().zip(&direction).for_each(|(share, direction)| *share -= step * direction);
        for later in &mut offsets {
            let slope = dot(&direction, later) / variance;
            later.iter_mut().zip(&list).for_each(|(later, offset)| *later -= slope * offset);
        }
    }
    tilted
}
