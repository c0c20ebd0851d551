use std::fmt;
use std::iter::Sum;
use std::ops::Sub;

use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Serialize};

use super::{Quantity, grouped};

/// Keeps the largest possible bill within what a decimal holds.
const MAX_RATE: f64 = 1000.0;

/// US dollars. Arithmetic is decimal; JSON carries it as a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Money(pub Decimal);

/// The decimal that `number` prints as, so that 0.1 is exactly a tenth.
pub fn decimal(number: f64) -> Decimal {
    number.to_string().parse().unwrap_or_default()
}

impl Money {
    /// Reads a rate such as `0.04` or `$0.04`.
    pub fn parse_rate(text: &str) -> Result<Self, String> {
        match Self::parse(text)? {
            rate if rate > Self::from(MAX_RATE) => Err(format!("a rate cannot be over ${}", grouped(MAX_RATE))),
            rate => Ok(rate),
        }
    }

    /// Reads an amount, with or without its dollar sign.
    pub fn parse(text: &str) -> Result<Self, String> {
        f64::parse(text.trim().trim_start_matches('$')).map(|dollars| Self(decimal(dollars.min(1e15)).round_dp(14)))
    }

    /// Without the last digits of a float, which are noise.
    pub fn near(dollars: f64) -> Self {
        Self(decimal(dollars).round_dp(9))
    }

    pub fn to_cents(self) -> Self {
        Self(self.0.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero))
    }

    /// With every digit, as a price list prints it: `$0.0000166667`, `$0.20`.
    pub fn exact(self) -> String {
        if self == self.to_cents() { self.to_string() } else { format!("${}", self.0.normalize()) }
    }
}

impl fmt::Display for Money {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text = format!("{:.2}", self.to_cents().0);
        let (dollars, cents) = text.split_once('.').unwrap_or((&text, "00"));
        write!(out, "${}.{cents}", grouped(dollars.parse().unwrap_or_default()))
    }
}

impl From<f64> for Money {
    fn from(dollars: f64) -> Self {
        Self(decimal(dollars))
    }
}

impl From<Money> for f64 {
    fn from(money: Money) -> Self {
        money.0.to_string().parse().unwrap_or_default()
    }
}

impl Sub for Money {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        Self(amounts.map(|amount| amount.0).sum())
    }
}
