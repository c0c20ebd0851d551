//! What the clock shows at time zero.

use serde_json::Value;

use crate::knob::{Kind, Knob, Setting, text_of};
use crate::units::{Quantity, Time, TimeOfDay};

/// The time since Monday at 00:00, in whole seconds and under a week.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpanStart(pub Time);

impl SpanStart {
    /// `at` counts from the start of 1970, which was a Thursday.
    pub fn of_unix(at: Time) -> Self {
        Self(Time((at + Time::DAY * 3).0.rem_euclid(Time::WEEK.0)).round_down_to(Time::SECOND))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (day, clock) = text.trim().split_once(' ').unwrap_or((text.trim(), "0:00"));
        let day = Time::WEEKDAYS.iter().position(|name| name.eq_ignore_ascii_case(day))?;
        let TimeOfDay(clock) = TimeOfDay::parse(clock).ok().filter(|clock| clock.0 < Time::DAY)?;
        Some(Self(Time::DAY * day as u32 + clock.round_down_to(Time::SECOND)))
    }

    pub fn spelled(self) -> String {
        let has_seconds = self.0 != self.0.round_down_to(Time::MINUTE);
        Time::ZERO.clock(self.0, if has_seconds { Time::SECOND } else { Time::MINUTE })
    }
}

impl Setting for SpanStart {
    const KIND: Kind = Kind::Text;

    fn from_value(value: &Value, _: &Knob) -> Result<Self, String> {
        let text = text_of(value)?;
        Self::parse(&text).ok_or_else(|| format!("“{text}” is not a weekday and a time such as Tue 14:30"))
    }
}

/// The zone of the scenario's clock. Only the importer has the rules of zones.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneName(pub String);

impl Setting for ZoneName {
    const KIND: Kind = Kind::Text;

    fn from_value(value: &Value, _: &Knob) -> Result<Self, String> {
        let text = text_of(value)?;
        let is_plain = text.bytes().all(|it| it.is_ascii_alphanumeric() || b"/_+-".contains(&it));
        if is_plain && text.starts_with(|it: char| it.is_ascii_alphabetic()) {
            return Ok(Self(text));
        }
        Err(format!("“{text}” is not the name of a time zone, such as UTC or Europe/Oslo"))
    }
}
