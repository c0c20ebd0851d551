//! A rate that changes over time, as straight pieces.

use std::f64::consts::TAU;
use std::rc::Rc;

use serde_json::Value;

use super::{Cycle, SpanStart};
use crate::knob::{Kind, Knob, Setting, text_of};
use crate::units::{Quantity, Rate, Time, greater};

/// Times in rising order, each with a rate in requests a second.
#[derive(Clone, Debug, PartialEq)]
pub struct Points(pub Vec<(Time, f64)>);

impl Setting for Points {
    const KIND: Kind = Kind::Points;

    fn from_value(value: &Value, knob: &Knob) -> Result<Self, String> {
        const FORM: &str = "expected pairs of a time and a rate, such as [[0h, 1/m], [12h, 2/s], [24h, 1/m]]";
        let mut rate_knob = *knob;
        rate_knob.kind = Rate::KIND;
        let point = |pair: &Value| match pair.as_array().map(Vec::as_slice) {
            Some([time, rate]) => Ok((Time::parse(&text_of(time)?)?, Rate::from_value(rate, &rate_knob)?.per_second())),
            _ => Err(FORM.to_owned()),
        };
        let points = value.as_array().ok_or(FORM)?.iter().map(point).collect::<Result<Vec<_>, _>>()?;
        if let Some(pair) = points.windows(2).find(|pair| pair[1].0 < pair[0].0) {
            return Err(format!("the point at {} comes after the one at {}", pair[1].0.spelled(), pair[0].0.spelled()));
        }
        match points.as_slice() {
            [first, .., last] if first.0 < last.0 => Ok(Self(points)),
            _ => Err("a curve needs points at two different times".into()),
        }
    }
}

/// Times are in microseconds, and counts are expected arrivals since time zero.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Piece {
    start: f64,
    length: f64,
    count_at_start: f64,
    pub count_at_end: f64,
    rate: f64,
    slope: f64,
    gap: f64,
}

impl Piece {
    /// When the expected count reaches `count`.
    #[inline(always)]
    pub fn time_of(&self, count: f64) -> Time {
        let extra = count - self.count_at_start;
        let elapsed = if self.slope == 0.0 {
            extra * self.gap
        } else {
            let root = greater(self.rate * self.rate + 2.0 * self.slope * extra, 0.0).sqrt();
            2.0 * extra / greater(self.rate + root, f64::MIN_POSITIVE)
        };
        Time::from_micros(self.start + elapsed)
    }

    fn peak(&self) -> f64 {
        self.rate + (self.slope * self.length).max(0.0)
    }

    fn count_by(&self, time: f64) -> f64 {
        let elapsed = (time - self.start).clamp(0.0, self.length);
        elapsed * (self.rate + self.slope * elapsed / 2.0)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Profile {
    /// Only those in which something arrives.
    pieces: Rc<[Piece]>,
    period: Option<f64>,
}

impl Profile {
    pub fn once(points: &[(Time, f64)]) -> Self {
        let mut pieces = Vec::new();
        let mut count = 0.0;
        for pair in points.windows(2) {
            let (start, length) = (pair[0].0.as_micros(), (pair[1].0 - pair[0].0).as_micros());
            let (rate, end_rate) = (pair[0].1 / 1e6, pair[1].1 / 1e6);
            let count_at_end = count + length * (rate + end_rate) / 2.0;
            if count_at_end > count {
                let slope = (end_rate - rate) / length;
                pieces.push(Piece { start, length, count_at_start: count, count_at_end, rate, slope, gap: 1.0 / rate });
                count = count_at_end;
            }
        }
        Self { pieces: pieces.into(), period: None }
    }

    pub fn repeating(points: &[(Time, f64)]) -> Self {
        Self { period: points.last().map(|(time, _)| time.as_micros()), ..Self::once(points) }
    }

    pub fn steady(per_second: f64) -> Self {
        Self::once(&[(Time::ZERO, per_second), (Time::NEVER, per_second)])
    }

    /// A cosine over each day, scaled so that the week averages `per_second`.
    pub fn weekly(per_second: f64, cycle: &Cycle, SpanStart(start): SpanStart) -> Self {
        const STEP: Time = Time::minutes(30);
        let weekday = per_second * 7.0 / (5.0 + 2.0 * cycle.weekend.0);
        let point = |(day, step): (u32, u32)| {
            let level = if day < 5 { weekday } else { weekday * cycle.weekend.0 };
            let wave = libm::cos(TAU * (STEP * step - cycle.peak_at.0).per(Time::DAY));
            (Time::DAY * day + STEP * step, level * (1.0 + cycle.swing.0 * wave))
        };
        let steps = (0..7).flat_map(|day| (0..=48).map(move |step| (day, step)));
        let mut points: Vec<_> = steps.map(point).collect();
        // The part of the week before the start moves to its end.
        let after = points.partition_point(|(at, _)| *at <= start);
        let ((from, low), (to, high)) = (points[after - 1], points[after]);
        let at_start = low + (high - low) * (start - from).per(to - from);
        points[..after].iter_mut().for_each(|(at, _)| *at += Time::WEEK);
        points.rotate_left(after);
        let points = [(start, at_start)].into_iter().chain(points).chain([(start + Time::WEEK, at_start)]);
        Self::repeating(&points.map(|(at, rate)| (at - start, rate)).collect::<Vec<_>>())
    }

    fn total(&self) -> f64 {
        self.pieces.last().map_or(0.0, |piece| piece.count_at_end)
    }

    /// The piece in which the expected count reaches `count`, if it ever does.
    pub fn piece_at(&self, count: f64) -> Option<Piece> {
        let last = self.pieces.len().checked_sub(1)?;
        let Some(period) = self.period else {
            return self.pieces.get(self.pieces.partition_point(|piece| piece.count_at_end <= count)).copied();
        };
        let turns = (count / self.total()).floor();
        let before = turns * self.total();
        let piece = self.pieces[self.pieces.partition_point(|piece| piece.count_at_end + before <= count).min(last)];
        Some(Piece {
            start: piece.start + turns * period,
            count_at_start: piece.count_at_start + before,
            count_at_end: piece.count_at_end + before,
            ..piece
        })
    }

    pub fn expected_by(&self, time: Time) -> f64 {
        let turns = self.period.map_or(0.0, |period| (time.as_micros() / period).floor());
        let rest = time.as_micros() - turns * self.period.unwrap_or(0.0);
        let begun = &self.pieces[..self.pieces.partition_point(|piece| piece.start <= rest)];
        turns * self.total() + begun.last().map_or(0.0, |piece| piece.count_at_start + piece.count_by(rest))
    }

    pub fn peak_per_second(&self) -> f64 {
        self.pieces.iter().map(Piece::peak).fold(0.0, f64::max) * 1e6
    }

    /// The first moment at which the rate is at its peak.
    pub fn peak_at(&self) -> Time {
        let highest = self.pieces.iter().rev().max_by(|a, b| a.peak().total_cmp(&b.peak()));
        Time::from_micros(highest.map_or(0.0, |it| it.start + if it.slope > 0.0 { it.length } else { 0.0 }))
    }
}
