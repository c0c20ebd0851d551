//! What makes one setup better than another, and the checks that a winner must pass.

use crate::knob::Problem;
use crate::report::{Assessment, Miss, Report, mean};
use crate::scenario::{Document, Variant};
use crate::study::assumptions::pessimistic;
use crate::study::lab::{Lab, Subject, Trial};
use crate::units::Money;

/// The first of the seeds that the search itself never sees.
const FRESH_SEEDS: u32 = 1000;
/// Under a budget, a setup may be this much colder at the pessimistic end and still count.
const COLD_MARGIN: f64 = 0.01;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub variant: Variant,
    pub report: Report,
    /// What is minimised: the cost or, under a budget, the latency.
    pub objective: f64,
    /// How far it is from acceptable, as a multiple of what is allowed. Over 1 it is not.
    pub strain: f64,
    pub is_confirmed: bool,
}

/// With no budget, the cheapest setup that meets the scenario's target is best; with one, the fastest within it.
pub struct Judge {
    pub(super) subject: Subject,
    budget: Option<Money>,
}

impl Judge {
    pub fn new(document: &Document, budget: Option<Money>) -> Result<Self, Problem> {
        let mut base = document.clone();
        base.set_variants(&[]);
        Ok(Self { subject: Subject::of(&base)?, budget })
    }

    fn strain(&self, report: &Report) -> f64 {
        let target = &self.subject.scenario.target;
        let counts = |miss: &&Miss| self.budget.is_none() || miss.drops_work;
        let size = |miss: &Miss| if miss.drops_work { miss.size / target.errors.max(1e-6) } else { miss.size };
        let worst_miss = report.target.misses.iter().filter(counts).map(size).reduce(f64::max);
        let errors = report.runs.error_share / target.errors.max(1e-6);
        let pressure = match self.budget {
            Some(budget) => report.runs.cost() / f64::from(budget).max(1e-9),
            None => {
                let cold = target.cold.map_or(0.0, |allowed| report.runs.cold_share / allowed.max(1e-6));
                cold.max(mean(&report.runs.slow_shares) / (1.0 - target.latency[0].share()))
            }
        };
        match (worst_miss, self.budget) {
            (None, None) => pressure.max(errors).min(1.0),
            (None, Some(_)) => pressure,
            (Some(miss), _) => pressure.max(miss).max(1.05),
        }
    }

    /// `None` for a setup that the platform refuses.
    pub async fn measure(&self, lab: &impl Lab, variants: Vec<Variant>) -> Result<Vec<Option<Candidate>>, Problem> {
        let tried = lab.run(variants.iter().map(|variant| self.subject.trial(variant)).collect()).await?;
        let candidate = |(variant, report): (Variant, Report)| {
            let objective = if self.budget.is_some() { report.runs.latency_ms } else { report.runs.cost() };
            Candidate { objective, strain: self.strain(&report), variant, report, is_confirmed: false }
        };
        Ok(variants.into_iter().zip(tried).map(|(variant, tried)| Some(candidate((variant, tried.ok()?)))).collect())
    }

    /// Runs an acceptable setup on fresh seeds, as it is and with every assumption at its pessimistic end.
    pub async fn confirm(&self, lab: &impl Lab, candidate: &mut Candidate) -> Result<(), Problem> {
        let Subject { document, seeds, .. } = &self.subject;
        let checks = [
            (pessimistic(document, &candidate.variant), "at the pessimistic end of the assumptions"),
            (candidate.variant.clone(), "on other seeds"),
        ];
        let trial = |((variant, _), round): (&(Variant, _), u32)| {
            Trial::new(document, variant, FRESH_SEEDS * round..FRESH_SEEDS * round + seeds.end)
        };
        let tried = lab.run(checks.iter().zip(1..).map(trial).collect()).await?;
        for ((_, when), tried) in checks.into_iter().zip(tried) {
            let Ok(report) = tried else { continue };
            let strain = match self.budget {
                // A budget bounds the expected bill, and this check is about staying warm.
                Some(_) => ((report.runs.cold_share - candidate.report.runs.cold_share) / COLD_MARGIN).max(0.0),
                None => self.strain(&report),
            };
            candidate.strain = candidate.strain.max(strain);
            if strain > 1.0 {
                let qualify = |miss: Miss| Miss { reason: format!("{} {when}", miss.reason), ..miss };
                let misses: Vec<Miss> = report.target.misses.into_iter().map(qualify).collect();
                candidate.report.target = Assessment { met: misses.is_empty(), misses };
                return Ok(());
            }
        }
        candidate.is_confirmed = true;
        Ok(())
    }
}
