//! Traffic, and the fleet that serves it: stacked totals from afar, one lane an instance up close.

use leptos::prelude::*;
use plotters::style::text_anchor::HPos;
use tepid::sim::{Column, Lane, Phase};
use tepid::units::{grouped, significant};

use super::painter::{GUTTER, MARGINS, Paint, Painter};
use super::scale::{Scale, round_ticks};
use super::time_chart::{Frame, TimeChart};
use super::{Colour, key};
use crate::state::State;

/// From the bottom of the stack up, each with the least height at which it is drawn. Boots and requests are so
/// brief beside idle time that their true share of a bucket would not show.
const PHASES: [(Phase, Colour, &str, f64); 5] = [
    (Phase::Active, Colour::ACTIVE, "Active", 1.5),
    (Phase::Starting, Colour::STARTING, "Starting", 4.0),
    (Phase::IdleBilled, Colour::IDLE_BILLED, "Idle, billed", 0.0),
    (Phase::IdleFree, Colour::IDLE_FREE, "Idle, free", 0.0),
    (Phase::StoppedBilled, Colour::STOPPED_BILLED, "Stopped, still billed", 0.0),
];

const LABEL_PITCH: f64 = 12.0;

pub fn legend() -> AnyView {
    let state = State::get();
    let has_stopped = Memo::new(move |_| {
        state.with_results(|it| it.charts.iter().any(|charts| charts.series.phase(Phase::StoppedBilled).max() > 0.05))
    });
    let keys = move || {
        let shown = PHASES.iter().filter(|(phase, ..)| *phase != Phase::StoppedBilled || has_stopped.get());
        shown.map(|&(_, colour, label, _)| key(colour, "", label)).collect_view()
    };
    view! { {keys} {key(Colour::MUTED, "line", "Peak")} }.into_any()
}

pub fn heights(column: &Column, scale: &Scale, factor: f64) -> Vec<f64> {
    column.0.iter().map(|value| scale.pixel(f64::from(*value) * factor)).collect()
}

/// The unit of time in which the busiest rate is a handy number, and its seconds.
fn rate_unit(frame: &Frame) -> (&'static str, f64) {
    if frame.series.peak_rate.max() >= 2.0 { ("a second", 1.0) } else { ("a minute", 60.0) }
}

pub static TRAFFIC: TimeChart = TimeChart {
    title: |frame| {
        let reports = &frame.results.answer.options;
        let differs = reports.iter().any(|report| report.requests.arrived != reports[0].requests.arrived);
        format!(
            "Requests {}{}",
            rate_unit(frame).0,
            if differs { format!(" in “{}”", reports[frame.option].name) } else { String::new() }
        )
    },
    height: |_| 76.0,
    draw: |frame, painter| {
        let (series, (_, seconds), edges) = (frame.series, rate_unit(frame), frame.edges(painter));
        let ticks = round_ticks(series.peak_rate.max() * seconds, 2, 0.1);
        let scale = Scale::linear((0.0, ticks[ticks.len() - 1]), painter.upward());
        painter.grid(&scale, &ticks, |tick| significant(tick, 3));
        let (floor, mean) = (vec![scale.pixel(0.0); series.buckets()], heights(&series.rate, &scale, seconds));
        painter.band(&edges, &mean, &heights(&series.peak_rate, &scale, seconds), Paint(Colour::MUTED, 0.35));
        painter.band(&edges, &floor, &mean, Paint(Colour::INK, 0.8));
    },
    figures: |frame, buckets| {
        let shown = |rate: f64| significant(rate * rate_unit(frame).1, 3);
        vec![
            ("Mean", shown(buckets.mean(&frame.series.rate))),
            ("Peak", shown(buckets.highest(&frame.series.peak_rate))),
        ]
    },
};

fn lanes<'a>(frame: &'a Frame) -> Option<&'a [Lane]> {
    frame.series.lanes.as_deref().filter(|_| frame.all_series().all(|series| series.lanes.is_some()))
}

pub static FLEET: TimeChart = TimeChart {
    title: |frame| {
        let what = if lanes(frame).is_some() { "one lane an instance" } else { "instances" };
        format!("{}: {what}", frame.results.answer.options[frame.option].name)
    },
    height: |frame| lanes(frame).map_or(96.0, |lanes| lanes.len().max(1) as f64 * lane_pitch(frame) + MARGINS),
    draw: |frame, painter| match lanes(frame) {
        Some(lanes) => draw_lanes(frame, lanes, painter),
        None => draw_totals(frame, painter),
    },
    figures: |frame, buckets| {
        let series = frame.series;
        let mean = |phases: &[Phase]| significant(phases.iter().map(|it| buckets.mean(series.phase(*it))).sum(), 2);
        let figures = [
            ("Alive", mean(&[Phase::Starting, Phase::Active, Phase::IdleBilled, Phase::IdleFree])),
            ("Starting", mean(&[Phase::Starting])),
            ("Active", mean(&[Phase::Active])),
            ("Billed", mean(&[Phase::Starting, Phase::Active, Phase::IdleBilled, Phase::StoppedBilled])),
            ("Peak", grouped(buckets.highest(&series.peak_alive))),
            ("Cold", grouped(buckets.sum(&series.cold))),
        ];
        figures.into_iter().chain(frame.dropped(buckets)).collect()
    },
};

fn draw_totals(frame: &Frame, painter: &Painter) {
    let tallest = |series: &tepid::sim::Series| {
        let stack = |bucket: usize| series.phases.iter().map(|column| f64::from(column.0[bucket])).sum::<f64>() - 0.01;
        (0..series.buckets()).map(stack).fold(series.peak_alive.max(), f64::max)
    };
    let ticks = round_ticks(frame.all_series().map(tallest).fold(1.0, f64::max), 3, 1.0);
    let (scale, edges) = (Scale::linear((0.0, ticks[ticks.len() - 1]), painter.upward()), frame.edges(painter));
    painter.grid(&scale, &ticks, grouped);
    let mut totals = vec![0.0; frame.series.buckets()];
    let mut lower = vec![scale.pixel(0.0); totals.len()];
    for (phase, colour, _, least_height) in PHASES {
        let raise = |((total, below), mean): ((&mut f64, &f64), &f32)| {
            *total += f64::from(*mean);
            if *mean > 0.0 { scale.pixel(*total).min(below - least_height) } else { *below }
        };
        let upper: Vec<f64> = totals.iter_mut().zip(&lower).zip(&frame.series.phase(phase).0).map(raise).collect();
        painter.band(&edges, &lower, &upper, colour);
        lower = upper;
    }
    painter.stepped_line(&edges, &heights(&frame.series.peak_alive, &scale, 1.0), Paint(Colour::MUTED, 0.45));
}

fn lane_pitch(frame: &Frame) -> f64 {
    let most = frame.all_series().filter_map(|series| series.lanes.as_ref()).map(Vec::len).max().unwrap_or(1);
    (96.0 / most as f64).clamp(13.0, 26.0)
}

fn draw_lanes(frame: &Frame, lanes: &[Lane], painter: &Painter) {
    let (scale, (bottom, _)) = (frame.time_scale(painter), painter.upward());
    painter.rectangle(painter.across(), (bottom, bottom), Colour::GRID);
    if lanes.is_empty() {
        return painter.text("No instance in this window", (GUTTER, bottom - 12.0), HPos::Left, Colour::MUTED);
    }
    let pitch = (painter.height - MARGINS).max(2.0) / lanes.len() as f64;
    for (index, lane) in lanes.iter().enumerate() {
        let rows = (bottom - pitch * (index + 1) as f64 + (pitch / 6.0).min(2.0), bottom - pitch * index as f64);
        if index % (LABEL_PITCH / pitch).ceil() as usize == 0 {
            let at = (GUTTER - 8.0, rows.0.midpoint(rows.1));
            painter.text(&format!("#{}", lane.slot + 1), at, HPos::Right, Colour::MUTED);
        }
        let ends = lane.changes.iter().skip(1).map(|(at, _)| *at).chain([frame.series.to]);
        let spells: Vec<_> = lane
            .changes
            .iter()
            .zip(ends)
            .filter(|((from, _), to)| *to > frame.window.0 && *from < frame.window.1)
            .collect();
        // Brief phases go last, so that their least width is not painted over.
        for (phase, colour, ..) in [4, 3, 2, 0, 1].map(|index| PHASES[index]) {
            let mut painted_to = f64::MIN;
            for ((from, _), to) in spells.iter().filter(|((_, it), _)| *it == phase) {
                let left = scale.pixel(from.as_micros());
                let right = scale.pixel(to.as_micros()).max(left + if phase == Phase::Starting { 2.0 } else { 1.0 });
                if right > painted_to + 0.5 {
                    painter.rectangle((left, right), rows, colour);
                    painted_to = right;
                }
            }
        }
    }
}
