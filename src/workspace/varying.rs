//! A time that varies, as the form shows it: a typical value, a way of varying, and for some ways a second value.

use serde_json::{Value, json};

use super::Workspace;
use crate::knob::{Knob, Setting, text_of};
use crate::scenario::{Field, Scope};
use crate::units::{Distribution, Quantity, Time, significant};

/// The key that marks each form in a file, and its name on the page.
pub const FORMS: [(&str, &str); 6] = [
    ("", "always the same"),
    ("p99", "slowest 1% over"),
    ("p95", "slowest 5% over"),
    ("p90", "slowest 10% over"),
    ("between", "anywhere up to"),
    ("exponential", "on average, exponential"),
];

/// The form of a measured default. It can be left but not chosen, as the page has no fields for its points.
pub const CURVE: (&str, &str) = ("curve", "half by then, on a curve");

/// Tags the slow end that the user last typed.
const TYPED_END: &str = "typed end";

/// The values are text, as a link may hold one with a mistake in it.
#[derive(Clone, PartialEq)]
pub struct Varying {
    pub form: &'static str,
    pub first: String,
    pub second: String,
}

impl Varying {
    pub fn of(value: &Value, knob: &Knob) -> Self {
        if value.get(CURVE.0).is_some() {
            let median = knob.magnitude(value).map(|seconds| format!("{}s", significant(seconds, 3)));
            return Self { form: CURVE.0, first: median.unwrap_or_default(), second: String::new() };
        }
        let form = FORMS.iter().map(|(key, _)| *key).find(|key| value.get(key).is_some()).unwrap_or_default();
        let (first, second) = match form {
            "" => (value, &Value::Null),
            "exponential" => (&value[form], &Value::Null),
            "between" => (&value[form][0], &value[form][1]),
            _ => (&value["p50"], &value[form]),
        };
        Self { form, first: text_of(first).unwrap_or_default(), second: text_of(second).unwrap_or_default() }
    }

    pub fn has_second(&self) -> bool {
        !matches!(self.form, "" | "exponential" | "curve")
    }

    pub fn into_value(self) -> Value {
        match self.form {
            "" | "curve" => json!(self.first),
            "exponential" => json!({"exponential": self.first}),
            "between" => json!({"between": [self.first, self.second]}),
            percentile => json!({"p50": self.first, percentile: self.second}),
        }
    }

    /// `value` with another first value. The second keeps its proportion to it, unless it `stays` and can.
    fn moved(value: &Value, first: &str, stays: bool, knob: &Knob) -> Value {
        let parts = Self::of(value, knob);
        let second = match (Time::parse(&parts.first), Time::parse(&parts.second), Time::parse(first)) {
            (Ok(old), _, Ok(new)) if old == new => return value.clone(),
            (.., Ok(Time::ZERO) | Err(_)) => return first.into(),
            (_, Ok(second), Ok(new)) if stays && new <= second => parts.second,
            (Ok(old), Ok(second), Ok(new)) if old > Time::ZERO => second.scaled(new.per(old)).max(new).written(),
            _ => parts.second,
        };
        Self { first: first.into(), second, form: parts.form }.into_value()
    }

    pub fn with_form(self, form: &'static str) -> Self {
        let suggested = Time::parse(&self.first).map(|first| (first * if form == "between" { 2 } else { 4 }).written());
        Self { form, second: if self.has_second() { self.second } else { suggested.unwrap_or_default() }, ..self }
    }
}

impl Workspace {
    /// A slow end that was typed stays while it can. Any other is scaled, from where a run of such edits began, so
    /// that rounding does not add up.
    pub(super) fn with_first(&mut self, scope: Scope, field: &Field, current: &Value, first: &str) -> Value {
        let (slot, knob) = (self.slot(scope, &field.path, "spread"), field.knob);
        let typed_slot = self.slot(scope, &field.path, TYPED_END);
        let typed_end =
            self.set_aside.iter().find(|(slot, _)| *slot == typed_slot).and_then(|(_, end)| knob.magnitude(end));
        let moved = |origin: &Value, first: &str| {
            let keeps_end =
                typed_end.is_some() && typed_end == knob.magnitude(&json!(Varying::of(origin, knob).second));
            Varying::moved(origin, first, keeps_end, knob)
        };
        let is_origin = |origin: &Value| {
            let moved = moved(origin, &Varying::of(current, knob).first);
            Distribution::from_value(&moved, knob).ok() == Distribution::from_value(current, knob).ok()
        };
        let origin = self.take_back(&slot).filter(is_origin).unwrap_or_else(|| current.clone());
        self.put_aside(slot, origin.clone());
        moved(&origin, first)
    }

    pub(super) fn with_second(&mut self, scope: Scope, field: &Field, current: &Value, second: &str) -> Value {
        self.put_aside(self.slot(scope, &field.path, TYPED_END), second.into());
        Varying { second: second.into(), ..Varying::of(current, field.knob) }.into_value()
    }

    /// After an edit of the first value, which was `before`.
    pub(super) fn tell_of_slow_end(&mut self, scope: Scope, field: &Field, before: &Value) {
        let now = field.value(self.document.seen_by(scope).get(&field.path));
        let [old, new] = [before, &now].map(|value| Varying::of(value, field.knob));
        if old.has_second() && new.has_second() && old.second != new.second {
            let end = field.knob.spelled(&json!(new.second));
            self.tell(format!("The slow end of “{}” moves with it, to {end}.", field.knob.label));
        }
    }
}
