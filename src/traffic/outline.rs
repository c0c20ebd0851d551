//! A layer's traffic minute by minute, known without playing it.

use super::poisson::Poisson;
use super::{Bursts, FanOut, Shape};
use crate::random::StreamKey;
use crate::units::Time;

/// Past this many minutes of bursts in all, they blur into their average.
const MAX_BURST_MINUTES: f64 = 2e6;

pub struct Outline {
    /// The requests expected in each minute.
    pub requests: Vec<f64>,
    /// Stretches in which a task queue holds work, in order.
    pub draining: Vec<(Time, Time)>,
}

impl Outline {
    /// `work` is the mean time of a request.
    pub fn of(shape: &Shape, span: Time, key: StreamKey, work: Time) -> Self {
        let minutes = span.per(Time::MINUTE).ceil() as usize;
        let mut outline = Self { requests: vec![0.0; minutes], draining: Vec::new() };
        let profile = shape.profile(span);
        match shape {
            Shape::FanOut(fan_out) => outline.add_tasks(fan_out, span, work),
            Shape::Times(times) => times.at.0.iter().for_each(|&at| outline.add((at, at + Time(1)), span, |done| done)),
            Shape::Bursts(Bursts { size, length, .. })
                if profile.expected_by(span) * (1.0 + length.per(Time::MINUTE)) < MAX_BURST_MINUTES =>
            {
                let mut starts = Poisson::new(profile, key.named("times"));
                for start in std::iter::repeat_with(|| starts.next()).take_while(|start| *start < span) {
                    outline.add((start, start + *length), span, |done| f64::from(*size) * Bursts::sent_by(done));
                }
            }
            _ => outline.add((Time::ZERO, span), span, |done| {
                profile.expected_by(span.scaled(done)) * shape.requests_a_start()
            }),
        }
        outline
    }

    /// `sent_by` gives the requests so far, for the share of the stretch that is done.
    fn add(&mut self, (from, to): (Time, Time), span: Time, sent_by: impl Fn(f64) -> f64) {
        let (mut at, mut sent) = (from, 0.0);
        while at < to.min(span) {
            let minute = (at.0 / Time::MINUTE.0) as usize;
            at = (Time::MINUTE * (minute as u32 + 1)).min(to).min(span);
            let before = std::mem::replace(&mut sent, sent_by((at - from).per(to - from)));
            self.requests[minute] += sent - before;
        }
    }

    /// Tasks leave as fast as the queue's own limits allow.
    fn add_tasks(&mut self, fan_out: &FanOut, span: Time, work: Time) {
        let (tasks, queue) = (f64::from(fan_out.tasks), &fan_out.queue);
        let pace = queue.rate.per_second().min(f64::from(queue.max_concurrent_requests) / work.as_seconds());
        let (mut runs, mut empty_at) = (fan_out.runs(), Time::ZERO);
        for run_at in std::iter::repeat_with(|| runs.advance()).take_while(|at| *at < span) {
            let start = run_at.max(empty_at);
            empty_at = (start + Time::from_seconds(tasks / pace)).max(run_at + fan_out.spread).min(Time::NEVER);
            self.add((start, empty_at), span, |done| tasks * done);
            self.draining.push((run_at, empty_at));
        }
    }
}
