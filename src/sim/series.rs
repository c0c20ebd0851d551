//! What the charts draw: a window of time in a bounded number of buckets.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::census::PHASES;
use super::{Lane, Phase};
use crate::units::Time;

/// About one for each pixel of a wide chart. It divides a day into whole minutes.
const BUCKETS: i64 = 720;

/// One figure for each bucket; NaN where there is none. It travels as bytes, which a worker posts in one copy.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "ByteBuf", into = "ByteBuf")]
pub struct Column(pub Vec<f32>);

impl From<ByteBuf> for Column {
    fn from(bytes: ByteBuf) -> Self {
        Self(bytes.as_chunks().0.iter().map(|chunk| f32::from_le_bytes(*chunk)).collect())
    }
}

impl From<Column> for ByteBuf {
    fn from(column: Column) -> Self {
        column.0.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>().into()
    }
}

impl Column {
    pub(super) fn push(&mut self, value: f64) {
        self.0.push(value as f32);
    }

    pub fn max(&self) -> f64 {
        self.0.iter().copied().fold(0.0, f32::max).into()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Joining {
    Mean,
    Sum,
    Highest,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub from: Time,
    pub to: Time,
    /// Requests a second, without pings.
    pub rate: Column,
    /// The rate in the bucket's busiest minute, or `rate` if that is higher.
    pub peak_rate: Column,
    pub cold: Column,
    /// Requests rejected or failed.
    pub dropped: Column,
    /// The mean number of instances in each [`Phase`].
    pub phases: [Column; PHASES],
    pub peak_alive: Column,
    pub peak_active: Column,
    pub boots: Column,
    /// Of the user requests that ended in the bucket.
    pub p50_ms: Column,
    pub p99_ms: Column,
    pub max_ms: Column,
    /// The levels of the backends, by name.
    pub gauges: Vec<(String, Column)>,
    /// Each instance's own story, where the window is short enough to show it.
    pub lanes: Option<Vec<Lane>>,
}

impl Series {
    pub fn buckets(&self) -> usize {
        (self.to - self.from).0.min(BUCKETS) as usize
    }

    /// The start of `bucket`, or the end of the window for the bucket after the last.
    pub fn edge(&self, bucket: usize) -> Time {
        self.from + Time((self.to - self.from).0 * bucket as i64 / self.buckets() as i64)
    }

    pub fn bucket_at(&self, time: Time) -> usize {
        (((time - self.from).per(self.to - self.from) * self.buckets() as f64) as usize).min(self.buckets() - 1)
    }

    /// Every column, with how it joins two buckets.
    pub(super) fn columns(&mut self) -> Vec<(&mut Column, Joining)> {
        let Self { rate, peak_rate, cold, dropped, phases, peak_alive, peak_active, boots, p50_ms, p99_ms, .. } = self;
        let means = [rate, p50_ms, p99_ms].into_iter().chain(phases).map(|it| (it, Joining::Mean));
        let sums = [cold, dropped, boots].map(|it| (it, Joining::Sum));
        let gauges = self.gauges.iter_mut().map(|(_, column)| column);
        let peaks = [peak_rate, peak_alive, peak_active, &mut self.max_ms].into_iter().chain(gauges);
        means.chain(sums).chain(peaks.map(|it| (it, Joining::Highest))).collect()
    }

    pub fn gauge(&self, name: &str) -> Option<&Column> {
        self.gauges.iter().find(|(known, _)| known == name).map(|(_, column)| column)
    }

    pub fn phase(&self, phase: Phase) -> &Column {
        &self.phases[phase as usize]
    }
}
