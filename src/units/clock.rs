use super::{Quantity, Time, Unit};

/// A time since midnight, written `14:00`, `2pm`, `2:30 pm`, `14h` or `14`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimeOfDay(pub Time);

fn on_the_clock(text: &str) -> Option<Time> {
    let of_day = |text: &str| Time::of_day(text).or_else(|| Time::of_day(&format!("{text}:00")));
    let noon = Time::HOUR * 12;
    let in_half = |text: &str| {
        let time = of_day(text.trim_end()).filter(|time| (Time::HOUR..noon + Time::HOUR).contains(time))?;
        Some(Time(time.0 % noon.0))
    };
    let words = text.replace(".m.", "m");
    match (words.as_str(), words.strip_suffix("am"), words.strip_suffix("pm")) {
        ("midnight", ..) => Some(Time::ZERO),
        ("noon", ..) => Some(noon),
        ("24:00", ..) => Some(Time::DAY),
        (_, Some(morning), _) => in_half(morning),
        (.., Some(afternoon)) => Some(noon + in_half(afternoon)?),
        (plain, ..) => of_day(plain),
    }
}

impl Quantity for TimeOfDay {
    const UNIT: Unit = Unit::TimeOfDay;

    fn parse(text: &str) -> Result<Self, String> {
        let time = on_the_clock(&text.trim().to_lowercase()).or_else(|| Time::parse(text).ok());
        time.map(Self).ok_or_else(|| format!("“{text}” is not a time of day such as 14:00 or 2pm"))
    }

    fn magnitude(self) -> f64 {
        self.0.as_seconds()
    }

    fn spelled(self) -> String {
        let is_on_the_clock = self.0 < Time::DAY && self.0 == self.0.round_down_to(Time::MINUTE);
        if is_on_the_clock { self.0.time_of_day(Time::MINUTE) } else { self.0.spelled() }
    }
}
