//! The bill as bars, one for each line, on a scale that all options share.

use plotters::style::text_anchor::HPos;
use tepid::pricing::Line;
use tepid::units::Money;

use super::Colour;
use super::painter::{Paint, Painter};
use super::scale::Scale;
use crate::state::Results;
use crate::widgets::Rows;

const ROW: f64 = 36.0;

pub fn height(lines: usize) -> f64 {
    ROW * lines.max(1) as f64
}

/// What the line would cost with nothing free.
fn list_cost(line: &Line) -> f64 {
    line.quantity * f64::from(line.rate) / f64::from(line.per)
}

fn paid_by_free_tier(line: &Line) -> Money {
    (Money::from(list_cost(line)) - line.amount).to_cents().max(Money::default())
}

pub fn rows(results: &Results, option: usize) -> Rows {
    let row = |(line, amount): (&Line, Money)| {
        vec![line.label.clone(), amount.to_string(), paid_by_free_tier(line).to_string()]
    };
    let lines =
        results.answer.options.get(option).into_iter().flat_map(|it| it.bill.lines.iter().zip(it.bill.shown_amounts()));
    [["Line", "You pay", "The free tier pays"].map(String::from).into()].into_iter().chain(lines.map(row)).collect()
}

pub fn draw(results: &Results, option: usize, painter: &Painter) {
    let Some(report) = results.answer.options.get(option) else { return };
    let dearest =
        results.answer.options.iter().flat_map(|report| &report.bill.lines).map(list_cost).fold(0.01, f64::max);
    let (scale, colour) = (Scale::linear((0.0, dearest), (0.0, painter.width)), Colour::of_option(option));
    if report.bill.lines.is_empty() {
        painter.text("Nothing is billed", (0.0, 9.0), HPos::Left, Colour::MUTED);
    }
    for (index, (line, amount)) in report.bill.lines.iter().zip(report.bill.shown_amounts()).enumerate() {
        let top = ROW * index as f64;
        let free = Some(paid_by_free_tier(line)).filter(|free| *free > Money::default());
        let brief = format!("{}: {amount}", line.label);
        let whole = free.map(|free| format!("{brief}, after {free} free"));
        let text = whole.filter(|whole| Painter::text_width(whole) <= painter.width).unwrap_or(brief);
        painter.text(&text, (0.0, top + 8.0), HPos::Left, Colour::INK);
        painter.rectangle((0.0, scale.pixel(list_cost(line))), (top + 17.0, top + 30.0), Paint(colour, 0.22));
        painter.rectangle((0.0, scale.pixel(line.amount.into())), (top + 17.0, top + 30.0), colour);
    }
}
