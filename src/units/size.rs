use super::number::{compact, grouped, leading_number, to_digits};
use super::{Quantity, Unit};

/// An amount of memory or data, in bytes. The platforms write MB and GB but mean MiB and GiB, so both are binary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

const PREFIXES: [&str; 5] = ["", "Ki", "Mi", "Gi", "Ti"];

impl Size {
    pub const GIB: Self = Self::mib(1024);

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    /// How many times `unit` fits into this.
    pub fn per(self, unit: Self) -> f64 {
        self.0 as f64 / unit.0 as f64
    }

    pub fn round_up_to(self, step: Self) -> Self {
        Self(self.0.next_multiple_of(step.0))
    }

    /// As a file would hold it.
    pub fn written(self) -> String {
        compact(&self.spelled())
    }
}

impl Quantity for Size {
    const UNIT: Unit = Unit::Size;

    fn parse(text: &str) -> Result<Self, String> {
        let (count, unit) = leading_number(text)?;
        if unit.is_empty() && count != 0.0 {
            return Err(format!("“{text}” needs a unit, as in {count}MiB or {count}GiB"));
        }
        let prefix = unit.trim_end_matches(['b', 'B']).trim_end_matches(['i', 'I']);
        match PREFIXES.iter().position(|known| known.trim_end_matches('i').eq_ignore_ascii_case(prefix)) {
            Some(power) => Ok(Self((count * (1u64 << (10 * power)) as f64).round() as u64)),
            None => Err(format!("“{unit}” is not a unit of size: use B, KiB, MiB, GiB or TiB")),
        }
    }

    fn magnitude(self) -> f64 {
        self.0 as f64
    }

    fn spelled(self) -> String {
        let unit = |power: usize| Self(1 << (10 * power));
        let in_halves = |&power: &usize| self >= unit(power) && self.0.is_multiple_of(unit(power).0 / 2);
        let in_decimals = |&power: &usize| {
            self >= unit(power) && (to_digits(self.per(unit(power)), 4) * unit(power).0 as f64).round() == self.0 as f64
        };
        let (count, power) = match (1..PREFIXES.len()).rfind(in_halves) {
            Some(power) => (self.per(unit(power)), power),
            // 1.7 GiB is no whole number of any smaller unit.
            None => match (1..PREFIXES.len()).rfind(in_decimals) {
                Some(power) => (to_digits(self.per(unit(power)), 4), power),
                None => (self.0 as f64, 0),
            },
        };
        format!("{} {}B", grouped(count), PREFIXES[power])
    }
}
