//! How far a bill from sampled windows may be off.

use serde::{Deserialize, Serialize};

use crate::knob::Problem;
use crate::scenario::Setup;
use crate::sim::{Outcome, Role};
use crate::units::{Money, Time, percent};

/// The range is this many standard errors, and then this share of the bill for what no window is long enough to show.
const STANDARD_ERRORS: f64 = 2.0;
const UNSEEN: f64 = 0.01;

/// How a report came from sampled windows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The share of the requests that were played.
    pub played: f64,
    /// The exact bill very likely lies between these, over the period of the bill's total.
    pub low: Money,
    pub high: Money,
}

impl Estimate {
    /// `None` for an exact outcome.
    pub(super) fn of(setup: &Setup, outcome: &Outcome) -> Result<Option<Self>, Problem> {
        let Some(sampling) = &outcome.sampling else { return Ok(None) };
        let bill = |usage, layers| super::bill(setup, &setup.platform, usage, layers);
        let cost = |usage, layers| bill(usage, layers).map(|bill| f64::from(bill.total()));
        let (middle, mut variance) = (cost(&outcome.usage, &outcome.layers)?, 0.0);
        for [(usage, layers), (other_usage, other_layers)] in &sampling.alternatives {
            variance += ((cost(usage, layers)? - cost(other_usage, other_layers)?) / 2.0).powi(2);
        }
        // An error in the usage is not lessened by a free allowance, once that is used up.
        let gross = if middle > 0.0 {
            middle.max(bill(&outcome.usage, &outcome.layers)?.without_free_tier.into())
        } else {
            0.0
        };
        // A fleet scales in whole instances, so blocks that all agree may still have missed a step up or down.
        let instances = |time: Time| time.per(setup.workload.span);
        let share_of_one =
            instances(outcome.usage.of(Role::Dynamic).uptime).min(1.0) / instances(outcome.usage.alive).max(1.0);
        let step = gross * share_of_one / (2 * sampling.alternatives.len()).max(1) as f64;
        let margin = STANDARD_ERRORS * (variance + step * step).sqrt() + UNSEEN * gross;
        Ok(Some(Self {
            played: sampling.played,
            low: (middle - margin).max(0.0).into(),
            high: (middle + margin).into(),
        }))
    }

    /// Half the range, as a share of the bill.
    pub fn margin(&self) -> f64 {
        let (low, high) = (f64::from(self.low), f64::from(self.high));
        (high - low) / (high + low).max(f64::MIN_POSITIVE)
    }

    /// What to tell the reader of figures that rest on these, if there are any.
    pub fn caution(estimates: impl Iterator<Item = Self>) -> Option<String> {
        let widest = estimates.map(|estimate| estimate.margin()).reduce(f64::max)?;
        Some(format!(
            "Estimated from samples of the traffic: each bill is likely within {} of the exact one.",
            percent(widest)
        ))
    }
}
