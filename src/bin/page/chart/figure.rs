//! A chart with its title, which can also be read as a table or saved as a picture.

use leptos::prelude::*;

use super::{Canvas, Display, Painter, picture};
use crate::state::State;
use crate::widgets::{Rows, text_table};

#[component]
pub fn Figure(
    #[prop(into)] title: Signal<String>,
    #[prop(into)] height: Signal<f64>,
    draw: Box<dyn Fn(&Painter) + Send>,
    /// What `draw` shows, in figures.
    rows: Box<dyn Fn() -> Rows + Send>,
    /// Goes at the other end of the title's line.
    #[prop(optional)]
    aside: Option<AnyView>,
) -> impl IntoView {
    let as_table = Display::get().as_tables;
    view! {
        <figure class:as-table=as_table>
            <figcaption><strong>{title}</strong>{aside}</figcaption>
            <Canvas height label=title draw />
            {move || as_table.get().then(|| text_table(title.get(), rows()))}
        </figure>
    }
    .into_any()
}

/// Ends the toolbar of a `.card` that holds figures.
#[component]
pub fn FigureTools(legend: AnyView) -> impl IntoView {
    let (state, as_tables) = (State::get(), Display::get().as_tables);
    view! {
        <ul class="legend" class:unseen=as_tables>{legend}</ul>
        <div class="tools">
            <button aria-pressed=move || as_tables.get().to_string() title="Show the charts as tables" on:click=move |_| as_tables.update(|on| *on = !*on)>
                "Table"
            </button>
            <button aria-label="Save as PNG" title="Save as PNG" disabled=as_tables on:click=move |event| picture::save(&event_target(&event), state)>
                "PNG"
            </button>
        </div>
    }
    .into_any()
}
