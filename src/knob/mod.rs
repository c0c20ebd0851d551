//! How a setting describes itself. One description drives validation, the form and the reference page.

mod defaults;
mod problem;
mod read;

pub use defaults::{Basis, DefaultValue, Defaults, End, Preset, Source};
pub use problem::{Problem, unknown};
pub use read::{Given, Section, Setting, Settings, text_of};

use std::sync::OnceLock;

use serde_json::Value;

use crate::units::{Distribution, Share, Time, Unit, compact};

/// What sort of value a knob holds.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Quantity(Unit),
    Distribution,
    Flag,
    Text,
    /// The name in a file and the label on the page, for each choice.
    Choice(&'static [(&'static str, &'static str)]),
    /// A five-field cron expression.
    Schedule,
    /// Pairs of a time and a rate.
    Points,
    Times,
    /// Written by an import, and not by hand.
    Data,
    Group(&'static [Knob]),
}

/// One setting. Its default is data, and comes from the edition.
#[derive(Clone, Copy, Debug)]
pub struct Knob {
    pub key: &'static str,
    pub label: &'static str,
    help: &'static str,
    pub kind: Kind,
    /// The smallest and largest valid value.
    pub range: Option<[&'static str; 2]>,
    /// The part of the range that the slider covers.
    pub slider: Option<[&'static str; 2]>,
    /// The only valid values, where the range has gaps.
    pub only: &'static [&'static str],
    /// The word that stands for having no value, such as `none` or `automatic`.
    pub word: Option<&'static str>,
    /// The word belongs at the low end of a slider, and not the high.
    pub word_is_low: bool,
    /// A sibling choice, and those of its values under which this knob applies.
    pub condition: Option<(&'static str, &'static [&'static str])>,
    /// Shown without unfolding.
    pub main: bool,
    /// False if changing it needs no new simulation.
    pub simulated: bool,
}

/// Starts a description inside [`settings!`](crate::settings).
pub const fn knob(label: &'static str) -> Knob {
    Knob {
        key: "",
        label,
        help: "",
        kind: Kind::Text,
        range: None,
        slider: None,
        only: &[],
        word: None,
        word_is_low: false,
        condition: None,
        main: false,
        simulated: true,
    }
}

impl Knob {
    pub const fn range(self, low: &'static str, high: &'static str) -> Self {
        Self { range: Some([low, high]), ..self }
    }

    pub const fn slider(self, low: &'static str, high: &'static str) -> Self {
        Self { slider: Some([low, high]), ..self }
    }

    pub const fn only(self, only: &'static [&'static str]) -> Self {
        Self { only, ..self }
    }

    pub const fn or(self, word: &'static str) -> Self {
        Self { word: Some(word), ..self }
    }

    pub const fn or_low(self, word: &'static str) -> Self {
        Self { word_is_low: true, ..self.or(word) }
    }

    pub const fn when(self, sibling: &'static str, values: &'static [&'static str]) -> Self {
        Self { condition: Some((sibling, values)), ..self }
    }

    pub const fn main(self) -> Self {
        Self { main: true, ..self }
    }

    pub const fn not_simulated(self) -> Self {
        Self { simulated: false, ..self }
    }

    #[doc(hidden)]
    pub const fn of_field(self, key: &'static str, help: &'static str, kind: Kind) -> Self {
        Self { key, help, kind, ..self }
    }

    pub fn help(&self) -> &'static str {
        self.help.trim()
    }

    /// The unit of the value, or of the times inside it.
    pub fn unit(&self) -> Option<Unit> {
        match self.kind {
            Kind::Quantity(unit) => Some(unit),
            Kind::Distribution => Some(Unit::Time),
            _ => None,
        }
    }

    pub fn is_word(&self, value: &Value) -> bool {
        self.word.zip(value.as_str()).is_some_and(|(word, text)| word.eq_ignore_ascii_case(text.trim()))
    }

    /// Checks that one number, with its unit, lies in the range.
    pub fn check_range(&self, text: &str) -> Result<(), String> {
        let Some(unit) = self.unit() else { return Ok(()) };
        let or_word = |message: String| match self.word {
            Some(word) => format!("{message}; “{word}” also works"),
            None => message,
        };
        let (magnitude, spelled) = unit.read(text).map_err(or_word)?;
        if !self.only.is_empty() && !self.stops().iter().any(|(stop, _)| *stop == magnitude) {
            return Err(format!("{spelled} is not one of {}", self.only.join(", ")));
        }
        let Some([low, high]) = self.range else { return Ok(()) };
        if unit == Unit::Share && high == "1" {
            Share::parse_part(text).map_err(or_word)?;
        }
        match (unit.read(low)?, unit.read(high)?) {
            ((least, limit), _) if magnitude < least => {
                Err(or_word(format!("{spelled} is under the limit of {limit}")))
            }
            (_, (most, limit)) if magnitude > most => Err(or_word(format!("{spelled} is over the limit of {limit}"))),
            _ => Ok(()),
        }
    }

    /// One number that was typed into a field, as a file would hold it. A bare one takes the unit of `shown`, the
    /// value that it replaces, or where that is a word, of the middle of the slider. If that makes a time or a size
    /// too large, it takes the largest unit that fits the slider.
    pub fn understand(&self, typed: &str, shown: &Value) -> Result<Value, String> {
        let Some(unit) = self.unit() else { return Ok(typed.trim().into()) };
        if let Some(word) = self.word.filter(|_| self.is_word(&typed.into())) {
            return Ok(word.into());
        }
        let beside = |other: &str| unit.read(other).ok().map(|(_, spelled)| unit.completed(typed, &spelled));
        let (stops, own) = (self.stops(), text_of(shown).ok().and_then(|text| beside(&text)));
        let magnitude = |text: &str| unit.read(text).map_or(f64::NAN, |(magnitude, _)| magnitude);
        let [least, most] = [stops.first(), stops.last()].map(|stop| stop.map_or(f64::NAN, |(at, _)| *at));
        let limit = self.range.filter(|_| own.is_some()).map_or(most, |[_, high]| magnitude(high));
        let mut text = own.or_else(|| beside(&stops.get(stops.len() / 2)?.1)).unwrap_or(typed.trim().into());
        if matches!(unit, Unit::Time | Unit::Size) && magnitude(&text) > limit {
            let mut smaller = stops.iter().rev().filter_map(|(_, stop)| beside(stop));
            text = smaller.find(|text| (least..=most).contains(&magnitude(text))).unwrap_or(text);
        }
        self.check_range(&text)?;
        Ok(plain(&compact(&unit.read(&text)?.1)))
    }

    /// The values that a slider steps through, rising, each with its magnitude.
    pub fn stops(&self) -> Vec<(f64, String)> {
        let (Some(unit), Some([low, high])) = (self.unit(), self.slider.or(self.range)) else { return Vec::new() };
        let measured = |text: String| (unit.read(&text).map_or(0.0, |(magnitude, _)| magnitude), text);
        if !self.only.is_empty() {
            return self.only.iter().map(|text| measured((*text).into())).collect();
        }
        let (low, high) = (measured(low.into()), measured(high.into()));
        // A slider from zero would spend most of its length on tiny values.
        let least = match unit {
            Unit::Share => high.0 / 150.0,
            _ => high.0 / 2000.0,
        };
        let floor = if low.0 > 0.0 { low.0 } else { least };
        let inner = measured_round_values(unit).iter().filter(|(at, _)| *at > floor && *at < high.0).cloned().collect();
        [vec![low], inner, vec![high]].concat()
    }

    /// Of a valid number, or of the median of a time that varies.
    pub fn magnitude(&self, value: &Value) -> Option<f64> {
        if let Kind::Distribution = self.kind {
            return Distribution::from_value(value, self).ok().map(|it| it.percentile(0.5).as_seconds());
        }
        self.unit()?.read(&text_of(value).ok()?).ok().map(|(magnitude, _)| magnitude)
    }

    /// Those strictly between two magnitudes, rising.
    pub fn round_values_between(&self, low: f64, high: f64) -> Vec<String> {
        let Some(unit) = self.unit() else { return Vec::new() };
        let between = measured_round_values(unit).iter().filter(|(at, _)| low < *at && *at < high);
        between.map(|(_, text)| text.clone()).collect()
    }

    /// `current` with its typical value moved to `text`. A time that varies keeps its spread.
    pub fn moved_to(&self, current: &Value, text: &str) -> Value {
        let plain = plain(text);
        let ratio = self.magnitude(&plain).zip(self.magnitude(current)).map(|(new, old)| new / old);
        match ratio.filter(|ratio| current.is_object() && ratio.is_normal()) {
            Some(ratio) => Distribution::scaled_as_written(current, ratio),
            None => plain,
        }
    }

    /// A value as a person reads it. One that is not valid comes back as it was written.
    pub fn spelled(&self, value: &Value) -> String {
        let text = text_of(value).unwrap_or_else(|_| value.to_string());
        match self.kind {
            Kind::Quantity(unit) => unit.read(&text).map_or(text, |(_, spelled)| spelled),
            Kind::Distribution => {
                Distribution::parse(value, |time| Time::from_value(time, self)).map_or(text, |it| it.spelled())
            }
            Kind::Flag => if bool::from_value(value, self) == Ok(true) { "on" } else { "off" }.into(),
            Kind::Choice(choices) => {
                choices.iter().find(|(name, _)| *name == text).map_or(text, |(_, label)| (*label).into())
            }
            _ => text,
        }
    }
}

/// A number with no unit stays a number in a file.
pub fn plain(text: &str) -> Value {
    serde_json::from_str(text).map_or(text.into(), Value::Number)
}

/// Worked out once for each unit, because every slider of the form asks.
fn measured_round_values(unit: Unit) -> &'static [(f64, String)] {
    static BY_UNIT: [OnceLock<Vec<(f64, String)>>; Unit::ALL.len()] = [const { OnceLock::new() }; _];
    let measured = |text: String| Some((unit.read(&text).ok()?.0, text));
    BY_UNIT[unit as usize].get_or_init(|| unit.round_values().into_iter().filter_map(measured).collect())
}

/// Declares a struct whose fields are knobs. A field's doc comment is its help.
#[macro_export]
macro_rules! settings {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[doc = $help:literal])+ $field:ident: $type:ty = $knob:expr,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        pub struct $name {
            $($(#[doc = $help])+ pub $field: $type,)*
        }

        impl $crate::knob::Settings for $name {
            const KNOBS: &'static [$crate::knob::Knob] = &[$($knob.of_field(
                stringify!($field),
                concat!($($help),+),
                <$type as $crate::knob::Setting>::KIND,
            )),*];

            fn read_knobs(section: &$crate::knob::Section) -> Result<Self, $crate::knob::Problem> {
                Ok(Self { $($field: section.get(Self::KNOBS, stringify!($field))?,)* })
            }
        }

        impl $crate::knob::Setting for $name {
            const KIND: $crate::knob::Kind = $crate::knob::Kind::Group(<Self as $crate::knob::Settings>::KNOBS);

            fn read(section: &$crate::knob::Section, knob: &$crate::knob::Knob) -> Result<Self, $crate::knob::Problem> {
                section.child(knob.key)?.read()
            }
        }
    };
}

/// Declares an enum that a knob can hold: `Variant = "name in a file" => "label on the page"`.
#[macro_export]
macro_rules! choices {
    ($(#[$meta:meta])* pub enum $name:ident { $($variant:ident = $text:literal => $label:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant,)*
        }

        #[allow(dead_code, reason = "not every choice is ever printed")]
        impl $name {
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];
            const CHOICES: &'static [(&'static str, &'static str)] = &[$(($text, $label)),*];

            pub fn name(self) -> &'static str {
                Self::CHOICES[self as usize].0
            }

            pub fn label(self) -> &'static str {
                Self::CHOICES[self as usize].1
            }
        }

        impl $crate::knob::Setting for $name {
            const KIND: $crate::knob::Kind = $crate::knob::Kind::Choice(Self::CHOICES);

            fn from_value(value: &serde_json::Value, _: &$crate::knob::Knob) -> Result<Self, String> {
                $crate::knob::choose(value, Self::CHOICES).map(|index| Self::ALL[index])
            }
        }
    };
}

#[doc(hidden)]
pub fn choose(value: &Value, choices: &[(&str, &str)]) -> Result<usize, String> {
    let text = text_of(value)?;
    choices.iter().position(|(name, _)| name.eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        format!("“{text}” is not one of {}", names.join(", "))
    })
}
