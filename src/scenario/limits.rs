//! What Tepid refuses before it runs anything.

use crate::knob::Problem;
use crate::sim::Layer;
use crate::units::{Time, significant};

pub const MAX_OPTIONS: usize = 12;
pub const MAX_LAYERS: usize = 32;
pub const MAX_BYTES: usize = 1_000_000;
const MAX_REQUESTS_A_SECOND: f64 = 100_000.0;
const MAX_OPEN_CLUSTERS: f64 = 500_000.0;

fn check(amount: f64, limit: f64, path: &str, what: &str) -> Result<(), Problem> {
    let message = format!("{} {what} are over the limit of {}", significant(amount, 7), significant(limit, 7));
    Problem::refuse_if(amount > limit * (1.0 + 1e-9), path, message)
}

pub fn check_count(count: usize, limit: usize, path: &str, what: &str) -> Result<(), Problem> {
    check(count as f64, limit as f64, path, what)
}

pub fn check_traffic(layers: &[Layer], span: Time) -> Result<(), Problem> {
    let peak = layers.iter().map(|layer| layer.shape.peak_per_second(span)).sum();
    check(peak, MAX_REQUESTS_A_SECOND, "traffic", "requests a second at the layers' peaks")?;
    let open = layers.iter().map(|layer| layer.shape.expected_open(span)).sum::<f64>().round();
    check(open, MAX_OPEN_CLUSTERS, "traffic", "visits or bursts under way at once")
}

pub fn check_bytes(count: usize) -> Result<(), Problem> {
    if count > MAX_BYTES { Err(too_large()) } else { Ok(()) }
}

pub fn too_large() -> Problem {
    Problem::new("", "the scenario is over the limit of 1 MB")
}
