//! The rows of one table of counts or rates, and how long each of them covers.

use std::collections::BTreeMap;

use super::stamp::Stamp;
use super::tally::Tally;
use crate::import::{Stop, Topic};
use crate::units::{Quantity, Time};

const MOST_TIMES: usize = 3_000_000;
const MOST_REQUESTS: f64 = 4e12;

#[derive(Default)]
pub struct Counts {
    /// Rows at one time add up, as they do for series split by status.
    by_time: BTreeMap<Time, f64>,
    /// The time that the values are for, if the file says that they are rates.
    pub per: Option<Time>,
    /// Even whole numbers are often rates in this kind of file.
    pub may_be_rates: bool,
}

impl Counts {
    pub fn add(&mut self, stamp: Stamp, amount: f64, tally: &mut Tally) -> Result<(), Stop> {
        tally.rows += 1;
        *self.by_time.entry(tally.in_utc(stamp)?).or_default() += amount;
        let too_many = self.by_time.len() > MOST_TIMES;
        if too_many { Err(Stop::because("a table of counts is over the limit of 3 million times")) } else { Ok(()) }
    }

    /// The commonest distance between rows, unless idle rows are so often missing that a shorter one fits all.
    fn step(&self) -> Option<Time> {
        let mut tally: BTreeMap<Time, u32> = BTreeMap::new();
        for (earlier, later) in self.by_time.keys().zip(self.by_time.keys().skip(1)) {
            *tally.entry((*later - *earlier).round_to(Time::SECOND).max(Time::SECOND)).or_default() += 1;
        }
        let commonest = *tally.iter().rev().max_by_key(|(_, count)| **count)?.0;
        let divides_all = |step: &Time| tally.keys().all(|distance| distance.0 % step.0 == 0);
        let usual = [Time::DAY, Time::HOUR, Time::minutes(5), Time::MINUTE];
        // A change of summer time makes a day of 23 or 25 hours, which is still a day.
        let shorter = tally.keys().take(1).copied().chain(usual).find(divides_all).filter(|_| commonest != Time::DAY);
        Some(shorter.unwrap_or(commonest))
    }

    pub fn finish(self, tally: &mut Tally) -> Result<(), Stop> {
        let Some(&first) = self.by_time.keys().next() else { return Ok(()) };
        let decisions = &mut tally.decisions;
        let read_step = |text: &str| Time::parse(text).ok().filter(|step| *step >= Time::SECOND);
        let text = "How long does each row cover, such as 5m?";
        let step = decisions.typed(Topic::Step, text, self.step().map(Time::spelled).as_deref(), read_step)?;
        let units = [
            ("count", "requests in the row's time", None),
            ("per-second", "requests a second", Some(Time::SECOND)),
            ("per-minute", "requests a minute", Some(Time::MINUTE)),
            ("per-hour", "requests an hour", Some(Time::HOUR)),
            ("per-day", "requests a day", Some(Time::DAY)),
        ];
        let is_plain = !self.may_be_rates && self.by_time.values().all(|value| (value - value.round()).abs() < 1e-6);
        let evident = units.iter().position(|unit| unit.2 == self.per).filter(|_| self.per.is_some() || is_plain);
        let text = "The values may be rates and not counts. What are they?";
        let per = units[decisions.choose(Topic::Unit, text, &units.map(|it| (it.0, it.1)), evident)?].2;
        let text = "How many requests does each one counted stand for?";
        let multiplier =
            decisions.typed(Topic::Multiplier, text, Some("1"), |it| f64::parse(it).ok().filter(|it| *it > 0.0))?;
        let factor = multiplier * per.map_or(1.0, |per| step.per(per));
        if self.by_time.values().sum::<f64>() * factor > MOST_REQUESTS {
            return Err(Stop::because("these counts are over the limit of 100,000 requests a second"));
        }
        // Rounding the running total keeps the fractions of a low rate.
        let (mut total, mut given) = (0.0, 0);
        let rows = self.by_time.into_iter().map(|(at, value)| {
            total += value * factor;
            let before = std::mem::replace(&mut given, (total + 0.500_001) as u64);
            (first + (at - first).round_to(step), given - before)
        });
        tally.add_counts(step, &rows.collect::<Vec<_>>())
    }
}
