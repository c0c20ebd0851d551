//! Where "Find a cold start" looks.

use tepid::sim::{Phase, Series};
use tepid::units::Time;

use crate::state::{Results, Window};

/// The unbroken time in which something boots, at `bucket` or last before it.
fn boot_near(series: &Series, bucket: usize) -> Window {
    let is_booting = |bucket: &usize| series.phase(Phase::Starting).0[*bucket] > 0.0;
    let inside = (bucket.saturating_sub(series.buckets() / 4)..=bucket).rfind(is_booting).unwrap_or(bucket);
    let first = (0..inside).rev().take_while(is_booting).last().unwrap_or(inside);
    let last = (inside + 1..series.buckets()).take_while(is_booting).last().unwrap_or(inside);
    (series.edge(first), series.edge(last + 1))
}

/// The middle and the length of a closer window, round the boot that the most requests waited for. It is never too
/// short for the whole boot.
pub fn closer_look(results: &Results, window @ (from, to): Window) -> Option<(Time, Time)> {
    let all = (0..results.charts.len()).filter_map(|option| results.series(option, window));
    let buckets = all.flat_map(|series| (0..series.buckets()).map(move |bucket| (series, bucket)));
    let is_in_view = |(series, bucket): &(&Series, usize)| series.edge(bucket + 1) > from && series.edge(*bucket) < to;
    let cold = buckets.filter(is_in_view).filter(|(series, bucket)| series.cold.0[*bucket] > 0.0);
    // The very start of a run is cold for want of a past.
    let (series, bucket) = cold.max_by_key(|(series, bucket)| (*bucket > 0, series.cold.0[*bucket] as u64))?;
    let (start, end) = boot_near(series, bucket);
    let closer = (to - from).scaled(1.0 / 30.0).min(Time::HOUR).max((to - from).scaled(1.0 / 300.0));
    Some(((start + end).scaled(0.5), closer.max((end - start) * 2)))
}
