//! What a measured block counted, and the whole span put together from such blocks.

use super::plan::Plan;
use super::weights::Weights;
use crate::sim::recorder::Recorder;
use crate::sim::{Column, Counts, Day, Fleet, LayerTally, Meter, Phase, Series, Usage};
use crate::units::Time;

/// The fleet's running totals at one moment.
pub struct Reading {
    meters: [Meter; 3],
    day: Day,
    alive: Time,
    active: Time,
}

impl Reading {
    pub fn of(fleet: &mut Fleet, recorder: &Recorder) -> Self {
        let totals = fleet.census.totals(fleet.now);
        let (meters, day) = (fleet.read_running_meters(), Day::so_far(fleet, recorder));
        Self { meters, day, alive: totals.alive(), active: totals.of(&[Phase::Active]) }
    }
}

pub struct Sample {
    pub before: Reading,
    pub after: Reading,
    /// Pings come last.
    pub layers: Vec<LayerTally>,
    /// With one bucket.
    pub series: Series,
}

/// Samples, each with its weight.
struct Mix<'a>(&'a [Sample], Vec<f64>);

impl Mix<'_> {
    fn parts(&self) -> impl Iterator<Item = (&Sample, f64)> {
        self.0.iter().zip(self.1.iter().copied()).filter(|(_, weight)| *weight != 0.0)
    }

    fn sum(&self, figure: &dyn Fn(&Sample) -> f64) -> f64 {
        self.parts().map(|(sample, weight)| weight * figure(sample)).sum()
    }

    fn growth(&self, total: &dyn Fn(&Reading) -> f64) -> f64 {
        self.sum(&|sample| total(&sample.after) - total(&sample.before))
    }

    fn count(&self, total: &dyn Fn(&Reading) -> u64) -> u64 {
        self.growth(&|reading| total(reading) as f64).round() as u64
    }

    fn time(&self, total: &dyn Fn(&Reading) -> Time) -> Time {
        Time(self.growth(&|reading| total(reading).as_micros()).round() as i64)
    }

    fn meter(&self, role: usize) -> Meter {
        Meter {
            requests: self.count(&|it| it.meters[role].requests),
            working: self.time(&|it| it.meters[role].working),
            uptime: self.time(&|it| it.meters[role].uptime),
            boots: self.count(&|it| it.meters[role].boots),
            boot_time: self.time(&|it| it.meters[role].boot_time),
        }
    }

    fn day(&self) -> Day {
        let Day { ran, backends, .. } = &self.0[0].after.day;
        Day {
            billed_uptime: self.time(&|it| it.day.billed_uptime),
            cpu: self.time(&|it| it.day.cpu),
            ran: (0..ran.len()).map(|layer| self.count(&|it| it.day.ran[layer])).collect(),
            backends: backends.iter().map(|(name, _)| (*name, self.growth(&|it| it.day.total(name)))).collect(),
        }
    }

    fn layer(&self, layer: usize) -> LayerTally {
        let count = |figure: fn(&LayerTally) -> u64| self.sum(&|it| figure(&it.layers[layer]) as f64).round() as u64;
        let [served, rejected, failed] =
            [count(|it| it.counts.served), count(|it| it.counts.rejected), count(|it| it.counts.failed)];
        let mut tally = self.0[0].layers[layer].clone();
        let cold = count(|it| it.counts.cold);
        tally.counts = Counts { arrived: served + rejected + failed, served, rejected, failed, cold };
        (tally.visits, tally.cold_visits) = (count(|it| it.visits), count(|it| it.cold_visits));
        (tally.on_time, tally.missed) = (count(|it| it.on_time), count(|it| it.missed));
        tally.tasks_added = count(|it| it.tasks_added);
        tally.slowest = self.0.iter().map(|sample| sample.layers[layer].slowest).max().unwrap_or_default();
        tally
    }

    /// Of the samples that have the figure.
    fn mean(&self, column: &dyn Fn(&Series) -> &Column) -> f64 {
        let figure = |sample: &Sample| Some(f64::from(column(&sample.series).0[0])).filter(|it| !it.is_nan());
        self.sum(&|it| figure(it).unwrap_or(0.0)) / self.sum(&|it| figure(it).map_or(0.0, |_| 1.0))
    }

    fn highest(&self, column: &dyn Fn(&Series) -> &Column) -> f64 {
        self.parts().map(|(sample, _)| column(&sample.series).0[0]).fold(f32::NAN, f32::max).into()
    }
}

/// The usage of the whole span, and the tally of each layer and then of the pings.
pub fn totals(samples: &[Sample], weights: &Weights, span: Time) -> (Usage, Vec<LayerTally>) {
    let whole = Mix(samples, weights.over((Time::ZERO, span)));
    let layers: Vec<LayerTally> = (0..samples[0].layers.len()).map(|layer| whole.layer(layer)).collect();
    let day = |day: u32| Mix(samples, weights.over((Time::DAY * day, span.min(Time::DAY * (day + 1))))).day();
    let mut usage = Usage {
        meters: std::array::from_fn(|role| whole.meter(role)),
        days: (0..span.per(Time::DAY).ceil() as u32).map(day).collect(),
        alive: whole.time(&|it| it.alive),
        active: whole.time(&|it| it.active),
        ..Usage::default()
    };
    usage.count_requests(&layers);
    (usage, layers)
}

/// Each bucket shows the blocks that stand for it. Only the rate is the traffic's own.
pub fn series(samples: &[Sample], weights: &Weights, Plan { blocks, .. }: &Plan) -> Series {
    let gauges = samples[0].series.gauges.iter().map(|(name, _)| (name.clone(), Column::default())).collect();
    let mut series = Series { to: blocks.span, gauges, ..Series::default() };
    for bucket in 0..series.buckets() {
        let stretch = (series.edge(bucket), series.edge(bucket + 1));
        let mix = Mix(samples, weights.over(stretch));
        let total = |column: fn(&Series) -> &Column| mix.sum(&|sample| column(&sample.series).0[0].into());
        let (rate, peak_rate) = blocks.rates_in(stretch);
        series.rate.push(rate);
        series.peak_rate.push(peak_rate);
        series.cold.push(total(|it| &it.cold));
        series.dropped.push(total(|it| &it.dropped));
        series.boots.push(total(|it| &it.boots));
        for (phase, column) in series.phases.iter_mut().enumerate() {
            column.push(mix.mean(&|it| &it.phases[phase]));
        }
        series.peak_alive.push(mix.highest(&|it| &it.peak_alive));
        series.peak_active.push(mix.highest(&|it| &it.peak_active));
        series.p50_ms.push(mix.mean(&|it| &it.p50_ms));
        series.p99_ms.push(mix.mean(&|it| &it.p99_ms));
        series.max_ms.push(mix.highest(&|it| &it.max_ms));
        for (gauge, (_, column)) in series.gauges.iter_mut().enumerate() {
            column.push(mix.highest(&|it| &it.gauges[gauge].1));
        }
    }
    series
}
