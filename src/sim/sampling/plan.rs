//! Which blocks to play, and which others each of them stands for.

use super::blocks::{Blocks, joined};
use super::strata::Stratum;
use crate::sim::{Rules, Workload};
use crate::sort::sort_by;
use crate::units::Time;

const MAX_STRATA: usize = 48;
/// Whatever the budget.
const MIN_STRATA: usize = 3;

pub struct Plan {
    pub blocks: Blocks,
    /// The stretches that are played, in order, each with its warm-up.
    pub windows: Vec<(Time, Time)>,
    /// The blocks that are measured, in order.
    pub measured: Vec<usize>,
    /// For each block, the position in `measured` of the one that stands for it.
    pub stand_ins: Vec<usize>,
    /// Positions in `measured` of two blocks that could stand in for each other.
    pub twins: Vec<[usize; 2]>,
}

/// How long the fleet and its bill depend on past traffic. `None` if that is for ever.
fn memory(workload: &Workload, rules: &Rules) -> Option<Time> {
    if rules.idle_life.is_none() && rules.billed_for_life.is_some() {
        return None;
    }
    let idle = rules.idle_life.map_or(Time::ZERO, |life| life.percentile(0.99)).max(rules.billed_tail);
    let work = workload.layers.iter().map(|layer| workload.work_on(layer, rules.cpu).0.percentile(0.99));
    Some(idle + workload.app.startup.percentile(0.99) + work.max()?)
}

impl Plan {
    /// Plays about `budget` requests, or more if the traffic is too varied for that.
    pub fn new(workload: &Workload, rules: &Rules, budget: f64) -> Option<Self> {
        let memory = memory(workload, rules)?;
        let warm_up = memory + rules.settling?;
        let blocks = Blocks::of(workload, rules.cpu, memory);
        // The opening has no past, so it is like no other block.
        let mut singles: Vec<usize> = blocks.within((Time::ZERO, warm_up)).map(|(block, _)| block).collect();
        singles.extend(&blocks.extremes);
        // A short last block is played too, so that every stand-in is as long as those that it stands for.
        singles.extend(Some(blocks.count() - 1).filter(|_| blocks.span.0 % blocks.length().0 != 0));
        let rest: Vec<usize> = (0..blocks.count()).filter(|block| !singles.contains(block)).collect();
        let mut strata = vec![Stratum::of(&blocks, Some(rest).filter(|rest| !rest.is_empty())?)];
        let windows_for = |strata: &[Stratum]| {
            let window = |block| {
                let (from, to) = blocks.bounds(block);
                blocks.widened(((from - warm_up).max(Time::ZERO), to))
            };
            let typical = strata.iter().flat_map(|stratum| &stratum.halves).map(|half| half.typical);
            joined(typical.chain(singles.iter().copied()).map(window).collect(), |end, start| start <= end)
        };
        while strata.len() < MAX_STRATA {
            let worst = (0..strata.len()).max_by(|a, b| strata[*a].doubt().total_cmp(&strata[*b].doubt()))?;
            let mut finer = strata.clone();
            let parts: Vec<Stratum> = finer.swap_remove(worst).split(&blocks).collect();
            finer.extend(parts);
            let cost: f64 = windows_for(&finer).into_iter().map(|window| blocks.requests_in(window)).sum();
            if strata[worst].doubt() == 0.0 || cost > budget && strata.len() >= MIN_STRATA {
                break;
            }
            strata = finer;
        }
        let windows = windows_for(&strata);
        let halves = || strata.iter().flat_map(|stratum| &stratum.halves);
        let mut measured: Vec<usize> = halves().map(|half| half.typical).chain(singles).collect();
        sort_by(&mut measured, usize::cmp);
        measured.dedup();
        let position = |block: usize| measured.partition_point(|other| *other < block);
        let mut stand_ins: Vec<usize> = (0..blocks.count()).map(position).collect();
        for half in halves() {
            half.members.iter().for_each(|member| stand_ins[*member] = position(half.typical));
        }
        let twins =
            |stratum: &Stratum| Some([&stratum.halves[0], stratum.halves.get(1)?].map(|it| position(it.typical)));
        Some(Self { twins: strata.iter().filter_map(twins).collect(), blocks, windows, measured, stand_ins })
    }

    /// The requests that it plays.
    pub fn cost(&self) -> f64 {
        self.windows.iter().map(|window| self.blocks.requests_in(*window)).sum()
    }
}
