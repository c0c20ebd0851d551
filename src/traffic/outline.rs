//! A layer's traffic block by block, known without playing it.

use super::{Bursts, FanOut, Moments, Shape};
use crate::random::StreamKey;
use crate::sort::sort_by;
use crate::units::Time;

/// With more bursts or cron runs than this for each block, they blur into their average.
const MOST_A_BLOCK: f64 = 30.0;

/// The requests expected in each `block` of `span`. `starts` places a layer's bursts, and `work` is the mean time of
/// a request.
pub fn outline(shape: &Shape, starts: Option<&Moments>, work: Time, span: Time, block: Time) -> Vec<f64> {
    let mut outline = Outline { requests: vec![0.0; span.per(block).ceil() as usize], span, block };
    match (shape, starts) {
        (Shape::FanOut(fan_out), _) => outline.add_tasks(fan_out, work),
        (Shape::Times(times), _) => times.at.0.iter().for_each(|&at| outline.add(at, at + Time(1), &|_| 1.0)),
        (Shape::Bursts(Bursts { size, length, .. }), Some(starts)) => {
            for &start in starts.0.iter() {
                outline
                    .add(start, start + *length, &|at| f64::from(*size) * Bursts::sent_by((at - start).per(*length)));
            }
        }
        _ => {
            let profile = shape.profile(span);
            outline.add(Time::ZERO, span, &|at| profile.expected_by(at) * shape.requests_a_start());
        }
    }
    outline.requests
}

struct Outline {
    requests: Vec<f64>,
    span: Time,
    block: Time,
}

impl Outline {
    /// `sent_by` gives the requests from `from` up to a later moment.
    fn add(&mut self, from: Time, to: Time, sent_by: &dyn Fn(Time) -> f64) {
        let (mut at, mut sent, end) = (from, 0.0, to.min(self.span));
        while at < end {
            let index = (at.0 / self.block.0) as usize;
            at = (self.block * (index as u32 + 1)).min(end);
            let before = std::mem::replace(&mut sent, sent_by(at));
            self.requests[index] += sent - before;
        }
    }

    /// Tasks leave as fast as the queue's own limits allow.
    fn add_tasks(&mut self, fan_out: &FanOut, work: Time) {
        let (tasks, runs_by, span) = (f64::from(fan_out.tasks), fan_out.runs().counter(), self.span);
        if runs_by(span) > self.requests.len() as f64 {
            let sent_share = (fan_out.pace(work) * span.as_seconds() / (runs_by(span) * tasks)).min(1.0);
            return self.add(Time::ZERO, span, &|at| runs_by(at) * tasks * sent_share);
        }
        let (mut runs, mut empty_at) = (fan_out.runs(), Time::ZERO);
        for run_at in std::iter::repeat_with(|| runs.advance()).take_while(|at| *at < span) {
            let start = run_at.max(empty_at);
            let at_full_pace = start + Time::from_seconds(tasks / fan_out.pace(work)) + Time(1);
            empty_at = at_full_pace.max(run_at + fan_out.spread).min(Time::NEVER);
            self.add(start, empty_at, &|at| tasks * (at - start).per(empty_at - start));
        }
    }
}

/// When bursts begin in each of `count` stretches of `length`, counted from its start. `None` if there are so many
/// in a `block` that their places do not matter.
///
/// The numbers of bursts are evenly spaced quantiles of their Poisson distribution, in random order. So quiet and
/// busy stretches are as common as they are in the long run.
pub fn burst_starts(
    bursts: &Bursts,
    count: usize,
    length: Time,
    block: Time,
    key: StreamKey,
) -> Option<Vec<Vec<Time>>> {
    let expected_in = |time: Time| bursts.rate.per_second() * time.as_seconds();
    if expected_in(block) > MOST_A_BLOCK {
        return None;
    }
    let (mut numbers, mut random) = (poisson_quantiles(expected_in(length), count), key.named("starts").stream());
    random.shuffle(&mut numbers);
    let place = |number: usize| {
        let mut starts = (0..number).map(|_| (length - Time(1)).scaled(random.uniform())).collect();
        sort_by(&mut starts, Time::cmp);
        starts
    };
    Some(numbers.into_iter().map(place).collect())
}

fn poisson_quantiles(mean: f64, count: usize) -> Vec<usize> {
    let chance = |number: usize| match number {
        0 => libm::exp(-mean),
        _ => libm::exp(number as f64 * libm::log(mean) - mean - libm::lgamma(number as f64 + 1.0)),
    };
    let (mut number, mut at_most) = (0, chance(0));
    let quantile = |index: usize| {
        while at_most < (index as f64 + 0.5) / count as f64 {
            number += 1;
            at_most += chance(number);
        }
        number
    };
    (0..count).map(quantile).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn quantiles_have_the_mean_and_variance_of_their_poisson_distribution() {
        for mean in [0.0, 0.3, 6.0, 900.0] {
            let numbers = super::poisson_quantiles(mean, 4000);
            let average = |of: &dyn Fn(f64) -> f64| numbers.iter().map(|it| of(*it as f64)).sum::<f64>() / 4000.0;
            assert!((average(&|it| it) - mean).abs() <= 0.002 * mean);
            assert!((average(&|it| (it - mean).powi(2)) - mean).abs() <= 0.01 * mean);
        }
    }
}
