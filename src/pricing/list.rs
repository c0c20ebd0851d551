//! A dated price list, as an edition holds it.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::Deserialize;

use crate::knob::{Basis, Problem, Source, unknown};
use crate::units::Money;

#[derive(Debug, Default)]
pub struct PriceList {
    pub prices: BTreeMap<String, Price>,
    pub allowances: BTreeMap<String, Allowance>,
    pub sources: BTreeMap<String, Source>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub label: String,
    /// Plural: `requests`, `GB-seconds`.
    pub unit: String,
    pub rate: Money,
    /// How many units the rate buys.
    #[serde(default = "one")]
    pub per: u32,
    /// The monthly quantity at which each cheaper rate begins.
    #[serde(default)]
    pub tiers: Vec<(f64, Money)>,
    pub allowance: Option<String>,
    pub basis: Basis,
    pub source: String,
}

fn one() -> u32 {
    1
}

/// A free amount. Prices that name the same allowance share it, in the order of the bill.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Allowance {
    pub amount: f64,
    pub period: Period,
    /// A credit in dollars, and not a number of units.
    #[serde(default)]
    pub in_dollars: bool,
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Day,
    Month,
}

impl Price {
    /// The start, end and rate of each tier. Later tiers keep their proportion to `first_rate`.
    pub(super) fn tiers_at(&self, first_rate: Money) -> impl Iterator<Item = (f64, f64, Money)> {
        let ratio = first_rate.0.checked_div(self.rate.0).unwrap_or(Decimal::ONE);
        let later = self.tiers.iter().map(move |(from, rate)| (*from, Money((rate.0 * ratio).round_dp(14))));
        let ends = self.tiers.iter().map(|(from, _)| *from).chain([f64::INFINITY]);
        [(0.0, first_rate)].into_iter().chain(later).zip(ends).map(|((from, rate), to)| (from, to, rate))
    }
}

fn find<'a, T>(entries: &'a BTreeMap<String, T>, noun: &str, id: &str) -> Result<&'a T, Problem> {
    let missing = || Problem::new(format!("prices.{id}"), unknown(noun, id, entries.keys().map(String::as_str)));
    entries.get(id).ok_or_else(missing)
}

impl PriceList {
    pub fn price(&self, id: &str) -> Result<&Price, Problem> {
        find(&self.prices, "price", id)
    }

    pub fn allowance(&self, id: &str) -> Result<&Allowance, Problem> {
        find(&self.allowances, "allowance", id)
    }

    pub fn source(&self, id: &str) -> Result<&Source, Problem> {
        find(&self.sources, "source", id)
    }
}
