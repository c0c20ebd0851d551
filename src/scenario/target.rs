//! What "good enough" means.

use serde::{Deserialize, Serialize};

use super::Setup;
use crate::knob::{Knob, Problem, Section, knob};
use crate::settings;
use crate::units::{Quantity, Share, Time, Unit};

const fn latency(label: &'static str) -> Knob {
    knob(label).range("1ms", "1d").slider("50ms", "1m").not_simulated()
}

settings! {
    pub struct WrittenTarget {
        /// Rejected and failed requests count as too slow. With no percentile set, this follows the app: twice its
        /// own warm 99th percentile, and 250 ms more at least.
        p99: Option<Time> = latency("99% of requests within").or("automatic").main(),
        /// The 95th percentile. Every percentile that is set must be met.
        p95: Option<Time> = latency("95% of requests within").or("none"),
        /// The median. Every percentile that is set must be met.
        p50: Option<Time> = latency("Half of requests within").or("none"),
        /// The share of user requests that may wait for a boot. With it and no percentile, only the median must
        /// follow the app.
        cold: Option<Share> = knob("Cold requests allowed").range("0", "1").slider("0.0001", "0.5").or("any").not_simulated(),
        /// The share of user requests that may be rejected or fail, and of background work that may miss its deadline.
        errors: Share = knob("Errors allowed").range("0", "1").slider("0.0001", "0.1").not_simulated(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LatencyLimit {
    /// 50, 95 or 99.
    pub percentile: u8,
    pub within_ms: f64,
}

impl LatencyLimit {
    pub fn share(self) -> f64 {
        f64::from(self.percentile) / 100.0
    }

    pub fn within(self) -> Time {
        Time::MILLISECOND.scaled(self.within_ms)
    }

    pub fn name(self) -> String {
        if self.percentile == 50 { "median".into() } else { format!("{}th percentile", self.percentile) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// At least one, the highest percentile first.
    pub latency: Vec<LatencyLimit>,
    pub cold: Option<f64>,
    pub errors: f64,
    /// The latency was derived from the app's own.
    pub automatic: bool,
    /// It was set by an example, and not by the user.
    #[serde(skip)]
    pub is_an_examples: bool,
}

impl Target {
    pub(super) fn read(section: &Section, base: &Setup) -> Result<Self, Problem> {
        let WrittenTarget { p99, p95, p50, cold, errors } = section.read()?;
        let automatic = p99.or(p95).or(p50).is_none();
        let own = automatic.then(|| following_the_app(base));
        let (p99, p50) = if cold.is_some() { (p99, p50.or(own)) } else { (p99.or(own), p50) };
        let limit = |(percentile, within): (u8, Option<Time>)| {
            Some(LatencyLimit { percentile, within_ms: within?.as_millis() })
        };
        Ok(Self {
            latency: [(99, p99), (95, p95), (50, p50)].into_iter().filter_map(limit).collect(),
            cold: cold.map(|share| share.0),
            errors: errors.0,
            automatic,
            is_an_examples: false,
        })
    }
}

fn following_the_app(base: &Setup) -> Time {
    let workload = &base.workload;
    let user_layers = workload.layers.iter().filter(|layer| layer.is_users());
    let warm = user_layers
        .map(|layer| layer.requests.duration.as_ref().unwrap_or(&workload.app.duration).percentile(0.99))
        .max();
    let warm = warm.unwrap_or_default();
    let wanted = (warm * 2).max(warm + Time::MILLISECOND * 250);
    let round = Unit::Time.round_values().into_iter().filter_map(|text| Time::parse(&text).ok());
    round.into_iter().find(|time| *time >= wanted).unwrap_or(wanted)
}
