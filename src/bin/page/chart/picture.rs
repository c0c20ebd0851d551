//! Saves a card's charts as one PNG. Their titles and legend are HTML on the page, so they are drawn in here.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, DomRect, Element, HtmlCanvasElement};

use crate::browser::download;
use crate::state::State;

const MARGIN: f64 = 20.0;
const LINE_HEIGHT: f64 = 22.0;
const SWATCH: f64 = 10.0;
const SWATCH_ROOM: f64 = 16.0;

/// Saves the `.card` that holds `inside`.
pub fn save(inside: &Element, state: State) {
    let Ok(Some(card)) = inside.closest(".card") else { return };
    let title = untrack(|| state.with_results(|results| results.plan.title.clone()));
    // Drawing fails only if the canvas is lost, when there is no picture to save.
    if let Ok(address) = draw(&card, &title).and_then(|canvas| canvas.to_data_url()) {
        download(&format!("{}-{}.png", state.file_stem(), state.tab.get_untracked().name()), &address);
    }
}

pub(super) fn all(inside: &Element, selector: &str) -> Vec<Element> {
    let Ok(found) = inside.query_selector_all(selector) else { return Vec::new() };
    (0..found.length()).filter_map(|index| found.get(index)?.dyn_into().ok()).collect()
}

fn style(element: &Element, property: &str) -> String {
    let styles = window().get_computed_style(element).ok().flatten();
    styles.and_then(|styles| styles.get_property_value(property).ok()).unwrap_or_default()
}

fn font_of(element: &Element) -> String {
    ["font-weight", "font-size", "font-family"].map(|property| style(element, property)).join(" ")
}

/// Writes from left to right, and starts a new line at the edge.
struct Pen {
    context: CanvasRenderingContext2d,
    width: f64,
    x: f64,
    y: f64,
}

impl Pen {
    fn new_line(&mut self) {
        if self.x > 0.0 {
            (self.x, self.y) = (0.0, self.y + LINE_HEIGHT);
        }
    }

    /// Gives the start of the room that it takes for `text` and `extra` pixels.
    fn take_room(&mut self, text: &str, extra: f64) -> Result<(f64, f64), JsValue> {
        let needed = self.context.measure_text(text)?.width() + extra;
        if self.x + needed > self.width {
            self.new_line();
        }
        self.x += needed;
        Ok((self.x - needed, self.y + LINE_HEIGHT / 2.0))
    }

    fn paragraph(&mut self, text: &str, font: &str) -> Result<(), JsValue> {
        self.context.set_font(font);
        for word in text.split_inclusive(' ').take(60) {
            let (x, y) = self.take_room(word, 0.0)?;
            self.context.fill_text_with_max_width(word, x, y, self.width)?;
        }
        self.new_line();
        Ok(())
    }

    fn legend_entry(&mut self, entry: &Element) -> Result<(), JsValue> {
        let label = entry.text_content().unwrap_or_default();
        self.context.set_font(&font_of(entry));
        let (x, y) = self.take_room(&label, 2.0 * SWATCH_ROOM)?;
        self.context.fill_text(&label, x + SWATCH_ROOM, y)?;
        for swatch in all(entry, ".swatch") {
            let height = swatch.get_bounding_client_rect().height();
            self.context.save();
            self.context.set_fill_style_str(&style(&swatch, "color"));
            self.context.set_global_alpha(style(&swatch, "opacity").parse().unwrap_or(1.0));
            self.context.fill_rect(x, y - height / 2.0, SWATCH, height);
            if style(&swatch, "border-top-style") == "dashed" {
                self.context.clear_rect(x + SWATCH / 2.0 - 1.0, y - height, 2.0, 2.0 * height);
            }
            self.context.restore();
        }
        Ok(())
    }

    /// Gives the height of what it wrote.
    fn heading(&mut self, card: &Element, title: &str) -> Result<f64, JsValue> {
        (self.x, self.y) = (0.0, 0.0);
        self.context.set_text_baseline("middle");
        self.context.set_fill_style_str(&style(card, "color"));
        self.paragraph(title, &format!("600 17px {}", style(card, "font-family")))?;
        for heading in all(card, "h3") {
            self.paragraph(&heading.text_content().unwrap_or_default(), &font_of(&heading))?;
        }
        all(card, ".legend li").iter().try_for_each(|entry| self.legend_entry(entry))?;
        self.new_line();
        Ok(self.y + MARGIN / 2.0)
    }
}

fn draw(card: &Element, title: &str) -> Result<HtmlCanvasElement, JsValue> {
    let pieces = all(card, "canvas, figcaption > :not(.readout)");
    // On the page the time axis follows the scrolling.
    card.class_list().add_1("pictured")?;
    let boxes: Vec<DomRect> = pieces.iter().map(Element::get_bounding_client_rect).collect();
    card.class_list().remove_1("pictured")?;
    let least = |edge: fn(&DomRect) -> f64| boxes.iter().map(edge).fold(f64::INFINITY, f64::min);
    let (left, top) = (least(|it| it.left()), least(|it| it.top()));
    let (width, height) = (-least(|it| -it.right()) - left, -least(|it| -it.bottom()) - top);

    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    let mut pen = Pen { context: context.clone(), width, x: 0.0, y: 0.0 };
    // The first writing only measures: setting the size clears the canvas.
    let (heading, ratio) = (pen.heading(card, title)?, window().device_pixel_ratio());
    let size = (width + 2.0 * MARGIN, heading + height + 2.0 * MARGIN);
    canvas.set_width((size.0 * ratio) as u32);
    canvas.set_height((size.1 * ratio) as u32);
    context.scale(ratio, ratio)?;
    context.translate(MARGIN, MARGIN)?;
    pen.heading(card, title)?;

    for (piece, place) in pieces.iter().zip(&boxes) {
        // On whole device pixels, so that the charts stay sharp.
        let [x, y] = [place.left() - left, heading + place.top() - top].map(|at| (at * ratio).round() / ratio);
        if let Some(chart) = piece.dyn_ref::<HtmlCanvasElement>() {
            let [width, height] = [chart.width(), chart.height()].map(|pixels| f64::from(pixels) / ratio);
            context.draw_image_with_html_canvas_element_and_dw_and_dh(chart, x, y, width, height)?;
        } else {
            context.set_font(&font_of(piece));
            let text = piece.text_content().unwrap_or_default();
            context.fill_text_with_max_width(&text, x, y + place.height() / 2.0, place.width() + 1.0)?;
        }
    }
    context.set_global_composite_operation("destination-over")?;
    context.set_fill_style_str(&style(card, "background-color"));
    context.fill_rect(-MARGIN, -MARGIN, size.0, size.1);
    Ok(canvas)
}
