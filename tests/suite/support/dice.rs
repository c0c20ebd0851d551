//! What the fuzz tests share: seeded choices, and damage to text.
//!
//! `TEPID_FUZZ=10000` runs that many cases of each test, and `TEPID_FUZZ=71..72` only case 71.

use std::ops::Range;

use tepid::random::{Random, StreamKey};

pub const VARIABLE: &str = "TEPID_FUZZ";

/// Marks that parsers look for, and values at their edges. Spaces part them.
const TOKENS: &str = "\n \r \t \0 \" ' , ; : . - + / \\ [ ] { } ( ) # * & &a *a --- ” ! = $ % ${ ${self:provider} --cpu= é \u{a0} \
    \u{feff} 😀 İ 0 00 1 -1 13 24 60 255 65536 1970 2199 4294967295 9223372036854775807 99999999999999999999 0.0000001 \
    1e308 1e-308 1e12 NaN inf null true Z +23:59 PM ms d /s K Mi 01/02/2031 1.200 */0";

pub fn cases(quick: u64) -> Range<u64> {
    let Ok(wanted) = std::env::var(VARIABLE) else { return 0..quick };
    let (from, to) = wanted.split_once("..").unwrap_or(("0", &wanted));
    from.parse().expect(VARIABLE)..to.parse().expect(VARIABLE)
}

pub struct Dice(Random);

impl Dice {
    pub fn for_case(case: u64) -> Self {
        Self(StreamKey::new(case).stream())
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.0.uniform() * count as f64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// Makes one change, which may bring in a line of one of `seeds`.
    pub fn damage(&mut self, bytes: &mut Vec<u8>, seeds: &[Vec<u8>]) {
        let token = self.pick(&TOKENS.split(' ').chain([" "]).collect::<Vec<_>>()).as_bytes();
        let at = self.below(bytes.len() + 1);
        let near = (at + self.below(40)).min(bytes.len());
        let next = |from: usize, test: fn(&u8) -> bool| from + bytes[from..].iter().take_while(|it| test(it)).count();
        let number = next(at, |it| !it.is_ascii_digit());
        let (range, new) = match self.below(10) {
            0 => (at..near, Vec::new()),
            1 => (at..bytes.len(), Vec::new()),
            2 => (at..at, bytes[at..near].repeat(self.below(30))),
            3 => (at..near.min(at + 1), vec![self.below(256) as u8]),
            4 => (at..at, token.into()),
            5 => (at..next(at, u8::is_ascii_alphanumeric), token.into()),
            6 => {
                let lines: Vec<_> = seeds[self.below(seeds.len())].split_inclusive(|it| *it == b'\n').collect();
                let line_start = (next(at, |it| *it != b'\n') + 1).min(bytes.len());
                (line_start..line_start, self.pick(&lines).to_vec())
            }
            7 => (number..(number + 1).min(bytes.len()), vec![b'0' + self.below(10) as u8]),
            _ => (number..next(number, u8::is_ascii_digit), token.into()),
        };
        bytes.splice(range, new);
    }
}
