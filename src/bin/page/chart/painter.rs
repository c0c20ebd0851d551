//! Drawing in CSS pixels on a bitmap of device pixels.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_canvas::CanvasBackend;

use super::Colour;
use super::canvas::Theme;
use super::scale::Scale;

/// Room at the left for the labels of the vertical axis.
pub const GUTTER: f64 = 48.0;
/// Room above and below a plot together, for its outermost labels.
pub const MARGINS: f64 = 14.0;
const FONT_SIZE: f64 = 11.0;

/// A colour and its opacity.
#[derive(Clone, Copy)]
pub struct Paint(pub Colour, pub f64);

impl From<Colour> for Paint {
    fn from(colour: Colour) -> Self {
        Self(colour, 1.0)
    }
}

/// The canvas backend fails only if the canvas is lost, when there is nothing to draw on; so errors are dropped.
pub struct Painter<'a> {
    pub(super) area: DrawingArea<CanvasBackend, Shift>,
    pub(super) theme: &'a Theme,
    pub width: f64,
    pub height: f64,
}

impl Painter<'_> {
    fn device(&self, (x, y): (f64, f64)) -> (i32, i32) {
        ((x * self.theme.ratio).round() as i32, (y * self.theme.ratio).round() as i32)
    }

    fn style(&self, Paint(colour, opacity): Paint) -> RGBAColor {
        self.theme.rgb(colour).mix(opacity)
    }

    /// At least one device pixel each way.
    pub fn rectangle(&self, (left, right): (f64, f64), (top, bottom): (f64, f64), paint: impl Into<Paint>) {
        let (from, to) = (self.device((left, top)), self.device((right, bottom)));
        let corners = [from, (to.0.max(from.0 + 1), to.1.max(from.1 + 1))];
        self.area.draw(&Rectangle::new(corners, self.style(paint.into()).filled())).ok();
    }

    pub fn dashed_line(&self, from: (f64, f64), to: (f64, f64), colour: Colour) {
        let (dash, style) = ((4.0 * self.theme.ratio) as u32, self.stroke(colour.into()));
        self.area
            .draw(&plotters::element::DashedPathElement::new([from, to].map(|it| self.device(it)), dash, dash, style))
            .ok();
    }

    fn stroke(&self, paint: Paint) -> ShapeStyle {
        self.style(paint).stroke_width(self.theme.ratio.round().max(1.0) as u32)
    }

    /// The corners of a stepped line. Level runs are merged, as each point costs a call into the browser.
    fn steps(&self, edges: &[f64], heights: &[f64]) -> Vec<(i32, i32)> {
        let mut points: Vec<(i32, i32)> = Vec::new();
        for (edge, &height) in edges.windows(2).zip(heights) {
            let (start, end) = (self.device((edge[0], height)), self.device((edge[1], height)));
            match points.last_mut() {
                Some(last) if last.1 == end.1 => *last = end,
                _ => points.extend([start, end]),
            }
        }
        points
    }

    /// Fills between two stepped lines, with a step between each pair of `edges`.
    pub fn band(&self, edges: &[f64], lower: &[f64], upper: &[f64], paint: impl Into<Paint>) {
        if lower != upper {
            let mut points = self.steps(edges, upper);
            points.extend(self.steps(edges, lower).into_iter().rev());
            self.area.draw(&Polygon::new(points, self.style(paint.into()).filled())).ok();
        }
    }

    pub fn stepped_line(&self, edges: &[f64], heights: &[f64], paint: impl Into<Paint>) {
        self.area.draw(&PathElement::new(self.steps(edges, heights), self.stroke(paint.into()))).ok();
    }

    pub fn line(&self, points: impl Iterator<Item = (f64, f64)>, colour: Colour) {
        let style = self.style(colour.into()).stroke_width((1.5 * self.theme.ratio).round() as u32);
        self.area.draw(&PathElement::new(points.map(|point| self.device(point)).collect::<Vec<_>>(), style)).ok();
    }

    pub fn dot(&self, at: (f64, f64), radius: f64, paint: impl Into<Paint>) {
        let radius = (radius * self.theme.ratio).round() as u32;
        self.area.draw(&Circle::new(self.device(at), radius, self.style(paint.into()).filled())).ok();
    }

    pub fn text(&self, text: &str, at: (f64, f64), align: HPos, colour: Colour) {
        let font = (self.theme.font.as_str(), FONT_SIZE * self.theme.ratio).into_font();
        let style = font.color(&self.theme.rgb(colour)).pos(Pos::new(align, VPos::Center));
        self.area.draw_text(text, &style, self.device(at)).ok();
    }

    /// The room for a plot, from left to right.
    pub fn across(&self) -> (f64, f64) {
        (GUTTER, self.width)
    }

    /// The room for a plot, from bottom to top, that leaves space for the outermost labels.
    pub fn upward(&self) -> (f64, f64) {
        (self.height - MARGINS / 2.0, MARGINS / 2.0)
    }

    /// A labelled grid line at each tick or, where they are too close for that, at the first and the last.
    pub fn grid(&self, scale: &Scale, ticks: &[f64], label: impl Fn(f64) -> String) {
        let steps = ticks.len().saturating_sub(1).max(1);
        let is_crowded = (scale.pixels.0 - scale.pixels.1).abs() < FONT_SIZE * steps as f64;
        for &tick in ticks.iter().step_by(if is_crowded { steps } else { 1 }) {
            let y = scale.pixel(tick);
            self.rectangle(self.across(), (y, y), Colour::GRID);
            self.text(&label(tick), (GUTTER - 8.0, y), HPos::Right, Colour::MUTED);
        }
    }

    /// A generous guess, as measuring forces a layout.
    pub fn text_width(text: &str) -> f64 {
        text.len() as f64 * FONT_SIZE * 0.6
    }

    /// A label under a horizontal axis, moved inward where it would be cut off.
    pub fn axis_label(&self, text: &str, x: f64, y: f64) {
        let half = Self::text_width(text) / 2.0;
        self.text(text, (x.clamp(half, (self.width - half).max(half)), y), HPos::Center, Colour::MUTED);
    }
}
