//! The rates and allowances of a list of charges, applied to many billing periods.

use std::collections::BTreeMap;

use rust_decimal::prelude::ToPrimitive;

use super::{Allowance, Charge, Decimal, Line, Period, Price, Terms};
use crate::knob::{Problem, Source};
use crate::units::{Money, Time, decimal};

/// Enough places that no sum of lines is off by a visible amount, and few enough to survive JSON.
const PLACES: u32 = 9;

/// The usage of one billing period, day by day.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// The length of each, in days. A daily allowance goes by it.
    pub days: Vec<f64>,
    /// For each charge, the quantity of each day.
    pub quantities: Vec<Vec<f64>>,
}

struct Item {
    id: String,
    price: &'static Price,
    source: &'static Source,
    is_overridden: bool,
    copies: f64,
    /// The start, end and rate of each volume tier.
    tiers: Vec<(f64, f64, Money)>,
    /// Each tier's dollars for one unit.
    unit_costs: Vec<f64>,
    /// With the position of the first item that draws on it.
    allowance: Option<(&'static Allowance, usize)>,
}

impl Item {
    /// How much of its allowance one unit takes.
    fn worth(&self, allowance: &Allowance) -> f64 {
        if allowance.in_dollars { self.unit_costs[0] } else { 1.0 }
    }
}

pub struct Tariff {
    items: Vec<Item>,
    /// Of each allowance.
    free_share: f64,
}

/// Billing periods with their allowances and tiers applied.
pub struct Priced {
    /// For each charge and tier: the mean quantity, and the mean of the part that is free.
    tiers: Vec<Vec<[f64; 2]>>,
    /// For each charge, its mean dollars.
    pub amounts: Vec<f64>,
    /// For each period: the dollars paid, and those that the allowances took off.
    pub periods: Vec<[f64; 2]>,
}

impl Tariff {
    /// The quantities of `charges` play no part.
    pub fn new(terms: &Terms, charges: &[Charge]) -> Result<Self, Problem> {
        let Terms { list, account, overrides, .. } = terms;
        let mut first_users = BTreeMap::new();
        let item = |(index, charge): (usize, &Charge)| {
            let price = list.price(&charge.price)?;
            let tiers: Vec<_> = price.tiers_at(overrides.get(&charge.price).copied().unwrap_or(price.rate)).collect();
            let allowance = match price.allowance.as_ref().filter(|_| charge.has_allowance) {
                Some(id) => Some((list.allowance(id)?, *first_users.entry(id).or_insert(index))),
                None => None,
            };
            Ok(Item {
                id: charge.price.clone(),
                price,
                source: list.source(&price.source)?,
                is_overridden: overrides.contains_key(&charge.price),
                copies: if charge.is_shared { 1.0 } else { account.copies.into() },
                unit_costs: tiers.iter().map(|(.., rate)| f64::from(*rate) / f64::from(price.per)).collect(),
                tiers,
                allowance,
            })
        };
        let items = charges.iter().enumerate().map(item).collect::<Result<_, Problem>>()?;
        Ok(Self { items, free_share: if account.free_tier { 1.0 - account.free_tier_used.0 } else { 0.0 } })
    }

    /// What one more unit of a charge costs on a day that has `quantity` of it, if its allowance is daily.
    pub fn daily_slope(&self, charge: usize, quantity: f64) -> Option<f64> {
        let item = &self.items[charge];
        let (allowance, _) = item.allowance.filter(|(it, _)| it.period == Period::Day && !it.in_dollars)?;
        let is_used_up = quantity * item.copies > allowance.amount * self.free_share;
        Some(if is_used_up { item.copies * item.unit_costs[0] } else { 0.0 })
    }

    /// Each charge's quantities are taken times its factor.
    pub fn price(&self, ledgers: &[Ledger], factors: &[f64]) -> Priced {
        let tiers = self.items.iter().map(|item| vec![[0.0; 2]; item.tiers.len()]).collect();
        let mut priced = Priced { tiers, amounts: vec![0.0; self.items.len()], periods: Vec::new() };
        let share = 1.0 / ledgers.len() as f64;
        for ledger in ledgers {
            // A period of under a month has a whole month's allowances and tiers.
            let months = (ledger.days.iter().sum::<f64>() / Time::MONTH.per(Time::DAY)).max(1.0);
            let (mut left, mut dollars) = (self.allowances(ledger, months), [0.0; 2]);
            for (index, item) in self.items.iter().enumerate() {
                let used = || ledger.quantities[index].iter().map(|quantity| quantity * factors[index] * item.copies);
                let quantity = used().sum::<f64>().max(0.0);
                let mut free = match item.allowance.filter(|(allowance, _)| item.worth(allowance) > 0.0) {
                    Some((it, pot)) if it.period == Period::Day => draw(used(), &mut left[pot], item.worth(it)),
                    Some((it, pot)) => draw([quantity].into_iter(), &mut left[pot], item.worth(it)),
                    None => 0.0,
                };
                // The free part comes off the first tier.
                for (((from, to, _), cost), mean) in
                    item.tiers.iter().zip(&item.unit_costs).zip(&mut priced.tiers[index])
                {
                    let in_tier = (quantity.min(to * months) - from * months).max(0.0);
                    let free_in_tier = free.min(in_tier);
                    free -= free_in_tier;
                    *mean = [mean[0] + share * in_tier, mean[1] + share * free_in_tier];
                    priced.amounts[index] += share * (in_tier - free_in_tier) * cost;
                    dollars = [dollars[0] + (in_tier - free_in_tier) * cost, dollars[1] + free_in_tier * cost];
                }
            }
            priced.periods.push(dollars);
        }
        priced
    }

    /// For each item that is the first to draw on an allowance: its amount for the period, or for each day.
    fn allowances(&self, ledger: &Ledger, months: f64) -> Vec<Vec<f64>> {
        let amounts = |(index, item): (usize, &Item)| match item.allowance.filter(|(_, first)| *first == index) {
            Some((it, _)) if it.period == Period::Month => vec![it.amount * self.free_share * months],
            Some((it, _)) => ledger.days.iter().map(|length| it.amount * self.free_share * length).collect(),
            None => Vec::new(),
        };
        self.items.iter().enumerate().map(amounts).collect()
    }

    /// One line for each volume tier reached.
    pub fn lines(&self, priced: &Priced) -> Vec<Line> {
        let mut lines = Vec::new();
        for (Item { id, price, source, is_overridden, tiers, .. }, means) in self.items.iter().zip(&priced.tiers) {
            for (index, ((.., rate), means)) in tiers.iter().zip(means).enumerate() {
                let [quantity, free] = means.map(|quantity| decimal(quantity).round_dp(6));
                if quantity.is_zero() {
                    break;
                }
                lines.push(Line {
                    id: id.clone(),
                    tier: index + 1,
                    label: if index == 0 {
                        price.label.clone()
                    } else {
                        format!("{}, tier {}", price.label, index + 1)
                    },
                    quantity: quantity.to_f64().unwrap_or_default(),
                    free: free.to_f64().unwrap_or_default(),
                    unit: price.unit.clone(),
                    rate: *rate,
                    per: price.per,
                    amount: Money(((quantity - free) * rate.0 / Decimal::from(price.per)).round_dp(PLACES)),
                    overridden: *is_overridden,
                    basis: price.basis,
                    source: source.title.clone(),
                    url: source.url.clone(),
                    date: source.date.clone(),
                });
            }
        }
        lines
    }
}

/// Takes what it can of each quantity from its own pot, where a unit takes `worth`. Returns the units that were free.
fn draw(quantities: impl Iterator<Item = f64>, pots: &mut [f64], worth: f64) -> f64 {
    let take = |(quantity, left): (f64, &mut f64)| {
        let free = quantity.min(*left / worth);
        *left = (*left - free * worth).max(0.0);
        free
    };
    quantities.zip(pots).map(take).sum::<f64>().max(0.0)
}
