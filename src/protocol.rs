//! The messages between the page and its workers.

use serde::{Deserialize, Serialize};

use crate::report::{Charts, Precision, Report};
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
    /// What a heavy option gets at least.
    pub precision: Precision,
    /// An option that needs more requests played is not begun.
    pub most_requests: Option<f64>,
    /// For a study's trial: the seeds to run the option with. It gets a report and no charts.
    pub seeds: Option<std::ops::Range<u32>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OptionResult {
    pub report: Report,
    pub charts: Charts,
    /// The order's window, if it had one and the result is exact.
    pub window: Option<Series>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    Ready { build: String },
    Progress { id: u32, option: usize, done: f64 },
    Done { id: u32, option: usize, result: Box<OptionResult>, memory_bytes: f64 },
    Tried { id: u32, report: Box<Report> },
    TooLong { id: u32, requests: f64 },
    Failed { id: u32, message: String },
}
