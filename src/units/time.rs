use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub};

use serde::{Deserialize, Serialize};

use super::number::{compact, grouped, leading_number, leading_word, significant};
use super::{Quantity, Unit};

/// A length of time, or a moment counted from the start of the span, in whole microseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Time(pub i64);

const UNITS: [(Time, &[&str]); 8] = [
    (Time::MILLISECOND, &["ms", "msec", "millisecond", "milliseconds"]),
    (Time::SECOND, &["s", "sec", "secs", "second", "seconds"]),
    (Time::MINUTE, &["min", "m", "mins", "minute", "minutes"]),
    (Time::HOUR, &["h", "hr", "hrs", "hour", "hours"]),
    (Time::DAY, &["d", "day", "days"]),
    (Time::WEEK, &["w", "wk", "week", "weeks"]),
    (Time::MONTH, &["mo", "mth", "month", "months"]),
    (Time(365 * Time::DAY.0), &["y", "yr", "year", "years"]),
];

/// A report's figure in milliseconds, as [`Time::rounded`] spells it.
pub fn spelled_ms(milliseconds: f64) -> String {
    Time::MILLISECOND.scaled(milliseconds).rounded()
}

impl Time {
    pub const ZERO: Self = Self(0);
    pub const MILLISECOND: Self = Self(1000);
    pub const SECOND: Self = Self::seconds(1);
    pub const MINUTE: Self = Self::minutes(1);
    pub const HOUR: Self = Self::minutes(60);
    pub const DAY: Self = Self::minutes(24 * 60);
    pub const WEEK: Self = Self(7 * Self::DAY.0);
    /// A billing month.
    pub const MONTH: Self = Self(30 * Self::DAY.0);
    /// Later than anything that happens (18 years), yet safe to add to.
    pub const NEVER: Self = Self(1 << 49);
    pub const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

    pub const fn seconds(count: i64) -> Self {
        Self(count * 1_000_000)
    }

    pub const fn minutes(count: i64) -> Self {
        Self::seconds(count * 60)
    }

    /// Rounds a non-negative number of microseconds.
    #[inline(always)]
    pub fn from_micros(micros: f64) -> Self {
        Self(((micros + 0.5) as i64).min(Self::NEVER.0))
    }

    pub fn from_seconds(seconds: f64) -> Self {
        Self::from_micros(seconds * 1e6)
    }

    #[inline]
    pub fn as_micros(self) -> f64 {
        self.0 as f64
    }

    pub fn as_millis(self) -> f64 {
        self.per(Self::MILLISECOND)
    }

    pub fn as_seconds(self) -> f64 {
        self.per(Self::SECOND)
    }

    /// How many times `unit` fits into this.
    pub fn per(self, unit: Self) -> f64 {
        self.as_micros() / unit.as_micros()
    }

    #[inline(always)]
    pub fn scaled(self, factor: f64) -> Self {
        Self::from_micros(self.as_micros() * factor)
    }

    #[inline]
    pub fn round_up_to(self, step: Self) -> Self {
        Self((self.0 + step.0 - 1) / step.0 * step.0)
    }

    #[inline]
    pub fn round_down_to(self, step: Self) -> Self {
        Self(self.0 / step.0 * step.0)
    }

    /// To the nearest multiple, with halves going up.
    pub fn round_to(self, step: Self) -> Self {
        Self((self.0 + step.0 / 2).div_euclid(step.0) * step.0)
    }

    /// To three digits, in the unit that reads best: `130 ms`, `3.9 s`.
    pub fn rounded(self) -> String {
        let fits = |&&(unit, _): &&(Self, _)| self >= if unit == Self::SECOND { Self(999_500) } else { unit * 2 };
        let (unit, names) = UNITS[..5].iter().rfind(fits).unwrap_or(&UNITS[0]);
        format!("{} {}", significant(self.per(*unit), 3), names[0])
    }

    /// For a forecast: rounded up to a whole number of its largest unit.
    pub fn roughly(self) -> String {
        let unit = [Self::DAY, Self::HOUR, Self::MINUTE].into_iter().find(|unit| self > *unit * 2);
        self.round_up_to(unit.unwrap_or(Self::SECOND)).spelled()
    }

    /// As a file would hold it, to three digits.
    pub fn written(self) -> String {
        compact(&self.rounded())
    }

    /// As a moment in a span that begins `start` after Monday at 00:00: `Tue 09:30:05.250`, cut to what `resolution`
    /// can tell.
    pub fn clock(self, start: Self, resolution: Self) -> String {
        let at = self + start;
        let date = match self.day_number(start) {
            ..=7 => Self::WEEKDAYS[(at.0 / Self::DAY.0).rem_euclid(7) as usize].to_owned(),
            later => format!("Day {later}"),
        };
        if resolution >= Self::DAY { date } else { format!("{date} {}", at.time_of_day(resolution)) }
    }

    /// Counts the days of such a span from 1, with a new one at each midnight.
    pub fn day_number(self, start: Self) -> i64 {
        (self + start).0 / Self::DAY.0 - start.0 / Self::DAY.0 + 1
    }

    /// The time since midnight of `9:30` or `09:30:05`.
    pub fn of_day(text: &str) -> Option<Self> {
        let parts: Option<Vec<u8>> = text.split(':').map(|part| part.parse().ok()).collect();
        let (hour, minute, second) = match parts?[..] {
            [hour @ ..24, minute @ ..60] => (hour, minute, 0),
            [hour @ ..24, minute @ ..60, second @ ..60] => (hour, minute, second),
            _ => return None,
        };
        Some(Self::HOUR * hour.into() + Self::MINUTE * minute.into() + Self::SECOND * second.into())
    }

    pub fn time_of_day(self, resolution: Self) -> String {
        let part = |unit: Self, of: i64| self.0 / unit.0 % of;
        let mut text = format!("{:02}:{:02}", part(Self::HOUR, 24), part(Self::MINUTE, 60));
        if resolution < Self::MINUTE {
            text += &format!(":{:02}", part(Self::SECOND, 60));
        }
        if resolution < Self::SECOND {
            text += &format!(".{:03}", part(Self::MILLISECOND, 1000));
        }
        text
    }
}

impl Quantity for Time {
    const UNIT: Unit = Unit::Time;

    fn parse(text: &str) -> Result<Self, String> {
        let (mut micros, mut rest) = (0.0, text);
        loop {
            let (count, after) = leading_number(rest)?;
            let (name, after) = leading_word(after);
            match UNITS.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name))) {
                Some(_) if name == "M" => return Err("“M” is unclear: write min or month".into()),
                Some((unit, _)) => micros += count * unit.as_micros(),
                None if after.starts_with(':') => return Err(format!("write “{text}” with units, as in 14h30m")),
                None if name.is_empty() && count == 0.0 => {}
                None if name.is_empty() => return Err(format!("“{text}” needs a unit, as in {count}s or {count}ms")),
                None => return Err(format!("“{name}” is not a unit of time: use ms, s, min, h, d, week or month")),
            }
            // A full stop ends an abbreviation, unless it begins the next number.
            rest = after
                .strip_prefix('.')
                .filter(|it| !it.starts_with(|c: char| c.is_ascii_digit()))
                .unwrap_or(after)
                .trim();
            match Self::from_micros(micros) {
                Self::NEVER => return Err(format!("“{text}” is too long")),
                time if rest.is_empty() => return Ok(time),
                _ => {}
            }
        }
    }

    fn magnitude(self) -> f64 {
        self.as_seconds()
    }

    fn spelled(self) -> String {
        let whole = UNITS[2..5].iter().rfind(|(unit, _)| self >= *unit && self.0 % unit.0 == 0);
        let (unit, names) = whole.unwrap_or(&UNITS[usize::from(self >= Self::SECOND || self == Self::ZERO)]);
        format!("{} {}", grouped(self.per(*unit)), names[0])
    }
}

impl Add for Time {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Time {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Time {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<u32> for Time {
    type Output = Self;
    #[inline]
    fn mul(self, count: u32) -> Self {
        Self(self.0 * i64::from(count))
    }
}

impl Sum for Time {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self::ZERO, Add::add)
    }
}
