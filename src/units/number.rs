//! Plain numbers, counts, shares and vCPUs.

use super::{Quantity, Unit};

/// For hot loops: in wasm, `f64::min` is a call that looks for NaN.
#[inline(always)]
pub fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// As [`lesser`].
#[inline(always)]
pub fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Splits off the number that `text` starts with. Commas may only group thousands.
pub(super) fn leading_number(text: &str) -> Result<(f64, &str), String> {
    let text = text.trim();
    if text.starts_with('-') {
        return Err(format!("“{text}” is negative"));
    }
    let (digits, rest) = text.split_at(text.find(|c| !matches!(c, '0'..='9' | '.' | ',')).unwrap_or(text.len()));
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let groups_thousands = whole.split_once(',').is_none_or(|(first, others)| {
        matches!(first.len(), 1..=3) && !first.starts_with('0') && others.split(',').all(|group| group.len() == 3)
    });
    if !groups_thousands || decimals.contains(',') {
        return Err(format!("write “{text}” with a decimal point, not a comma"));
    }
    match digits.replace(',', "").parse::<f64>() {
        Ok(number) if number.is_finite() => Ok((number, rest.trim_start())),
        _ if text.is_empty() => Err("this needs a value".into()),
        _ => Err(format!("“{text}” is not a number")),
    }
}

/// Powers of ten that may follow a count. A small `m` is left out, as it could be minutes.
const MULTIPLES: [(i32, &[&str]); 3] =
    [(3, &["k", "K", "thousand"]), (6, &["M", "mil", "mio", "million", "millions"]), (9, &["bn", "billion"])];

/// Splits off the letters that `text` starts with.
pub(super) fn leading_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// As [`leading_number`], and it also takes `10k` and `1.5 million`.
pub(super) fn leading_count(text: &str) -> Result<(f64, &str), String> {
    let (number, rest) = leading_number(text)?;
    let (word, after) = leading_word(rest);
    let is_word = |name: &&str| *name == word || name.len() > 1 && name.eq_ignore_ascii_case(word);
    Ok(match MULTIPLES.iter().find(|(_, names)| names.iter().any(is_word)) {
        Some((power, _)) => (shifted(number, *power).min(f64::MAX), after),
        None => (number, rest),
    })
}

/// Every digit of `number`, with commas between thousands.
pub fn grouped(number: f64) -> String {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let whole = digits.find('.').unwrap_or(digits.len());
    let mut out = sign.to_owned();
    for (index, digit) in digits.char_indices() {
        if index > 0 && index < whole && (whole - index) % 3 == 0 {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// Rounds to `digits` significant digits, but never drops a digit before the point.
pub fn significant(number: f64, digits: usize) -> String {
    if number.abs() >= libm::exp10(digits as f64) {
        return grouped(number.round());
    }
    grouped(to_digits(number, digits))
}

pub(super) fn to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// A spelled quantity as a file would hold it.
pub fn compact(spelled: &str) -> String {
    spelled.replace([' ', ','], "")
}

/// A share from 0 to 1 as a percentage that shows 0% or 100% only when it is exactly that.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        tiny if tiny > 0.0 && tiny < 0.001 => "<0.001%".into(),
        nearly if nearly > 99.9 && nearly < 100.0 => ">99.9%".into(),
        high if high > 99.0 => format!("{}%", significant(high, 3)),
        other => format!("{}%", significant(other, 2)),
    }
}

impl Quantity for f64 {
    const UNIT: Unit = Unit::Number;

    fn parse(text: &str) -> Result<Self, String> {
        match leading_count(text)? {
            (number, "") => Ok(number),
            _ => Err(format!("“{text}” is not a number")),
        }
    }

    fn magnitude(self) -> f64 {
        self
    }

    fn spelled(self) -> String {
        grouped(self)
    }
}

impl Quantity for u32 {
    const UNIT: Unit = Unit::Count;

    fn parse(text: &str) -> Result<Self, String> {
        match f64::parse(text)? {
            number if number.fract() != 0.0 => Err(format!("“{text}” is not a whole number")),
            number if number > f64::from(Self::MAX) => Err(format!("“{text}” is over {}", Self::MAX.spelled())),
            number => Ok(number as Self),
        }
    }

    fn magnitude(self) -> f64 {
        self.into()
    }

    fn spelled(self) -> String {
        grouped(self.into())
    }
}

/// A part of a whole, written `0.3` or `30%`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Share(pub f64);

/// Moves the decimal point without the error that multiplying by 100 would add.
pub(super) fn shifted(number: f64, places: i32) -> f64 {
    format!("{number}e{places}").parse().unwrap_or(number)
}

impl Share {
    /// One that cannot be over the whole.
    pub fn parse_part(text: &str) -> Result<Self, String> {
        match Self::parse(text)? {
            Self(bare) if bare > 1.0 && f64::parse(text).is_ok() => {
                Err(format!("“{text}” is {} times the whole; for a percentage, write {text}%", grouped(bare)))
            }
            share if share.0 > 1.0 => Err(format!("{} is over the limit of 100%", share.spelled())),
            share => Ok(share),
        }
    }
}

impl Quantity for Share {
    const UNIT: Unit = Unit::Share;

    fn parse(text: &str) -> Result<Self, String> {
        match leading_number(text)? {
            (share, "") => Ok(Self(share)),
            (percentage, "%" | "percent") => Ok(Self(shifted(percentage, -2))),
            _ => Err(format!("“{text}” is not a share such as 0.3 or 30%")),
        }
    }

    fn magnitude(self) -> f64 {
        self.0
    }

    fn spelled(self) -> String {
        format!("{}%", grouped(shifted(self.0, 2)))
    }
}

/// Computing power. One vCPU is one core.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Vcpus(pub f64);

impl Quantity for Vcpus {
    const UNIT: Unit = Unit::Vcpus;

    fn parse(text: &str) -> Result<Self, String> {
        match leading_number(text) {
            Ok((count, unit)) if matches!(unit.to_lowercase().as_str(), "" | "vcpu" | "vcpus") => Ok(Self(count)),
            _ => Err(format!("“{text}” is not a number of vCPUs such as 0.5 or 2")),
        }
    }

    fn magnitude(self) -> f64 {
        self.0
    }

    fn spelled(self) -> String {
        format!("{} vCPU", self.0)
    }
}
