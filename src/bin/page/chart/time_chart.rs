//! One chart of a timeline: its picture, the figures at the cursor, and its table.

use std::ops::Range;

use leptos::prelude::*;
use tepid::sim::{Column, Series};
use tepid::units::{Time, grouped};

use super::fit::Fit;
use super::scale::{Scale, time_ticks};
use super::timeline::{Cursor, visible};
use super::{Figure, Painter};
use crate::state::{Results, State, Window};
use crate::widgets::Rows;

const MOST_ROWS: f64 = 30.0;

/// One option's series in the visible window.
pub struct Frame<'a> {
    pub results: &'a Results,
    pub option: usize,
    pub series: &'a Series,
    pub window: Window,
}

impl Frame<'_> {
    /// The series of every option, for a scale that they share.
    pub fn all_series(&self) -> impl Iterator<Item = &Series> {
        (0..self.results.charts.len()).filter_map(|option| self.results.series(option, self.window))
    }

    /// The figure for dropped requests, where there are any.
    pub fn dropped(&self, buckets: &Buckets) -> Option<(&'static str, String)> {
        (self.series.dropped.max() > 0.0).then(|| ("Dropped", grouped(buckets.sum(&self.series.dropped))))
    }

    pub fn time_scale(&self, painter: &Painter) -> Scale {
        Scale::time(self.window, painter.across())
    }

    /// The horizontal position of each bucket's edge.
    pub fn edges(&self, painter: &Painter) -> Vec<f64> {
        let scale = self.time_scale(painter);
        (0..=self.series.buckets()).map(|bucket| scale.pixel(self.series.edge(bucket).as_micros())).collect()
    }
}

/// Neighbouring buckets of a series: the one at the cursor, or those of a table's row.
pub struct Buckets(Range<usize>);

impl Buckets {
    pub fn sum(&self, column: &Column) -> f64 {
        column.0[self.0.clone()].iter().copied().map(f64::from).sum()
    }

    pub fn mean(&self, column: &Column) -> f64 {
        self.sum(column) / self.0.len() as f64
    }

    /// NaN if no bucket has a figure.
    pub fn highest(&self, column: &Column) -> f64 {
        column.0[self.0.clone()].iter().copied().fold(f32::NAN, f32::max).into()
    }
}

/// One kind of chart over time.
pub struct TimeChart {
    pub title: fn(&Frame) -> String,
    pub height: fn(&Frame) -> f64,
    pub draw: fn(&Frame, &Painter),
    /// Each with its name. Every stretch of a frame has the same names.
    pub figures: fn(&Frame, &Buckets) -> Vec<(&'static str, String)>,
}

fn in_frame<T: Default>(state: State, option: usize, read: impl FnOnce(&Frame) -> T) -> T {
    state.with_results(|results| {
        let window = visible(state, results);
        let series = results.series(option, window);
        series.map(|series| read(&Frame { results, option, series, window })).unwrap_or_default()
    })
}

fn clock(Frame { results, series, .. }: &Frame, Buckets(buckets): &Buckets) -> String {
    let start = series.edge(buckets.start);
    start.clock(results.plan.start.0, (series.edge(buckets.end) - start).min(Time::HOUR))
}

impl TimeChart {
    /// `share` is the cursor's place along the window.
    fn readout(&self, frame: &Frame, share: f64) -> String {
        let (from, to) = frame.window;
        let bucket = frame.series.bucket_at(from + (to - from).scaled(share));
        let buckets = Buckets(bucket..bucket + 1);
        // A phone has room for about four.
        let figures = (self.figures)(frame, &buckets).into_iter().enumerate();
        let figures = figures.filter(|(index, (_, figure))| *index == 0 || figure != "0").map(|(_, it)| it);
        figures.fold(clock(frame, &buckets), |text, (name, it)| format!("{text} · {} {it}", name.to_lowercase()))
    }

    fn rows(&self, frame: &Frame) -> Rows {
        let (series, (from, to)) = (frame.series, frame.window);
        // Rounding must not put a round moment into the bucket that ends at it.
        let ticks =
            time_ticks(frame.window, frame.results.plan.start, MOST_ROWS).into_iter().map(|(at, _)| at + Time(1));
        let mut starts: Vec<usize> = [from].into_iter().chain(ticks).map(|at| series.bucket_at(at)).collect();
        starts.push(series.bucket_at(to - Time(1)) + 1);
        starts.dedup();
        let mut rows = Rows::new();
        for buckets in starts.windows(2).map(|pair| Buckets(pair[0]..pair[1])) {
            let (names, figures): (Vec<_>, Vec<_>) = (self.figures)(frame, &buckets).into_iter().unzip();
            if rows.is_empty() {
                rows.push(["From"].into_iter().chain(names).map(String::from).collect());
            }
            rows.push([vec![clock(frame, &buckets)], figures].concat());
        }
        rows
    }

    pub fn of_option(&'static self, option: usize) -> AnyView {
        let (state, Cursor(cursor), fit): (_, _, Fit) = (State::get(), expect_context(), expect_context());
        let readout = move || cursor.get().map(|share| in_frame(state, option, |frame| self.readout(frame, share)));
        view! {
            <Figure
                title=Memo::new(move |_| in_frame(state, option, self.title))
                height=Memo::new(move |_| fit.lowered(in_frame(state, option, self.height)))
                draw=Box::new(move |painter| if fit.is_ready.get() { in_frame(state, option, |frame| (self.draw)(frame, painter)) })
                rows=Box::new(move || in_frame(state, option, |frame| self.rows(frame)))
                aside=view! { <span class="readout">{readout}</span> }.into_any()
            />
        }
        .into_any()
    }
}
