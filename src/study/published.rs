//! A source's figures beside Tepid's.

use super::Table;
use crate::report::Report;
use crate::scenario::{Measure, Published};
use crate::units::{Money, Time, percent, significant, spelled_ms};

/// `None` where the option has no such figure.
fn measure(published: &Published, report: &Report, span: Time) -> Option<String> {
    let bill = &report.bill;
    let lines = || bill.lines.iter().filter(|line| published.line.as_ref().is_none_or(|id| line.id == *id));
    let span = report.backlog.and_then(|it| it.drain_ms).map_or(span, |ms| Time::MILLISECOND.scaled(ms));
    let billed_days = if bill.monthly.is_some() { Time::MONTH } else { span }.per(Time::DAY);
    let number = |value: f64| significant(value, 3);
    Some(match published.measure {
        Measure::DollarsADay => {
            Money::from(f64::from(lines().map(|line| line.amount).sum::<Money>()) / billed_days).to_string()
        }
        Measure::UsageADay => number(lines().map(|line| line.quantity).sum::<f64>() / billed_days),
        Measure::InstanceHoursADay => number(report.instances.mean_billed * 24.0),
        Measure::MeanAlive => number(report.instances.mean_alive),
        Measure::MeanActive => number(report.instances.mean_active),
        Measure::ColdShare => percent(report.requests.cold_share),
        Measure::ErrorShare => percent(report.requests.error_share()),
        Measure::P99 => spelled_ms(report.latency_ms.p99),
        Measure::ItemsADay => number(report.backlog?.items_a_day),
        Measure::HotWritesASecond => number(report.backends.datastore?.hot_writes_a_second),
        Measure::BigtableNodes => number(report.backends.pipeline?.mean_bigtable_nodes),
        Measure::BusyWorkers => number(report.backends.pipeline?.mean_busy_workers),
    })
}

/// Each row starts with what it is about. Figures of an option that is gone are left out.
pub fn beside_published(figures: &[Published], options: &[Report], span: Time) -> Table {
    let row = |published: &Published| {
        let report = options.iter().find(|report| published.option.as_ref().is_none_or(|name| report.name == *name))?;
        let line = report.bill.lines.iter().find(|line| Some(&line.id) == published.line.as_ref());
        let what = line.map_or(String::new(), |line| format!(" ({})", line.label));
        let about = format!("{}: {}{what}", report.name, published.measure.label());
        Some(vec![about, published.figure.clone(), measure(published, report, span)?])
    };
    Table {
        caption: "Figure".into(),
        headings: vec!["Published", "Tepid"],
        rows: figures.iter().filter_map(row).collect(),
    }
}
