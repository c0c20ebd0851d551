//! Latencies in bins under 1% wide, each with the sum of what fell into it and why.

use serde::{Deserialize, Serialize};

use crate::units::Time;

const FINE_BITS: u32 = 7;
/// Reaches past the longest possible request.
const BINS: usize = 32 << FINE_BITS;
/// A rough count of latencies joins this many bins, which makes them 6% wide at most.
const ROUGH_WIDTH: usize = 8;

/// What a latency was made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Causes<T> {
    pub queue: T,
    pub startup: T,
    pub work: T,
    pub contention: T,
    pub backend: T,
}

impl<T: Copy> Causes<T> {
    pub const NAMES: [&str; 5] = ["work", "sharing the CPU", "waiting in a queue", "start-up", "waiting for a backend"];

    /// In the order of [`Causes::NAMES`].
    pub fn parts(&self) -> [T; 5] {
        [self.work, self.contention, self.queue, self.startup, self.backend]
    }
}

#[derive(Clone, Copy, Default)]
struct Bin {
    count: u64,
    total_micros: f64,
}

/// The requests within a range of latency.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub from_ms: f64,
    pub to_ms: f64,
    pub requests: u64,
    /// The mean of each.
    pub causes_ms: Causes<f64>,
}

#[inline]
fn bin_of(latency: Time) -> usize {
    let micros = latency.0 as u64;
    let shift = (micros | 1 << FINE_BITS).ilog2() - FINE_BITS;
    (((shift as usize) << FINE_BITS) + (micros >> shift) as usize).min(BINS - 1)
}

fn start_of(bin: usize) -> Time {
    let shift = (bin >> FINE_BITS).saturating_sub(1);
    Time(((bin - (shift << FINE_BITS)) as i64) << shift)
}

/// The latency of the request at `rank` (from 1), as the mean of its bin.
fn at_rank<'a>(bins: impl Iterator<Item = &'a Bin>, rank: u64) -> Option<Time> {
    let mut seen = 0;
    let bin = bins.filter(|bin| bin.count > 0).find(|bin| {
        seen += bin.count;
        seen >= rank
    })?;
    Some(Time::from_micros(bin.total_micros / bin.count as f64))
}

fn rank_of(share: f64, count: u64) -> u64 {
    // Without the margin, 0.95 × 100 would round up to 96.
    (share * count as f64 - 1e-6).ceil() as u64
}

#[derive(Clone)]
pub struct Histogram {
    bins: Vec<Bin>,
    /// Queue, start-up, contention and backend, in microseconds.
    delays: Vec<[f64; 4]>,
    /// Requests since the last [`Histogram::close_bucket`], and a bit for each bin that has any.
    recent: Box<[Bin; BINS]>,
    recent_delays: Vec<[f64; 4]>,
    recent_bins: [u64; BINS / 64],
    recent_max: Time,
    max: Time,
    /// Requests since the last [`Histogram::take_rough`], each counted once.
    rough: Vec<u32>,
}

/// The latencies of one block, small enough to keep for each: the rough bins that have any, with their counts.
#[derive(Clone, Debug, Default)]
pub struct RoughCounts(Vec<(u16, u32)>);

impl RoughCounts {
    pub fn count(&self) -> f64 {
        self.0.iter().map(|(_, count)| f64::from(*count)).sum()
    }

    /// Those in the bin of `latency` itself are left out.
    pub fn count_over(&self, latency: Time) -> f64 {
        let over = self.0.iter().filter(|(bin, _)| usize::from(*bin) > bin_of(latency) / ROUGH_WIDTH);
        over.map(|(_, count)| f64::from(*count)).sum()
    }
}

impl Default for Histogram {
    fn default() -> Self {
        Self {
            bins: vec![Bin::default(); BINS],
            delays: vec![[0.0; 4]; BINS],
            recent: Box::new([Bin::default(); BINS]),
            recent_delays: vec![[0.0; 4]; BINS],
            recent_bins: [0; BINS / 64],
            recent_max: Time::ZERO,
            max: Time::ZERO,
            rough: vec![0; BINS / ROUGH_WIDTH],
        }
    }
}

impl Histogram {
    #[inline(always)]
    pub(crate) fn record(&mut self, latency: Time, causes: Causes<Time>) {
        let index = bin_of(latency);
        let bin = &mut self.recent[index];
        bin.count += 1;
        bin.total_micros += latency.as_micros();
        self.recent_bins[index / 64] |= 1 << (index % 64);
        self.recent_max = self.recent_max.max(latency);
        if causes.work != latency {
            let delays = &mut self.recent_delays[index];
            delays[0] += causes.queue.as_micros();
            delays[1] += causes.startup.as_micros();
            delays[2] += causes.contention.as_micros();
            delays[3] += causes.backend.as_micros();
        }
    }

    /// The median, 99th percentile and maximum since the last call. Those requests count `weight` times from now on.
    pub(crate) fn close_bucket(&mut self, weight: u32) -> Option<[Time; 3]> {
        let mut closed = Vec::with_capacity(self.recent_bins.iter().map(|bits| bits.count_ones() as usize).sum());
        for (word, bits) in self.recent_bins.iter_mut().enumerate() {
            while *bits != 0 {
                let index = word * 64 + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                let bin = std::mem::take(&mut self.recent[index]);
                self.bins[index].count += bin.count * u64::from(weight);
                self.bins[index].total_micros += bin.total_micros * f64::from(weight);
                let delays = self.delays[index].iter_mut().zip(std::mem::take(&mut self.recent_delays[index]));
                delays.for_each(|(sum, more)| *sum += more * f64::from(weight));
                let rough = &mut self.rough[index / ROUGH_WIDTH];
                *rough = rough.saturating_add(bin.count as u32 * weight.min(1));
                closed.push(bin);
            }
        }
        let max = std::mem::take(&mut self.recent_max);
        self.max = self.max.max(max * weight.min(1));
        let count = closed.iter().map(|bin| bin.count).sum();
        let percentile = |share| at_rank(closed.iter(), rank_of(share, count));
        Some([percentile(0.5)?, percentile(0.99)?, max])
    }

    pub fn count(&self) -> u64 {
        self.bins.iter().map(|bin| bin.count).sum()
    }

    pub(super) fn take_rough(&mut self) -> RoughCounts {
        let counts = (0..).zip(self.rough.iter_mut().map(std::mem::take));
        RoughCounts(counts.filter(|(_, count)| *count > 0).collect())
    }

    pub fn count_over(&self, latency: Time) -> u64 {
        let is_over = |bin: &&Bin| bin.total_micros > latency.as_micros() * bin.count as f64;
        self.bins[bin_of(latency)..].iter().filter(is_over).map(|bin| bin.count).sum()
    }

    pub fn max(&self) -> Time {
        self.max
    }

    /// `None` with no requests, or for a share over 1.
    pub fn percentile(&self, share: f64) -> Option<Time> {
        at_rank(self.bins.iter(), rank_of(share, self.count()))
    }

    /// The requests that took `latency` or longer.
    pub fn band_from(&self, latency: Time) -> Band {
        self.band(bin_of(latency)..BINS)
    }

    /// Four bands to each doubling, from the fastest request to the slowest, as if there were `requests` in all.
    pub fn bands(&self, requests: u64) -> Vec<Band> {
        const WIDTH: usize = 1 << (FINE_BITS - 2);
        // Anything under a millisecond goes into one band.
        let floor = bin_of(Time::MILLISECOND) / WIDTH;
        let band = |index: usize| self.band(if index == floor { 0 } else { index * WIDTH }..(index + 1) * WIDTH);
        // Rounding a running count keeps the whole right.
        let (scale, mut seen, mut shown) = (requests as f64 / self.count() as f64, 0, 0);
        let scaled = |band: Band| {
            seen += band.requests;
            let before = std::mem::replace(&mut shown, (seen as f64 * scale).round() as u64);
            Band { requests: shown - before, ..band }
        };
        (floor..BINS / WIDTH).map(band).map(scaled).filter(|band| band.requests > 0).collect()
    }

    fn band(&self, bins: std::ops::Range<usize>) -> Band {
        let requests: u64 = self.bins[bins.clone()].iter().map(|bin| bin.count).sum();
        let mean_ms = |micros: f64| micros / 1000.0 / requests.max(1) as f64;
        let total = mean_ms(self.bins[bins.clone()].iter().map(|bin| bin.total_micros).sum());
        let [queue, startup, contention, backend] =
            [0, 1, 2, 3].map(|cause| mean_ms(self.delays[bins.clone()].iter().map(|delays| delays[cause]).sum()));
        let work = (total - queue - startup - contention - backend).max(0.0);
        let (from_ms, to_ms) = (start_of(bins.start).as_millis(), start_of(bins.end).as_millis());
        Band { from_ms, to_ms, requests, causes_ms: Causes { queue, startup, work, contention, backend } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_of_one_to_a_thousand_milliseconds_are_within_one_percent() {
        let mut histogram = Histogram::default();
        for latency in (1..=1000).map(|count| Time::MILLISECOND * count) {
            histogram.record(latency, Causes { work: latency, ..Causes::default() });
        }
        histogram.close_bucket(1);
        for (share, expected_ms) in [(0.5, 500.0), (0.95, 950.0), (0.99, 990.0)] {
            let found = histogram.percentile(share).unwrap().as_millis();
            assert!((found / expected_ms - 1.0).abs() < 0.01, "{share}: {found}");
        }
        assert_eq!(histogram.percentile(1.01), None);
        assert_eq!(histogram.bands(1000).iter().map(|band| band.requests).sum::<u64>(), 1000);
    }
}
