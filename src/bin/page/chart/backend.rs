//! The levels of the backends over time. Each chart appears only for an option that has its backend.

use tepid::backend::gauge;
use tepid::sim::Column;
use tepid::units::{Time, significant};

use super::Colour;
use super::fleet::heights;
use super::painter::Painter;
use super::scale::{Scale, round_ticks};
use super::time_chart::{Buckets, Frame, TimeChart};

const HEIGHT: f64 = 96.0;

pub struct BackendChart {
    pub name: &'static str,
    /// The gauge that it needs.
    pub gauge: &'static str,
    pub legend: &'static [(Colour, &'static str)],
    pub chart: TimeChart,
}

pub static CHARTS: [BackendChart; 5] = [
    BackendChart {
        name: "Hot entity",
        gauge: gauge::HOT_WAIT_SECONDS,
        legend: &[],
        chart: TimeChart {
            title: |frame| title(frame, "longest wait for the hot entity"),
            height: |_| HEIGHT,
            draw: |frame, painter| draw_times(frame, painter, gauge::HOT_WAIT_SECONDS),
            figures: |frame, buckets| vec![("Wait", time(frame, buckets, gauge::HOT_WAIT_SECONDS))],
        },
    },
    BackendChart {
        name: "Database",
        gauge: gauge::DATABASE_CLIENTS,
        legend: &[],
        chart: TimeChart {
            title: |frame| title(frame, "clients in the database"),
            height: |_| HEIGHT,
            draw: |frame, painter| draw_counts(frame, painter, &[(gauge::DATABASE_CLIENTS, Colour::BACKEND)]),
            figures: |frame, buckets| vec![("Clients", count(frame, buckets, gauge::DATABASE_CLIENTS))],
        },
    },
    BackendChart {
        name: "Pipeline workers",
        gauge: gauge::PAID_WORKERS,
        legend: &[(Colour::ACTIVE, "Busy"), (Colour::IDLE_BILLED, "Idle, billed")],
        chart: TimeChart {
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
        },
    },
    BackendChart {
        name: "Pipeline lag",
        gauge: gauge::LAG_SECONDS,
        legend: &[],
        chart: TimeChart {
            title: |frame| title(frame, "pipeline lag"),
            height: |_| HEIGHT,
            draw: |frame, painter| draw_times(frame, painter, gauge::LAG_SECONDS),
            figures: |frame, buckets| vec![("Lag", time(frame, buckets, gauge::LAG_SECONDS))],
        },
    },
    BackendChart {
        name: "Bigtable",
        gauge: gauge::BIGTABLE_NODES,
        legend: &[],
        chart: TimeChart {
            title: |frame| title(frame, "Bigtable nodes"),
            height: |_| HEIGHT,
            draw: |frame, painter| draw_counts(frame, painter, &[(gauge::BIGTABLE_NODES, Colour::BACKEND)]),
            figures: |frame, buckets| vec![("Nodes", count(frame, buckets, gauge::BIGTABLE_NODES))],
        },
    },
];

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
