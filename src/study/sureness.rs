//! How far the verdict can be trusted: by its margins, and over each assumption's plausible range.

use serde::Serialize;
use serde_json::Value;

use super::assumptions::Assumption;
use super::choice::{costs_more, winner};
use super::lab::{Lab, Subject};
use super::table::spelled_spread;
use super::{Answer, Table};
use crate::knob::Problem;
use crate::report::{Precision, Report};
use crate::scenario::{Document, Variant};
use crate::units::{percent, spelled_ms};

/// An end of a range that moves a figure by this share is worth telling of, whatever it does to the verdict.
const NOTABLE_CHANGE: f64 = 0.2;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sensitivity {
    pub path: String,
    pub label: String,
    /// The default and its range, in words.
    pub assumed: String,
    /// For each side on which the verdict changes within the range, a sentence that says where.
    pub flips: Vec<String>,
    /// Sentences for the ends at which the first or the leading option has a notably different cost or latency.
    pub effects: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sureness {
    /// The scenario's own.
    #[serde(flatten)]
    pub answer: Answer,
    pub assumptions: Vec<Sensitivity>,
}

impl Sureness {
    /// Each option's figures with their margins.
    pub fn ranges(&self) -> Table {
        let row = |it: &Report| {
            let latency = format!("{} ± {}", spelled_ms(it.runs.latency_ms), spelled_ms(it.margins.latency_ms));
            let target = match (it.target.is_clear, it.target.met) {
                (false, _) => "on the edge",
                (true, true) => "meets",
                (true, false) => "misses",
            };
            vec![
                it.name.clone(),
                format!("{} ± {}", it.bill.shown_total(), it.bill.margin),
                spelled_spread(it),
                if it.has_latency() { latency } else { "–".into() },
                format!("{} ± {}", percent(it.runs.cold_share), percent(it.margins.cold_share)),
                format!("{} ± {}", percent(it.runs.error_share), percent(it.margins.error_share)),
                target.into(),
            ]
        };
        let percentile = match self.answer.verdict.target.latency[0].percentile {
            50 => "Median",
            95 => "95th percentile",
            _ => "99th percentile",
        };
        let spread = if self.answer.options[0].bill.monthly.is_some() { "Most months" } else { "Most runs" };
        Table {
            caption: "Option".into(),
            headings: vec!["Cost", spread, percentile, "Cold requests", "Errors", "Target"],
            rows: self.answer.options.iter().map(row).collect(),
        }
    }
}

struct Inquiry<'a, L> {
    lab: &'a L,
    subject: &'a Subject,
    /// By option.
    assumptions: Vec<Vec<Assumption>>,
    answer: Answer,
}

impl<L: Lab> Inquiry<'_, L> {
    /// The options that rest on the assumption are run again with it at `value`.
    async fn reports_at(
        &self,
        assumption: &Assumption,
        value: &Value,
        precision: Precision,
    ) -> Result<Vec<Report>, Problem> {
        let mut reports = self.answer.options.clone();
        let touched: Vec<usize> = (0..reports.len()).filter(|it| self.assumptions[*it].contains(assumption)).collect();
        let changed = |option: &usize| self.subject.variants[*option].and(&assumption.field.path, value.clone());
        let changed: Vec<Variant> = touched.iter().map(changed).collect();
        for (option, tried) in touched.iter().zip(self.subject.run(self.lab, &changed, precision).await?) {
            if let Ok(report) = tried {
                // Nobody has to set an assumption, so it makes the option no less simple.
                reports[*option] = Report { upkeep: reports[*option].upkeep, ..report };
            }
        }
        Ok(reports)
    }

    /// Rough figures will do, unless they name another winner.
    async fn checked_at(&self, assumption: &Assumption, value: &Value) -> Result<Vec<Report>, Problem> {
        let rough = self.reports_at(assumption, value, Precision::Rough).await?;
        if winner(&rough) == winner(&self.answer.options) {
            return Ok(rough);
        }
        self.reports_at(assumption, value, Precision::Settled).await
    }

    fn effect(&self, assumption: &Assumption, end: &Value, reports: &[Report], option: usize) -> Option<String> {
        let (now, then, knob) = (&self.answer.options[option], &reports[option], assumption.field.knob);
        let is_notable = |now: f64, then: f64| (then - now).abs() > NOTABLE_CHANGE * now;
        let cost_moves =
            is_notable(now.cost(), then.cost()) && (costs_more(now, then, 1.0) || costs_more(then, now, 1.0));
        let [before, after] = [now, then].map(|it| it.runs.latency_ms);
        let latency_moves =
            is_notable(before, after) && (after - before).abs() > now.margins.latency_ms + then.margins.latency_ms;
        let cost = cost_moves.then(|| format!("costs {}", super::verdict::cost(then)));
        let percentile = self.answer.verdict.target.latency[0].name();
        let latency = latency_moves.then(|| format!("has a {percentile} of {}", spelled_ms(after)));
        let changes: Vec<String> = cost.into_iter().chain(latency).collect();
        let (label, value) = (knob.label, knob.spelled(end));
        (!changes.is_empty()).then(|| format!("With “{label}” at {value}, “{}” {}.", now.name, changes.join(" and ")))
    }

    /// What one end of the range does: where the verdict flips, and how the figures move.
    async fn towards(&self, assumption: &Assumption, end: &Value) -> Result<[Vec<String>; 2], Problem> {
        let steps = assumption.steps_towards(end);
        if steps.is_empty() {
            return Ok(Default::default());
        }
        let at_end = self.checked_at(assumption, end).await?;
        let flips = winner(&at_end) != winner(&self.answer.options);
        let flip = if flips { self.flip_among(assumption, &steps).await? } else { None };
        let mut shown = vec![0, self.answer.verdict.closest];
        shown.dedup();
        let effects = shown.into_iter().filter_map(|option| self.effect(assumption, end, &at_end, option));
        Ok([Vec::from_iter(flip), effects.collect()])
    }

    async fn flip_among(&self, assumption: &Assumption, steps: &[Value]) -> Result<Option<String>, Problem> {
        let own = winner(&self.answer.options);
        let (knob, mut holds_at) = (assumption.field.knob, assumption.value);
        for step in steps {
            let other = winner(&self.checked_at(assumption, step).await?);
            if other != own {
                let side = match assumption.magnitude(step).zip(assumption.magnitude(assumption.value)) {
                    Some((step, own)) if step < own => " or more",
                    Some(_) => " or less",
                    None => "",
                };
                let then = other.map_or("no option meets the target".into(), |it| {
                    format!("“{}” wins", self.answer.options[it].name)
                });
                let (holds_at, step) = (knob.spelled(holds_at), knob.spelled(step));
                return Ok(Some(format!("It holds while “{}” is {holds_at}{side}; at {step}, {then}.", knob.label)));
            }
            holds_at = step;
        }
        Ok(None)
    }
}

/// `show` gets what is known so far.
pub async fn sureness(lab: &impl Lab, document: &Document, show: impl Fn(&Sureness)) -> Result<Sureness, Problem> {
    let subject = Subject::of(document)?;
    let answer = subject.answer(lab).await?;
    let mut sureness = Sureness { answer: answer.clone(), assumptions: Vec::new() };
    show(&sureness);
    let assumptions = subject.variants.iter().map(|variant| Assumption::all_of(document, variant)).collect();
    let inquiry = Inquiry { lab, subject: &subject, assumptions, answer };
    let mut distinct: Vec<(usize, &Assumption)> = Vec::new();
    for (option, assumption) in
        inquiry.assumptions.iter().enumerate().flat_map(|(option, all)| all.iter().map(move |it| (option, it)))
    {
        if distinct.iter().all(|(_, known)| *known != assumption) {
            distinct.push((option, assumption));
        }
    }
    let has_one_platform = inquiry.answer.options.iter().all(|it| it.platform == inquiry.answer.options[0].platform);
    for (index, (option, assumption)) in distinct.iter().enumerate() {
        lab.progress((index + 1) as f64 / (distinct.len() + 1) as f64);
        let (knob, [low, high], path) = (assumption.field.knob, assumption.ends, assumption.field.path.clone());
        let platform = subject.scenario.options[*option].platform.kind().label();
        let label = if has_one_platform || !path.starts_with("platform.") {
            knob.label.into()
        } else {
            format!("{} ({platform})", knob.label)
        };
        let assumed =
            format!("{}; plausibly {} to {}", knob.spelled(assumption.value), knob.spelled(low), knob.spelled(high));
        let ends = [inquiry.towards(assumption, low).await?, inquiry.towards(assumption, high).await?];
        let [flips, effects] = [0, 1].map(|part| ends.iter().flat_map(|end| end[part].clone()).collect());
        sureness.assumptions.push(Sensitivity { path, label, assumed, flips, effects });
        show(&sureness);
    }
    sureness.assumptions.sort_by_key(|it| (it.flips.is_empty(), it.effects.is_empty()));
    Ok(sureness)
}
