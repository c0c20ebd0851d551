//! The kinds of chart that the first tab can show for each option.

use leptos::prelude::*;
use tepid::backend::gauge;

use super::{Colour, TimeChart, backend, fleet, key};
use crate::state::Results;

enum Needs {
    Gauge(&'static str),
    Backlog,
    Instances,
}

pub struct ChartChoice {
    /// Its name in a link, which must never change.
    pub name: &'static str,
    pub label: &'static str,
    needs: Needs,
    pub chart: &'static TimeChart,
}

const fn choice(name: &'static str, label: &'static str, needs: Needs, chart: &'static TimeChart) -> ChartChoice {
    ChartChoice { name, label, needs, chart }
}

/// The first that a scenario has is shown at first.
pub static CHOICES: [ChartChoice; 7] = [
    choice("work", "Work done", Needs::Backlog, &backend::WORK_DONE),
    choice("hot-entity", "Hot entity", Needs::Gauge(gauge::HOT_WAIT_SECONDS), &backend::HOT_ENTITY),
    choice("database", "Database", Needs::Gauge(gauge::DATABASE_CLIENTS), &backend::DATABASE),
    choice("workers", "Pipeline workers", Needs::Gauge(gauge::PAID_WORKERS), &backend::WORKERS),
    choice("lag", "Pipeline lag", Needs::Gauge(gauge::LAG_SECONDS), &backend::LAG),
    choice("bigtable", "Bigtable", Needs::Gauge(gauge::BIGTABLE_NODES), &backend::BIGTABLE),
    choice("instances", "Instances", Needs::Instances, &fleet::FLEET),
];

impl ChartChoice {
    pub fn is_in(&self, results: &Results, option: usize) -> bool {
        results.charts.get(option).is_some_and(|charts| match self.needs {
            Needs::Gauge(gauge) => charts.series.gauge(gauge).is_some(),
            Needs::Backlog => results.is_only_backlog(),
            Needs::Instances => true,
        })
    }

    pub fn legend(&self) -> AnyView {
        match self.needs {
            Needs::Instances => fleet::legend(),
            Needs::Gauge(gauge::PAID_WORKERS) => {
                [key(Colour::ACTIVE, "", "Busy"), key(Colour::IDLE_BILLED, "", "Idle, billed")].into_any()
            }
            _ => ().into_any(),
        }
    }
}
