//! Charts that share one time axis, one cursor and one zoom.

use leptos::ev::PointerEvent;
use leptos::html::Div;
use leptos::prelude::*;
use tepid::sim::Series;
use tepid::units::Time;

use super::Canvas;
use super::painter::{GUTTER, Painter};
use super::scale::{Scale, time_ticks};
use crate::share::SavePicture;
use crate::state::{Results, State, Window};

const SHORTEST_WINDOW: Time = Time(200_000);
/// A drag shorter than this is a click.
const LEAST_DRAG_PIXELS: f64 = 6.0;

/// Where the pointer is, as a share of the axis.
#[derive(Clone, Copy)]
struct Cursor(RwSignal<Option<f64>>);

fn visible(state: State, results: &Results) -> Window {
    state.zoom_within(results.plan.span).unwrap_or((Time::ZERO, results.plan.span))
}

/// Shows `length` around `middle`, kept inside the span.
fn look_at(state: State, middle: Time, length: Time) {
    let span = untrack(|| state.with_results(|results| results.plan.span));
    let length = length.max(SHORTEST_WINDOW).round_up_to(Time::MILLISECOND);
    let from = (middle - length.scaled(0.5)).min(span - length).max(Time::ZERO).round_down_to(Time::MILLISECOND);
    state.zoom.set((length < span).then_some((from, from + length)));
}

/// The middle of the bucket in which the most requests waited for a boot, other than at the very start.
fn coldest_moment(results: &Results, window: Window) -> Option<Time> {
    let buckets = (0..results.charts.len()).filter_map(|option| results.series(option, window)).flat_map(|series| {
        series
            .cold
            .0
            .iter()
            .enumerate()
            .map(move |(bucket, cold)| (bucket > 0, *cold as u64, series.edge(bucket) + series.edge(bucket + 1)))
    });
    buckets.filter(|(_, cold, _)| *cold > 0).max().map(|(.., doubled)| doubled.scaled(0.5))
}

#[component]
pub fn Timeline(legend: AnyView, children: Children) -> impl IntoView {
    let (state, plots) = (State::get(), NodeRef::<Div>::new());
    let (cursor, drag_start) = (RwSignal::new(None), RwSignal::new(None::<f64>));
    provide_context(Cursor(cursor));
    let window = Memo::new(move |_| state.with_results(|results| visible(state, results)));
    let is_zoomed = Memo::new(move |_| state.with_results(|results| state.zoom_within(results.plan.span).is_some()));
    let coldest = Memo::new(move |_| state.with_results(|results| coldest_moment(results, window.get())));
    let change = move |middle: f64, length: f64| {
        let (from, to) = window.get_untracked();
        look_at(state, from + Time(((to - from).as_micros() * middle) as i64), (to - from).scaled(length));
    };
    let axis_width = move || plots.get_untracked().map_or(1.0, |plots| f64::from(plots.client_width()) - GUTTER);
    let share_at = move |event: &PointerEvent| {
        let left = plots.get_untracked().map_or(0.0, |plots| plots.get_bounding_client_rect().left());
        ((f64::from(event.client_x()) - left - GUTTER) / axis_width()).clamp(0.0, 1.0)
    };
    let press = move |event: PointerEvent| {
        if let Some(plots) = plots.get_untracked().filter(|_| event.button() == 0) {
            plots.set_pointer_capture(event.pointer_id()).ok();
            cursor.set(Some(share_at(&event)));
            drag_start.set(Some(share_at(&event)));
        }
    };
    let release = move |event: PointerEvent| {
        let end = share_at(&event);
        if let Some(start) =
            drag_start.write().take().filter(|start| (end - start).abs() * axis_width() > LEAST_DRAG_PIXELS)
        {
            change(start.midpoint(end), (end - start).abs());
        }
    };
    let show_cold_start = move |_| {
        let (from, to) = window.get_untracked();
        let length = (to - from).scaled(1.0 / 30.0).min(Time::HOUR).max((to - from).scaled(1.0 / 300.0));
        if let Some(moment) = coldest.get_untracked() {
            look_at(state, moment, length);
        }
    };
    let percent = |share: f64| format!("{}%", share * 100.0);
    let selection = move || drag_start.get().zip(cursor.get()).map(|(a, b)| (a.min(b), (a - b).abs()));
    let axis = move |painter: &Painter| {
        let scale = Scale::time(window.get(), painter.across());
        for (at, label) in
            time_ticks(window.get(), state.with_results(|results| results.plan.start), (painter.width - GUTTER) / 90.0)
        {
            painter.axis_label(&label, scale.pixel(at.as_micros()), 10.0);
        }
    };
    view! {
        <div class="toolbar">
            <div class="zoom" role="group" aria-label="Zoom">
                <button aria-label="Zoom in" on:click=move |_| change(0.5, 0.25)>"+"</button>
                <button aria-label="Zoom out" disabled=move || !is_zoomed.get() on:click=move |_| change(0.5, 4.0)>"−"</button>
                <button aria-label="Earlier" disabled=move || !is_zoomed.get() on:click=move |_| change(0.0, 1.0)>"←"</button>
                <button aria-label="Later" disabled=move || !is_zoomed.get() on:click=move |_| change(1.0, 1.0)>"→"</button>
                <button disabled=move || !is_zoomed.get() on:click=move |_| state.zoom.set(None)>"Show all"</button>
                <button disabled=move || coldest.read().is_none() on:click=show_cold_start>"Find a cold start"</button>
            </div>
            <ul class="legend">{legend}</ul>
            <SavePicture />
        </div>
        <div
            class="plots"
            node_ref=plots
            style:--gutter=format!("{GUTTER}px")
            on:pointerdown=press
            on:pointermove=move |event| cursor.set(Some(share_at(&event)))
            on:pointerup=release
            on:pointercancel=move |_| drag_start.set(None)
            on:pointerleave=move |event| if event.pointer_type() == "mouse" { cursor.set(None) }
            on:dblclick=move |_| state.zoom.set(None)
        >
            {children()}
            <Canvas height=20.0 label="Time axis" draw=Box::new(axis) />
            <div class="overlay">
                <div class="cursor" hidden=move || cursor.read().is_none() style:left=move || percent(cursor.get().unwrap_or(0.0)) />
                {move || selection().map(|(left, width)| view! { <div class="selection" style:left=percent(left) style:width=percent(width) /> })}
            </div>
        </div>
        <p class="hint">"Drag across the charts to zoom, down to single instances. Double-click to see it all again."</p>
    }
}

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

    pub fn time_scale(&self, painter: &Painter) -> Scale {
        Scale::time(self.window, painter.across())
    }

    /// The horizontal position of each bucket's edge.
    pub fn edges(&self, painter: &Painter) -> Vec<f64> {
        let scale = self.time_scale(painter);
        (0..=self.series.buckets()).map(|bucket| scale.pixel(self.series.edge(bucket).as_micros())).collect()
    }
}

/// One kind of chart over time.
pub struct TimeChart {
    pub title: fn(&Frame) -> String,
    pub height: fn(&Frame) -> f64,
    pub draw: fn(&Frame, &Painter),
    /// The figures of one bucket, shown at the cursor.
    pub readout: fn(&Frame, usize) -> String,
}

impl TimeChart {
    pub fn of_option(&'static self, option: usize) -> AnyView {
        let (state, Cursor(cursor)) = (State::get(), expect_context());
        fn in_frame<T: Default>(state: State, option: usize, read: impl FnOnce(&Frame) -> T) -> T {
            state.with_results(|results| {
                let window = visible(state, results);
                results
                    .series(option, window)
                    .map(|series| read(&Frame { results, option, series, window }))
                    .unwrap_or_default()
            })
        }
        let title = Memo::new(move |_| in_frame(state, option, self.title));
        let height = Memo::new(move |_| in_frame(state, option, self.height));
        let readout = move || {
            let share = cursor.get()?;
            in_frame(state, option, |frame| {
                let (from, to) = frame.window;
                let bucket = frame.series.bucket_at(from + (to - from).scaled(share));
                let start = frame.series.edge(bucket);
                let clock =
                    start.clock(frame.results.plan.start.0, (frame.series.edge(bucket + 1) - start).min(Time::HOUR));
                Some(format!("{clock} · {}", (self.readout)(frame, bucket)))
            })
        };
        let draw = move |painter: &Painter| in_frame(state, option, |frame| (self.draw)(frame, painter));
        view! {
            <figure>
                <figcaption><strong>{title}</strong><span class="readout">{readout}</span></figcaption>
                <Canvas height label=title draw=Box::new(draw) />
            </figure>
        }
        .into_any()
    }
}
