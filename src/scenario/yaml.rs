//! Scenario files. A problem in one names its line.

use std::fmt;
use std::io::Read;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;

use super::document::inside;
use super::{Document, MAX_BYTES, Scenario, limits};
use crate::knob::Problem;

fn parse<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, serde_saphyr::Error> {
    // Without strict booleans, an option named "No" or "Off" would lose its name.
    serde_saphyr::from_reader_with_options(bytes, serde_saphyr::options! { strict_booleans: true, with_snippet: false })
}

pub(crate) fn not_valid(error: serde_saphyr::Error) -> Problem {
    let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    Problem::new("", format!("this is not valid YAML: {message}"))
}

/// Reads a file, in YAML or JSON, and checks it.
pub fn read(bytes: &[u8]) -> Result<(Document, Scenario), Problem> {
    limits::check_bytes(bytes.len())?;
    let document: Document = parse(bytes).map_err(not_valid)?;
    match Scenario::read(&document) {
        Ok(scenario) => Ok((document, scenario)),
        Err(problem) => {
            let line = parse::<Outline>(bytes).ok().and_then(|outline| outline.line_of(&problem, &document));
            Err(Problem { line, ..problem })
        }
    }
}

/// The text of a file, for editing. It need not be a valid scenario.
pub fn text_of_file(file: impl Read) -> Result<String, Problem> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| Problem::new("", error.to_string()))?;
    limits::check_bytes(bytes.len())?;
    String::from_utf8(bytes).map_err(|_| Problem::new("", "this file is not text in UTF-8"))
}

pub fn write(document: &Document) -> Result<String, Problem> {
    serde_saphyr::to_string(&document.pinned()).map_err(|error| Problem::new("", error.to_string()))
}

/// The keys of a file and their lines. List items are keyed by position.
#[derive(Default)]
struct Outline(Vec<(String, u64, Outline)>);

impl Outline {
    fn child(&self, key: &str) -> Option<&Self> {
        self.0.iter().find(|(name, ..)| name == key).map(|(.., child)| child)
    }

    /// The line of the deepest part of `path` that is written.
    fn find(&self, path: &str, layer_names: &[String]) -> Option<u64> {
        let (key, rest) = path.split_once('.').unwrap_or((path, ""));
        let position = layer_names.iter().position(|name| name == key).map(|index| index.to_string());
        let by_key = self.0.iter().find(|(name, ..)| name == key);
        let (_, line, child) = by_key.or_else(|| self.0.iter().find(|(name, ..)| Some(name) == position.as_ref()))?;
        child.find(rest, layer_names).or(Some(*line))
    }

    fn line_of(&self, problem: &Problem, document: &Document) -> Option<u64> {
        let names = document.layer_names();
        let Some((index, _)) = problem.option else { return self.find(&problem.path, &names) };
        let set = self.child("options")?.child(&index.to_string())?.child("set");
        let written = set
            .into_iter()
            .flat_map(|set| &set.0)
            .find(|(key, ..)| inside(key, &problem.path).or(inside(&problem.path, key)).is_some());
        match written {
            Some((key, line, value)) => value.find(inside(key, &problem.path).unwrap_or(""), &names).or(Some(*line)),
            None => self.find(&format!("options.{index}"), &[]),
        }
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! leaves {
    ($($method:ident($($type:ty)?),)*) => {
        $(fn $method<E>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(self)
        })*
    };
}

impl<'de> Visitor<'de> for Outline {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any YAML")
    }

    leaves! { visit_unit(), visit_none(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str), }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Spanned<Self>>()? {
            self.0.push((self.0.len().to_string(), item.referenced.line(), item.value));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = entries.next_entry::<Spanned<String>, Self>()? {
            self.0.push((key.value, key.referenced.line(), value));
        }
        Ok(self)
    }
}
