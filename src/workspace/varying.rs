//! A time that varies, as the form shows it: a typical value, a way of varying, and for some ways a second value.

use serde_json::{Value, json};

use crate::knob::{Knob, text_of};
use crate::units::{Quantity, Time, significant};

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

    /// `value` with another first value. The second keeps its proportion to it.
    pub(super) fn moved(value: &Value, first: &str, knob: &Knob) -> Value {
        let parts = Self::of(value, knob);
        let second = match (Time::parse(&parts.first), Time::parse(&parts.second), Time::parse(first)) {
            (Ok(old), _, Ok(new)) if old == new => return value.clone(),
            (.., Ok(Time::ZERO) | Err(_)) => return first.into(),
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
