//! A canvas that stays sharp, and redraws when its size, the theme or its data changes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::{ev, html};
use plotters::prelude::{IntoDrawingArea, RGBColor};
use plotters_canvas::CanvasBackend;
use tepid::scenario::view;
use web_sys::{CssStyleDeclaration, ResizeObserver};

use super::Colour;
use super::painter::Painter;
use crate::browser::callback;

pub struct Theme {
    /// Device pixels to a CSS pixel.
    pub ratio: f64,
    pub font: String,
    styles: Option<CssStyleDeclaration>,
    /// Reading a style can force a layout, so each is read once.
    colours: RefCell<BTreeMap<Colour, RGBColor>>,
}

impl Theme {
    fn read() -> Self {
        let styles = document().body().and_then(|body| window().get_computed_style(&body).ok()?);
        let font = styles.as_ref().and_then(|styles| styles.get_property_value("font-family").ok()).unwrap_or_default();
        Self { ratio: window().device_pixel_ratio(), font, styles, colours: RefCell::default() }
    }

    pub fn rgb(&self, colour: Colour) -> RGBColor {
        *self.colours.borrow_mut().entry(colour).or_insert_with(|| {
            let hex = self.styles.as_ref().and_then(|styles| styles.get_property_value(colour.0).ok());
            let number = hex.and_then(|hex| u32::from_str_radix(hex.trim().trim_start_matches('#'), 16).ok());
            let [_, red, green, blue] = number.unwrap_or_default().to_be_bytes();
            RGBColor(red, green, blue)
        })
    }
}

/// How charts are shown.
#[derive(Clone, Copy)]
pub struct Display {
    /// The screen's pixel ratio and colours, kept up to date.
    theme: RwSignal<Theme, LocalStorage>,
    /// One choice for every chart, as a reader who needs one table needs them all.
    pub as_tables: RwSignal<bool>,
}

impl Display {
    pub fn get() -> Self {
        expect_context()
    }

    pub fn follow(wanted: view::Theme) -> Self {
        let dark = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        let query = dark.clone();
        let apply = move || {
            let system = if query.as_ref().is_some_and(|it| it.matches()) { "dark" } else { "light" };
            let name = if wanted == view::Theme::Auto { system } else { wanted.name() };
            document().document_element().map(|root| root.set_attribute("data-theme", name));
            Theme::read()
        };
        let theme = RwSignal::new_local(apply());
        window_event_listener(ev::resize, move |_| {
            if theme.read_untracked().ratio != window().device_pixel_ratio() {
                theme.set(Theme::read());
            }
        });
        if let Some(dark) = dark {
            dark.set_onchange(Some(&callback(move |_| theme.set(apply()))));
        }
        Self { theme, as_tables: RwSignal::new(false) }
    }
}

#[component]
pub fn Canvas(
    /// In CSS pixels. The width is the parent's.
    #[prop(into)]
    height: Signal<f64>,
    /// What the chart shows, for a screen reader.
    #[prop(into)]
    label: Signal<String>,
    draw: Box<dyn Fn(&Painter) + Send>,
) -> impl IntoView {
    let (theme, canvas) = (Display::get().theme, NodeRef::<html::Canvas>::new());
    let width = RwSignal::new(0.0);
    Effect::new(move || {
        let Some(element) = canvas.get() else { return };
        let measure = move || {
            let measured = canvas.try_get_untracked().flatten().map(|canvas| f64::from(canvas.client_width()));
            if let Some(measured) = measured.filter(|measured| width.try_get_untracked() != Some(*measured)) {
                width.try_set(measured);
            }
        };
        measure();
        if let Ok(observer) = ResizeObserver::new(&callback(move |_| measure())) {
            observer.observe(&element);
            let observer = StoredValue::new_local(observer);
            on_cleanup(move || observer.try_with_value(ResizeObserver::disconnect).unwrap_or_default());
        }
    });
    Effect::new(move || {
        let (width, height, theme) = (width.get(), height.get(), theme.read());
        let Some(canvas) = canvas.get().filter(|_| width > 0.0) else { return };
        // Setting the size also clears the canvas.
        canvas.set_width((width * theme.ratio).round() as u32);
        canvas.set_height((height * theme.ratio).round() as u32);
        if let Some(backend) = CanvasBackend::with_canvas_object(canvas) {
            draw(&Painter { area: backend.into_drawing_area(), theme: &theme, width, height });
        }
    });
    view! { <canvas node_ref=canvas role="img" aria-label=label style:height=move || format!("{}px", height.get()) /> }
        .into_any()
}
