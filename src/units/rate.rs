use super::number::{grouped, leading_number, to_digits};
use super::{Quantity, Time, Unit};

/// A count in a length of time, kept as written so that `1/7m` stays exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    pub count: f64,
    pub period: Time,
}

impl Rate {
    /// To two digits, in the shortest unit of time that holds at least one.
    pub fn about(per_second: f64) -> Self {
        let holds_one = |period: &Time| per_second * period.as_seconds() >= 1.0;
        let period = [Time::SECOND, Time::MINUTE, Time::HOUR].into_iter().find(holds_one).unwrap_or(Time::DAY);
        Self { count: to_digits(per_second * period.as_seconds(), 2), period }
    }

    pub fn per_second(self) -> f64 {
        self.count / self.period.as_seconds()
    }
}

impl Quantity for Rate {
    const UNIT: Unit = Unit::Rate;

    fn parse(text: &str) -> Result<Self, String> {
        let (count, rest) = leading_number(text)?;
        let period = match rest.strip_prefix('/').map(str::trim) {
            Some(unit) if unit.starts_with(char::is_alphabetic) => Time::parse(&format!("1{unit}"))?,
            Some(period) => Time::parse(period)?,
            None if count == 0.0 && rest.is_empty() => Time::SECOND,
            None => return Err(format!("“{text}” is not a rate such as 2/s, 50/d or 1/7m")),
        };
        if period == Time::ZERO {
            return Err(format!("the time in “{text}” must be longer than zero"));
        }
        Ok(Self { count, period })
    }

    fn magnitude(self) -> f64 {
        self.per_second()
    }

    fn spelled(self) -> String {
        let period = self.period.spelled();
        format!("{}/{}", grouped(self.count), period.strip_prefix("1 ").unwrap_or(&period))
    }
}
