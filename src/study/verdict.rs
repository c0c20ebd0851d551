//! The answer in a sentence: the cheapest option that meets the target.

use serde::Serialize;

use crate::report::{Estimate, Report, mean};
use crate::scenario::Target;
use crate::sort;
use crate::units::{Money, Quantity, grouped};

/// A percentile needs this many requests beyond it before it says much (the rule of three).
const REQUESTS_IN_THE_TAIL: f64 = 3.0;
const LEAST_RUNS_FOR_A_RANGE: usize = 3;
const HALF_A_CENT: f64 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Met,
    NoneMeets,
    TooFewRequests,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    pub finding: Finding,
    /// The position of the option to choose.
    pub winner: Option<usize>,
    /// The winner or, where there is none, the option that comes closest.
    pub closest: usize,
    /// Over repeated seeds or in an estimate, the winner's range overlaps the target's limit or another option's.
    pub too_close: bool,
    pub headline: String,
    pub detail: String,
    pub target: Target,
}

/// "$12.40 a month"
fn price(report: &Report) -> String {
    format!("{} {}", report.bill.shown_total(), report.bill.period())
}

/// The price, with "about" before that of an estimate.
pub(super) fn cost(report: &Report) -> String {
    let about = if report.estimate.is_some() { "about " } else { "" };
    format!("{about}{}", price(report))
}

fn reason(report: &Report) -> &str {
    report.target.misses.first().map_or("", |miss| &miss.reason)
}

/// The positions of the options, best first. Of those that cost exactly the same, the one that uses less of the free
/// tier is better, and then the earlier.
fn ranking(options: &[Report]) -> Vec<usize> {
    sort::order(options.len(), &|a, b| {
        let (a, b) = (&options[a], &options[b]);
        let worst = a.target.misses.first().zip(b.target.misses.first());
        let by_miss = worst.map_or(b.target.met.cmp(&a.target.met), |(a, b)| a.compare(b));
        by_miss
            .then(a.runs.cost().total_cmp(&b.runs.cost()))
            .then(a.bill.without_free_tier.cmp(&b.bill.without_free_tier))
    })
}

/// The cheapest option that meets the target, if any does.
pub(super) fn winner(options: &[Report]) -> Option<usize> {
    ranking(options).first().copied().filter(|best| options[*best].target.met)
}

/// Whether `level` lies within two standard errors of the mean of `values`.
fn straddles(values: &[f64], level: f64) -> bool {
    let (count, middle) = (values.len() as f64, mean(values));
    let variance = values.iter().map(|value| (value - middle) * (value - middle)).sum::<f64>() / (count - 1.0);
    values.len() >= LEAST_RUNS_FOR_A_RANGE && (middle - level).abs() < 2.0 * (variance / count).sqrt()
}

/// Why other seeds, or the exact run, could well give another winner, if they could.
fn doubt(best: &Report, others: &[&Report], target: &Target, goal: &str) -> Option<String> {
    let on_the_edge = |it: &Report| straddles(&it.runs.slow_shares, 1.0 - target.latency[0].share());
    let could_win =
        |it: &&&Report| on_the_edge(it) && (!best.target.met || it.runs.cost() < best.runs.cost() - HALF_A_CENT);
    if let Some(edgy) = Some(&best).filter(|it| on_the_edge(it)).or_else(|| others.iter().find(could_win)) {
        return Some(format!("Too close to call: “{}”, at {}, is on the edge of {goal}.", edgy.name, cost(edgy)));
    }
    // Options see the same traffic in each run, so it is the range of their difference that counts.
    let rival = others.first().filter(|rival| rival.target.met)?;
    let gaps: Vec<f64> = rival.runs.costs.iter().zip(&best.runs.costs).map(|(rival, best)| rival - best).collect();
    let ranges_overlap = best.estimate.zip(rival.estimate).is_some_and(|(best, rival)| rival.low < best.high);
    ((ranges_overlap || straddles(&gaps, 0.0)) && gaps.iter().any(|gap| gap.abs() > 4.0 * HALF_A_CENT)).then(|| {
        let price = price(best);
        format!("Too close to call: “{}” and “{}” both meet {goal}, for about {price}.", best.name, rival.name)
    })
}

impl Verdict {
    /// `options` is not empty.
    pub fn new(target: &Target, options: &[Report]) -> Self {
        let ranking = ranking(options);
        let best = &options[ranking[0]];
        let others: Vec<&Report> = ranking[1..].iter().map(|&index| &options[index]).collect();
        let limit = target.latency[0];
        let needed = (REQUESTS_IN_THE_TAIL / (1.0 - limit.share())).round();
        let only_background =
            best.runs.requests == 0 && best.background.is_some_and(|work| work.on_time + work.missed > 0);
        let goal = match (only_background, target.automatic) {
            (true, _) => "your deadline".into(),
            (false, true) if target.cold.is_some() => "your target for cold requests".into(),
            (false, true) => format!("a {} target", limit.within().spelled()),
            (false, false) => format!("your {} target", limit.within().spelled()),
        };
        let (finding, (headline, detail)) = if !only_background && (best.runs.requests as f64) < needed {
            let seen = grouped(best.runs.requests as f64);
            let headline =
                format!("Too few requests to tell: the {} needs {needed}, and there were {seen}.", limit.name());
            let detail = format!("Simulate a longer time. On these requests “{}” leads, at {}.", best.name, cost(best));
            (Finding::TooFewRequests, (headline, detail))
        } else if best.target.met {
            (Finding::Met, praise(best, &options[0], &others, &goal))
        } else if others.is_empty() {
            (
                Finding::NoneMeets,
                (format!("This setup misses {goal}: {}.", reason(best)), format!("It costs {}.", cost(best))),
            )
        } else {
            let headline = format!("No option meets {goal}. “{}” comes closest, at {}.", best.name, cost(best));
            (Finding::NoneMeets, (headline, format!("It misses because {}.", reason(best))))
        };
        let winner = (finding == Finding::Met).then_some(ranking[0]);
        let doubt = doubt(best, &others, target, &goal).filter(|_| finding != Finding::TooFewRequests);
        let (too_close, runs) = (doubt.is_some(), &best.runs);
        let (headline, mut detail) = doubt.map_or((headline.clone(), detail), |doubt| (doubt, headline));
        if runs.count() > 1 {
            let requests = grouped(runs.requests as f64);
            detail += &format!(
                " Judged on {requests} requests in {} runs; the figures shown are of the first.",
                runs.count()
            );
        }
        if let Some(caution) = Estimate::caution(options.iter().filter_map(|report| report.estimate)) {
            detail += &format!(" {caution}");
        }
        Self {
            finding,
            winner,
            closest: ranking[0],
            too_close,
            headline,
            detail: detail.trim().into(),
            target: target.clone(),
        }
    }
}

/// The saving is on the first option, which is the setup of today where there is one, or else on the next cheapest.
fn praise(winner: &Report, first: &Report, others: &[&Report], goal: &str) -> (String, String) {
    let (name, price) = (&winner.name, cost(winner));
    let Some(runner_up) = others.first() else {
        return (format!("This setup meets {goal} for {price}."), String::new());
    };
    let saving = |other: &Report| other.bill.shown_total() - winner.bill.shown_total();
    let headline = match [first].iter().chain(others).find(|other| other.target.met && saving(other) > Money::default())
    {
        Some(dearer) => {
            format!("Choose “{name}”: it meets {goal} for {price}, {} less than “{}”.", saving(dearer), dearer.name)
        }
        None if runner_up.target.met => format!("Choose “{name}”: it meets {goal} for {price}."),
        None => format!("Choose “{name}”: it alone meets {goal}, for {price}."),
    };
    let is_tied = runner_up.target.met && saving(runner_up) <= Money::default();
    let tie = if is_tied { format!(" “{}” meets it for the same price.", runner_up.name) } else { String::new() };
    let misser = others.iter().filter(|other| !other.target.met).min_by_key(|other| other.bill.total());
    let detail = misser.map_or("Every option meets it.".into(), |other| {
        let link = if other.bill.shown_total() > winner.bill.shown_total() { "and" } else { "but" };
        format!("“{}” costs {}, {link} {}.", other.name, cost(other), reason(other))
    });
    (headline, detail + &tie)
}
