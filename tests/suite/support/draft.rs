//! Scenarios written as a few changes to a plain one. The validation page uses this too.

use serde_json::{Map, Value, json};
use tepid::report::{Report, Round};
use tepid::scenario::{Document, Scenario};

#[derive(Clone, Debug)]
pub struct Draft(Value);

/// An hour on a platform, with no requests yet. A request waits for 1 s and computes nothing; a boot takes 2 s.
///
/// `platform` is the kind and then any of its settings: `lambda, memory: 1GiB`.
pub fn on(platform: &str) -> Draft {
    Draft(json!({}))
        .set("duration: 1h, traffic: [{name: users, shape: times, at: []}]")
        .set(&format!("app: {{duration: 1s, startup: 2s, cpu_share: 0}}, platform: {{kind: {platform}}}"))
}

impl Draft {
    /// Takes the inside of a YAML mapping from paths to values: `app.startup: 4s, warm.resident: 1`.
    pub fn set(&self, changes: &str) -> Self {
        let changes: Map<String, Value> = serde_saphyr::from_str(&format!("{{{changes}}}")).expect(changes);
        changes.into_iter().fold(self.clone(), |draft, (path, value)| draft.put(&path, value))
    }

    pub fn put(mut self, path: &str, value: Value) -> Self {
        *path.split('.').fold(&mut self.0, |parent, key| match parent {
            Value::Array(layers) => layers.iter_mut().find(|layer| layer["name"] == key).expect(path),
            parent => &mut parent[key],
        }) = value;
        self
    }

    /// Replaces the traffic with one layer named `users`. `layer` is the shape and then its settings.
    pub fn traffic(&self, layer: &str) -> Self {
        self.set(&format!("traffic: [{{name: users, shape: {layer}}}]"))
    }

    pub fn document(&self) -> Document {
        self.0.clone().into()
    }

    #[track_caller]
    pub fn scenario(&self) -> Scenario {
        Scenario::read(&self.document()).expect("the scenario is valid")
    }

    /// The first option in one run of the span that begins with nothing running, which can be worked out by hand.
    #[track_caller]
    pub fn report(&self) -> Report {
        let Scenario { options, target, .. } = self.scenario();
        Report::new(&options[0], &target, &Round::from_rest(&options[0]).expect("the scenario runs")).unwrap()
    }

    /// The dollars that the span costs.
    #[track_caller]
    pub fn span_cost(&self) -> f64 {
        self.report().bill.span.into()
    }

    /// The dollars that a month costs, or the span if the traffic happens once.
    #[track_caller]
    pub fn cost(&self) -> f64 {
        self.report().bill.total().into()
    }
}
