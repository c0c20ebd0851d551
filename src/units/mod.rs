//! Quantities, each parsed and printed in one place.

mod clock;
mod curve;
mod distribution;
mod money;
mod number;
mod rate;
mod size;
mod time;

pub use clock::TimeOfDay;
pub use distribution::Distribution;
pub use money::{Money, decimal};
pub use number::{Share, Vcpus, compact, greater, grouped, lesser, percent, significant};
pub use rate::Rate;
pub use size::Size;
pub use time::{Time, spelled_ms};

/// A value that is written as a number and, mostly, a unit.
pub trait Quantity: Copy {
    const UNIT: Unit;

    /// The error is a sentence for the user.
    fn parse(text: &str) -> Result<Self, String>;

    /// Orders values of one unit: seconds, bytes, or events a second.
    fn magnitude(self) -> f64;

    /// Exact and easy to read; parses back to the same value.
    fn spelled(self) -> String;
}

/// Which [`Quantity`] a setting holds, for code that handles any setting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Time,
    TimeOfDay,
    Rate,
    Size,
    Count,
    Number,
    Share,
    Vcpus,
}

impl Unit {
    pub const ALL: [Self; 8] =
        [Self::Time, Self::TimeOfDay, Self::Rate, Self::Size, Self::Count, Self::Number, Self::Share, Self::Vcpus];

    /// The magnitude and the spelling of `text`.
    pub fn read(self, text: &str) -> Result<(f64, String), String> {
        fn read<Q: Quantity>(text: &str) -> Result<(f64, String), String> {
            Q::parse(text).map(|value| (value.magnitude(), value.spelled()))
        }
        match self {
            Self::Time => read::<Time>(text),
            Self::TimeOfDay => read::<TimeOfDay>(text),
            Self::Rate => read::<Rate>(text),
            Self::Size => read::<Size>(text),
            Self::Count => read::<u32>(text),
            Self::Number => read::<f64>(text),
            Self::Share => read::<Share>(text),
            Self::Vcpus => read::<Vcpus>(text),
        }
    }

    /// `text`, with the unit of `beside` if it is a bare number. `beside` is a spelled value.
    pub fn completed(self, text: &str, beside: &str) -> String {
        let is_bare = match self {
            Self::Rate => f64::parse(text).is_ok(),
            Self::Time | Self::Size | Self::Share => matches!(number::leading_number(text), Ok((_, ""))),
            _ => false,
        };
        let unit = number::leading_number(beside).ok().filter(|_| is_bare).map_or("", |(_, unit)| unit);
        format!("{}{unit}", text.trim())
    }

    /// A magnitude as a file would hold it, to two or three digits.
    pub fn write(self, magnitude: f64) -> String {
        match self {
            Self::Time | Self::TimeOfDay => Time::from_seconds(magnitude).written(),
            Self::Rate => Rate::about(magnitude).spelled(),
            Self::Size => Size(magnitude as u64).round_up_to(Size(1024)).written(),
            Self::Count => magnitude.round().to_string(),
            Self::Number | Self::Share | Self::Vcpus => significant(magnitude, 3),
        }
    }

    /// Round values in rising order, as a file would hold them: the stops of a slider.
    pub fn round_values(self) -> Vec<String> {
        let each = |values: &[f64], unit: &str| values.iter().map(|value| format!("{value}{unit}")).collect::<Vec<_>>();
        let decades = |powers: std::ops::Range<i32>| -> Vec<f64> {
            let steps = [1., 1.2, 1.5, 2., 2.5, 3., 4., 5., 6., 7., 8., 9.];
            powers.flat_map(|power| steps.map(|step| number::shifted(step, power))).collect()
        };
        let whole = |powers| decades(powers).into_iter().filter(|value| value.fract() == 0.0).collect::<Vec<_>>();
        let sixtieths = [1., 2., 3., 4., 5., 6., 7., 8., 10., 12., 15., 20., 25., 30., 40., 50.];
        let hours: Vec<f64> = (1..24).map(f64::from).collect();
        match self {
            Self::Time => [
                each(&whole(0..3), "ms"),
                each(&[1., 1.2, 1.5, 2., 2.5], "s"),
                each(&sixtieths[2..], "s"),
                each(&sixtieths, "m"),
                each(&hours, "h"),
                each(&[1., 2., 3., 5., 7., 14., 21., 30., 60., 90., 180., 365.], "d"),
            ]
            .concat(),
            Self::TimeOfDay => each(&hours, "h"),
            Self::Rate => {
                [each(&sixtieths[..12], "/d"), each(&sixtieths, "/h"), each(&sixtieths, "/m"), each(&whole(0..6), "/s")]
                    .concat()
            }
            Self::Size => {
                let steps = [1., 2., 4., 8., 16., 32., 64., 128., 192., 256., 384., 512., 768.];
                let large = [1., 1.5, 2., 3., 4., 6., 8., 10., 16., 24., 32., 64., 128., 256., 512., 1024., 4096.];
                [each(&steps, "KiB"), each(&steps, "MiB"), each(&large, "GiB")].concat()
            }
            Self::Count => each(&whole(0..9), ""),
            Self::Number => each(&decades(-3..12), ""),
            Self::Share => {
                let twentieths: Vec<f64> = (1..=20).map(|step| f64::from(step * 5) / 100.0).collect();
                [each(&[0.0001, 0.0005, 0.001, 0.005, 0.01, 0.02], ""), each(&twentieths, "")].concat()
            }
            Self::Vcpus => each(&[0.08, 0.17, 0.25, 0.33, 0.5, 0.75, 1., 2., 4., 6., 8.], ""),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_values_rise_and_their_spelling_reads_back() {
        for unit in Unit::ALL {
            let mut previous = 0.0;
            for text in unit.round_values() {
                let (magnitude, spelled) = unit.read(&text).unwrap();
                assert!(magnitude > previous, "{text}");
                assert_eq!(unit.read(&spelled).unwrap().0, magnitude, "{spelled}");
                previous = magnitude;
            }
        }
    }

    #[test]
    fn quantities_read_as_people_write_them() {
        for (unit, text, magnitude) in [
            (Unit::Time, "1h30m", 5400.0),
            (Unit::Time, " 4 Minutes ", 240.0),
            (Unit::Time, "0", 0.0),
            (Unit::Time, "1,500ms", 1.5),
            (Unit::Rate, "1/8m", 1.0 / 480.0),
            (Unit::Rate, "43,200 / day", 0.5),
            (Unit::Size, "512 MB", 536_870_912.0),
            (Unit::Size, "1Gi", 1_073_741_824.0),
            (Unit::Count, "2,000", 2000.0),
            (Unit::Share, "7%", 0.07),
            (Unit::Share, ".7", 0.7),
            (Unit::Vcpus, "0.5 vCPU", 0.5),
            (Unit::Time, "1 month", 2_592_000.0),
            (Unit::Time, "5 min.", 300.0),
            (Unit::Time, "1 hr. 30 min.", 5400.0),
            (Unit::Time, "1m.5s", 60.5),
            (Unit::Rate, "5184000/month", 2.0),
            (Unit::Rate, "2,592,000/mo", 1.0),
            (Unit::Rate, "2.592 million/month", 1.0),
            (Unit::Rate, "2.592M requests a month", 1.0),
            (Unit::Rate, "21600 per day", 0.25),
            (Unit::Rate, "43.2k a day", 0.5),
            (Unit::Rate, "900 Visits an hour", 0.25),
            (Unit::Rate, "1 every 8 minutes", 1.0 / 480.0),
            (Unit::Rate, "5 rps", 5.0),
            (Unit::Rate, "5 req/sec", 5.0),
            (Unit::Rate, "30RPM", 0.5),
            (Unit::Rate, "86.4k daily", 1.0),
            (Unit::Count, "1.1k", 1100.0),
            (Unit::Number, "2 billion", 2e9),
            (Unit::TimeOfDay, "14:00", 50_400.0),
            (Unit::TimeOfDay, "2pm", 50_400.0),
            (Unit::TimeOfDay, "2:30 P.M.", 52_200.0),
            (Unit::TimeOfDay, "12am", 0.0),
            (Unit::TimeOfDay, "12 pm", 43_200.0),
            (Unit::TimeOfDay, "9", 32_400.0),
            (Unit::TimeOfDay, "13h", 46_800.0),
        ] {
            assert_eq!(unit.read(text).unwrap().0, magnitude, "{text}");
        }
    }

    #[test]
    fn a_quantity_is_spelled_in_the_unit_that_it_was_written_in() {
        for (unit, text, spelled) in [
            (Unit::Size, "1.7GB", "1.7 GiB"),
            (Unit::Size, "0.3 MB", "307.2 KiB"),
            (Unit::Size, "1769MB", "1,769 MiB"),
            (Unit::Rate, "6000/mo", "6,000/month"),
            (Unit::TimeOfDay, "2pm", "14:00"),
        ] {
            let (magnitude, shown) = unit.read(text).unwrap();
            assert_eq!((shown.as_str(), unit.read(spelled).unwrap().0), (spelled, magnitude));
        }
    }

    #[test]
    fn a_mean_up_to_a_limit_is_that_of_the_draws_cut_to_it() {
        let (second, limit) = (Time::SECOND, Time::seconds(2));
        let mut random = crate::random::StreamKey::new(1).stream();
        let curve = serde_json::json!({"curve": [["0.5s", 0], ["1s", "30%"], ["1.5s", "30%"], ["9s", 1]]});
        for distribution in [
            Distribution::Fixed(second * 3),
            Distribution::Exponential { mean: second * 2 },
            Distribution::Between(second, second * 5),
            Distribution::LogNormal { median: second, sigma: 1.5 },
            Distribution::parse(&curve, |time| Time::parse(time.as_str().unwrap())).unwrap(),
        ] {
            let drawn: Time = (0..100_000).map(|_| distribution.draw(&mut random).min(limit)).sum();
            assert!((drawn.per(distribution.mean_up_to(limit)) / 1e5 - 1.0).abs() < 0.01, "{distribution:?}");
        }
    }

    #[test]
    fn unclear_quantities_are_refused_with_the_cause() {
        for (unit, text, cause) in [
            (Unit::Time, "5", "needs a unit"),
            (Unit::Time, "5 moons", "week or month"),
            (Unit::Time, "3M", "min or month"),
            (Unit::Rate, "6000/M", "min or month"),
            (Unit::Rate, "5 cats a day", "10k a day"),
            (Unit::Count, "5m", "not a number"),
            (Unit::TimeOfDay, "14pm", "14:00 or 2pm"),
            (Unit::Time, "1,5s", "decimal point"),
            (Unit::Time, "0,500s", "decimal point"),
            (Unit::Time, "-1s", "negative"),
            (Unit::Time, "14:00", "14h30m"),
            (Unit::Time, "999999999999d", "too long"),
            (Unit::Rate, "5", "2/s"),
            (Unit::Rate, "5/0s", "longer than zero"),
            (Unit::Size, "512", "needs a unit"),
            (Unit::Count, "1.5", "whole number"),
            (Unit::Number, "NaN", "not a number"),
        ] {
            let message = unit.read(text).unwrap_err();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
