//! Groups of blocks with similar traffic. Two blocks stand for each group, so that their difference shows the error.

use super::blocks::Blocks;
use crate::sort::sort_by;

/// Blocks with the same traffic still differ by chance, as if their loads differed by this much.
const CHANCE: f64 = 0.02;
/// Loads that differ by less than this are the same.
const ALIKE: f64 = 1e-4;

/// Blocks, and the most typical of them.
#[derive(Clone)]
pub struct Half {
    pub members: Vec<usize>,
    pub typical: usize,
}

#[derive(Clone)]
pub struct Stratum {
    /// One, if the stratum is a single block.
    pub halves: Vec<Half>,
    /// The squared distances of its blocks from their mean.
    spread: f64,
}

fn centre(blocks: &Blocks, members: &[usize]) -> Vec<f64> {
    let mean = |feature: usize| members.iter().map(|block| blocks.features[*block][feature]).sum::<f64>();
    (0..blocks.features[0].len()).map(|feature| mean(feature) / members.len() as f64).collect()
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

impl Half {
    /// Of blocks that are equally typical, the nearest to block `near`.
    fn of(blocks: &Blocks, mut members: Vec<usize>, near: usize) -> Self {
        sort_by(&mut members, usize::cmp);
        let centre = centre(blocks, &members);
        let rank = |block: &&usize| {
            ((distance(&blocks.features[**block], &centre).sqrt() / ALIKE) as u64, block.abs_diff(near))
        };
        Self { typical: members.iter().min_by_key(rank).copied().unwrap_or_default(), members }
    }
}

impl Stratum {
    /// `members` is in order, and not empty.
    pub fn of(blocks: &Blocks, mut members: Vec<usize>) -> Self {
        let centre = centre(blocks, &members);
        let offset = |block: usize, feature: usize| blocks.features[block][feature] - centre[feature];
        let spread_in = |feature| members.iter().map(|block| offset(*block, feature).powi(2)).sum::<f64>();
        let spreads: Vec<f64> = (0..centre.len()).map(spread_in).collect();
        let widest = (0..centre.len()).max_by(|a, b| spreads[*a].total_cmp(&spreads[*b])).unwrap_or_default();
        let (spread, count) = (spreads.iter().sum::<f64>(), members.len());
        let mut cut = count / 2;
        if spread > ALIKE * ALIKE * count as f64 {
            sort_by(&mut members, |a, b| offset(*a, widest).total_cmp(&offset(*b, widest)));
            // The cut that leaves the least spread. It sets a few outliers apart from many like blocks.
            let (mut below, mut best) = (0.0, 0.0);
            for (block, place) in members[..count - 1].iter().zip(1..) {
                below += offset(*block, widest);
                let gain = below * below / (place as f64 * (count - place) as f64);
                (best, cut) = if gain > best { (gain, place) } else { (best, cut) };
            }
        }
        // Twins from different days show how days differ by chance.
        let later = members.split_off(cut);
        let parts = [(members, 0), (later, blocks.count() / 2)].into_iter().filter(|(part, _)| !part.is_empty());
        Self { halves: parts.map(|(part, near)| Half::of(blocks, part, near)).collect(), spread }
    }

    /// How much there is to gain by splitting it.
    pub fn doubt(&self) -> f64 {
        let unplayed: usize = self.halves.iter().map(|half| half.members.len() - 1).sum();
        if unplayed == 0 { 0.0 } else { self.spread + unplayed as f64 * CHANCE * CHANCE }
    }

    pub fn split(self, blocks: &Blocks) -> impl Iterator<Item = Self> {
        self.halves.into_iter().map(|half| Self::of(blocks, half.members))
    }
}
