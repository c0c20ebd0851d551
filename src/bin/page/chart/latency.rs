//! Latency over time, and its distribution with its causes.

use leptos::prelude::*;
use plotters::style::text_anchor::HPos;
use tepid::sim::{Band, Column};
use tepid::units::{grouped, percent, spelled_ms};

use super::painter::{GUTTER, Paint, Painter};
use super::scale::{Scale, latency_ticks, round_ticks};
use super::time_chart::TimeChart;
use super::{Colour, key};
use crate::state::Results;
use crate::widgets::Rows;

/// In the order of `Causes::parts`.
const CAUSES: [(Colour, &str); 5] = [
    (Colour::ACTIVE, "Work"),
    (Colour::CONTENTION, "Sharing the CPU"),
    (Colour::QUEUE, "Queue"),
    (Colour::STARTING, "Start-up"),
    (Colour::BACKEND, "Backend"),
];

/// The same for every option, and wide enough for the target.
fn ticks(results: &Results) -> Vec<f64> {
    let target = results.plan.target.latency[0].within_ms;
    let bands = || results.charts.iter().flat_map(|charts| &charts.bands);
    // The few fastest requests are not worth a decade of the axis.
    let medians =
        results.answer.options.iter().filter(|report| report.users.served > 0).map(|report| report.latency_ms.p50);
    let low = medians.fold(target, f64::min) / 3.0;
    latency_ticks(low, bands().map(|band| band.to_ms).fold(target, f64::max))
}

pub fn legend_over_time() -> AnyView {
    let keys = [
        key(Colour::INK, "line", "Median"),
        key(Colour::MUTED, "", "Up to the 99th percentile"),
        key(Colour::MUTED, "pale", "Slowest"),
        key(Colour::INK, "dashed", "Target"),
        key(Colour::DROPPED, "", "Dropped"),
    ];
    keys.into_any()
}

pub static OVER_TIME: TimeChart = TimeChart {
    title: |frame| format!("{}: latency", frame.results.answer.options[frame.option].name),
    height: |_| 110.0,
    draw: |frame, painter| {
        let (series, ticks, edges) = (frame.series, ticks(frame.results), frame.edges(painter));
        let scale = Scale::log((ticks[0], ticks[ticks.len() - 1]), painter.upward());
        painter.grid(&scale, &ticks, spelled_ms);
        // A bucket with no request has no height, at the bottom of the chart.
        let heights = |column: &Column, lift: f64| -> Vec<f64> {
            column
                .0
                .iter()
                .map(|ms| if ms.is_nan() { scale.pixels.0 } else { scale.pixel((*ms).into()) - lift })
                .collect()
        };
        let (colour, median, tail) =
            (Colour::of_option(frame.option), heights(&series.p50_ms, 0.0), heights(&series.p99_ms, 0.0));
        painter.band(&edges, &tail, &heights(&series.max_ms, 0.0), Paint(colour, 0.3));
        painter.band(&edges, &median, &tail, colour);
        painter.band(&edges, &heights(&series.p50_ms, -1.0), &heights(&series.p50_ms, 1.0), Colour::INK);
        let marks: Vec<f64> = series.dropped.0.iter().map(|count| if *count > 0.0 { 5.0 } else { 0.0 }).collect();
        painter.band(&edges, &marks, &vec![0.0; marks.len()], Colour::DROPPED);
        let target = scale.pixel(frame.results.plan.target.latency[0].within_ms);
        painter.dashed_line((GUTTER, target), (painter.width, target), Colour::INK);
    },
    figures: |frame, buckets| {
        let time = |column| Some(buckets.highest(column)).filter(|ms| !ms.is_nan()).map_or("–".into(), spelled_ms);
        let series = frame.series;
        let figures =
            [("Median", time(&series.p50_ms)), ("99th", time(&series.p99_ms)), ("Slowest", time(&series.max_ms))];
        figures.into_iter().chain(frame.dropped(buckets)).collect()
    },
};

/// The last cause is backends, which most scenarios lack.
pub fn causes_in(results: &Results) -> &'static [(Colour, &'static str)] {
    let has_backend = results.answer.options.iter().any(|report| report.latency_ms.causes.backend > 0.0);
    &CAUSES[..CAUSES.len() - usize::from(!has_backend)]
}

pub fn distribution_rows(results: &Results, option: usize) -> Rows {
    let row = |band: &Band| {
        let main_cause = band.causes_ms.parts().into_iter().zip(CAUSES).max_by(|a, b| a.0.total_cmp(&b.0));
        vec![
            format!("{} to {}", spelled_ms(band.from_ms), spelled_ms(band.to_ms)),
            grouped(band.requests as f64),
            main_cause.map_or("", |(_, (_, name))| name).into(),
        ]
    };
    let bands = results.charts.get(option).into_iter().flat_map(|charts| &charts.bands);
    [["Latency", "Requests", "Mostly"].map(String::from).into()].into_iter().chain(bands.map(row)).collect()
}

/// A bar for each band of latency, split by what that latency was made of.
pub fn draw_distribution(results: &Results, option: usize, painter: &Painter) {
    let Some(charts) = results.charts.get(option) else { return };
    let share =
        |option: usize, band: &Band| band.requests as f64 / results.answer.options[option].users.arrived.max(1) as f64;
    let shares =
        results.charts.iter().enumerate().flat_map(|(option, it)| it.bands.iter().map(move |band| share(option, band)));
    let (across, upward) = (ticks(results), round_ticks(shares.fold(0.0, f64::max), 2, 0.01));
    let x = Scale::log((across[0], across[across.len() - 1]), painter.across());
    let y = Scale::linear((0.0, upward[upward.len() - 1]), (painter.height - 22.0, 7.0));
    painter.grid(&y, &upward, percent);
    across.iter().for_each(|tick| painter.axis_label(&spelled_ms(*tick), x.pixel(*tick), painter.height - 9.0));
    for band in charts.bands.iter().filter(|band| band.to_ms > across[0]) {
        let columns = (x.pixel(band.from_ms), x.pixel(band.to_ms) - 1.0);
        // The rare slow requests are the point of the chart, so no bar is too low to see.
        let height = (y.pixels.0 - y.pixel(share(option, band))).max(3.0);
        let (parts, mut bottom) = (band.causes_ms.parts(), y.pixels.0);
        let total: f64 = parts.iter().sum();
        for (part, (colour, _)) in parts.into_iter().zip(CAUSES) {
            let thickness = if total > 0.0 { height * part / total } else { height / parts.len() as f64 };
            if thickness > 0.3 {
                painter.rectangle(columns, (bottom - thickness, bottom), colour);
            }
            bottom -= thickness;
        }
    }
    let target = x.pixel(results.plan.target.latency[0].within_ms);
    painter.dashed_line((target, y.pixels.1), (target, y.pixels.0), Colour::INK);
    let (label_x, align) =
        if target > painter.width - 50.0 { (target - 5.0, HPos::Right) } else { (target + 5.0, HPos::Left) };
    painter.text("target", (label_x, y.pixels.1 + 9.0), align, Colour::MUTED);
}
