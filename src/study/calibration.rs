//! Fits the assumed values to what a real bill or dashboard showed.

use serde::Serialize;
use serde_json::{Value, json};

use super::Table;
use super::assumptions::Assumption;
use super::lab::{Lab, Subject};
use crate::knob::Problem;
use crate::report::{Precision, Report};
use crate::scenario::{Document, Field, Variant};
use crate::units::{Money, Share, percent, significant};

/// A figure matches when it is within this share of the observed one.
const TOLERANCE: f64 = 0.03;
const MAX_FITTED: usize = 3;
const VALUES_A_ROUND: u32 = 7;
const ROUNDS: u32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Observed {
    pub instance_hours_a_day: Option<f64>,
    /// For a month or, with one-off traffic, for the span.
    pub cost: Option<Money>,
    pub cold_share: Option<Share>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    pub figure: &'static str,
    pub observed: f64,
    pub before: f64,
    pub after: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fitted {
    pub path: String,
    pub label: String,
    pub value: Value,
    pub spelled: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Calibration {
    pub option: String,
    pub fits: bool,
    pub headline: String,
    pub figures: Vec<Comparison>,
    /// Where nothing fits, the values that come closest.
    pub fitted: Vec<Fitted>,
}

struct Figure {
    name: &'static str,
    observed: f64,
    /// Differences under this do not matter, however small the figure.
    negligible: f64,
    /// Tepid's figure, and its margin.
    of: fn(&Report) -> (f64, f64),
}

const HOURS: &str = "Instance-hours a day";
const COST: &str = "Cost";

impl Observed {
    fn figures(&self) -> Vec<Figure> {
        let figure = |name, observed: Option<f64>, negligible, of| {
            observed.map(|observed| Figure { name, observed, negligible, of })
        };
        let figures = [
            figure(HOURS, self.instance_hours_a_day, 0.001, |it| (it.instances.mean_billed * 24.0, 0.0)),
            figure(COST, self.cost.map(f64::from), 0.01, |it| (it.bill.shown_total().into(), it.bill.margin.into())),
            figure("Cold requests", self.cold_share.map(|share| share.0), 0.0002, |it| {
                (it.runs.cold_share, it.margins.cold_share)
            }),
        ];
        figures.into_iter().flatten().collect()
    }
}

impl Calibration {
    pub fn table(&self) -> Table {
        let row = |it: &Comparison| {
            let show = |value: f64| match it.figure {
                HOURS => significant(value, 3),
                COST => Money::from(value).to_string(),
                _ => percent(value),
            };
            let off = if it.observed > 0.0 {
                format!("{:+.0}%", (it.before / it.observed - 1.0) * 100.0)
            } else {
                "–".into()
            };
            vec![it.figure.into(), show(it.observed), show(it.before), off, show(it.after)]
        };
        let headings = vec!["Observed", "Tepid", "Difference", if self.fits { "Fitted" } else { "Closest" }];
        Table { caption: self.option.clone(), headings, rows: self.figures.iter().map(row).collect() }
    }
}

#[derive(Clone)]
struct Fit {
    variant: Variant,
    report: Report,
    /// The worst figure's error, in tolerances.
    misfit: f64,
    fitted: Vec<Fitted>,
}

struct Fitting<'a, L> {
    lab: &'a L,
    subject: &'a Subject,
    figures: Vec<Figure>,
}

impl<L: Lab> Fitting<'_, L> {
    fn misfit(&self, report: &Report) -> f64 {
        let error = |it: &Figure| {
            let (figure, margin) = (it.of)(report);
            (figure - it.observed).abs() / (it.observed * TOLERANCE).max(it.negligible).max(margin)
        };
        self.figures.iter().map(error).fold(0.0, f64::max)
    }

    async fn as_it_is(&self, variant: Variant) -> Result<Fit, Problem> {
        let report = self.subject.settle(self.lab, &variant).await?;
        Ok(Fit { misfit: self.misfit(&report), report, variant, fitted: Vec::new() })
    }

    /// The best value of one assumption, by narrowing in on it.
    async fn along(&self, from: &Fit, field: &Field, ends: &[Value; 2]) -> Result<Fit, Problem> {
        let (knob, path, mut best) = (field.knob, &field.path, from.clone());
        let mut bracket = knob.magnitude(&ends[0]).zip(knob.magnitude(&ends[1]));
        for round in 1..=ROUNDS {
            let spread = |(low, high): (f64, f64)| {
                (0..VALUES_A_ROUND).map(move |step| between(low, high, f64::from(step) / f64::from(VALUES_A_ROUND - 1)))
            };
            let magnitudes: Vec<f64> = bracket.into_iter().flat_map(spread).collect();
            let values: Vec<Value> = match knob.unit() {
                Some(unit) => magnitudes.iter().map(|magnitude| json!(unit.write(*magnitude))).collect(),
                None => ends.to_vec(),
            };
            let variants: Vec<Variant> = values.iter().map(|value| from.variant.and(path, value.clone())).collect();
            // Rough figures find the place, but only settled ones can be said to match.
            let is_last = round == ROUNDS || magnitudes.is_empty();
            let precision = if is_last { Precision::Settled } else { Precision::Rough };
            let tried = self.subject.run(self.lab, &variants, precision).await?;
            let reports = tried
                .into_iter()
                .enumerate()
                .filter_map(|(index, tried)| tried.ok().map(|it| (self.misfit(&it), index, it)));
            let Some((misfit, index, report)) = reports.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            if is_last && misfit < best.misfit {
                let value = values[index].clone();
                let fitted =
                    Fitted { path: path.clone(), label: knob.label.into(), spelled: knob.spelled(&value), value };
                best = Fit {
                    variant: variants[index].clone(),
                    report,
                    misfit,
                    fitted: [&from.fitted[..], &[fitted]].concat(),
                };
            }
            // An assumption that changes next to nothing is not worth narrowing in on.
            if magnitudes.is_empty() || misfit > 0.95 * from.misfit && from.misfit > 3.0 {
                break;
            }
            bracket = Some((magnitudes[index.saturating_sub(1)], magnitudes[(index + 1).min(magnitudes.len() - 1)]));
        }
        Ok(best)
    }
}

fn between(low: f64, high: f64, share: f64) -> f64 {
    if low > 0.0 { low * libm::pow(high / low, share) } else { low + (high - low) * share }
}

/// The value of one knob, between `ends`, that brings the first option closest. `None` if none does better.
pub async fn fit_between(
    lab: &impl Lab,
    document: &Document,
    field: &Field,
    ends: &[Value; 2],
    observed: Observed,
) -> Result<Option<Fitted>, Problem> {
    let subject = Subject::of(document)?;
    let fitting = Fitting { lab, subject: &subject, figures: observed.figures() };
    let unfitted = fitting.as_it_is(subject.variants[0].clone()).await?;
    Ok(fitting.along(&unfitted, field, ends).await?.fitted.pop())
}

/// Changes as few assumptions as it can, the idle lifetime first.
pub async fn calibrate(
    lab: &impl Lab,
    document: &Document,
    option: Option<&str>,
    observed: Observed,
) -> Result<Calibration, Problem> {
    let subject = Subject::of(document)?;
    let variant = subject.variants[subject.position_of(option)?].clone();
    let fitting = Fitting { lab, subject: &subject, figures: observed.figures() };
    Problem::refuse_if(
        fitting.figures.is_empty(),
        "",
        "give the instance-hours, the cost or the cold share that you saw",
    )?;
    let mut best = fitting.as_it_is(variant).await?;
    let before = best.report.clone();
    while best.misfit > 1.0 && best.fitted.len() < MAX_FITTED {
        // A value that is written may be no more than an earlier fit.
        let mut assumptions = Assumption::with_those_written(document, &best.variant);
        assumptions.retain(|it| best.fitted.iter().all(|fitted| fitted.path != it.field.path));
        assumptions.sort_by_key(|it| (it.field.knob.key != "idle_life", it.is_written));
        let mut next = best.clone();
        for (index, assumption) in assumptions.iter().enumerate() {
            lab.progress((best.fitted.len() as f64 + index as f64 / assumptions.len() as f64) / MAX_FITTED as f64);
            let fit = fitting.along(&best, &assumption.field, assumption.ends).await?;
            next = if fit.misfit < next.misfit { fit } else { next };
            if next.misfit <= 1.0 {
                break;
            }
        }
        if next.misfit > (0.98 * best.misfit).max(1.0) {
            break;
        }
        best = next;
    }
    let values: Vec<String> = best.fitted.iter().map(|it| format!("“{}” at {}", it.label, it.spelled)).collect();
    let headline = match (best.misfit <= 1.0, values.is_empty()) {
        (true, true) => "The scenario matches what you saw, within 3% or its margin, as it is.".into(),
        (true, false) => format!("It matches what you saw, within 3% or its margin, with {}.", values.join(" and ")),
        (false, _) => "Nothing in the plausible ranges gives what you saw. Check the traffic, the request time and the platform's settings.".into(),
    };
    let compare = |it: &Figure| Comparison {
        figure: it.name,
        observed: it.observed,
        before: (it.of)(&before).0,
        after: (it.of)(&best.report).0,
    };
    Ok(Calibration {
        option: best.variant.name,
        fits: best.misfit <= 1.0,
        headline,
        figures: fitting.figures.iter().map(compare).collect(),
        fitted: best.fitted,
    })
}
