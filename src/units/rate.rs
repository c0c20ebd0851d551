use super::number::{grouped, leading_count, leading_word, to_digits};
use super::{Quantity, Time, Unit};

/// What may be named as being counted, in the singular.
const COUNTED: [&str; 12] =
    ["r", "req", "request", "hit", "call", "invocation", "visit", "visitor", "user", "event", "burst", "task"];
/// Words that are a whole period.
const PERIODS: [(&str, &[&str]); 6] = [
    ("s", &["rps", "qps", "tps"]),
    ("min", &["rpm", "qpm"]),
    ("h", &["rph", "hourly"]),
    ("d", &["daily"]),
    ("w", &["weekly"]),
    ("month", &["monthly"]),
];

/// The period in what follows a count: `/7m`, `requests per day`, `a month` or `rps`.
fn period_in(text: &str) -> Option<&str> {
    let (word, rest) = leading_word(text);
    let word = word.to_lowercase();
    match word.as_str() {
        "" => text.strip_prefix('/').map(str::trim),
        "per" | "a" | "an" | "each" | "every" => Some(rest),
        _ if COUNTED.contains(&word.trim_end_matches('s')) => {
            Some(rest).filter(|rest| rest.len() < 40).and_then(period_in)
        }
        _ => PERIODS.iter().find(|(_, names)| rest.is_empty() && names.contains(&word.as_str())).map(|it| it.0),
    }
}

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
        let (count, rest) = leading_count(text)?;
        let period = match period_in(rest) {
            Some(unit) if unit.starts_with(char::is_alphabetic) => Time::parse(&format!("1{unit}"))?,
            Some(period) => Time::parse(period)?,
            None if count == 0.0 && rest.is_empty() => Time::SECOND,
            None => return Err(format!("“{text}” is not a rate such as 2/s, 10k a day or 1M/month")),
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
        let period = if self.period == Time::MONTH { "month".into() } else { self.period.spelled() };
        format!("{}/{}", grouped(self.count), period.strip_prefix("1 ").unwrap_or(&period))
    }
}
