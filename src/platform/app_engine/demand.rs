//! Refuses, without running it, traffic that an uncapped fleet would plainly follow past Tepid's limit. No other
//! platform can be set to have so many instances.

use super::PENDING_LIMIT;
use crate::knob::Problem;
use crate::sim::{MAX_INSTANCES, Workload};
use crate::units::{Quantity, Time, Vcpus};

/// Closer to the limit than this, chance could decide, and so the run does.
const MARGIN: f64 = 1.1;
/// A fleet that waits longer than this before it grows rejects requests, and may never catch up with them.
pub const MOST_PATIENCE: Time = Time::seconds(5);

/// Each instance takes `concurrency` requests, and each request `timeout` at most.
pub fn check_demand(workload: &Workload, cpu: Vcpus, concurrency: u32, timeout: Time) -> Result<(), Problem> {
    let needed = (least_in_flight(workload, cpu, timeout) / f64::from(concurrency)) as u32;
    let (spelled, limit) = (needed.spelled(), MAX_INSTANCES.spelled());
    let message = format!("this needs {spelled} instances or more, which is over the limit of {limit} instances");
    // An instance that runs out of memory cuts its requests short.
    let is_plain = workload.app.leak.0 == 0 && f64::from(needed) > MARGIN * f64::from(MAX_INSTANCES);
    Problem::refuse_if(is_plain, "traffic", message)
}

/// The work that arrives in a stretch of time is done within it and a little more, so some moment must hold at least
/// the average. The stretches tried lie round each layer's peak.
fn least_in_flight(workload: &Workload, cpu: Vcpus, timeout: Time) -> f64 {
    let span = workload.span;
    let layers = workload.layers.iter();
    let plain: Vec<_> =
        layers.filter_map(|it| Some((&it.shape, it.shape.plain_peak_at(span)?, workload.work_on(it, cpu).0))).collect();
    let longest = plain.iter().map(|(.., work)| work.percentile(0.99)).max().unwrap_or_default().min(timeout);
    // Each round of boots makes room only for the requests that are pending.
    let growing = workload.app.startup.percentile(0.99).scaled(1.0 + longest.per(MOST_PATIENCE));
    let overhang = longest + growing + PENDING_LIMIT * 2;
    let average = |middle: Time, length: Time| {
        let from = (middle - length.scaled(0.5)).clamp(Time::ZERO, span - length);
        let work = plain.iter().map(|(shape, _, work)| {
            shape.expected_between(from, from + length, span) * work.mean_up_to(longest).as_seconds()
        });
        work.sum::<f64>() / (length + overhang).as_seconds()
    };
    let lengths = [2, 10, 100].map(|times| (overhang * times).min(span));
    plain.iter().flat_map(|(_, peak_at, _)| lengths.map(|length| average(*peak_at, length))).fold(0.0, f64::max)
}
