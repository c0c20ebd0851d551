//! A line for each option along a knob. Its stops are evenly spaced, as on the knob's slider.

use plotters::style::text_anchor::HPos;
use tepid::study::sweep::{Figures, Point, Stop, Sweep};
use tepid::units::{Money, significant, spelled_ms};

use super::Colour;
use super::painter::{GUTTER, Paint, Painter};
use super::scale::{Scale, latency_ticks, round_ticks};
use crate::widgets::Rows;

#[derive(Clone, Copy)]
pub enum Measure {
    Cost,
    /// With the target, in milliseconds.
    Latency(f64),
}

pub fn dollars(amount: f64) -> String {
    if amount >= 10_000.0 {
        format!("${}k", significant(amount / 1000.0, 3))
    } else if amount < 10.0 && amount.fract() > 0.0 {
        format!("${amount:.2}")
    } else {
        format!("${}", significant(amount, 3))
    }
}

pub fn rows(sweep: &Sweep, measure: Measure) -> Rows {
    let cell = |figures: &Option<Figures>| match (figures, measure) {
        (None, _) => "–".into(),
        (Some(it), Measure::Cost) => Money::from(it.cost).to_string(),
        (Some(it), Measure::Latency(_)) => spelled_ms(it.latency_ms) + if it.met { "" } else { " (misses)" },
    };
    let row = |point: &Point| [point.at[0].label.clone()].into_iter().chain(point.options.iter().map(cell)).collect();
    let headings = [vec![sweep.axes[0].label.clone()], sweep.options.clone()].concat();
    [headings].into_iter().chain(sweep.points.iter().map(row)).collect()
}

/// Labels as many of the stops as have room. The first is centred at `first_x`, and each next one `pitch` further.
pub fn label_stops(stops: &[Stop], painter: &Painter, (first_x, y): (f64, f64), pitch: f64) {
    let widest = stops.iter().map(|stop| Painter::text_width(&stop.label)).fold(0.0, f64::max);
    let stride = ((widest + 14.0) / pitch).ceil().max(1.0) as usize;
    for (index, stop) in stops.iter().enumerate().step_by(stride) {
        painter.axis_label(&stop.label, first_x + pitch * index as f64, y);
    }
}

/// Whether a straight axis would press half of the costs against its foot.
fn is_mostly_flat(costs: Vec<f64>) -> bool {
    let dearest = costs.iter().copied().fold(0.0, f64::max);
    dearest > 100.0 && 2 * costs.iter().filter(|cost| **cost < dearest / 20.0).count() > costs.len()
}

pub fn draw(sweep: &Sweep, measure: Measure, painter: &Painter) {
    let axis = &sweep.axes[0];
    let value = |it: &Figures| if let Measure::Cost = measure { it.cost } else { it.latency_ms };
    let values = || sweep.points.iter().flat_map(|point| point.options.iter().flatten()).map(value);
    let upward = (painter.height - 24.0, 16.0);
    let y = match measure {
        Measure::Cost if is_mostly_flat(values().collect()) => {
            let decades = values().fold(1.0, f64::max).log10().ceil() as i32;
            let ticks: Vec<f64> = [0.0].into_iter().chain((0..=decades).map(|power| 10f64.powi(power))).collect();
            let scale = Scale::log_from_zero(0.2, ticks[ticks.len() - 1], upward);
            painter.grid(&scale, &ticks, dollars);
            scale
        }
        Measure::Cost => {
            let ticks = round_ticks(values().fold(0.0, f64::max), 4, 0.01);
            let scale = Scale::linear((0.0, ticks[ticks.len() - 1]), upward);
            painter.grid(&scale, &ticks, dollars);
            scale
        }
        Measure::Latency(target) => {
            let ticks =
                latency_ticks(values().filter(|ms| *ms > 0.0).fold(target, f64::min), values().fold(target, f64::max));
            let scale = Scale::log((ticks[0], ticks[ticks.len() - 1]), upward);
            painter.grid(&scale, &ticks, spelled_ms);
            painter.dashed_line((GUTTER, scale.pixel(target)), (painter.width, scale.pixel(target)), Colour::INK);
            scale
        }
    };
    let pitch = (painter.width - GUTTER) / axis.stops.len() as f64;
    let x = |stop| GUTTER + pitch * (axis.stops.iter().position(|known| known == stop).unwrap_or(0) as f64 + 0.5);
    label_stops(&axis.stops, painter, (GUTTER + pitch / 2.0, painter.height - 10.0), pitch);
    for edge in sweep.break_evens.iter().map(|it| x(&it.at) - pitch / 2.0) {
        painter.dashed_line((edge, upward.1), (edge, upward.0), Colour::MUTED);
    }
    if let Some(now) = axis.nearest_to_current().map(x) {
        painter.rectangle((now - pitch / 2.0, now + pitch / 2.0), (upward.1, upward.0), Paint(Colour::INK, 0.06));
        painter.text("now", (now, 7.0), HPos::Center, Colour::MUTED);
    }
    for option in 0..sweep.options.len() {
        let colour = Colour::of_option(option);
        let dots = sweep
            .points
            .iter()
            .filter_map(|point| point.options[option].map(|it| ((x(&point.at[0]), y.pixel(value(&it))), it.met)));
        let dots: Vec<_> = dots.collect();
        painter.line(dots.iter().map(|(at, _)| *at), colour);
        // Later options are drawn smaller, so that one with the same figures does not hide another.
        let radius = 2.0 + (pitch / 30.0).min(1.2) * (sweep.options.len() - 1 - option).min(3) as f64;
        dots.iter().for_each(|(at, met)| painter.dot(*at, radius, Paint(colour, if *met { 1.0 } else { 0.3 })));
    }
}
