//! Lowers a stack of charts so that it is in view without scrolling, where the window has room for that.

use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{Element, ResizeObserver};

use super::painter::MARGINS;
use super::picture::all;
use crate::browser::callback;
use crate::state::State;

/// Below this share of its height a plot says too little.
const LOWEST: f64 = 0.24;
const STEP: f64 = 0.02;
/// On a phone the charts are scrolled to in any case.
const NARROWEST_WINDOW: f64 = 860.0;

#[derive(Clone, Copy)]
pub struct Fit {
    /// Of their own heights, at which the plots are drawn.
    share: RwSignal<f64>,
    /// The share is that for the present results. Drawing waits for this, so that it is done once.
    pub is_ready: Signal<bool>,
}

fn fitting_share(plots: &Element, present: f64) -> Option<f64> {
    let window = window();
    plots.closest(".workbench").ok()??;
    if window.inner_width().ok()?.as_f64()? < NARROWEST_WINDOW {
        return Some(1.0);
    }
    let bottom = plots.get_bounding_client_rect().bottom() + window.scroll_y().ok()?;
    let spare = window.inner_height().ok()?.as_f64()? - bottom;
    let plotted = |canvas: &Element| (canvas.get_bounding_client_rect().height() - MARGINS).max(0.0);
    let height: f64 = all(plots, "figure canvas").iter().map(plotted).sum();
    // In whole pixels, so that rounding in the layout cannot make it flutter between two steps.
    let (room, full_height) = ((height + spare).round(), (height / present).round());
    (height > 0.0).then(|| ((room / full_height / STEP).floor() * STEP).clamp(LOWEST, 1.0))
}

impl Fit {
    pub fn full_height() -> Self {
        Self { share: RwSignal::new(1.0), is_ready: true.into() }
    }

    pub fn to_the_window(state: State, plots: NodeRef<Div>) -> Self {
        let results = move || state.results.read().as_ref().map(|results| Arc::as_ptr(results).addr());
        let (share, fitted) = (RwSignal::new(1.0), RwSignal::new(None));
        let fit = move || {
            let Some(present) = share.try_get_untracked() else { return };
            let fitting = plots.get_untracked().and_then(|plots| fitting_share(&plots, present));
            fitting.filter(|fitting| *fitting != present).into_iter().for_each(|fitting| share.set(fitting));
            fitted.set(untrack(results));
        };
        Effect::new(move || {
            state.results.track();
            // After the effects that lay the charts out.
            queue_microtask(fit);
        });
        let listener = window_event_listener(leptos::ev::resize, move |_| fit());
        let observer = ResizeObserver::new(&callback(move |_| request_animation_frame(fit))).ok();
        observer.iter().zip(document().query_selector("main").ok().flatten()).for_each(|(it, main)| it.observe(&main));
        let observer = StoredValue::new_local(observer);
        on_cleanup(move || {
            listener.remove();
            observer.try_with_value(|observer| observer.iter().for_each(ResizeObserver::disconnect));
        });
        Self { share, is_ready: Memo::new(move |_| fitted.get() == results()).into() }
    }

    pub fn lowered(self, height: f64) -> f64 {
        MARGINS + (height - MARGINS).max(0.0) * self.share.get()
    }
}
