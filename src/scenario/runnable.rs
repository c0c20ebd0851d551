//! A scenario without those of its options that cannot run, so that the rest still give an answer.

use super::{Document, Field, Scenario, Scope, Setup};
use crate::knob::{Knob, Problem};
use crate::platform::PlatformKind;
use crate::traffic::ShapeKind;

pub struct Runnable {
    pub document: Document,
    pub scenario: Scenario,
    /// Each names its option, by its position among all of them.
    pub refusals: Vec<Problem>,
}

fn label_among(knobs: &[&'static [Knob]], key: &str) -> Option<&'static str> {
    knobs.iter().copied().flatten().find(|knob| knob.key == key).map(|knob| knob.label)
}

impl Document {
    /// It fails if no option can run.
    pub fn runnable(&self) -> Result<Runnable, Problem> {
        self.runnable_but_for(&[])
    }

    /// `failures` are the fingerprints of setups that have stopped in the middle of a run, each with its message.
    pub fn runnable_but_for(&self, failures: &[(String, String)]) -> Result<Runnable, Problem> {
        let failure = |(index, setup): (usize, &Setup)| {
            let (_, message) = failures.iter().find(|(fingerprint, _)| *fingerprint == setup.fingerprint)?;
            Some(Problem { option: Some((index, setup.name.clone())), ..Problem::new("", message) })
        };
        let (mut document, mut refusals) = (self.clone(), Vec::<Problem>::new());
        loop {
            let problem = match Scenario::read(&document) {
                Ok(scenario) => match scenario.options.iter().enumerate().find_map(failure) {
                    Some(problem) if scenario.options.len() > 1 => problem,
                    _ => return Ok(Runnable { document, scenario, refusals }),
                },
                Err(problem) => problem,
            };
            let Some((index, name)) = problem.option.clone() else { return Err(problem) };
            let position = self.variants()?.iter().position(|variant| variant.name == name).unwrap_or(index);
            refusals.push(Problem { option: Some((position, name)), ..problem });
            document.edit_variants(|variants| drop(variants.remove(index)));
            if document.get("options").is_none() {
                return Err(refusals.remove(0));
            }
        }
    }

    /// The message, with its knob named as the form names it. The option is not named.
    pub fn explain(&self, Problem { path, message, option, .. }: &Problem) -> String {
        let seen = self.seen_by(option.as_ref().map_or(Scope::Base, |(index, _)| Scope::Option(*index)));
        let label = |field: Field| (field.path == *path).then_some(field.knob.label);
        let price = || Some(self.edition().ok()?.list.price(path.strip_prefix("prices.")?).ok()?.label.as_str());
        match seen.all_fields().into_iter().find_map(label) {
            Some(label) => format!("{label}: {message}"),
            None if path.is_empty() => message.clone(),
            None => match price() {
                Some(label) => format!("the rate of {label}: {message}"),
                None => seen.lacks(path).unwrap_or_else(|| format!("{path}: {message}")),
            },
        }
    }

    /// Says that the knob at `path` belongs to another platform or shape, if it does.
    fn lacks(&self, path: &str) -> Option<String> {
        let (owner, label) = match path.split('.').collect::<Vec<_>>()[..] {
            ["platform", key] => {
                let knobs: Vec<_> = PlatformKind::ALL.iter().map(|kind| kind.knobs()).collect();
                (self.platform_kind().ok()?.label().to_owned(), label_among(&knobs, key)?)
            }
            ["traffic", layer, key] => {
                let knobs: Vec<_> = ShapeKind::ALL.iter().flat_map(|kind| kind.knobs()).copied().collect();
                (format!("the shape “{}”", self.shape_of(layer)?.label()), label_among(&knobs, key)?)
            }
            _ => return None,
        };
        Some(format!("{owner} has no setting “{label}”"))
    }
}
