//! Lowers a stack of charts so that it is in view without scrolling, where the window has room for that.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{Element, ResizeObserver};

use super::picture::all;
use crate::browser::callback;
use crate::state::State;

/// Below this share of its height a chart says too little.
const LOWEST: f64 = 0.36;
const STEP: f64 = 0.02;
/// On a phone the charts are scrolled to in any case.
const NARROWEST_WINDOW: f64 = 860.0;

/// The share of their own heights that charts over time are drawn at.
#[derive(Clone, Copy)]
pub struct Fit(pub RwSignal<f64>);

fn fitting(plots: &Element, present: f64) -> Option<f64> {
    let window = window();
    plots.closest(".workbench").ok()??;
    if window.inner_width().ok()?.as_f64()? < NARROWEST_WINDOW {
        return Some(1.0);
    }
    let bottom = plots.get_bounding_client_rect().bottom() + window.scroll_y().ok()?;
    let spare = window.inner_height().ok()?.as_f64()? - bottom;
    let charts: f64 = all(plots, "figure canvas").iter().map(|it| it.get_bounding_client_rect().height()).sum();
    // In whole pixels, so that rounding in the layout cannot make it flutter between two steps.
    let (room, full_height) = ((charts + spare).round(), (charts / present).round());
    (charts > 0.0).then(|| ((room / full_height / STEP).floor() * STEP).clamp(LOWEST, 1.0))
}

impl Fit {
    pub fn follow(self, state: State, plots: NodeRef<Div>) {
        let fit = move || {
            let Some((plots, present)) = plots.try_get_untracked().flatten().zip(self.0.try_get_untracked()) else {
                return;
            };
            if let Some(share) = fitting(&plots, present).filter(|share| *share != present) {
                self.0.set(share);
            }
        };
        Effect::new(move || {
            state.results.track();
            // After the effects that draw.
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
    }
}
