//! A scenario as it was written, addressed by knob paths.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{MAX_LAYERS, MAX_OPTIONS, VERSION, limits};
use crate::edition::Edition;
use crate::knob::{Problem, Section, Setting, knob, text_of, unknown};
use crate::platform::PlatformKind;
use crate::sort::sort_by;

/// Keys that every option shares, so that their results can be set side by side.
const SHARED_KEYS: [&str; 12] = [
    "version",
    "edition",
    "title",
    "notes",
    "source",
    "published",
    "duration",
    "start",
    "time_zone",
    "target",
    "options",
    "deployed",
];

/// It need not be valid. A path such as `traffic.users.rate` finds a layer by its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Document(pub(super) Value);

/// An option as written.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Variant {
    pub name: String,
    /// Values by path. Each replaces whatever is there, whole.
    pub set: Map<String, Value>,
}

impl Variant {
    pub fn new(name: impl Into<String>, set: Value) -> Self {
        Self { name: name.into(), set: if let Value::Object(set) = set { set } else { Map::new() } }
    }

    fn read(index: usize, value: &Value) -> Result<Self, Problem> {
        let fallback = format!("Option {}", index + 1);
        let problem = |key: &str, message: String| Problem::new(format!("options.{index}{key}"), message);
        let members = value.as_object().ok_or_else(|| problem("", "expected {name: ..., set: {...}}".into()))?;
        if let Some(key) = members.keys().find(|key| !["name", "set"].contains(&key.as_str())) {
            let message = format!("{}. An option's changes go under “set”", unknown("key", key, ["name", "set"]));
            return Err(problem(&format!(".{key}"), message));
        }
        let name = text_of(&value["name"]).map_err(|message| problem(".name", message))?;
        match &value["set"] {
            set @ (Value::Object(_) | Value::Null) => {
                Ok(Self::new(if name.trim().is_empty() { fallback } else { name }, set.clone()))
            }
            _ => Err(problem(".set", "expected paths and values, such as {warm.resident: 1}".into())),
        }
    }

    /// The key of `set` that `path` lies at or inside, with the rest of the path. The longest wins.
    pub fn covering<'a>(&self, path: &'a str) -> Option<(&str, &'a str)> {
        self.set.keys().filter_map(|key| Some((key.as_str(), inside(key, path)?))).max_by_key(|(key, _)| key.len())
    }

    /// With one more change. Null takes a change out.
    pub fn and(&self, path: &str, value: Value) -> Self {
        let mut variant = self.clone();
        variant.set.retain(|key, _| inside(path, key).is_none_or(str::is_empty));
        match variant.covering(path).map(|(key, rest)| (key.to_owned(), rest)) {
            Some((key, rest)) if !rest.is_empty() => drop(put(&mut variant.set[&key], rest, value)),
            _ if value.is_null() => drop(variant.set.shift_remove(path)),
            _ => drop(variant.set.insert(path.into(), value)),
        }
        variant
    }

    /// What the option itself writes at `path`.
    pub fn value_at(&self, path: &str) -> Option<&Value> {
        let (key, rest) = self.covering(path)?;
        if rest.is_empty() { self.set.get(key) } else { get(&self.set[key], rest) }
    }
}

impl From<Value> for Document {
    fn from(value: Value) -> Self {
        Self(value)
    }
}

/// The name of each layer. One without a name goes by its shape, numbered if that is taken.
fn names_of(layers: &[Value]) -> Vec<String> {
    let written = |layer: &Value| text_of(&layer["name"]).ok().filter(|name| !name.is_empty());
    let mut taken: Vec<String> = layers.iter().filter_map(written).collect();
    let mut name = |layer: &Value| {
        written(layer).unwrap_or_else(|| {
            let name = unused_name(layer["shape"].as_str().unwrap_or("layer"), "-", &taken);
            taken.push(name.clone());
            name
        })
    };
    layers.iter().take(10 * MAX_LAYERS).map(&mut name).collect()
}

pub(crate) fn unused_name(stem: &str, separator: &str, taken: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{stem}{separator}{number}"));
    [stem.to_owned()].into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}

/// The rest of `path`, if it lies at or inside `outer`.
pub(crate) fn inside<'a>(outer: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(outer).and_then(|rest| rest.strip_prefix('.').or(rest.is_empty().then_some("")))
}

fn get<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(value, |value, key| match value {
        Value::Array(layers) => layers.get(names_of(layers).iter().position(|name| name == key)?),
        other => other.get(key),
    })
}

/// Writes `new` at `path` inside `value`, making mappings on the way. Null removes what is there.
pub(super) fn put(value: &mut Value, path: &str, mut new: Value) -> Result<(), String> {
    let (key, rest) = path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
    if let Value::Array(layers) = value {
        let names = names_of(layers);
        for (layer, name) in layers.iter_mut().zip(&names).filter(|(layer, _)| layer.is_object()) {
            layer["name"] = json!(name);
        }
        if let (Value::Object(layer), None) = (&mut new, rest) {
            layer.shift_insert(0, "name".into(), json!(key));
        }
        match (names.iter().position(|name| name == key), rest) {
            (Some(index), Some(rest)) => return put(&mut layers[index], rest, new),
            (Some(index), None) if new.is_null() => drop(layers.remove(index)),
            (Some(index), None) => layers[index] = new,
            (None, None) if new.is_object() => layers.push(new),
            (None, _) => return Err(unknown("layer", key, names.iter().map(String::as_str))),
        }
        return Ok(());
    }
    if value.is_null() || value == "none" {
        *value = json!({});
    }
    let Value::Object(members) = value else { return Err(format!("{value} has no “{key}” inside it")) };
    if let Some(rest) = rest {
        put(members.entry(key).or_insert(Value::Null), rest, new)?;
        new = members[key].take();
    }
    if new.is_null() || (rest.is_some() && new.as_object().is_some_and(Map::is_empty)) {
        members.shift_remove(key);
    } else {
        members.insert(key.into(), new);
    }
    Ok(())
}

impl Document {
    pub fn as_value(&self) -> &Value {
        &self.0
    }

    /// What is written at `path`.
    pub fn get(&self, path: &str) -> Option<&Value> {
        get(&self.0, path).filter(|value| !value.is_null())
    }

    pub fn layer_names(&self) -> Vec<String> {
        self.0["traffic"].as_array().map_or(Vec::new(), |layers| names_of(layers))
    }

    /// Checks the format's version too. A document that names no edition gets the latest.
    pub fn edition(&self) -> Result<&'static Edition, Problem> {
        Problem::refuse_if(
            !self.0.is_object(),
            "",
            "a scenario is a set of keys, such as version, traffic and platform",
        )?;
        match self.get("version").map(|version| text_of(version).ok().and_then(|text| text.parse::<u64>().ok())) {
            None | Some(Some(VERSION)) => {}
            Some(Some(newer)) if newer > VERSION => {
                let message = format!("version {newer} is from a newer Tepid; this one reads version {VERSION}");
                return Err(Problem::new("version", message));
            }
            Some(_) => return Err(Problem::new("version", format!("expected {VERSION}"))),
        }
        match self.get("edition") {
            Some(id) => Edition::named(&text_of(id).map_err(|message| Problem::new("edition", message))?),
            None => Ok(Edition::latest()),
        }
    }

    /// With its version and edition written down, so that later releases read it the same way.
    pub fn pinned(&self) -> Self {
        let mut pinned = self.clone();
        if let (Ok(edition), Value::Object(members)) = (self.edition(), &mut pinned.0) {
            members.shift_insert(0, "version".into(), json!(VERSION));
            members.shift_insert(1, "edition".into(), json!(edition.id));
        }
        pinned
    }

    pub fn platform_kind(&self) -> Result<PlatformKind, Problem> {
        let fallback = self.edition()?.defaults("").at("platform.kind").map_or(&Value::Null, |default| &default.value);
        let kind = self.get("platform.kind").unwrap_or(fallback);
        PlatformKind::from_value(kind, &knob("")).map_err(|message| Problem::new("platform.kind", message))
    }

    /// Calls `read` with the whole document as a section, under its platform's defaults.
    pub(super) fn with_root<T>(
        &self,
        edition: &'static Edition,
        read: impl FnOnce(&Section) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        read(&Section::root(&self.0, edition.defaults(self.platform_kind()?.name()), &RefCell::default()))
    }

    /// An option whose name an earlier one has is numbered.
    pub fn variants(&self) -> Result<Vec<Variant>, Problem> {
        let read = |(index, option)| Variant::read(index, option);
        let mut variants: Vec<Variant> = match &self.0["options"] {
            Value::Null => Vec::new(),
            Value::Array(options) => options.iter().enumerate().map(read).collect::<Result<_, _>>()?,
            _ => return Err(Problem::new("options", "expected a list of options")),
        };
        for index in 1..variants.len().min(MAX_OPTIONS) {
            if variants[..index].iter().any(|earlier| earlier.name == variants[index].name) {
                let taken: Vec<String> = variants.iter().map(|variant| variant.name.clone()).collect();
                variants[index].name = unused_name(&taken[index], " ", &taken);
            }
        }
        Ok(variants)
    }

    pub fn set_variants(&mut self, variants: &[Variant]) {
        let written = |Variant { name, set }: &Variant| {
            if set.is_empty() { json!({"name": name}) } else { json!({"name": name, "set": set}) }
        };
        let options = if variants.is_empty() { Value::Null } else { variants.iter().map(written).collect() };
        // This fails only on a document that is not a mapping, which has no options to replace.
        put(&mut self.0, "options", options).ok();
    }

    /// The base with an option's changes made. Wider paths go first, so the order of `set` does not matter.
    pub fn with(&self, variant: &Variant) -> Result<Self, Problem> {
        let mut changed = self.clone();
        changed.set_variants(&[]);
        let mut set: Vec<_> = variant.set.iter().collect();
        let depth = |path: &str| path.matches('.').count();
        sort_by(&mut set, |(a, _), (b, _)| depth(a).cmp(&depth(b)));
        for (path, value) in set {
            let shared = SHARED_KEYS.iter().any(|key| inside(key, path).is_some());
            Problem::refuse_if(shared, path, "an option cannot change this, as all options share it")?;
            Problem::refuse_if(path.matches('.').count() > 8, "", "a path has too many parts")?;
            put(&mut changed.0, path, value.clone()).map_err(|message| Problem::new(path, message))?;
            // Later paths may remove layers again, but finding one among thousands would take minutes.
            let layers = changed.0["traffic"].as_array().map_or(0, Vec::len);
            if layers > 2 * MAX_LAYERS {
                limits::check_count(layers, MAX_LAYERS, "traffic", "layers")?;
            }
        }
        Ok(changed)
    }
}
