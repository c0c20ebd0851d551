//! Charts on canvases. Titles, legends and the cursor are HTML, so that moving the pointer redraws nothing.

mod backend;
pub mod bill;
mod canvas;
pub mod choice;
mod cold_start;
mod figure;
mod fit;
pub mod fleet;
pub mod frontier;
pub mod latency;
pub mod map;
mod painter;
mod picture;
mod scale;
pub mod sweep;
mod time_chart;
mod timeline;

use canvas::Canvas;
pub use canvas::Display;
pub use figure::{Figure, FigureTools};
use leptos::prelude::*;
pub use painter::Painter;
pub use time_chart::TimeChart;
pub use timeline::Timeline;

/// A colour, by the name of its variable in `www/styles/theme.css`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub &'static str);

impl Colour {
    pub const INK: Self = Self("--ink");
    pub const MUTED: Self = Self("--muted");
    pub const GRID: Self = Self("--grid");
    pub const STARTING: Self = Self("--starting");
    pub const ACTIVE: Self = Self("--active");
    pub const IDLE_BILLED: Self = Self("--idle-billed");
    pub const STOPPED_BILLED: Self = Self("--stopped-billed");
    pub const IDLE_FREE: Self = Self("--idle-free");
    pub const CONTENTION: Self = Self("--contention");
    pub const QUEUE: Self = Self("--queue");
    pub const BACKEND: Self = Self("--backend");
    pub const DROPPED: Self = Self("--danger");

    pub fn of_option(index: usize) -> Self {
        const NAMES: [&str; 7] =
            ["--option-1", "--option-2", "--option-3", "--option-4", "--option-5", "--option-6", "--option-7"];
        Self(NAMES[index % NAMES.len()])
    }

    pub fn css(self) -> String {
        format!("var({})", self.0)
    }
}

#[component]
pub fn Swatch(option: usize) -> impl IntoView {
    view! { <i class="swatch" style:color=Colour::of_option(option).css() /> }
}

/// One entry of a legend. `look` is a class: `line`, `dashed` or `pale`.
pub fn key(colour: Colour, look: &'static str, label: &'static str) -> AnyView {
    view! { <li><i class=format!("swatch {look}") style:color=colour.css() />{label}</li> }.into_any()
}
