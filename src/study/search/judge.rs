//! What makes one setup better than another, and the checks that a winner must pass.

use crate::knob::Problem;
use crate::report::{Miss, Precision, Report};
use crate::scenario::{Document, Variant};
use crate::study::assumptions::pessimistic;
use crate::study::choice::costs_more;
use crate::study::lab::{Lab, Subject, Trial};
use crate::units::Money;

/// A setup must be better by this much to replace a simpler one found before it.
const NEGLIGIBLE: f64 = 0.001;
/// The strain of a setup that only just misses.
const NEAR_MISS: f64 = 1.05;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub variant: Variant,
    /// From the first round. Candidates are compared on these, which mostly rest on the same traffic.
    pub first: Report,
    /// The surest figures so far, and how sure they are.
    pub report: Report,
    pub precision: Precision,
    /// Its runs with every assumption at the pessimistic end, and with other draws, once they have been made.
    pub checks: Option<Vec<(&'static str, Report)>>,
}

/// With no budget, the cheapest setup that meets the scenario's target is best; with one, the fastest within it.
pub struct Judge {
    pub(super) subject: Subject,
    pub(super) budget: Option<Money>,
}

pub fn is_less(objective: f64, best: f64) -> bool {
    objective < best * (1.0 - NEGLIGIBLE) - NEGLIGIBLE
}

impl Candidate {
    /// Its own report and those of its checks, each with the words for when it holds.
    fn reports(&self) -> impl Iterator<Item = (&'static str, &Report)> {
        [("", &self.report)].into_iter().chain(self.checks.iter().flatten().map(|(when, report)| (*when, report)))
    }

    /// The first way in which it misses the target, as it is or in a check.
    pub fn miss(&self) -> Option<String> {
        let miss = |(when, report): (&str, &Report)| Some(format!("{when}{}", report.target.misses.first()?.reason));
        let edge = self.is_on_the_edge().then(|| "it is too close to the limit to be sure of".into());
        self.reports().find_map(miss).or(edge)
    }

    /// Even its settled figures leave the target to chance, so a verdict would not choose it.
    fn is_on_the_edge(&self) -> bool {
        self.precision == Precision::Settled && !self.report.target.is_clear
    }

    pub fn worst_latency_ms(&self) -> f64 {
        self.reports().map(|(_, report)| report.runs.latency_ms).fold(0.0, f64::max)
    }
}

impl Judge {
    pub fn new(document: &Document, budget: Option<Money>) -> Result<Self, Problem> {
        let mut base = document.clone();
        base.set_variants(&[]);
        Ok(Self { subject: Subject::of(&base)?, budget })
    }

    /// What is minimised: the cost or, under a budget, the latency.
    pub fn objective(&self, report: &Report) -> f64 {
        if self.budget.is_some() { report.runs.latency_ms } else { report.cost() }
    }

    /// How far a report is from acceptable, as a multiple of what is allowed. Over 1 it is not.
    pub fn strain(&self, report: &Report) -> f64 {
        let target = &self.subject.scenario.target;
        let counts = |miss: &&Miss| self.budget.is_none() || miss.drops_work;
        let size = |miss: &Miss| if miss.drops_work { miss.size / target.errors.max(1e-6) } else { miss.size };
        let worst_miss = report.target.misses.iter().filter(counts).map(size).reduce(f64::max);
        let errors = report.runs.error_share / target.errors.max(1e-6);
        let pressure = match self.budget {
            Some(budget) => f64::from(report.bill.shown_total()) / f64::from(budget).max(1e-9),
            None => {
                let cold = target.cold.map_or(0.0, |allowed| report.runs.cold_share / allowed.max(1e-6));
                cold.max(report.runs.slow_shares[0] / (1.0 - target.latency[0].share()))
            }
        };
        match (worst_miss, self.budget) {
            (None, None) => pressure.max(errors).min(1.0),
            (None, Some(_)) => pressure,
            (Some(miss), _) => pressure.max(miss).max(NEAR_MISS),
        }
    }

    /// With all that is known of it. A budget bounds the expected bill, and not the pessimistic one.
    pub fn strain_of(&self, candidate: &Candidate) -> f64 {
        let counted = if self.budget.is_some() { 1 } else { usize::MAX };
        let least = if self.budget.is_none() && candidate.is_on_the_edge() { NEAR_MISS } else { 0.0 };
        candidate.reports().take(counted).map(|(_, report)| self.strain(report)).fold(least, f64::max)
    }

    /// Whether it may be acceptable, for all that its margins can tell.
    pub fn may_do(&self, candidate: &Candidate) -> bool {
        let report = &candidate.report;
        let is_in_doubt = match self.budget {
            Some(budget) => report.bill.total() - report.bill.margin <= budget && report.target.met,
            None => !report.target.is_clear,
        };
        self.strain_of(candidate) <= 1.0 || is_in_doubt && candidate.checks.is_none()
    }

    /// Under a budget, one that stays fast when the assumptions are wrong beats one that does not.
    pub fn beats(&self, candidate: &Candidate, winner: &Candidate) -> bool {
        match self.budget {
            None => is_less(candidate.report.cost(), winner.report.cost()),
            Some(_) if candidate.miss().is_some() != winner.miss().is_some() => candidate.miss().is_none(),
            Some(_) => is_less(candidate.worst_latency_ms(), winner.worst_latency_ms()),
        }
    }

    /// By more than settling its figures could change.
    pub fn is_clearly_worse(&self, candidate: &Candidate, winner: &Candidate) -> bool {
        match self.budget {
            None => costs_more(&candidate.report, &winner.report, 1.0),
            Some(_) => !self.beats(candidate, winner),
        }
    }

    /// `None` for a setup that the platform refuses.
    pub async fn measure(&self, lab: &impl Lab, variants: Vec<Variant>) -> Result<Vec<Option<Candidate>>, Problem> {
        let tried = self.subject.run(lab, &variants, Precision::First).await?;
        let candidate = |variant, report: Report| Candidate {
            variant,
            first: report.clone(),
            report,
            precision: Precision::First,
            checks: None,
        };
        Ok(variants.into_iter().zip(tried).map(|(variant, tried)| Some(candidate(variant, tried.ok()?))).collect())
    }

    /// Gives the candidates figures of `precision`, where theirs are less sure.
    pub async fn refine(
        &self,
        lab: &impl Lab,
        mut all: Vec<&mut Candidate>,
        precision: Precision,
    ) -> Result<(), Problem> {
        all.retain(|candidate| candidate.precision < precision);
        let variants: Vec<Variant> = all.iter().map(|candidate| candidate.variant.clone()).collect();
        for (candidate, tried) in all.into_iter().zip(self.subject.run(lab, &variants, precision).await?) {
            (candidate.report, candidate.precision) = (tried.unwrap_or(candidate.report.clone()), precision);
        }
        Ok(())
    }

    /// Runs a setup with other draws, as it is and with every assumption at its pessimistic end.
    pub async fn check(&self, lab: &impl Lab, candidate: &mut Candidate) -> Result<(), Problem> {
        if candidate.checks.is_some() {
            return Ok(());
        }
        let checks = [
            ("at the pessimistic end of the assumptions, ", pessimistic(&self.subject.document, &candidate.variant)),
            ("on other random traffic, ", candidate.variant.clone()),
        ];
        let trial = |((_, variant), draws): (&(_, Variant), u32)| Trial {
            draws,
            ..self.subject.trial(variant, Precision::Rough)
        };
        let tried = lab.run(checks.iter().zip(1..).map(trial).collect()).await?;
        let checks = checks.into_iter().zip(tried).filter_map(|((when, _), tried)| Some((when, tried.ok()?)));
        candidate.checks = Some(checks.collect());
        Ok(())
    }
}
