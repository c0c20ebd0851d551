//! The levels of the backends over time, and the progress of a backlog.

use tepid::backend::gauge;
use tepid::sim::Column;
use tepid::units::{Time, percent, significant};

use super::Colour;
use super::fleet::heights;
use super::painter::Painter;
use super::scale::{Scale, round_ticks};
use super::time_chart::{Buckets, Frame, TimeChart};

const HEIGHT: f64 = 96.0;

pub static HOT_ENTITY: TimeChart = TimeChart {
    title: |frame| title(frame, "longest wait for the hot entity"),
    height: |_| HEIGHT,
    draw: |frame, painter| draw_times(frame, painter, gauge::HOT_WAIT_SECONDS),
    figures: |frame, buckets| vec![("Wait", time(frame, buckets, gauge::HOT_WAIT_SECONDS))],
};

pub static DATABASE: TimeChart = TimeChart {
    title: |frame| title(frame, "clients in the database"),
    height: |_| HEIGHT,
    draw: |frame, painter| draw_counts(frame, painter, &[(gauge::DATABASE_CLIENTS, Colour::BACKEND)]),
    figures: |frame, buckets| vec![("Clients", count(frame, buckets, gauge::DATABASE_CLIENTS))],
};

pub static WORKERS: TimeChart = TimeChart {
    title: |frame| title(frame, "pipeline workers, busy against paid"),
    height: |_| HEIGHT,
    draw: |frame, painter| {
        let areas = [(gauge::PAID_WORKERS, Colour::IDLE_BILLED), (gauge::BUSY_WORKERS, Colour::ACTIVE)];
        draw_counts(frame, painter, &areas);
    },
    figures: |frame, buckets| {
        let [busy, paid] = [gauge::BUSY_WORKERS, gauge::PAID_WORKERS].map(|it| count(frame, buckets, it));
        vec![("Busy", busy), ("Paid", paid)]
    },
};

pub static LAG: TimeChart = TimeChart {
    title: |frame| title(frame, "pipeline lag"),
    height: |_| HEIGHT,
    draw: |frame, painter| draw_times(frame, painter, gauge::LAG_SECONDS),
    figures: |frame, buckets| vec![("Lag", time(frame, buckets, gauge::LAG_SECONDS))],
};

pub static BIGTABLE: TimeChart = TimeChart {
    title: |frame| title(frame, "Bigtable nodes"),
    height: |_| HEIGHT,
    draw: |frame, painter| draw_counts(frame, painter, &[(gauge::BIGTABLE_NODES, Colour::BACKEND)]),
    figures: |frame, buckets| vec![("Nodes", count(frame, buckets, gauge::BIGTABLE_NODES))],
};

pub static WORK_DONE: TimeChart = TimeChart {
    title: |frame| title(frame, "share of the backlog begun"),
    height: |_| HEIGHT,
    draw: |frame, painter| {
        let (scale, begun) = (Scale::linear((0.0, 1.0), painter.upward()), share_begun(frame));
        painter.grid(&scale, &[0.0, 0.5, 1.0], percent);
        let floor = vec![scale.pixel(0.0); begun.0.len()];
        painter.band(&frame.edges(painter), &floor, &heights(&begun, &scale, 1.0), Colour::of_option(frame.option));
    },
    figures: |frame, buckets| vec![("Begun", percent(buckets.highest(&share_begun(frame))))],
};

/// At the end of each bucket of the frame. It counts from the start of the span, also when zoomed in.
fn share_begun(frame: &Frame) -> Column {
    let whole = &frame.results.charts[frame.option].series;
    let batches = frame.results.answer.options[frame.option].requests.arrived.max(1) as f64;
    let mut total = 0.0;
    let mut add = |(bucket, rate): (usize, &f32)| {
        total += f64::from(*rate) * (whole.edge(bucket + 1) - whole.edge(bucket)).as_seconds();
        (total / batches).min(1.0) as f32
    };
    let shares: Vec<f32> = whole.rate.0.iter().enumerate().map(&mut add).collect();
    Column((0..frame.series.buckets()).map(|bucket| shares[whole.bucket_at(frame.series.edge(bucket))]).collect())
}

fn title(frame: &Frame, what: &str) -> String {
    format!("{}: {what}", frame.results.answer.options[frame.option].name)
}

fn level(frame: &Frame, buckets: &Buckets, gauge: &str) -> f64 {
    frame.series.gauge(gauge).map_or(0.0, |column| buckets.highest(column))
}

fn count(frame: &Frame, buckets: &Buckets, gauge: &str) -> String {
    significant(level(frame, buckets, gauge), 3)
}

fn time(frame: &Frame, buckets: &Buckets, gauge: &str) -> String {
    Time::from_seconds(level(frame, buckets, gauge)).rounded()
}

fn highest(frame: &Frame, gauge: &str) -> f64 {
    frame.all_series().filter_map(|series| series.gauge(gauge)).map(Column::max).fold(0.0, f64::max)
}

fn draw_counts(frame: &Frame, painter: &Painter, areas: &[(&str, Colour)]) {
    draw(frame, painter, areas, 1.0, "");
}

fn draw_times(frame: &Frame, painter: &Painter, gauge: &str) {
    let units = [(86_400.0, " d"), (3600.0, " h"), (60.0, " min")];
    let (seconds, unit) =
        units.into_iter().find(|(seconds, _)| highest(frame, gauge) >= 2.0 * seconds).unwrap_or((1.0, " s"));
    draw(frame, painter, &[(gauge, Colour::BACKEND)], seconds, unit);
}

/// The first area is the tallest, and later ones are drawn over it.
fn draw(frame: &Frame, painter: &Painter, areas: &[(&str, Colour)], divisor: f64, unit: &str) {
    let ticks = round_ticks(highest(frame, areas[0].0) / divisor, 2, 1.0);
    let (scale, edges) = (Scale::linear((0.0, ticks[ticks.len() - 1]), painter.upward()), frame.edges(painter));
    painter.grid(&scale, &ticks, |tick| significant(tick, 3) + unit);
    for (column, colour) in areas.iter().filter_map(|(gauge, colour)| Some((frame.series.gauge(gauge)?, *colour))) {
        painter.band(&edges, &vec![scale.pixel(0.0); column.0.len()], &heights(column, &scale, 1.0 / divisor), colour);
    }
}
