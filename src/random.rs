//! Keyed random streams that give the same numbers on every machine.
//!
//! The draws are written out here because `rand_distr` takes `ln` and `exp` from the host's maths library, whose
//! last bit differs between native code and wasm.

use std::sync::LazyLock;

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// Names a stream. Keys form a tree, so one part of a run never disturbs the draws of another.
#[derive(Clone, Copy, Debug)]
pub struct StreamKey(u64);

impl StreamKey {
    pub fn new(seed: u64) -> Self {
        Self(0).child(seed)
    }

    pub fn child(self, index: u64) -> Self {
        Self(SplitMix64::seed_from_u64(self.0.rotate_left(32) ^ index).next_u64())
    }

    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self, |key, byte| key.child(byte.into()))
    }

    pub fn stream(self) -> Random {
        Random { bits: Xoshiro256PlusPlus::seed_from_u64(self.0), tables: &TABLES }
    }
}

/// A xoshiro256++ stream.
#[derive(Clone)]
pub struct Random {
    bits: Xoshiro256PlusPlus,
    tables: &'static Tables,
}

impl Random {
    /// From 0 up to, but not including, 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        fraction(self.bits.next_u64())
    }

    pub fn shuffle(&mut self, items: &mut [usize]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.uniform() * (last + 1) as f64) as usize);
        }
    }

    /// With a mean of 1.
    #[inline(always)]
    pub fn exponential(&mut self) -> f64 {
        let bits = self.bits.next_u64();
        let (layer, x) = self.tables.exponential.point(bits);
        if x < self.tables.exponential.edges[layer + 1] { x } else { self.exponential_edge(layer, x) }
    }

    #[cold]
    fn exponential_edge(&mut self, layer: usize, x: f64) -> f64 {
        if layer == 0 {
            EXPONENTIAL_TAIL + self.exponential()
        } else if self.tables.exponential.height(layer, self.uniform()) < libm::exp(-x) {
            x
        } else {
            self.exponential()
        }
    }

    /// With a mean of 0 and a standard deviation of 1.
    pub fn normal(&mut self) -> f64 {
        let table = &self.tables.normal;
        loop {
            let bits = self.bits.next_u64();
            let sign = if bits & LAYERS as u64 == 0 { 1.0 } else { -1.0 };
            let (layer, x) = table.point(bits);
            if x < table.edges[layer + 1] {
                return sign * x;
            }
            if layer == 0 {
                return sign * self.normal_tail();
            }
            if table.height(layer, self.uniform()) < libm::exp(-x * x / 2.0) {
                return sign * x;
            }
        }
    }

    fn normal_tail(&mut self) -> f64 {
        loop {
            let beyond = self.exponential() / NORMAL_TAIL;
            if 2.0 * self.exponential() > beyond * beyond {
                return NORMAL_TAIL + beyond;
            }
        }
    }
}

#[inline]
fn fraction(bits: u64) -> f64 {
    f64::from_bits(1f64.to_bits() | bits >> 12) - 1.0
}

// Marsaglia and Tsang, "The Ziggurat Method for Generating Random Variables" (2000), with 256 layers.
const LAYERS: usize = 256;
const EXPONENTIAL_TAIL: f64 = 7.697_117_470_131_05;
const NORMAL_TAIL: f64 = 3.654_152_885_361_009;

struct Tables {
    exponential: Ziggurat,
    normal: Ziggurat,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    exponential: Ziggurat::new(EXPONENTIAL_TAIL, 0.003_949_659_822_581_557, |x| libm::exp(-x), |y| -libm::log(y)),
    normal: Ziggurat::new(
        NORMAL_TAIL,
        0.004_928_673_233_99,
        |x| libm::exp(-x * x / 2.0),
        |y| (-2.0 * libm::log(y)).sqrt(),
    ),
});

/// Rectangles of equal area stacked under a falling density.
struct Ziggurat {
    edges: [f64; LAYERS + 1],
    heights: [f64; LAYERS + 1],
}

impl Ziggurat {
    fn new(tail: f64, area: f64, density: fn(f64) -> f64, inverse: fn(f64) -> f64) -> Self {
        let mut edges = [0.0; LAYERS + 1];
        edges[0] = area / density(tail);
        edges[1] = tail;
        for layer in 2..LAYERS {
            edges[layer] = inverse(area / edges[layer - 1] + density(edges[layer - 1]));
        }
        Self { edges, heights: edges.map(density) }
    }

    #[inline]
    fn point(&self, bits: u64) -> (usize, f64) {
        let layer = (bits % LAYERS as u64) as usize;
        (layer, fraction(bits) * self.edges[layer])
    }

    fn height(&self, layer: usize, share: f64) -> f64 {
        self.heights[layer] + share * (self.heights[layer + 1] - self.heights[layer])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_tail_shares(draw: fn(&mut Random) -> f64, beyond: impl Fn(f64) -> f64, points: &[f64]) {
        let mut random = StreamKey::new(1).stream();
        let draws: Vec<f64> = (0..2_000_000).map(|_| draw(&mut random)).collect();
        for &point in points {
            let expected = beyond(point) * draws.len() as f64;
            let seen = draws.iter().filter(|&&draw| draw > point).count() as f64;
            assert!((seen - expected).abs() < 4.0 * expected.sqrt(), "beyond {point}: {seen}, not {expected}");
        }
    }

    #[test]
    fn exponential_draws_follow_their_formula() {
        assert_tail_shares(Random::exponential, |x| (-x).exp(), &[0.01, 0.5, 1.0, 3.0, 7.0, 9.0]);
    }

    #[test]
    fn normal_draws_follow_their_formula() {
        assert_tail_shares(Random::normal, |x| libm::erfc(x / 2f64.sqrt()) / 2.0, &[-2.0, 0.0, 0.1, 1.0, 2.33, 3.9]);
    }
}
