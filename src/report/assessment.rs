//! Whether an option meets the target, and if not, what stands in the way.

use serde::{Deserialize, Serialize};

use super::figures::{Tallies, share};
use super::{Backlog, Report, Requests};
use crate::backend::PipelineReport;
use crate::scenario::{LatencyLimit, Target};
use crate::sim::{Causes, Histogram};
use crate::sort::sort_by;
use crate::units::{percent, spelled_ms};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub met: bool,
    /// The worst first.
    pub misses: Vec<Miss>,
    /// It meets or misses the target by more than its margins.
    pub is_clear: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Miss {
    /// The option drops or delays work, which is worse than any slowness.
    pub drops_work: bool,
    /// The share dropped, or else the latency as a multiple of the target's.
    pub size: f64,
    /// Follows the option's name: "its 99th percentile is 4.1 s, mostly from start-up".
    pub reason: String,
}

impl Miss {
    pub fn compare(&self, other: &Self) -> std::cmp::Ordering {
        self.drops_work.cmp(&other.drops_work).then(self.size.total_cmp(&other.size))
    }

    fn of_errors(users: &Requests) -> Self {
        let how = match (users.rejected_share > 0.0, users.failed_share > 0.0) {
            (true, true) => "are rejected or fail",
            (true, false) => "are rejected",
            (false, _) => "fail",
        };
        let size = users.error_share();
        Self { drops_work: true, size, reason: format!("{} of its requests {how}", percent(size)) }
    }

    fn of_pipeline(pipeline: &PipelineReport) -> Option<Self> {
        if pipeline.failed {
            return Some(Self {
                drops_work: true,
                size: 1.0,
                reason: "its batch fails on a bundle that keeps failing".into(),
            });
        }
        let cause = if pipeline.out_of_memory_share > 0.0 { ", as its windows fill the workers' memory" } else { "" };
        let reason = format!("its pipeline falls {} behind{cause}", spelled_ms(pipeline.max_lag_ms));
        let size = pipeline.max_lag_ms / pipeline.allowed_lag_ms;
        (size > 1.0).then_some(Self { drops_work: false, size, reason })
    }

    fn of_latency(limit: LatencyLimit, users: &Requests, latency: &Histogram) -> Option<Self> {
        // Rejected and failed requests count as endless, so that dropping the slow ones cannot help.
        let among_served = limit.share() / (1.0 - users.error_share());
        let Some(found) = latency.percentile(among_served) else { return Some(Self::of_errors(users)) };
        if found <= limit.within() {
            return None;
        }
        // The table shows the served requests alone, and the reason must not contradict it.
        let Some(found) = latency.percentile(limit.share()).filter(|shown| *shown > limit.within()) else {
            let (name, slow) = (limit.name(), found.rounded());
            let reason =
                format!("its {name} is {slow} once the {} that it drops count as slow", percent(users.error_share()));
            return Some(Self { drops_work: false, size: found.per(limit.within()), reason });
        };
        let causes = latency.band_from(found).causes_ms.parts().into_iter().zip(Causes::<f64>::NAMES);
        let (_, cause) = causes.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let reason = format!("its {} is {}, mostly from {cause}", limit.name(), found.rounded());
        Some(Self { drops_work: false, size: found.per(limit.within()), reason })
    }
}

/// The share of users' requests that are dropped, or slower than `limit`.
pub(super) fn slow_share(limit: LatencyLimit, users: &Requests, latency: &Histogram) -> f64 {
    let among_served = share(latency.count_over(limit.within()) as f64, latency.count() as f64);
    users.error_share() + (1.0 - users.error_share()) * among_served
}

impl Assessment {
    /// `report` has all but its assessment.
    pub(super) fn new(target: &Target, report: &Report, tallies: &Tallies) -> Self {
        let (Report { users, margins, .. }, latency) = (report, &tallies.estimator.sample.latency);
        // Each test: how it fails, if it does, and whether chance could have decided it.
        let mut tests: Vec<(Option<Miss>, bool)> = Vec::new();
        let is_near = |share: f64, allowed: f64, margin: f64| share > 0.0 && (share - allowed).abs() < margin;
        for &limit in target.latency.iter().filter(|_| report.has_users()) {
            let margin = tallies.margin_over(limit.within()).max(margins.error_share);
            let is_near = is_near(slow_share(limit, users, latency), 1.0 - limit.share(), margin);
            tests.push((Miss::of_latency(limit, users, latency), is_near));
        }
        let errors = users.error_share();
        tests.push((
            (errors > target.errors).then(|| Miss::of_errors(users)),
            is_near(errors, target.errors, margins.error_share),
        ));
        if let Some(work) = report.background {
            let reason = match report.backlog {
                Some(Backlog { done: 0, .. }) => {
                    "its backlog is never done, as every batch is rejected or fails".into()
                }
                _ if work.falls_behind => "its task queue falls further behind with every run".into(),
                _ => format!("{} of its background work misses the deadline", percent(work.missed_share)),
            };
            let miss = Miss { drops_work: true, size: work.missed_share, reason };
            let is_near = !work.falls_behind && is_near(work.missed_share, target.errors, tallies.margin_of_missed());
            tests.push(((work.missed_share > target.errors).then_some(miss), is_near));
        }
        if let Some(allowed) = target.cold {
            let reason = format!("{} of its requests are cold", percent(users.cold_share));
            let miss = Miss { drops_work: false, size: users.cold_share / allowed.max(1e-6), reason };
            tests.push((
                (users.cold_share > allowed).then_some(miss),
                is_near(users.cold_share, allowed, margins.cold_share),
            ));
        }
        tests.push((report.backends.pipeline.as_ref().and_then(Miss::of_pipeline), false));
        let clearly_misses = tests.iter().any(|(miss, is_near)| miss.is_some() && !is_near);
        let is_clear = clearly_misses || tests.iter().all(|(_, is_near)| !is_near);
        let mut misses: Vec<Miss> = tests.into_iter().filter_map(|(miss, _)| miss).collect();
        sort_by(&mut misses, |a, b| b.compare(a));
        misses.dedup();
        Self { met: misses.is_empty(), misses, is_clear }
    }
}
