//! How far the verdict can be trusted: over other seeds, and over each assumption's plausible range.

use serde::Serialize;
use serde_json::Value;

use super::assumptions::Assumption;
use super::lab::{Lab, Subject, Trial, all_reports};
use super::verdict::winner;
use super::{Answer, Table, Verdict};
use crate::knob::Problem;
use crate::report::Report;
use crate::scenario::{Document, Variant};
use crate::units::{Money, spelled_ms};

const LEAST_RUNS: u32 = 10;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sensitivity {
    pub path: String,
    pub label: String,
    /// The default and its range, in words.
    pub assumed: String,
    /// For each side on which the verdict changes within the range, a sentence that says where.
    pub flips: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sureness {
    /// Over more seeds than the scenario's own verdict.
    #[serde(flatten)]
    pub answer: Answer,
    pub assumptions: Vec<Sensitivity>,
}

impl Sureness {
    /// The lowest and highest figure of each option's runs.
    pub fn ranges(&self) -> Table {
        let limit = self.answer.verdict.target.latency[0];
        let range = |values: &[f64], show: &dyn Fn(f64) -> String| {
            let [low, high] =
                [f64::min, f64::max].map(|pick| show(values.iter().copied().reduce(pick).unwrap_or_default()));
            if low == high { low } else { format!("{low} to {high}") }
        };
        let row = |Report { name, runs, .. }: &Report| {
            let within = runs.slow_shares.iter().filter(|slow| **slow <= 1.0 - limit.share() + 1e-9).count();
            vec![
                name.clone(),
                range(&runs.costs, &|cost| Money::from(cost).to_string()),
                range(&runs.latencies_ms, &spelled_ms),
                format!("{within} of {}", runs.count()),
            ]
        };
        let percentile = match limit.percentile {
            50 => "Median",
            95 => "95th percentile",
            _ => "99th percentile",
        };
        Table {
            caption: "Option".into(),
            headings: vec!["Cost", percentile, "Runs fast enough"],
            rows: self.answer.options.iter().map(row).collect(),
        }
    }
}

struct Inquiry<'a, L> {
    lab: &'a L,
    subject: &'a Subject,
    /// By option.
    assumptions: Vec<Vec<Assumption>>,
    reports: Vec<Report>,
}

impl<L: Lab> Inquiry<'_, L> {
    /// The options that rest on the assumption are run again with it at `value`.
    async fn winner_at(&self, assumption: &Assumption, value: &Value) -> Result<Option<usize>, Problem> {
        let touched: Vec<usize> =
            (0..self.reports.len()).filter(|option| self.assumptions[*option].contains(assumption)).collect();
        let changed = |option: &usize| {
            self.subject.trial(&self.subject.variants[*option].and(&assumption.field.path, value.clone()))
        };
        let mut reports = self.reports.clone();
        for (option, tried) in touched.iter().zip(self.lab.run(touched.iter().map(changed).collect()).await?) {
            if let Ok(report) = tried {
                reports[*option] = report;
            }
        }
        Ok(winner(&reports))
    }

    async fn flip_towards(&self, assumption: &Assumption, end: &Value) -> Result<Option<String>, Problem> {
        let (steps, own) = (assumption.steps_towards(end), winner(&self.reports));
        if steps.is_empty() || self.winner_at(assumption, end).await? == own {
            return Ok(None);
        }
        let (knob, mut holds_at) = (assumption.field.knob, assumption.value);
        for step in &steps {
            let other = self.winner_at(assumption, step).await?;
            if other != own {
                let side = match assumption.magnitude(end).zip(assumption.magnitude(assumption.value)) {
                    Some((end, own)) if end < own => " or more",
                    Some(_) => " or less",
                    None => "",
                };
                let then =
                    other.map_or("no option meets the target".into(), |it| format!("“{}” wins", self.reports[it].name));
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
    let repeated = |variant: &Variant| Trial::new(document, variant, 0..subject.seeds.end.max(LEAST_RUNS));
    let options = all_reports(lab.run(subject.variants.iter().map(repeated).collect()).await?)?;
    let answer = Answer { verdict: Verdict::new(&subject.scenario.target, &options), options };
    let mut sureness = Sureness { answer, assumptions: Vec::new() };
    show(&sureness);
    let inquiry = Inquiry {
        lab,
        subject: &subject,
        assumptions: subject.variants.iter().map(|variant| Assumption::all_of(document, variant)).collect(),
        reports: all_reports(lab.run(subject.variants.iter().map(|variant| subject.trial(variant)).collect()).await?)?,
    };
    let mut distinct: Vec<(usize, &Assumption)> = Vec::new();
    for (option, assumption) in
        inquiry.assumptions.iter().enumerate().flat_map(|(option, all)| all.iter().map(move |it| (option, it)))
    {
        if distinct.iter().all(|(_, known)| *known != assumption) {
            distinct.push((option, assumption));
        }
    }
    let has_one_platform = inquiry.reports.iter().all(|report| report.platform == inquiry.reports[0].platform);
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
        let flips = [inquiry.flip_towards(assumption, low).await?, inquiry.flip_towards(assumption, high).await?];
        sureness.assumptions.push(Sensitivity { path, label, assumed, flips: flips.into_iter().flatten().collect() });
        show(&sureness);
    }
    sureness.assumptions.sort_by_key(|it| it.flips.is_empty());
    Ok(sureness)
}
