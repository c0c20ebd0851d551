//! Works out the references that a template can answer by itself. Any other stays as it was written.

use std::cell::Cell;

use serde_json::{Value, json};

use super::sheet::{is_placeholder, items, shown};

/// References can form a loop, or multiply.
const MAX_DEPTH: u32 = 24;
/// For one setting, so that a loop in it spoils no other.
const MAX_STEPS: usize = 20_000;
const MAX_STEPS_IN_ALL: usize = 10 * MAX_STEPS;
/// Copying this much counts as a step.
const BYTES_A_STEP: usize = 32;

/// Files and stores are expected to answer, so what follows them is not a fallback that counts.
fn is_kept_elsewhere(source: &str) -> bool {
    ["file(", "ssm", "s3:", "cf:", "cf("].iter().any(|start| source.starts_with(start))
}

pub(super) struct Template<'a> {
    root: &'a Value,
    steps: Cell<usize>,
    last_step: Cell<usize>,
}

impl<'a> Template<'a> {
    pub fn new(root: &'a Value) -> Self {
        Self { root, steps: Cell::new(0), last_step: Cell::new(MAX_STEPS) }
    }

    pub fn resolved(&self, value: &Value) -> Value {
        self.last_step.set((self.steps.get() + MAX_STEPS).min(MAX_STEPS_IN_ALL));
        self.resolve(value, 0)
    }

    /// The stage that the Serverless Framework deploys to if none is named.
    pub fn stage(&self) -> String {
        self.stage_at(0)
    }

    fn stage_at(&self, depth: u32) -> String {
        self.root["provider"].get("stage").map_or("dev".into(), |stage| shown(&self.resolve(stage, depth + 1)))
    }

    fn may_go_on(&self, depth: u32) -> bool {
        self.steps.update(|steps| steps + 1);
        depth < MAX_DEPTH && self.steps.get() < self.last_step.get()
    }

    fn charge_for(&self, text: &str) {
        self.steps.update(|steps| steps + text.len() / BYTES_A_STEP);
    }

    fn copy(&self, value: &Value) -> Value {
        self.charge_for(&value.to_string());
        value.clone()
    }

    fn resolve(&self, value: &Value, depth: u32) -> Value {
        let inner = |value| self.resolve(value, depth + 1);
        match value {
            // Running out of steps must not leave a reference looking like a setting, nor copy a large value again.
            _ if !self.may_go_on(depth) => json!("${too many references}"),
            Value::String(text) => self.interpolate(text, depth).unwrap_or_else(|| self.copy(value)),
            Value::Array(values) => values.iter().map(inner).collect(),
            Value::Object(members) => self.intrinsic(value, depth).unwrap_or_else(|| {
                members.keys().for_each(|key| self.charge_for(key));
                members.iter().map(|(key, value)| (key, inner(value))).collect()
            }),
            _ => value.clone(),
        }
    }

    /// One of CloudFormation's functions, with each parameter at its default.
    fn intrinsic(&self, value: &Value, depth: u32) -> Option<Value> {
        let (name, argument) = value.as_object().filter(|members| members.len() == 1)?.iter().next()?;
        let known = |value: &Value| Some(self.resolve(value, depth + 1)).filter(|value| !is_placeholder(value));
        let truths = || items(argument).iter().map(|it| known(it)?.as_bool()).collect::<Option<Vec<_>>>();
        let condition = |name: &Value| known(self.root["Conditions"].get(name.as_str()?)?)?.as_bool();
        match (name.trim_start_matches("Fn::"), items(argument)) {
            ("Ref", _) if argument == "AWS::NoValue" => Some(Value::Null),
            ("Ref", _) => self.parameter(argument.as_str()?),
            ("Sub", _) => known(argument).filter(Value::is_string),
            ("If", [name, yes, no]) => Some(self.resolve(if condition(name)? { yes } else { no }, depth + 1)),
            ("Condition", _) => condition(argument).map(Value::Bool),
            ("Equals", [one, other]) => Some(json!(shown(&known(one)?) == shown(&known(other)?))),
            ("Not", [_]) => Some(json!(!truths()?[0])),
            ("And", _) => Some(json!(!truths()?.contains(&false))),
            ("Or", _) => Some(json!(truths()?.contains(&true))),
            ("FindInMap", keys @ [_, _, _]) => keys
                .iter()
                .try_fold(&self.root["Mappings"], |map, key| map.get(shown(&known(key)?)))
                .map(|it| self.copy(it)),
            _ => None,
        }
    }

    fn parameter(&self, name: &str) -> Option<Value> {
        let parameter = self.root["Parameters"].get(name)?;
        // The default of such a parameter names where its value is kept.
        parameter.get("Default").filter(|_| !shown(&parameter["Type"]).starts_with("AWS::SSM")).map(|it| self.copy(it))
    }

    /// Replaces each `${...}`, the innermost first.
    fn interpolate(&self, text: &str, depth: u32) -> Option<Value> {
        let start = text.rfind("${")?;
        self.charge_for(text);
        let (inside, after) = text[start + 2..].split_once('}')?;
        let mut sources = inside.split(',').map(str::trim).take_while(|source| !is_kept_elsewhere(source));
        let value = sources.find_map(|source| self.variable(source, depth))?;
        if start == 0 && after.is_empty() {
            return Some(value);
        }
        let text = format!("{}{}{after}", &text[..start], shown(&value));
        (text.len() < 1000).then(|| self.resolve(&json!(text), depth + 1))
    }

    fn variable(&self, source: &str, depth: u32) -> Option<Value> {
        let written = match source.split_once(':') {
            _ if source.starts_with(['\'', '"']) => return Some(json!(source.trim_matches(['\'', '"']))),
            Some(("self", path)) if !path.contains("environment") => {
                path.split('.').try_fold(self.root, |value, key| value.get(key))?
            }
            Some(("param", name)) => {
                let of_stage = |stage: &str| {
                    self.root["params"][stage].get(name).or(self.root["stages"][stage]["params"].get(name))
                };
                of_stage(&self.stage_at(depth)).or_else(|| of_stage("default"))?
            }
            Some(("sls", "stage")) => return Some(json!(self.stage_at(depth))),
            Some(_) => return None,
            None => return self.parameter(source).or_else(|| serde_json::from_str(source).ok()),
        };
        Some(self.resolve(written, depth + 1))
    }
}
