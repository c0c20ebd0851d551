//! The messages between the page and its workers.

use serde::{Deserialize, Serialize};

use crate::report::{Charts, Precision, Report};
use crate::scenario::Comparison;
use crate::sim::Series;
use crate::units::Time;

/// Changes whenever the worker's source or data does.
pub const BUILD: &str = env!("TEPID_BUILD");

/// An order may carry trace files under this key, as a list of byte arrays. The worker keeps them.
pub const TRACES_KEY: &str = "traces";

/// Replaces whatever the worker is doing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Order {
    pub id: u32,
    /// The scenario as JSON.
    pub document: String,
    /// The positions of the options to work on. With none, the worker just stops.
    pub options: Vec<usize>,
    /// A stretch of time to replay in detail.
    pub window: Option<(Time, Time)>,
    pub precision: Precision,
    /// An option whose first result would take more events is not begun.
    pub most_events: Option<f64>,
    /// For a study's trial: the comparison that it is part of, and its draws. It gets a report and no charts.
    pub trial: Option<(Comparison, u32)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OptionResult {
    pub report: Report,
    pub charts: Charts,
    /// The order's window, if it had one and the charts are not pieced.
    pub window: Option<Series>,
    /// No other result follows for this option.
    pub is_settled: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    Ready {
        build: String,
    },
    Progress {
        id: u32,
        option: usize,
        done: f64,
    },
    /// First figures, whose charts follow in a moment.
    Figures {
        id: u32,
        option: usize,
        report: Box<Report>,
    },
    Done {
        id: u32,
        option: usize,
        result: Box<OptionResult>,
        memory_bytes: f64,
    },
    Tried {
        id: u32,
        report: Box<Report>,
    },
    TooLong {
        id: u32,
        events: f64,
    },
    Failed {
        id: u32,
        /// The one that was running, if any was.
        option: Option<usize>,
        message: String,
    },
}
