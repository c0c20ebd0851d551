//! Whether an option meets the target, and if not, what stands in the way.

use serde::{Deserialize, Serialize};

use super::{Background, Requests};
use crate::backend::PipelineReport;
use crate::scenario::{LatencyLimit, Target};
use crate::sim::{Causes, Histogram};
use crate::sort::sort_by;
use crate::units::{percent, spelled_ms};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub met: bool,
    /// The worst first.
    pub misses: Vec<Miss>,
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
        let how = match (users.rejected > 0, users.failed > 0) {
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
        let Some(found) = latency.percentile(limit.share(), users.arrived) else { return Some(Self::of_errors(users)) };
        if found <= limit.within() {
            return None;
        }
        let causes = latency.band_from(found).causes_ms.parts().into_iter().zip(Causes::<f64>::NAMES);
        let (_, cause) = causes.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let reason = format!("its {} is {}, mostly from {cause}", limit.name(), found.rounded());
        Some(Self { drops_work: false, size: found.per(limit.within()), reason })
    }
}

impl Assessment {
    pub(super) fn new(
        target: &Target,
        users: &Requests,
        background: Option<&Background>,
        pipeline: Option<&PipelineReport>,
        latency: &Histogram,
    ) -> Self {
        let limits = target.latency.iter().filter(|_| users.arrived > 0);
        let mut misses: Vec<Miss> = limits.filter_map(|limit| Miss::of_latency(*limit, users, latency)).collect();
        if users.error_share() > target.errors {
            misses.push(Miss::of_errors(users));
        }
        if let Some(size) = background.map(|work| work.missed_share).filter(|share| *share > target.errors) {
            let reason = format!("{} of its background work misses the deadline", percent(size));
            misses.push(Miss { drops_work: true, size, reason });
        }
        if let Some(allowed) = target.cold.filter(|allowed| users.cold_share > *allowed) {
            let reason = format!("{} of its requests are cold", percent(users.cold_share));
            misses.push(Miss { drops_work: false, size: users.cold_share / allowed.max(1e-6), reason });
        }
        misses.extend(pipeline.and_then(Miss::of_pipeline));
        sort_by(&mut misses, |a, b| b.compare(a));
        misses.dedup();
        Self { met: misses.is_empty(), misses }
    }
}
