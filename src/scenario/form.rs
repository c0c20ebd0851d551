//! The knobs that a document has, for a form or a reference page.

use serde_json::Value;

use super::document::inside;
use super::setup::layer_section;
use super::target::WrittenTarget;
use super::{Document, General, Setup, Variant};
use crate::backend::BackendKind;
use crate::edition::Edition;
use crate::knob::{Basis, DefaultValue, Kind, Knob, Preset, Problem, Section, Setting, Settings, knob, unknown};
use crate::pricing::Account;
use crate::sim::{App, Requests, Warm};
use crate::traffic::ShapeKind;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Layer(String),
    App,
    Platform,
    Warm,
    Target,
    General,
    Account,
    Backend(BackendKind),
    /// What a layer's requests do with a backend.
    Calls(BackendKind, String),
}

/// A knob at its place in a document.
#[derive(Clone, Debug)]
pub struct Field {
    pub path: String,
    pub knob: &'static Knob,
    pub default: Option<&'static DefaultValue>,
    pub presets: &'static [Preset],
    /// False while a sibling's value makes it meaningless.
    pub applies: bool,
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        let identity =
            |field: &Self| (std::ptr::from_ref(field.knob), field.default.map(std::ptr::from_ref), field.applies);
        self.path == other.path && identity(self) == identity(other)
    }
}

impl Field {
    /// What counts when `written` is there: it, or else the default, with a preset's name replaced by its value.
    pub fn value(&self, written: Option<&Value>) -> Value {
        let value = written.or(self.default.map(|default| &default.value));
        let value = value.map(|value| Preset::expand(self.presets, value).clone());
        value.unwrap_or_else(|| self.knob.word.into())
    }

    /// The default is a guess at something that the platform does not say.
    pub fn default_is_assumed(&self) -> bool {
        self.default.is_some_and(|default| {
            matches!(default.basis, Basis::Assumed | Basis::Fitted) && default.plausible.is_some()
        })
    }
}

fn collect(section: &Section, knobs: &'static [Knob], fields: &mut Vec<Field>) -> Result<(), Problem> {
    for knob in knobs {
        if let Kind::Group(members) = knob.kind {
            collect(&section.child(knob.key)?, members, fields)?;
        } else {
            let (default, presets) = (section.default_of(knob.key), section.presets_of(knob.key));
            fields.push(Field {
                path: section.path_of(knob.key),
                knob,
                default,
                presets,
                applies: section.applies(knob),
            });
        }
    }
    Ok(())
}

impl Document {
    pub fn parts(&self) -> Vec<Part> {
        let layers = self.layer_names().into_iter().map(Part::Layer);
        let backends = self.backend_kinds().into_iter().flat_map(|kind| self.parts_of(kind));
        layers
            .chain([Part::App, Part::Platform, Part::Warm, Part::Target, Part::General, Part::Account])
            .chain(backends)
            .collect()
    }

    pub fn backend_kinds(&self) -> Vec<BackendKind> {
        BackendKind::ALL.iter().copied().filter(|kind| kind.is_in(&self.0)).collect()
    }

    /// A backend's own section, and then each layer's use of it.
    pub fn parts_of(&self, kind: BackendKind) -> Vec<Part> {
        [Part::Backend(kind)]
            .into_iter()
            .chain(self.layer_names().into_iter().map(|name| Part::Calls(kind, name)))
            .collect()
    }

    pub fn shape_of(&self, layer: &str) -> Option<ShapeKind> {
        ShapeKind::from_value(self.get(&format!("traffic.{layer}.shape"))?, &knob("")).ok()
    }

    /// The knobs of one part, groups flattened. It gives what it can for a document that is not valid.
    pub fn fields(&self, part: &Part) -> Vec<Field> {
        let mut fields = Vec::new();
        let layer = |name: &str| self.get(&format!("traffic.{name}")).unwrap_or(&Value::Null);
        let read = |root: &Section| match part {
            Part::Backend(kind) => collect(&root.child(kind.name())?, kind.knobs(), &mut fields),
            Part::Calls(kind, name) => {
                collect(&layer_section(root, layer(name), name)?.1, kind.layer_knobs(), &mut fields)
            }
            Part::Layer(name) => {
                let (kind, section) = layer_section(root, layer(name), name)?;
                kind.knobs()
                    .iter()
                    .chain(&[Requests::KNOBS])
                    .try_for_each(|knobs| collect(&section, knobs, &mut fields))
            }
            Part::App => collect(&root.child("app")?, App::KNOBS, &mut fields),
            Part::Platform => collect(&root.child("platform")?, self.platform_kind()?.knobs(), &mut fields),
            Part::Warm => {
                collect(&root.child("warm")?, Warm::KNOBS, &mut fields)?;
                if let Some(own) = &self.platform_kind()?.about().resident {
                    fields.iter_mut().filter(|field| field.knob.key == own.key).for_each(|field| field.knob = own);
                }
                Ok(())
            }
            Part::Target => collect(&root.child("target")?, WrittenTarget::KNOBS, &mut fields),
            Part::General => collect(root, General::KNOBS, &mut fields),
            Part::Account => collect(root, Account::KNOBS, &mut fields),
        };
        self.edition().and_then(|edition| self.with_root(edition, read)).ok();
        fields
    }

    pub fn all_fields(&self) -> Vec<Field> {
        self.parts().iter().flat_map(|part| self.fields(part)).collect()
    }

    /// The option that makes the same changes as `variant`, however they are spelled.
    pub fn option_like(&self, variant: &Variant) -> Option<Variant> {
        let fields = self.with(variant).ok()?.all_fields();
        let is_alike = |own: &Variant, (path, value): (&String, &Value)| match (
            fields.iter().find(|it| it.path == *path),
            own.set.get(path),
        ) {
            (Some(field), Some(own)) => field.knob.spelled(own) == field.knob.spelled(value),
            (_, own) => own == Some(value),
        };
        let makes_the_same =
            |own: &Variant| own.set.len() == variant.set.len() && variant.set.iter().all(|it| is_alike(own, it));
        self.variants().ok()?.into_iter().find(makes_the_same)
    }

    /// A warning for each null in an option's `set` whose path is unknown. Links made with one must still open, so
    /// unlike any other unknown key it is no error.
    pub(super) fn idle_removals(&self, variant: &Variant, changed: &Self, edition: &Edition) -> Vec<String> {
        let nulls = variant.set.iter().filter(|(path, value)| value.is_null() && self.get(path).is_none());
        let mut nulls = nulls.map(|(path, _)| path).peekable();
        if nulls.peek().is_none() {
            return Vec::new();
        }
        let absent = BackendKind::ALL.iter().flat_map(|kind| changed.parts_of(*kind));
        let fields = changed.parts().into_iter().chain(absent).flat_map(|part| changed.fields(&part));
        let prices = edition.list.prices.keys().map(|id| format!("prices.{id}"));
        let known: Vec<_> = fields.map(|field| field.path).chain(prices).chain(["platform.kind".into()]).collect();
        let is_unknown = |path: &&String| known.iter().all(|known| inside(path, known).is_none());
        let warn = |path: &String| {
            let nearest = unknown("path", path, known.iter().map(String::as_str));
            format!("A null in “{}” removes nothing: {nearest}.", variant.name)
        };
        // Finding the nearest is slow, and a scenario has room for thousands of paths.
        nulls.filter(is_unknown).take(3).map(warn).collect()
    }

    /// `self` has the variant applied already.
    pub(super) fn describe_changes(&self, variant: &Variant, setup: &Setup) -> String {
        let moves = variant.covering("platform.kind").is_some();
        let platform = moves.then(|| format!("{}: {}", setup.platform.kind().label(), setup.platform.size().spelled()));
        let size_keys = setup.platform.kind().sizes().swap_remove(0);
        let in_size =
            |field: &Field| moves && field.path.starts_with("platform.") && size_keys.get(field.knob.key).is_some();
        let describe = |field: Field| {
            let value = variant.value_at(&field.path).filter(|value| !value.is_array() && !in_size(&field))?;
            let value = field.knob.spelled(&field.value(Some(value).filter(|it| !it.is_null())));
            Some(format!("{}{} {value}", field.knob.label, if field.knob.unit().is_some() { "" } else { ":" }))
        };
        let rates = variant.set.keys().any(|path| path.starts_with("prices")).then(|| "Other rates".to_owned());
        let knobs = self.all_fields().into_iter().filter(|field| field.applies).filter_map(describe);
        platform.into_iter().chain(knobs).chain(rates).collect::<Vec<_>>().join(" · ")
    }
}
