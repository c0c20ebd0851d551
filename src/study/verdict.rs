//! The answer in a sentence.

use serde::Serialize;

use super::choice::{Ground, closest, costs_more, rival};
use crate::report::Report;
use crate::scenario::Target;
use crate::units::{Money, Quantity, grouped, percent, spelled_ms};

/// A percentile needs this many requests beyond it before it says much (the rule of three).
const REQUESTS_IN_THE_TAIL: f64 = 3.0;
/// A price whose margin is over this share of it, and these dollars, is only "about" that.
const VAGUE_SHARE: f64 = 0.01;
const VAGUE_DOLLARS: f64 = 0.02;
/// A headline passes over a saving of under these dollars, if there is a larger one to tell of.
const TRIFLE: f64 = 0.1;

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
    /// Within the margins, the winner could be another.
    pub too_close: bool,
    pub headline: String,
    pub detail: String,
    /// For each option, why it lost, unless it won or just costs more.
    pub reasons: Vec<Option<String>>,
    pub target: Target,
}

/// "about $12.40 a month", or "$58.89 on top of a $65.22 month"
pub(super) fn cost(report: &Report) -> String {
    let bill = &report.bill;
    let about = if f64::from(bill.margin) > (VAGUE_SHARE * report.cost()).max(VAGUE_DOLLARS) { "about " } else { "" };
    match bill.one_off.map(Money::to_cents) {
        Some(added) => format!("{about}{added} on top of a {} month", bill.shown_total() - added),
        None => format!("{about}{} {}", bill.shown_total(), bill.period()),
    }
}

/// With how far real months vary, where that matters.
fn cost_and_spread(report: &Report) -> String {
    let which = if report.bill.monthly.is_some() { "most months" } else { "most runs" };
    let spread = report.bill.material_spread().map(|[low, high]| format!(" ({which} {low} to {high})"));
    cost(report) + &spread.unwrap_or_default()
}

fn reason(report: &Report) -> &str {
    report.target.misses.first().map_or("", |miss| &miss.reason)
}

/// Why `other` lost to `best`, to follow "costs the same".
fn tie_break(best: &Report, other: &Report, target: &Target) -> String {
    let reason = match Ground::between(best, other) {
        Some(Ground::Errors) => format!("it drops {} of its requests", percent(other.runs.error_share)),
        Some(Ground::Latency) => format!("its {} is {}", target.latency[0].name(), spelled_ms(other.runs.latency_ms)),
        Some(Ground::ColdShare) => format!("{} of its requests are cold", percent(other.runs.cold_share)),
        Some(Ground::Change) => "it is no better than what you have".into(),
        Some(Ground::Warming | Ground::Settings) => "it is more to set up".into(),
        Some(Ground::Caveats) => "it rests on a retiring product or an unconfirmed rule".into(),
        Some(Ground::FreeTier) => "it uses more of the free tier".into(),
        None => return "and it does no better".into(),
    };
    format!("but {reason}")
}

fn goal(best: &Report, target: &Target) -> String {
    let (within, whose) = (target.latency[0].within().spelled(), if target.is_an_examples { "the" } else { "your" });
    let sounds_a_vowel = within.starts_with('8') || ["11 ", "18 "].iter().any(|start| within.starts_with(start));
    match target.automatic {
        _ if !best.has_users() && best.background.is_some() => format!("{whose} deadline"),
        true if target.cold.is_some() => format!("{whose} target for cold requests"),
        false if !target.is_an_examples => format!("your {within} target"),
        _ => format!("{} {within} target", if sounds_a_vowel { "an" } else { "a" }),
    }
}

impl Verdict {
    /// `options` is not empty.
    pub fn new(target: &Target, options: &[Report]) -> Self {
        Self::with_slack(target, options, 1.0)
    }

    /// Takes first figures at their word. Their margins would make ties that the settled ones are about to undo.
    pub fn provisional(target: &Target, options: &[Report]) -> Self {
        Self::with_slack(target, options, 0.0)
    }

    /// The margins count `slack` times.
    fn with_slack(target: &Target, options: &[Report], slack: f64) -> Self {
        let closest = closest(options, slack);
        let (best, limit) = (&options[closest], target.latency[0]);
        let is_other = |(index, it): &(usize, &Report)| *index != closest && !it.is_baseline;
        let others: Vec<&Report> = options.iter().enumerate().filter(is_other).map(|(_, it)| it).collect();
        let (goal, needed) = (goal(best, target), (REQUESTS_IN_THE_TAIL / (1.0 - limit.share())).round());
        let is_only_background = !best.has_users() && best.background.is_some();
        let (finding, (headline, detail)) = if !is_only_background && (best.runs.requests as f64) < needed {
            let seen = grouped(best.runs.requests as f64);
            let played = if best.runs.requests > best.users.arrived { " in all that was played" } else { "" };
            let headline = format!(
                "Too few requests to tell: the {} needs {needed}, and there were {seen}{played}.",
                limit.name()
            );
            (
                Finding::TooFewRequests,
                (headline, format!("On these requests “{}” leads, at {}.", best.name, cost(best))),
            )
        } else if best.target.met {
            (Finding::Met, praise(best, options, &others, target, slack))
        } else if others.is_empty() {
            let headline = format!("This setup misses {goal}: {}.", reason(best));
            (Finding::NoneMeets, (headline, format!("It costs {}.", cost_and_spread(best))))
        } else {
            let headline =
                format!("No option meets {goal}. “{}” comes closest, at {}.", best.name, cost_and_spread(best));
            (Finding::NoneMeets, (headline, format!("It misses because {}.", reason(best))))
        };
        let winner = (finding == Finding::Met).then_some(closest);
        let doubt = rival(options).filter(|_| finding != Finding::TooFewRequests && slack > 0.0).map(|rival| {
            match &options[rival] {
                edgy if !edgy.target.is_clear => {
                    format!("Too close to call: “{}”, at {}, is on the edge of {goal}.", edgy.name, cost(edgy))
                }
                rival => format!(
                    "Too close to call: “{}” and “{}” both meet {goal}, for {}.",
                    best.name,
                    rival.name,
                    cost(best)
                ),
            }
        });
        let too_close = doubt.is_some();
        let (headline, detail) = match doubt {
            Some(doubt) => (doubt, headline.replacen("Choose ", "On these figures, choose ", 1)),
            None => (headline, detail),
        };
        let why_lost = |(index, it): (usize, &Report)| match it.target.met {
            false => Some(format!("Misses: {}", reason(it))),
            true if it.is_baseline || index == closest || costs_more(it, best, slack) => None,
            true => Some(format!("Costs the same, {}", tie_break(best, it, target))),
        };
        Self {
            finding,
            winner,
            closest,
            too_close,
            headline,
            detail: [&[detail], &best.caveats[..]].concat().join(" ").trim().into(),
            reasons: options.iter().enumerate().map(why_lost).collect(),
            target: target.clone(),
        }
    }
}

/// The saving is on the first option, which is the setup of today where there is one, or else on the next cheapest.
fn praise(winner: &Report, options: &[Report], others: &[&Report], target: &Target, slack: f64) -> (String, String) {
    let (name, price, goal) = (&winner.name, cost_and_spread(winner), goal(winner, target));
    let choice = if target.is_an_examples {
        format!("In this example “{name}” wins")
    } else {
        format!("Choose “{name}”")
    };
    let cheapest =
        |test: &dyn Fn(&Report) -> bool| others.iter().copied().filter(|it| test(it)).min_by_key(|it| it.bill.total());
    let is_dearer = |other: &Report| other.target.met && !other.is_baseline && costs_more(other, winner, slack);
    let saving = |other: &Report| other.bill.shown_total() - winner.bill.shown_total();
    let is_much_dearer = |other: &Report| is_dearer(other) && f64::from(saving(other)) >= TRIFLE;
    let tied = cheapest(&|other| other.target.met && !is_dearer(other));
    let headline = match (options.iter().find(|it| it.is_baseline), options.first().filter(|it| is_dearer(it))) {
        (Some(usual), _) if saving(usual) <= Money::default() => {
            let (month, added) = (usual.bill.shown_total(), winner.bill.shown_total() - usual.bill.shown_total());
            let period = if usual.bill.monthly.is_some() { format!("a {month} month") } else { month.to_string() };
            format!("With the one-off traffic, “{name}” meets {goal}. It adds {added} to {period}.")
        }
        _ if others.is_empty() => format!("This setup meets {goal} for {price}."),
        (_, first) => match first.or(cheapest(&is_much_dearer)).or(cheapest(&is_dearer)) {
            Some(dearer) => {
                format!("{choice}: it meets {goal} for {price}, {} less than “{}”.", saving(dearer), dearer.name)
            }
            None if tied.is_some() => format!("{choice}: it meets {goal} for {price}."),
            None => format!("{choice}: it alone meets {goal}, for {price}."),
        },
    };
    let missing = match cheapest(&|other| !other.target.met) {
        Some(other) => {
            let link = if saving(other) > Money::default() { "and" } else { "but" };
            format!("“{}” costs {}, {link} {}.", other.name, cost(other), reason(other))
        }
        None if others.is_empty() => String::new(),
        None => "Every option meets it.".into(),
    };
    let tie = tied.map(|other| {
        let within = if saving(other) == Money::default() { "" } else { " within the margin" };
        format!(" “{}” costs the same{within}, {}.", other.name, tie_break(winner, other, target))
    });
    (headline, missing + &tie.unwrap_or_default())
}
