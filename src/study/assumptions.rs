//! The values that a scenario leaves at a guess.

use serde_json::{Value, json};

use crate::knob::{End, Kind};
use crate::scenario::{Document, Field, Variant};

/// A default that the platform does not document, with the range in which the truth may lie.
#[derive(Clone, Debug, PartialEq)]
pub struct Assumption {
    pub field: Field,
    pub value: &'static Value,
    pub ends: &'static [Value; 2],
    /// The end at which requests fare worst, if they are touched at all.
    pub worst: Option<&'static Value>,
    /// The scenario gives a value of its own.
    pub is_written: bool,
}

impl Assumption {
    /// Those of one option. What the scenario writes down is taken as known.
    pub fn all_of(base: &Document, variant: &Variant) -> Vec<Self> {
        Self::with_those_written(base, variant).into_iter().filter(|it| !it.is_written).collect()
    }

    pub fn with_those_written(base: &Document, variant: &Variant) -> Vec<Self> {
        let Ok(document) = base.with(variant) else { return Vec::new() };
        let pings = ["warm.cron.every", "warm.cron.schedule"]
            .iter()
            .any(|path| document.get(path).is_some_and(|it| it != "never" && it != "none"));
        let assumed = |field: Field| {
            let default = field.default.filter(|_| field.applies)?;
            let ends = default.plausible.as_ref().filter(|_| pings || !field.path.starts_with("warm.cron"))?;
            let worst = default.worst.map(|end| &ends[usize::from(end == End::High)]);
            Some(Self { is_written: document.get(&field.path).is_some(), field, value: &default.value, ends, worst })
        };
        document.all_fields().into_iter().filter_map(assumed).collect()
    }

    pub fn magnitude(&self, value: &Value) -> Option<f64> {
        self.field.knob.magnitude(value)
    }

    /// Round values from the default out to one end, which comes last.
    pub fn steps_towards(&self, end: &Value) -> Vec<Value> {
        let (Some(from), Some(to)) = (self.magnitude(self.value), self.magnitude(end)) else {
            let is_another = matches!(self.field.knob.kind, Kind::Choice(_)) && end != self.value;
            return is_another.then(|| end.clone()).into_iter().collect();
        };
        let mut between = self.field.knob.round_values_between(from.min(to), from.max(to));
        if to < from {
            between.reverse();
        }
        let stride = between.len().div_ceil(6).max(1);
        between
            .into_iter()
            .step_by(stride)
            .map(|text| json!(text))
            .chain((end != self.value).then(|| end.clone()))
            .collect()
    }
}

/// The option with every assumption at the end that is worst for its requests.
pub fn pessimistic(base: &Document, variant: &Variant) -> Variant {
    let worst = Assumption::all_of(base, variant).into_iter().filter_map(|it| Some((it.field.path, it.worst?.clone())));
    worst.fold(variant.clone(), |variant, (path, value)| variant.and(&path, value))
}
