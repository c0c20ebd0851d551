//! Which option is best: the cheapest that meets the target and, among those that cost the same, the better service
//! and then the current or the simpler setup.

use crate::report::Report;
use crate::scenario::CURRENT_SETUP;
use crate::sort;

const A_CENT: f64 = 0.01;
const NOTICEABLE_MS: f64 = 20.0;
/// Misses of the latency target that differ by less than this share are alike.
const ALIKE: f64 = 0.02;
/// A cold share that is lower by less than this is no reason to change what one has.
const WORTH_A_CHANGE: f64 = 0.005;

/// What sets apart options that cost the same, in order.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ground {
    Errors,
    Latency,
    ColdShare,
    Change,
    Warming,
    Caveats,
    FreeTier,
    Settings,
}

impl Ground {
    const ALL: [Self; 8] = [
        Self::Errors,
        Self::Latency,
        Self::ColdShare,
        Self::Change,
        Self::Warming,
        Self::Caveats,
        Self::FreeTier,
        Self::Settings,
    ];

    /// Lower is better. With the figure come its margin and the least difference that anyone would notice.
    fn figure(self, it: &Report) -> (f64, f64, f64) {
        let gross = f64::from(it.bill.without_free_tier);
        match self {
            Self::Errors => (it.runs.error_share, it.margins.error_share, 0.0001),
            Self::Latency => (it.runs.latency_ms, it.margins.latency_ms, (0.1 * it.runs.latency_ms).max(NOTICEABLE_MS)),
            // A boot that keeps nobody waiting is no worse service.
            Self::ColdShare if it.latency_ms.causes.startup < NOTICEABLE_MS * it.runs.cold_share => (0.0, 0.0, 0.001),
            Self::ColdShare => (it.runs.cold_share, it.margins.cold_share, 0.001),
            Self::Change => (f64::from(it.name != CURRENT_SETUP), 0.0, 0.0),
            Self::Warming => (it.upkeep.ways_to_stay_warm as f64, 0.0, 0.0),
            Self::Caveats => (it.caveats.len() as f64, 0.0, 0.0),
            Self::FreeTier => (gross, 0.05 * gross, A_CENT),
            Self::Settings => (it.upkeep.changed_settings as f64, 0.0, 0.0),
        }
    }

    /// Whether `other` is worse than `best` by more than `slack` times their margins.
    fn tells_apart(self, best: &Report, other: &Report, slack: f64) -> bool {
        let ((low, margin, noticeable), (high, other_margin, _)) = (self.figure(best), self.figure(other));
        let is_current = self == Self::ColdShare && other.name == CURRENT_SETUP;
        let noticeable = if is_current { WORTH_A_CHANGE } else { noticeable };
        high - low > noticeable.max(slack * (margin + other_margin))
    }

    /// The first on which `other` is worse than `best`.
    pub fn between(best: &Report, other: &Report) -> Option<Self> {
        Self::ALL.into_iter().find(|ground| ground.tells_apart(best, other, 1.0))
    }
}

/// Whether `other` costs more than `report`, by over a cent and over `slack` times their margins.
pub(super) fn costs_more(other: &Report, report: &Report, slack: f64) -> bool {
    let margins = f64::from(other.bill.margin) + f64::from(report.bill.margin);
    other.cost() - report.cost() > A_CENT.max(slack * margins)
}

/// The best of the options that `qualifies`, with their margins taken `slack` times.
pub(super) fn best_of(options: &[Report], qualifies: &dyn Fn(&Report) -> bool, slack: f64) -> Option<usize> {
    let mut left: Vec<usize> =
        (0..options.len()).filter(|it| !options[*it].is_baseline && qualifies(&options[*it])).collect();
    let lowest = |left: &[usize], figure: &dyn Fn(&Report) -> f64| {
        left.iter().map(|it| &options[*it]).min_by(|a, b| figure(a).total_cmp(&figure(b)))
    };
    let cheapest = lowest(&left, &Report::cost)?;
    left.retain(|it| !costs_more(&options[*it], cheapest, slack));
    for ground in Ground::ALL {
        let best = lowest(&left, &|report| ground.figure(report).0)?;
        left.retain(|it| !ground.tells_apart(best, &options[*it], slack));
    }
    left.first().copied()
}

/// The best option that meets the target, if any does.
pub(super) fn winner(options: &[Report]) -> Option<usize> {
    best_of(options, &|report| report.target.met, 1.0)
}

/// The winner or, where there is none, the option whose worst miss is the least, or a cheaper one that misses by as
/// much within their margins. `options` is not empty.
pub(super) fn closest(options: &[Report], slack: f64) -> usize {
    let by_miss = sort::order(options.len(), &|a, b| {
        let (a, b) = (&options[a], &options[b]);
        let worst = a.target.misses.first().zip(b.target.misses.first());
        let by_miss = worst.map_or(b.target.met.cmp(&a.target.met), |(a, b)| a.compare(b));
        a.is_baseline.cmp(&b.is_baseline).then(by_miss).then(a.cost().total_cmp(&b.cost()))
    });
    let least = &options[by_miss[0]];
    let misses_alike = |it: &Report| {
        let Some((miss, least_miss)) = it.target.misses.first().zip(least.target.misses.first()) else { return false };
        let margin = match (miss.drops_work, least_miss.drops_work) {
            (true, true) => it.margins.error_share + least.margins.error_share,
            (false, false) => {
                least_miss.size * (it.margins.latency_ms + least.margins.latency_ms) / least.runs.latency_ms
            }
            _ => return false,
        };
        let negligible = if miss.drops_work { 0.0 } else { ALIKE * least_miss.size };
        miss.size <= least_miss.size + negligible.max(slack * margin)
    };
    let met = best_of(options, &|report| report.target.met, slack);
    met.or_else(|| best_of(options, &misses_alike, slack)).unwrap_or(by_miss[0])
}

/// An option that chance could as well have made the winner, or the winner itself if chance let it meet the target.
pub(super) fn rival(options: &[Report]) -> Option<usize> {
    let (own, best) = (winner(options), closest(options, 1.0));
    if !options[best].target.is_clear {
        return Some(best);
    }
    let by_luck = best_of(options, &|report| report.target.met || !report.target.is_clear, 1.0);
    // Options that are about as far apart as their margins could fall on either side of a tie.
    let by_margins = [0.5, 2.0].map(|slack| best_of(options, &|report| report.target.met, slack));
    [by_luck].into_iter().chain(by_margins).find(|other| *other != own).flatten()
}
