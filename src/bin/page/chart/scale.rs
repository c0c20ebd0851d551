//! From values to pixels, and the round values that label an axis.

use tepid::traffic::SpanStart;
use tepid::units::Time;

#[derive(Clone, Copy, Debug)]
pub struct Scale {
    values: (f64, f64),
    pub pixels: (f64, f64),
    is_log: bool,
    /// Added to each value before its logarithm is taken, so that zero has a place.
    shift: f64,
}

impl Scale {
    pub fn linear(values: (f64, f64), pixels: (f64, f64)) -> Self {
        Self { values, pixels, is_log: false, shift: 0.0 }
    }

    pub fn log((low, high): (f64, f64), pixels: (f64, f64)) -> Self {
        Self { values: (low.ln(), high.ln()), pixels, is_log: true, shift: 0.0 }
    }

    /// From zero: straight up to about `knee`, and logarithmic above.
    pub fn log_from_zero(knee: f64, high: f64, pixels: (f64, f64)) -> Self {
        Self { shift: knee, ..Self::log((knee, high + knee), pixels) }
    }

    pub fn time((from, to): (Time, Time), pixels: (f64, f64)) -> Self {
        Self::linear((from.as_micros(), to.as_micros()), pixels)
    }

    /// Values outside the scale land on its ends.
    pub fn pixel(&self, value: f64) -> f64 {
        let value = if self.is_log { (value + self.shift).max(f64::MIN_POSITIVE).ln() } else { value };
        let share = ((value - self.values.0) / (self.values.1 - self.values.0)).clamp(0.0, 1.0);
        self.pixels.0 + share * (self.pixels.1 - self.pixels.0)
    }
}

/// Round values from zero to `max` or just past it, in at most `steps` steps.
pub fn round_ticks(max: f64, steps: u32, least_step: f64) -> Vec<f64> {
    let wanted = (max / f64::from(steps)).max(least_step);
    let decade = 10f64.powf(wanted.log10().floor());
    let step =
        [1.0, 2.0, 3.0, 5.0, 10.0].map(|it| it * decade).into_iter().find(|it| *it >= wanted * 0.999).unwrap_or(wanted);
    (0..=(max / step - 1e-6).ceil().max(1.0) as u32).map(|count| f64::from(count) * step).collect()
}

/// Round latencies, in milliseconds, from at or below `low` to at or above `high`.
pub fn latency_ticks(low: f64, high: f64) -> Vec<f64> {
    const TICKS: [f64; 10] = [0.1, 1.0, 10.0, 100.0, 1e3, 1e4, 12e4, 12e5, 108e5, 1728e5];
    let first = TICKS.iter().rposition(|tick| *tick <= low).unwrap_or(0).min(TICKS.len() - 2);
    let last = TICKS.iter().position(|tick| *tick >= high).unwrap_or(TICKS.len() - 1).max(first + 1);
    TICKS[first..=last].into()
}

/// At most `room` round moments in the window, with their labels.
pub fn time_ticks((from, to): (Time, Time), SpanStart(start): SpanStart, room: f64) -> Vec<(Time, String)> {
    let of = |unit: Time, counts: &'static [u32]| counts.iter().map(move |count| unit * *count);
    let steps: Vec<Time> = of(Time::MILLISECOND, &[10, 20, 50, 100, 200, 500])
        .chain(of(Time::SECOND, &[1, 2, 5, 10, 15, 30]))
        .chain(of(Time::MINUTE, &[1, 2, 5, 10, 15, 30]))
        .chain(of(Time::HOUR, &[1, 2, 3, 6, 12]))
        .chain(of(Time::DAY, &[1, 2, 7, 14, 28, 56, 112, 200]))
        .collect();
    let since_midnight = start - start.round_down_to(Time::DAY);
    let first_of = |step: Time| (from + since_midnight).round_up_to(step) - since_midnight;
    let fitting = steps.iter().position(|step| (to - from).per(*step) <= room).unwrap_or(steps.len() - 1);
    // One label gives no scale. Every few of a finer step then have the same room, and begin sooner.
    let step = steps[if first_of(steps[fitting]) + steps[fitting] < to { fitting } else { fitting.saturating_sub(1) }];
    let (first, stride) = (first_of(step), ((to - from).per(step) / room).ceil().max(1.0) as usize);
    let label = |at: Time| match at {
        _ if step >= Time::DAY && to + since_midnight > Time::WEEK => format!("Day {}", at.day_number(start)),
        _ if at == first || (at + start).0 % Time::DAY.0 == 0 => at.clock(start, step),
        _ => (at + start).time_of_day(step),
    };
    (0..)
        .step_by(stride)
        .map(|count| first + step * count)
        .take_while(|at| *at < to)
        .map(|at| (at, label(at)))
        .collect()
}
