//! Where studies get their runs. A study only asks for them, so threads and web workers can both serve it.

use serde::{Deserialize, Serialize};

use super::Answer;
use crate::knob::Problem;
use crate::report::{Precision, Report, Runner};
use crate::scenario::{Comparison, Document, Scenario, Variant};

/// One option to be run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// A scenario with one option, as JSON.
    pub document: String,
    /// That of the scenario that the option comes from.
    pub comparison: Comparison,
    pub precision: Precision,
    /// Any other than zero gives draws that the answer itself never sees.
    pub draws: u32,
}

/// A report, or why the option cannot run.
pub type Tried = Result<Report, String>;

impl Trial {
    pub fn new(base: &Document, variant: &Variant, comparison: Comparison, precision: Precision) -> Self {
        let mut document = base.clone();
        document.set_variants(std::slice::from_ref(variant));
        Self { document: document.as_value().to_string(), comparison, precision, draws: 0 }
    }

    pub fn runner(&self) -> Result<Runner, Problem> {
        let document = serde_json::from_str(&self.document).map_err(|error| Problem::new("", error.to_string()))?;
        let scenario = Scenario::read_as_part_of(&document, self.comparison)?;
        Ok(Runner::new(&scenario.options[0], &scenario.target, self.precision, self.draws))
    }

    /// `watch` gets the share that is done of the round under way.
    pub fn run(&self, watch: &dyn Fn(f64)) -> Tried {
        self.runner().and_then(|mut runner| runner.complete(watch)).map_err(|problem| problem.message)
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
        Ok(trials.iter().map(|trial| trial.run(&|_| {})).collect())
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
}

impl Subject {
    pub fn of(document: &Document) -> Result<Self, Problem> {
        let (scenario, mut variants) = (Scenario::read(document)?, document.variants()?);
        if variants.is_empty() {
            variants.push(Variant { name: scenario.options[0].name.clone(), ..Variant::default() });
        }
        Ok(Self { document: document.clone(), scenario, variants })
    }

    pub fn trial(&self, variant: &Variant, precision: Precision) -> Trial {
        Trial::new(&self.document, variant, self.scenario.comparison, precision)
    }

    pub async fn run(&self, lab: &impl Lab, variants: &[Variant], precision: Precision) -> Result<Vec<Tried>, Problem> {
        lab.run(variants.iter().map(|variant| self.trial(variant, precision)).collect()).await
    }

    /// The figures that the scenario's own table would show for an option.
    pub async fn settle(&self, lab: &impl Lab, variant: &Variant) -> Result<Report, Problem> {
        let tried = lab.run(vec![self.trial(variant, Precision::Settled)]).await?.remove(0);
        tried.map_err(|message| Problem::new("", message))
    }

    pub async fn answer(&self, lab: &impl Lab) -> Result<Answer, Problem> {
        let tried = self.run(lab, &self.variants, Precision::Settled).await?;
        let report = |(index, tried): (usize, Tried)| {
            tried.map_err(|message| Problem {
                option: Some((index, self.variants[index].name.clone())),
                ..Problem::new("", message)
            })
        };
        Ok(Answer::new(&self.scenario.target, tried.into_iter().enumerate().map(report).collect::<Result<_, _>>()?))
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
