//! What the blocks of a plan counted, and the days and charts that they stand for.

use super::Plan;
use crate::sim::run::Record;
use crate::sim::series::Joining;
use crate::sim::{Checkpoints, Drained, Histogram, RoughCounts, Series, Usage};
use crate::traffic::outline;
use crate::units::{Time, Vcpus};

pub struct Sample {
    pub plan: Plan,
    /// For each block that was played.
    pub blocks: Vec<Usage>,
    pub block_latencies: Vec<RoughCounts>,
    /// Of the real users' served requests, each counted for as many blocks as its own stands for.
    pub latency: Histogram,
    /// A chart if the plan is charted, and otherwise one bucket for each block.
    pub series: Series,
    pub checkpoints: Checkpoints,
    /// All that were played, lead-ins and pings included.
    pub requests: u64,
    pub events: u64,
    /// For each lap, how many times as long its backlogs would take as was played.
    pub(super) projections: Vec<f64>,
}

impl Sample {
    pub(super) fn new(mut plan: Plan, played: &[usize], record: Record, events: u64) -> Self {
        let Record { blocks, latency, series, checkpoints, requests } = record;
        let (blocks, block_latencies): (Vec<Usage>, _) = blocks.into_iter().unzip();
        let was_until_drained = plan.laps[0].has_backlog() && !plan.is_charted();
        plan.cut_to(played, blocks.iter().map(|usage| usage.to));
        let projections = vec![1.0; plan.laps.len()];
        let mut sample =
            Self { plan, blocks, block_latencies, latency, series, checkpoints, requests, events, projections };
        if was_until_drained {
            sample.projections = sample.lap_ends().map(|end| projection(end, sample.plan.laps[0].span)).collect();
        }
        sample
    }

    /// Whether a backlog was too long to play to its end.
    pub fn is_projected(&self) -> bool {
        self.projections.iter().any(|factor| *factor > 1.0)
    }

    /// Whether its margins come from comparing whole days.
    pub fn has_pairs_of_days(&self) -> bool {
        self.plan.picks.iter().any(|pick| pick.pair.is_some()) && self.blocks.iter().all(|it| it.length() == Time::DAY)
    }

    /// The last block that was played of each lap.
    pub fn lap_ends(&self) -> impl Iterator<Item = &Usage> {
        let picks = &self.plan.picks;
        let is_last = |index: &usize| picks.get(index + 1).is_none_or(|next| next.lap != picks[*index].lap);
        (0..picks.len()).filter(is_last).map(|index| &self.blocks[index])
    }

    /// For each lap, the block that stands for each of its blocks.
    pub(super) fn stand_ins(&self) -> Vec<Vec<usize>> {
        let (picks, laps) = (&self.plan.picks, self.plan.laps.len());
        match &self.plan.stand_ins {
            Some(all) => all.chunks(all.len() / laps).map(<[usize]>::to_vec).collect(),
            None => (0..laps).map(|lap| (0..picks.len()).filter(|it| picks[*it].lap == lap).collect()).collect(),
        }
    }

    /// A chart of `span` put together from the blocks, if they are short enough to show anything.
    pub fn pieced_chart(&self, span: Time) -> Option<Series> {
        self.plan.stand_ins.as_ref()?;
        let (stand_ins, block) = (self.stand_ins().swap_remove(0), self.plan.block);
        let (mut blocks, mut chart) = (self.series.clone(), Series { to: span, ..self.series.clone() });
        let overlaps = |bucket: usize| -> Vec<(usize, f64)> {
            let (from, to) = (chart.edge(bucket), chart.edge(bucket + 1));
            let overlap = |index: i64| {
                let (start, end) = (Time(block.0 * index), Time(block.0 * (index + 1)));
                (stand_ins[index as usize % stand_ins.len()], (end.min(to) - start.max(from)).per(block))
            };
            (from.0 / block.0..=(to.0 - 1) / block.0).map(overlap).collect()
        };
        let overlaps: Vec<_> = (0..chart.buckets()).map(overlaps).collect();
        for ((column, joining), (of_blocks, _)) in chart.columns().into_iter().zip(blocks.columns()) {
            let join = |overlaps: &Vec<(usize, f64)>| {
                let parts = || {
                    let parts = overlaps.iter().map(|(block, share)| (f64::from(of_blocks.0[*block]), *share));
                    parts.filter(|(figure, _)| !figure.is_nan())
                };
                let sum: f64 = parts().map(|(figure, share)| figure * share).sum();
                (match joining {
                    Joining::Sum => sum,
                    Joining::Mean => sum / parts().map(|(_, share)| share).sum::<f64>(),
                    Joining::Highest => parts().map(|(figure, _)| figure).fold(f64::NAN, f64::max),
                }) as f32
            };
            column.0 = overlaps.iter().map(join).collect();
        }
        // The rate is known without playing it, and in more detail.
        let (lap, bucket) = (&self.plan.laps[0], chart.edge(1) + Time(1));
        chart.rate.0.fill(0.0);
        for layer in &lap.layers {
            let (starts, work) = (layer.starts.as_ref().filter(|_| span <= lap.span), lap.work_on(layer, Vcpus(1.0)).0);
            let requests = outline(&layer.shape, starts, work.mean(), span, bucket);
            chart.rate.0.iter_mut().zip(requests).for_each(|(rate, more)| *rate += (more / bucket.as_seconds()) as f32);
        }
        chart.peak_rate = chart.rate.clone();
        Some(chart)
    }
}

/// A backlog that was left unfinished goes on at its pace. If it got nowhere, it goes on for the span.
fn projection(end: &Usage, span: Time) -> f64 {
    let of_backlog = |Drained { items, done, .. }: Drained| match done {
        0 => span.per(end.to),
        _ => items as f64 / done as f64,
    };
    end.layers.iter().filter_map(|layer| layer.drained).map(of_backlog).fold(1.0, f64::max)
}
