//! The winning option over a grid of two knobs.

use plotters::style::text_anchor::HPos;
use tepid::study::sweep::{Point, Stop, Sweep};

use super::Colour;
use super::painter::Painter;
use super::sweep::label_stops;
use crate::widgets::Rows;

/// The room around the cells, for the labels of the axes.
pub const TOP: f64 = 20.0;
pub const BOTTOM: f64 = 40.0;
pub const LEFT: f64 = 72.0;
pub const HEIGHT: f64 = 360.0;

/// Row by row from the top. A cell is None until it has been run.
pub fn cells(sweep: &Sweep) -> Vec<(&Stop, Vec<Option<&Point>>)> {
    let [across, up] = &sweep.axes[..] else { return Vec::new() };
    let at = |x: &Stop, y: &Stop| sweep.points.iter().find(|point| point.at[0] == *x && point.at[1] == *y);
    up.stops.iter().rev().map(|y| (y, across.stops.iter().map(|x| at(x, y)).collect())).collect()
}

pub fn rows(sweep: &Sweep) -> Rows {
    let [across, up] = &sweep.axes[..] else { return Rows::new() };
    let winner =
        |point: Option<&Point>| point.map_or("", |it| it.winner.map_or("none", |it| &sweep.options[it])).into();
    let row =
        |(y, points): (&Stop, Vec<_>)| [y.label.clone()].into_iter().chain(points.into_iter().map(winner)).collect();
    let corner = format!("{} down, {} across", up.label, across.label);
    let headings = [corner].into_iter().chain(across.stops.iter().map(|stop| stop.label.clone())).collect();
    [headings].into_iter().chain(cells(sweep).into_iter().map(row)).collect()
}

pub fn draw(sweep: &Sweep, painter: &Painter) {
    let [across, up] = &sweep.axes[..] else { return };
    let width = (painter.width - LEFT) / across.stops.len() as f64;
    let height = (HEIGHT - TOP - BOTTOM) / up.stops.len() as f64;
    painter.text(&up.label, (0.0, TOP / 2.0), HPos::Left, Colour::MUTED);
    painter.axis_label(&across.label, LEFT.midpoint(painter.width), HEIGHT - 9.0);
    label_stops(&across.stops, painter, (LEFT + width / 2.0, HEIGHT - BOTTOM + 10.0), width);
    for (row, (y, points)) in cells(sweep).into_iter().enumerate() {
        let top = TOP + height * row as f64;
        painter.text(&y.label, (LEFT - 8.0, top + height / 2.0), HPos::Right, Colour::MUTED);
        for (column, point) in points.into_iter().enumerate().filter_map(|(column, it)| Some((column, it?))) {
            let left = LEFT + width * column as f64;
            let colour = point.winner.map_or(Colour::GRID, Colour::of_option);
            painter.rectangle((left + 1.0, left + width - 1.0), (top + 1.0, top + height - 1.0), colour);
        }
    }
}
