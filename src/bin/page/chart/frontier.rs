//! Every setup that a search tried, by cost and latency.

use tepid::study::search::Search;
use tepid::units::{Money, spelled_ms};

use super::Colour;
use super::painter::{GUTTER, Paint, Painter};
use super::scale::{Scale, latency_ticks, round_ticks};
use super::sweep::dollars;
use crate::widgets::Rows;

pub fn rows(search: &Search) -> Rows {
    let mut tried = search.tried.clone();
    tried.sort_by(|a, b| a.0.total_cmp(&b.0));
    let row = |(cost, latency)| vec![Money::from(cost).to_string(), spelled_ms(latency)];
    [["Cost", "Latency"].map(String::from).into()].into_iter().chain(tried.into_iter().map(row)).collect()
}

pub fn draw(search: &Search, painter: &Painter) {
    let target = search.answer.verdict.target.latency[0].within_ms;
    let mut frontier: Vec<(f64, f64)> =
        search.answer.options.iter().map(|it| (it.cost(), it.runs.latency_ms)).collect();
    let best = frontier[0];
    frontier.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Setups far dearer than the whole frontier would squeeze it against the axis.
    let costs = round_ticks(frontier[frontier.len() - 1].0 * 1.5, (painter.width / 110.0) as u32 + 1, 0.25);
    let latencies = || search.tried.iter().map(|(_, ms)| *ms).filter(|ms| *ms > 0.0);
    let ticks = latency_ticks(latencies().fold(target, f64::min), latencies().fold(target, f64::max));
    let x = Scale::linear((0.0, costs[costs.len() - 1]), (GUTTER + 8.0, painter.width - 8.0));
    let y = Scale::log((ticks[0], ticks[ticks.len() - 1]), (painter.height - 24.0, 9.0));
    let at = |&(cost, latency): &(f64, f64)| (x.pixel(cost), y.pixel(latency));
    painter.grid(&y, &ticks, spelled_ms);
    costs.iter().for_each(|cost| painter.axis_label(&dollars(*cost), x.pixel(*cost), painter.height - 10.0));
    painter.dashed_line((GUTTER, y.pixel(target)), (painter.width, y.pixel(target)), Colour::INK);
    let in_view = search.tried.iter().filter(|(cost, _)| *cost <= costs[costs.len() - 1]);
    in_view.for_each(|setup| painter.dot(at(setup), 3.0, Paint(Colour::MUTED, 0.3)));
    painter.line(frontier.iter().map(at), Colour::INK);
    frontier.iter().for_each(|setup| painter.dot(at(setup), 3.5, Colour::INK));
    if search.answer.verdict.winner.is_some() {
        painter.dot(at(&best), 6.0, Colour::of_option(2));
    }
}
