//! Where studies get their runs. A study only asks for them, so threads and web workers can both serve it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::knob::Problem;
use crate::report::{Precision, Report, Survey};
use crate::scenario::{Document, Scenario, Variant};

/// One option, to be run with some seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// A scenario with one option, as JSON.
    pub document: String,
    pub seeds: Range<u32>,
}

/// A report, or why the option cannot run.
pub type Tried = Result<Report, String>;

impl Trial {
    pub fn new(base: &Document, variant: &Variant, seeds: Range<u32>) -> Self {
        let mut document = base.clone();
        document.set_variants(std::slice::from_ref(variant));
        Self { document: document.as_value().to_string(), seeds }
    }

    fn survey(&self, precision: Precision) -> Result<Survey, Problem> {
        let document = serde_json::from_str(&self.document).map_err(|error| Problem::new("", error.to_string()))?;
        let scenario = Scenario::read(&document)?;
        Ok(Survey::new(&scenario.options[0], &scenario.target, self.seeds.clone(), precision))
    }

    pub fn run(&self, precision: Precision) -> Tried {
        self.survey(precision).and_then(Survey::complete).map_err(|problem| problem.message)
    }
}

pub trait Lab {
    /// The results are in the order of the trials. An error ends the study.
    fn run(&self, trials: Vec<Trial>) -> impl Future<Output = Result<Vec<Tried>, Problem>>;

    /// How far the study has come, from 0 to 1.
    fn progress(&self, _done: f64) {}
}

/// Runs trials on the calling thread.
pub struct Here;

impl Lab for Here {
    async fn run(&self, trials: Vec<Trial>) -> Result<Vec<Tried>, Problem> {
        Ok(trials.iter().map(|trial| trial.run(Precision::Estimate)).collect())
    }
}

/// Carries out a study in a lab that never has to wait.
pub fn at_once<T>(study: impl Future<Output = Result<T, Problem>>) -> Result<T, Problem> {
    match std::pin::pin!(study).poll(&mut std::task::Context::from_waker(std::task::Waker::noop())) {
        std::task::Poll::Ready(result) => result,
        std::task::Poll::Pending => Err(Problem::new("", "the study is waiting for a run")),
    }
}

/// A scenario as a study works on it.
pub(super) struct Subject {
    pub document: Document,
    pub scenario: Scenario,
    /// At least one.
    pub variants: Vec<Variant>,
    /// The seeds that its verdict pools.
    pub seeds: Range<u32>,
}

impl Subject {
    pub fn of(document: &Document) -> Result<Self, Problem> {
        let (scenario, mut variants) = (Scenario::read(document)?, document.variants()?);
        if variants.is_empty() {
            variants.push(Variant { name: scenario.options[0].name.clone(), ..Variant::default() });
        }
        Ok(Self { document: document.clone(), seeds: 0..crate::report::pooled_runs(&scenario), scenario, variants })
    }

    pub fn trial(&self, variant: &Variant) -> Trial {
        Trial::new(&self.document, variant, self.seeds.clone())
    }

    /// The position of the option of that name, or of the first.
    pub fn position_of(&self, name: Option<&str>) -> Result<usize, Problem> {
        let Some(name) = name else { return Ok(0) };
        let names = || self.variants.iter().map(|variant| variant.name.as_str());
        names()
            .position(|known| known == name)
            .ok_or_else(|| Problem::new("", crate::knob::unknown("option", name, names())))
    }
}

/// The reports, or the reason why one is missing.
pub(super) fn all_reports(tried: Vec<Tried>) -> Result<Vec<Report>, Problem> {
    tried.into_iter().map(|tried| tried.map_err(|message| Problem::new("", message))).collect()
}
