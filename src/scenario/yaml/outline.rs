//! Where each key of a file is.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, Spanned};

use crate::knob::Problem;
use crate::scenario::{Document, inside};

/// List items are keyed by position.
#[derive(Default)]
pub struct Outline(pub Vec<(String, Location, Outline)>);

impl Outline {
    fn child(&self, key: &str) -> Option<&Self> {
        self.0.iter().find(|(name, ..)| name == key).map(|(.., child)| child)
    }

    /// The line of the deepest part of `path` that is written.
    fn find(&self, path: &str, layer_names: &[String]) -> Option<u64> {
        let (key, rest) = path.split_once('.').unwrap_or((path, ""));
        let position = layer_names.iter().position(|name| name == key).map(|index| index.to_string());
        let by_key = self.0.iter().find(|(name, ..)| name == key);
        let (_, place, child) = by_key.or_else(|| self.0.iter().find(|(name, ..)| Some(name) == position.as_ref()))?;
        child.find(rest, layer_names).or(Some(place.line()))
    }

    pub fn line_of(&self, problem: &Problem, document: &Document) -> Option<u64> {
        let names = document.layer_names();
        let Some((index, _)) = problem.option else { return self.find(&problem.path, &names) };
        let set = self.child("options")?.child(&index.to_string())?.child("set");
        let written = set
            .into_iter()
            .flat_map(|set| &set.0)
            .find(|(key, ..)| inside(key, &problem.path).or(inside(&problem.path, key)).is_some());
        match written {
            Some((key, place, value)) => {
                value.find(inside(key, &problem.path).unwrap_or(""), &names).or(Some(place.line()))
            }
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
            self.0.push((self.0.len().to_string(), item.referenced, item.value));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = entries.next_entry::<Spanned<String>, Self>()? {
            self.0.push((key.value, key.referenced, value));
        }
        Ok(self)
    }
}
