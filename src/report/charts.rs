//! What the charts show: the span, played with the scenario's own seed or pieced together from a round's blocks.

use serde::{Deserialize, Serialize};

use super::{Report, Round};
use crate::scenario::Setup;
use crate::sim::{Band, Series};

/// A span of more events than this is not played just for its charts.
pub const MOST_CHARTED_EVENTS: f64 = 30e6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Charts {
    pub series: Series,
    /// The series repeats blocks that stand for others, and has no detail to zoom into.
    pub is_pieced: bool,
    /// Of the same requests as the report's percentiles.
    pub bands: Vec<Band>,
}

impl Charts {
    /// `played` is the series of the span itself. Without it, this is `None` if the round has nothing to show.
    pub fn new(setup: &Setup, round: &Round, report: &Report, played: Option<&Series>) -> Option<Self> {
        let own = played.or(round.main.plan.is_charted().then_some(&round.main.series));
        let series = own.cloned().or_else(|| round.main.pieced_chart(setup.workload.span))?;
        Some(Self { series, is_pieced: own.is_none(), bands: round.main.latency.bands(report.users.served) })
    }
}
