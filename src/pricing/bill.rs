use serde::{Deserialize, Serialize};

use super::Decimal;
use crate::knob::Basis;
use crate::sort;
use crate::units::{Money, grouped, significant};

const MATERIAL_SHARE: f64 = 0.2;
const MATERIAL_DOLLARS: f64 = 1.0;

/// Amounts are unrounded. The lines cover a month, or the span where `monthly` is absent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bill {
    pub span: Money,
    /// The mean of real months, with the allowances applied to each.
    pub monthly: Option<Money>,
    /// What one-off traffic adds to the month in which it happens. It is part of `monthly`.
    pub one_off: Option<Money>,
    /// The simulation's own error in the total, at 95%.
    pub margin: Money,
    /// Eight real months in ten, or runs of one-off traffic, cost between these.
    pub spread: [Money; 2],
    /// What [`Bill::shown_total`] would be with no free allowance.
    pub without_free_tier: Money,
    pub lines: Vec<Line>,
}

/// `amount` is (`quantity` − `free`) × `rate` ÷ `per`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The key under `prices` that overrides the rate.
    pub id: String,
    /// The volume tier, from 1.
    pub tier: usize,
    pub label: String,
    pub quantity: f64,
    pub free: f64,
    pub unit: String,
    pub rate: Money,
    pub per: u32,
    pub amount: Money,
    pub overridden: bool,
    pub basis: Basis,
    pub source: String,
    pub url: String,
    pub date: String,
}

impl Bill {
    /// Unrounded, for comparing.
    pub fn total(&self) -> Money {
        self.monthly.unwrap_or(self.span)
    }

    pub fn shown_total(&self) -> Money {
        self.total().to_cents()
    }

    /// The lines in cents that add up to [`Bill::shown_total`]. Where plain rounding would not, the lines that it
    /// moves furthest go the other way.
    pub fn shown_amounts(&self) -> Vec<Money> {
        let mut shown: Vec<Money> = self.lines.iter().map(|line| line.amount.to_cents()).collect();
        let missing = self.shown_total() - shown.iter().copied().sum();
        let cent = Money(Decimal::new(if missing.0.is_sign_negative() { -1 } else { 1 }, 2));
        let cut = |line: usize| (self.lines[line].amount - shown[line]).0 * cent.0;
        let furthest_first = sort::order(shown.len(), &|a, b| cut(b).cmp(&cut(a)));
        for line in furthest_first.into_iter().take((f64::from(missing).abs() * 100.0).round() as usize) {
            shown[line].0 += cent.0;
        }
        shown
    }

    /// The spread, if it is wide enough to matter to a reader.
    pub fn material_spread(&self) -> Option<[Money; 2]> {
        let width = f64::from(self.spread[1] - self.spread[0]);
        (width > (MATERIAL_SHARE * f64::from(self.total())).max(MATERIAL_DOLLARS)).then_some(self.spread)
    }

    /// Follows an amount: "$12.40 a month".
    pub fn period(&self) -> &'static str {
        if self.monthly.is_some() { "a month" } else { "in all" }
    }
}

impl Line {
    pub fn shown_quantity(&self) -> String {
        format!("{} {}", significant(self.quantity, 6), self.unit)
    }

    pub fn shown_free(&self) -> String {
        significant(self.free, 6)
    }

    /// Where the rate comes from.
    pub fn provenance(&self) -> String {
        match self.basis {
            _ if self.overridden => "set in the scenario".into(),
            Basis::Assumed => format!("assumed, from {}, {}", self.source, self.date),
            _ => format!("{}, {}", self.source, self.date),
        }
    }

    /// Follows the rate: "$0.20 a million".
    pub fn rate_unit(&self) -> String {
        match self.per {
            1 => "each".into(),
            1_000_000 => "a million".into(),
            per => format!("per {}", grouped(per.into())),
        }
    }
}
