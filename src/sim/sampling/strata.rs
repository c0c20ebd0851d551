//! Groups of blocks with similar traffic. Two blocks stand for each group, so that their difference shows the error.

use super::layout::Layout;

/// Blocks with the same traffic still differ by chance, as if their loads differed by this much.
const CHANCE: f64 = 0.05;
/// However few events there are to spend, this many strata are made, and one more for each trait up to the second.
const LEAST_STRATA: usize = 2;
const MOST_FORCED_STRATA: usize = 8;

/// Blocks, and the most typical of them.
pub struct Half {
    pub members: Vec<usize>,
    pub typical: usize,
}

pub struct Stratum {
    /// One, if the stratum is a single block.
    pub halves: Vec<Half>,
    /// Of playing its typical blocks.
    cost: f64,
    /// How much variance splitting it would remove, for each event spent.
    gain: f64,
}

/// The mean of each trait, and the squared distances from it.
fn moments(layout: &Layout, members: &[usize]) -> Vec<(f64, f64)> {
    let of_trait = |values: &Vec<f32>| {
        let each = || members.iter().map(|block| f64::from(values[*block]));
        let mean = each().sum::<f64>() / members.len() as f64;
        (mean, each().map(|value| (value - mean) * (value - mean)).sum())
    };
    layout.traits.iter().map(of_trait).collect()
}

impl Half {
    /// Of blocks that are equally typical, it takes the first.
    fn of(layout: &Layout, members: Vec<usize>) -> Self {
        let centre = moments(layout, &members);
        let distance = |block: &&usize| {
            let offsets =
                layout.traits.iter().zip(&centre).map(|(values, (mean, _))| f64::from(values[**block]) - mean);
            offsets.map(|offset| offset * offset).sum::<f64>().to_bits()
        };
        Self { typical: members.iter().min_by_key(distance).copied().unwrap_or_default(), members }
    }
}

impl Stratum {
    /// `members` is not empty.
    fn of(layout: &Layout, members: Vec<usize>, cost_of: &dyn Fn(usize) -> f64) -> Self {
        let (moments, count) = (moments(layout, &members), members.len() as f64);
        let widest = layout.traits.iter().zip(&moments).max_by(|a, b| a.1.1.total_cmp(&b.1.1));
        // Cutting at the mean sets a few outliers apart from many like blocks.
        let is_high = |block: &usize| widest.is_some_and(|(values, (mean, _))| f64::from(values[*block]) > *mean);
        let (mut high, mut low): (Vec<usize>, Vec<usize>) = members.iter().partition(|block| is_high(block));
        if high.is_empty() || low.is_empty() {
            [low, high] = [0, 1].map(|first| members.iter().skip(first).step_by(2).copied().collect());
        }
        let halves: Vec<Half> =
            [low, high].into_iter().filter(|half| !half.is_empty()).map(|half| Half::of(layout, half)).collect();
        let cost = halves.iter().map(|half| cost_of(half.typical)).sum();
        let variance = count * (moments.iter().map(|(_, squares)| squares).sum::<f64>() + count * CHANCE * CHANCE);
        Self { gain: if members.len() < 4 { 0.0 } else { variance / cost }, cost, halves }
    }
}

/// Splits `classes` of blocks, where it helps most, for as long as playing two of each stratum fits in `budget`.
pub fn stratify(
    layout: &Layout,
    classes: Vec<Vec<usize>>,
    budget: f64,
    cost_of: &dyn Fn(usize) -> f64,
) -> Vec<Stratum> {
    let stratum = |members: Vec<usize>| Stratum::of(layout, members, cost_of);
    let mut strata: Vec<Stratum> = classes.into_iter().filter(|class| !class.is_empty()).map(stratum).collect();
    let least = strata.len() - 1 + (LEAST_STRATA + layout.traits.len()).min(MOST_FORCED_STRATA);
    let mut cost: f64 = strata.iter().map(|it| it.cost).sum();
    while let Some(best) = (0..strata.len()).max_by(|a, b| strata[*a].gain.total_cmp(&strata[*b].gain))
        && strata[best].gain > 0.0
        && (cost < budget || strata.len() < least)
    {
        let parts: Vec<Stratum> = strata[best].halves.iter().map(|half| stratum(half.members.clone())).collect();
        let more = parts.iter().map(|it| it.cost).sum::<f64>() - strata[best].cost;
        if cost + more > budget && strata.len() >= least {
            strata[best].gain = 0.0;
            continue;
        }
        cost += more;
        strata.swap_remove(best);
        strata.extend(parts);
    }
    strata
}
