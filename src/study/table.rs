//! The options side by side, as text that the page and the command line both show.

use crate::report::Report;
use crate::units::{Money, grouped, percent, significant, spelled_ms};

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// Heads the column of option names.
    pub caption: String,
    pub headings: Vec<&'static str>,
    /// In a comparison, one for each option, without its name.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// For a heading of a comparison that does not explain itself.
    pub fn meaning_of(heading: &str) -> Option<&'static str> {
        Some(match heading {
            "Give or take" => "How far the simulation's own chance may put the cost off. A cost is never under zero.",
            "No free tier" => "The cost if the platform's free allowance is already used up",
            "Cold requests" => "The share of requests that wait for an instance to boot",
            "Cold visits" => "The share of visits with at least one cold request",
            "Median" => "Half of the requests are answered within this time",
            "95th percentile" => "95 requests in 100 are answered within this time",
            "99th percentile" => "99 requests in 100 are answered within this time",
            "Instances billed" => "How many instances are being paid for, on average. 0.5 is one for half of the time.",
            _ => return None,
        })
    }
}

type Cell = fn(&Report) -> String;

fn latency(report: &Report, milliseconds: f64) -> String {
    shown(report.has_latency().then_some(milliseconds), spelled_ms)
}

fn shown<T>(figure: Option<T>, show: impl Fn(T) -> String) -> String {
    figure.map_or("–".into(), show)
}

pub(super) fn spelled_spread(report: &Report) -> String {
    let [low, high] = report.bill.spread.map(|amount| amount.to_string());
    if low == high { low } else { format!("{low} to {high}") }
}

/// Columns that would say nothing are left out.
pub fn comparison(options: &[Report]) -> Table {
    let any = |test: fn(&Report) -> bool| options.iter().any(test);
    let has_users = any(Report::has_users);
    let has_backlog = any(|it| it.backlog.is_some());
    let cost = if any(|it| it.bill.monthly.is_some()) { "A month" } else { "In all" };
    let spread = if any(|it| it.bill.monthly.is_some()) { "Most months" } else { "Most runs" };
    let columns: [(&str, bool, Cell); 17] = [
        (cost, true, |it| it.bill.shown_total().to_string()),
        ("Give or take", any(|it| it.bill.margin.to_cents() > Money::default()), |it| it.bill.margin.to_string()),
        (spread, any(|it| it.bill.material_spread().is_some()), spelled_spread),
        ("No free tier", any(|it| it.bill.without_free_tier != it.bill.shown_total()), |it| {
            it.bill.without_free_tier.to_string()
        }),
        ("Cold requests", has_users || !has_backlog, |it| percent(it.runs.cold_share)),
        ("Cold visits", any(|it| it.visits.is_some()), |it| shown(it.visits, |visits| percent(visits.cold_share))),
        ("Errors", any(|it| it.users.error_share() > 0.0), |it| percent(it.users.error_share())),
        ("Items a day", has_backlog, |it| shown(it.backlog, |backlog| significant(backlog.items_a_day, 3))),
        ("Drained in", has_backlog, |it| shown(it.backlog.and_then(|backlog| backlog.drain_ms), spelled_ms)),
        ("A million items", has_backlog, |it| {
            shown(it.backlog.and_then(|backlog| backlog.cost_a_million), |cost| cost.to_string())
        }),
        ("Pipeline lag", any(|it| it.backends.pipeline.is_some()), |it| {
            shown(it.backends.pipeline, |it| spelled_ms(it.max_lag_ms))
        }),
        ("Killed", any(|it| it.instances.killed > 0), |it| grouped(it.instances.killed as f64)),
        ("Late tasks", !has_backlog && any(|it| it.background.is_some()), |it| {
            shown(it.background, |work| percent(work.missed_share))
        }),
        ("Median", has_users, |it| latency(it, it.latency_ms.p50)),
        ("95th percentile", has_users && any(|it| it.runs.percentile == 95), |it| latency(it, it.latency_ms.p95)),
        ("99th percentile", has_users, |it| latency(it, it.latency_ms.p99)),
        ("Instances billed", true, |it| significant(it.instances.mean_billed, 2)),
    ];
    let kept = || columns.iter().filter(|(_, keep, _)| *keep);
    // Retries make the count of background requests differ between options.
    let count = |report: &Report| report.shown_requests().arrived;
    let caption = match options {
        [only] => format!("Requests: {}", grouped(count(only) as f64)),
        [first, ..] if options.iter().all(|it| count(it) == count(first)) => {
            format!("Same {} requests", grouped(count(first) as f64))
        }
        _ => "Option".into(),
    };
    Table {
        caption,
        headings: kept().map(|(heading, ..)| *heading).collect(),
        rows: options.iter().map(|report| kept().map(|(.., cell)| cell(report)).collect()).collect(),
    }
}
