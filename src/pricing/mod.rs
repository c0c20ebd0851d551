//! Turns usage into a bill that can be checked by hand. Nothing here simulates.

mod bill;
mod list;

use std::collections::BTreeMap;

pub use bill::{Bill, Line};
pub use list::{Allowance, Period, Price, PriceList};
pub use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::knob::{Problem, knob};
use crate::settings;
use crate::units::{Money, Share, Size, Time, decimal};

settings! {
    /// What the account has to spend before it pays.
    pub struct Account {
        /// Count the platform's free allowance. It is shared by everything in the account, so the bill also shows
        /// the cost without it.
        free_tier: bool = knob("Use the free tier").main().not_simulated(),
        /// The part of each free allowance that other services in the account have already taken.
        free_tier_used: Share = knob("Free tier used elsewhere").range("0", "1").not_simulated(),
        /// Bill this many identical services, each with the same traffic, against one allowance.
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
    pub span: Time,
    /// The traffic happens once, so it is priced for its span and not for a month.
    pub one_off: bool,
}

/// Usage over the span, in the unit of one price.
#[derive(Clone, Debug)]
pub struct Charge {
    pub price: String,
    /// One figure for each day of the span. Where the allowance is not daily, one in all will do.
    pub quantities: Vec<Decimal>,
    /// False where this usage forfeits the price's free allowance.
    pub has_allowance: bool,
}

impl Charge {
    pub fn new(price: impl Into<String>, quantity: impl Into<Decimal>) -> Self {
        Self::daily(price, [quantity.into()])
    }

    pub fn daily(price: impl Into<String>, quantities: impl IntoIterator<Item = Decimal>) -> Self {
        Self { price: price.into(), quantities: quantities.into_iter().collect(), has_allowance: true }
    }
}

/// `time` as a number of `unit`s.
pub fn count_of(unit: Time, time: Time) -> Decimal {
    Decimal::from(time.0) / Decimal::from(unit.0)
}

pub fn gib(size: Size) -> Decimal {
    Decimal::from(size.0) / Decimal::from(Size::GIB.0)
}

pub fn gib_seconds(size: Size, time: Time) -> Decimal {
    gib(size) * count_of(Time::SECOND, time)
}

/// Enough places that no sum of lines is off by a visible amount, and few enough to survive JSON.
const PLACES: u32 = 9;

impl Terms {
    pub fn bill(&self, charges: &[Charge]) -> Result<Bill, Problem> {
        let total = |lines: &[Line]| lines.iter().map(|line| line.amount).sum::<Money>();
        let account = &self.account;
        let free_share = if account.free_tier { Decimal::ONE - decimal(account.free_tier_used.0) } else { 0.into() };
        let lines = self.lines(charges, free_share)?;
        Ok(Bill {
            span: Money((total(&lines).0 / self.scale()).round_dp(PLACES)),
            monthly: (!self.one_off).then(|| total(&lines)),
            without_free_tier: self.lines(charges, Decimal::ZERO)?.iter().map(|line| line.amount.to_cents()).sum(),
            lines,
        })
    }

    /// From the span to the period that the lines cover.
    fn scale(&self) -> Decimal {
        if self.one_off { Decimal::ONE } else { count_of(self.span, Time::MONTH) }
    }

    /// How many months' allowances and tiers the lines cover. A one-off span of under a month has a whole one.
    fn months(&self) -> Decimal {
        if self.one_off { count_of(Time::MONTH, self.span.max(Time::MONTH)) } else { Decimal::ONE }
    }

    fn lines(&self, charges: &[Charge], free_share: Decimal) -> Result<Vec<Line>, Problem> {
        let mut allowances_left = BTreeMap::new();
        let mut lines = Vec::new();
        for charge in charges {
            let price = self.list.price(&charge.price)?;
            let rate = self.overrides.get(&charge.price).copied().unwrap_or(price.rate);
            let factor = self.scale() * Decimal::from(self.account.copies);
            let used: Vec<Decimal> = charge.quantities.iter().map(|quantity| quantity * factor).collect();
            let quantity: Decimal = used.iter().sum();
            let mut free = Decimal::ZERO;
            if let Some(id) = price.allowance.as_ref().filter(|_| charge.has_allowance) {
                let allowance = self.list.allowance(id)?;
                let left = allowances_left.entry(id).or_insert_with(|| self.pots(allowance, free_share));
                let worth = if allowance.in_dollars { rate.0 / Decimal::from(price.per) } else { Decimal::ONE };
                let wanted = if allowance.period == Period::Day { used } else { vec![quantity] };
                for (wanted, left) in wanted.into_iter().zip(left).filter(|_| !worth.is_zero()) {
                    let taken = (wanted * worth).min(*left);
                    *left -= taken;
                    free += taken / worth;
                }
            }
            lines.extend(self.tier_lines(&charge.price, price, rate, quantity, free)?);
        }
        Ok(lines)
    }

    /// An allowance as the pots that usage draws on: one for the month, or one for each day of the span.
    fn pots(&self, allowance: &Allowance, free_share: Decimal) -> Vec<Decimal> {
        let amount = decimal(allowance.amount) * free_share;
        if allowance.period == Period::Month {
            return vec![amount * self.months()];
        }
        let starts = (0..).map(|day| Time::DAY * day).take_while(|start| *start < self.span);
        starts.map(|start| amount * count_of(Time::DAY, (self.span - start).min(Time::DAY)) * self.scale()).collect()
    }

    /// One line for each volume tier reached. The free part comes off the first.
    fn tier_lines(
        &self,
        id: &str,
        price: &Price,
        rate: Money,
        quantity: Decimal,
        mut free: Decimal,
    ) -> Result<Vec<Line>, Problem> {
        let source = self.list.source(&price.source)?;
        let number = |quantity: Decimal| quantity.round_dp(6).to_f64().unwrap_or_default();
        let mut lines = Vec::new();
        for (index, (from, to, tier_rate)) in price.tiers_at(rate).enumerate() {
            let in_tier = to.map_or(quantity, |to| quantity.min(to * self.months())) - from * self.months();
            if in_tier <= Decimal::ZERO {
                break;
            }
            let free_in_tier = free.min(in_tier);
            free -= free_in_tier;
            lines.push(Line {
                id: id.into(),
                tier: index + 1,
                label: if index == 0 { price.label.clone() } else { format!("{}, tier {}", price.label, index + 1) },
                quantity: number(in_tier),
                free: number(free_in_tier),
                unit: price.unit.clone(),
                rate: tier_rate,
                per: price.per,
                amount: Money(((in_tier - free_in_tier) * tier_rate.0 / Decimal::from(price.per)).round_dp(PLACES)),
                overridden: self.overrides.contains_key(id),
                basis: price.basis,
                source: source.title.clone(),
                url: source.url.clone(),
                date: source.date.clone(),
            });
        }
        Ok(lines)
    }
}
