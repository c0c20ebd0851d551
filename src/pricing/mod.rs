//! Turns usage into a bill that can be checked by hand. Nothing here simulates.

mod bill;
mod list;
mod tariff;

use std::collections::BTreeMap;

pub use bill::{Bill, Line};
pub use list::{Allowance, Period, Price, PriceList};
pub use rust_decimal::Decimal;
pub use tariff::{Ledger, Priced, Tariff};

use crate::knob::knob;
use crate::settings;
use crate::units::{Money, Share, Size, Time};

settings! {
    /// What the account has to spend before it pays.
    pub struct Account {
        /// Count the platform's free allowance. It is shared by everything in the account, so the bill also shows
        /// the cost without it.
        free_tier: bool = knob("Use the free tier").main().not_simulated(),
        /// The part of each free allowance that other services in the account have already taken.
        free_tier_used: Share = knob("Free tier used elsewhere").range("0", "1").not_simulated(),
        /// Bill this many identical services, each with the same traffic. They share one allowance and their backends.
        copies: u32 = knob("Copies of this service").range("1", "10000").slider("1", "100").not_simulated(),
    }
}

/// Everything besides usage that decides the bill.
#[derive(Clone, Debug)]
pub struct Terms {
    pub list: &'static PriceList,
    pub account: Account,
    /// Rates that replace the list's, by price id.
    pub overrides: BTreeMap<String, Money>,
    pub coverage: Coverage,
}

/// What a bill is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    Month,
    /// The month in which the one-off traffic happens.
    MonthWithOneOff,
    /// The span, or the time that a backlog takes.
    Span,
}

/// Usage in the unit of one price.
#[derive(Clone, Debug)]
pub struct Charge {
    pub price: String,
    pub quantity: f64,
    /// False where this usage forfeits the price's free allowance.
    pub has_allowance: bool,
    /// All copies of the service have it in common.
    pub is_shared: bool,
}

impl Charge {
    pub fn new(price: impl Into<String>, quantity: f64) -> Self {
        Self { price: price.into(), quantity, has_allowance: true, is_shared: false }
    }

    pub fn shared(price: impl Into<String>, quantity: f64) -> Self {
        Self { is_shared: true, ..Self::new(price, quantity) }
    }
}

pub fn gib(size: Size) -> f64 {
    size.per(Size::GIB)
}

pub fn gib_seconds(size: Size, time: Time) -> f64 {
    gib(size) * time.as_seconds()
}
