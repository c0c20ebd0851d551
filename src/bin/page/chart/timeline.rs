//! Charts that share one time axis, one cursor and one zoom.

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use tepid::scenario::view::Zoom;
use tepid::units::Time;

use super::cold_start::closer_look;
use super::fit::Fit;
use super::painter::{GUTTER, Painter};
use super::scale::{Scale, time_ticks};
use super::{Canvas, Display, FigureTools};
use crate::state::{Results, State, Window};

const SHORTEST_WINDOW: Time = Time(200_000);
/// A drag shorter than this is a click.
const LEAST_DRAG_PIXELS: f64 = 6.0;
/// How far an arrow key moves the cursor, as a share of the axis.
const KEY_STEP: f64 = 1.0 / 96.0;
/// How much closer each step of zoom looks.
const ZOOM_STEP: f64 = 4.0;

/// Where the cursor is, as a share of the axis.
#[derive(Clone, Copy)]
pub struct Cursor(pub RwSignal<Option<f64>>);

pub fn visible(state: State, results: &Results) -> Window {
    state.zoom_within(&results.plan).unwrap_or((Time::ZERO, results.plan.span))
}

/// Shows `length` around `middle`, kept inside the span.
fn look_at(state: State, middle: Time, length: Time) {
    let span = untrack(|| state.with_results(|results| results.plan.span));
    let length = length.max(SHORTEST_WINDOW).round_up_to(Time::MILLISECOND);
    let from = (middle - length.scaled(0.5)).min(span - length).max(Time::ZERO).round_down_to(Time::MILLISECOND);
    if length < span { state.zoom.set(Zoom::Window(from, from + length)) } else { state.show_all() }
}

#[component]
pub fn Timeline(
    legend: AnyView,
    /// Buttons that choose what is charted.
    #[prop(optional)]
    choices: Option<AnyView>,
    #[prop(optional)] fits_the_window: bool,
    children: Children,
) -> impl IntoView {
    let (state, plots) = (State::get(), NodeRef::<Div>::new());
    let (cursor, drag_start) = (RwSignal::new(None), RwSignal::new(None::<f64>));
    provide_context(Cursor(cursor));
    provide_context(if fits_the_window { Fit::to_the_window(state, plots) } else { Fit::full_height() });
    let as_tables = Display::get().as_tables;
    let window = Memo::new(move |_| state.with_results(|results| visible(state, results)));
    let is_zoomed = Memo::new(move |_| state.with_results(|results| state.zoom_within(&results.plan).is_some()));
    let is_pieced =
        Memo::new(move |_| state.with_results(|it| it.is_settled && it.charts.iter().any(|charts| charts.is_pieced)));
    let coldest = Memo::new(move |_| state.with_results(|results| closer_look(results, window.get())));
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
        if let Some(plots) = plots.get_untracked().filter(|_| event.button() == 0 && !as_tables.get_untracked()) {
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
    let on_key = move |event: KeyboardEvent| {
        let at = cursor.get_untracked().unwrap_or(0.5);
        let zoom = |length| {
            change(at, length);
            cursor.set(Some(0.5));
        };
        match event.key().as_str() {
            _ if as_tables.get_untracked() || event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowLeft" => cursor.set(Some((at - KEY_STEP).max(0.0))),
            "ArrowRight" => cursor.set(Some((at + KEY_STEP).min(1.0))),
            "+" | "=" => zoom(1.0 / ZOOM_STEP),
            "-" => zoom(ZOOM_STEP),
            "0" => state.show_all(),
            _ => return,
        }
        event.prevent_default();
    };
    let show_cold_start =
        move |_| coldest.get_untracked().map_or((), |(middle, length)| look_at(state, middle, length));
    let percent = |share: f64| format!("{}%", share * 100.0);
    let selection = move || drag_start.get().zip(cursor.get()).map(|(a, b)| (a.min(b), (a - b).abs()));
    let axis = move |painter: &Painter| {
        let (from, to) = window.get();
        let scale = Scale::time((from, to), painter.across());
        // The labels of a short window have seconds in them.
        let label_width = if to - from > Time::HOUR { 68.0 } else { 96.0 };
        let start = state.with_results(|results| results.plan.start);
        for (at, label) in time_ticks((from, to), start, (painter.width - GUTTER) / label_width) {
            painter.axis_label(&label, scale.pixel(at.as_micros()), 10.0);
        }
    };
    view! {
        <div class="toolbar">
            <div class="zoom" role="group" aria-label="Zoom">
                <button aria-label="Zoom in" on:click=move |_| change(0.5, 1.0 / ZOOM_STEP)>"+"</button>
                <button aria-label="Zoom out" disabled=move || !is_zoomed.get() on:click=move |_| change(0.5, ZOOM_STEP)>"−"</button>
                <button aria-label="Earlier" disabled=move || !is_zoomed.get() on:click=move |_| change(0.0, 1.0)>"←"</button>
                <button aria-label="Later" disabled=move || !is_zoomed.get() on:click=move |_| change(1.0, 1.0)>"→"</button>
                <button disabled=move || !is_zoomed.get() on:click=move |_| state.show_all()>"Show all"</button>
                <button disabled=move || coldest.read().is_none() on:click=show_cold_start>"Find a cold start"</button>
            </div>
            {choices}
            <FigureTools legend />
        </div>
        <div
            class="plots"
            class:as-table=as_tables
            tabindex="0"
            role="group"
            aria-label="Charts over time. The arrow keys move the cursor, plus and minus zoom, and zero shows all."
            on:keydown=on_key
            on:blur=move |_| cursor.set(None)
            node_ref=plots
            style:--gutter=format!("{GUTTER}px")
            on:pointerdown=press
            on:pointermove=move |event| cursor.set(Some(share_at(&event)))
            on:pointerup=release
            on:pointercancel=move |_| drag_start.set(None)
            on:pointerleave=move |event| if event.pointer_type() == "mouse" { cursor.set(None) }
            on:dblclick=move |_| state.show_all()
        >
            {children()}
            <div class="axis"><Canvas height=20.0 label="Time axis" draw=Box::new(axis) /></div>
            <div class="overlay">
                <div class="cursor" hidden=move || cursor.read().is_none() style:left=move || percent(cursor.get().unwrap_or(0.0)) />
                {move || selection().map(|(left, width)| view! { <div class="selection" style:left=percent(left) style:width=percent(width) /> })}
            </div>
        </div>
        <p class="hint" hidden=as_tables>
            {move || if is_pieced.get() { "Drag to zoom. This traffic is heavy, so the charts repeat the windows that were played, and have no finer detail. " } else { "This is one random stretch, and the table the mean month. Drag to zoom, down to single instances." }}
            <button class="link" hidden=move || !is_pieced.get() on:click=move |_| state.is_exact.set(true)>"Run it exactly"</button>
            <span class="keys">" Or use the keys ← → + − 0."</span>
        </p>
        <p class="hint" hidden=move || !as_tables.get()>
            "A row gives the mean of rates and instances, and the highest of peaks, times and levels. Zoom in for finer rows."
        </p>
    }
    .into_any()
}
