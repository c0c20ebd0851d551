//! The edits that a form makes, each of which keeps the rest of the document meaningful.

use serde_json::{Value, json};

use super::document::{inside, put, unused_name};
use super::{AS_WRITTEN, Document, Field, MAX_OPTIONS, Part, Scenario, Setup, Target, Variant, nearest_size};
use crate::backend::BackendKind;
use crate::knob::Problem;
use crate::platform::PlatformKind;
use crate::traffic::ShapeKind;

/// Where an edit goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Base,
    Option(usize),
}

/// The usual ways to stay warm on a platform.
fn strategies(kind: PlatformKind) -> Vec<Variant> {
    let about = kind.about();
    let mut variants = vec![Variant::new("Do nothing", Value::Null)];
    if about.resident.is_some() {
        variants.push(Variant::new("Resident", json!({"warm.resident": about.least_resident + 1})));
    }
    variants.extend(about.ping_every.map(|every| Variant::new("Keep-alive cron", json!({"warm.cron.every": every}))));
    let extra = |(name, set): &(&str, &str)| Variant::new(*name, serde_json::from_str(set).unwrap_or_default());
    variants.into_iter().chain(about.extra_options.iter().map(extra)).collect()
}

impl Document {
    /// The document that `scope` sees. An option that cannot be applied sees the base.
    pub fn seen_by(&self, scope: Scope) -> Self {
        self.variant(scope).and_then(|variant| self.with(&variant).ok()).unwrap_or_else(|| self.clone())
    }

    pub fn variant(&self, scope: Scope) -> Option<Variant> {
        let Scope::Option(index) = scope else { return None };
        self.variants().ok()?.into_iter().nth(index)
    }

    /// The base, unchecked.
    pub(crate) fn setup(&self) -> Result<Setup, Problem> {
        Setup::read(self, self.edition()?, None)
    }

    /// An option, unchecked.
    pub(crate) fn setup_of(&self, variant: &Variant) -> Result<Setup, Problem> {
        let setup = Setup::read(&self.with(variant)?, self.edition()?, Some(&self.setup()?))?;
        Ok(Setup { name: variant.name.clone(), ..setup })
    }

    /// The first value of the base that cannot be read. What the platform would refuse does not count.
    pub(crate) fn unreadable(&self) -> Option<Problem> {
        let read = |setup| self.with_root(self.edition()?, |root| Target::read(&root.child("target")?, &setup));
        self.setup().and_then(read).err()
    }

    fn accepts(&self, variant: &Variant) -> bool {
        self.with(variant).is_ok_and(|changed| Scenario::read(&changed).is_ok())
    }

    /// The `platform` settings as written, with their kind written down too.
    pub(crate) fn platform_named(&self, kind: PlatformKind) -> Value {
        let mut platform = self.get("platform").cloned().unwrap_or_default();
        put(&mut platform, "kind", json!(kind.name())).ok();
        platform
    }

    pub fn edit_variants(&mut self, edit: impl FnOnce(&mut Vec<Variant>)) {
        if let Ok(mut variants) = self.variants() {
            edit(&mut variants);
            self.set_variants(&variants);
        }
    }

    /// Writes a value, or with null takes it out. Knobs that stop applying go too, from the options as well.
    pub fn edit(&mut self, scope: Scope, path: &str, value: Value) {
        let lapsed = self.edit_alone(scope, path, value);
        if scope == Scope::Base && !lapsed.is_empty() {
            self.drop_from_options(|path| lapsed.iter().any(|field| field.path == path));
        }
    }

    /// The same, with other options left as they are. Gives the knobs that stopped applying.
    pub(crate) fn edit_alone(&mut self, scope: Scope, path: &str, value: Value) -> Vec<Field> {
        let (before, backends) = (self.setup(), self.backend_kinds());
        let applied = self.seen_by(scope).all_fields();
        self.write(scope, path, value);
        self.keep_backends(&backends);
        let seen = self.seen_by(scope);
        let lapses = |field: &Field| !field.applies && applied.iter().any(|was| was.path == field.path && was.applies);
        let lapsed: Vec<Field> = seen.all_fields().into_iter().filter(lapses).collect();
        for field in &lapsed {
            self.write(scope, &field.path, Value::Null);
            if scope != Scope::Base && self.seen_by(scope).get(&field.path).is_some() {
                // Null in an option's `set` takes the base's value out.
                self.edit_variant(scope, |variant| drop(variant.set.insert(field.path.clone(), Value::Null)));
            }
        }
        self.keep_backends(&backends);
        if let (Ok(before), Ok(after)) = (before, self.setup())
            && path.starts_with("platform")
        {
            self.keep_measurements(&before, &after, path);
        }
        lapsed
    }

    /// Going back to a default must not take a backend away with its last written knob.
    fn keep_backends(&mut self, kinds: &[BackendKind]) {
        for &kind in kinds {
            if !kind.is_in(&self.0) {
                self.add_backend(kind);
            }
        }
    }

    /// The app's times were taken under the old settings, and must not follow the new ones.
    fn keep_measurements(&mut self, before: &Setup, after: &Setup, edited: &str) {
        if before.workload.measured_on != after.workload.measured_on {
            self.write(Scope::Base, "app.measured_on", json!((before.workload.measured_on.0 * 1e4).round() / 1e4));
        }
        if let (Some((path, old)), Some(new)) = (before.platform.measured_under(), after.platform.measured_under())
            && (path, old) != new
            && edited != path
        {
            self.write(Scope::Base, path, json!(old));
        }
    }

    /// Says that the app's times were taken under the base's settings as they are now.
    pub fn measure_here(&mut self) {
        let own = self.setup().ok().and_then(|setup| setup.platform.measured_under());
        for path in own.map(|(path, _)| path).into_iter().chain(["app.measured_on"]) {
            self.write(Scope::Base, path, Value::Null);
        }
    }

    pub(crate) fn edit_variant(&mut self, scope: Scope, edit: impl FnOnce(&mut Variant)) {
        if let Scope::Option(index) = scope {
            self.edit_variants(|variants| variants.get_mut(index).map_or((), edit));
        }
    }

    /// A path that the document has no place for is left alone; reading the document then names the fault.
    pub(crate) fn write(&mut self, scope: Scope, path: &str, value: Value) {
        if scope == Scope::Base {
            put(&mut self.0, path, value).ok();
            return;
        }
        self.edit_variant(scope, |variant| *variant = variant.and(path, value));
    }

    /// An option that changed nothing else goes with its change.
    fn drop_from_options(&mut self, gone: impl Fn(&str) -> bool) {
        self.edit_variants(|variants| {
            variants.retain_mut(|variant| {
                let was_empty = variant.set.is_empty();
                variant.set.retain(|path, _| !gone(path));
                was_empty || !variant.set.is_empty()
            });
        });
    }

    /// Moves the base to another platform, at the nearest size. An option that it would refuse stays on the old one.
    pub fn move_to(&mut self, kind: PlatformKind) {
        let before = self.clone();
        self.edit(Scope::Base, "platform", self.nearest_settings(kind));
        if kind.about().resident.is_none() {
            self.write(Scope::Base, "warm.resident", Value::Null);
        }
        let Ok(old) = before.platform_kind() else { return };
        self.exchange_usual_options(old, kind);
        let moved = self.clone();
        self.edit_variants(|variants| {
            for variant in variants.iter_mut().filter(|it| !moved.accepts(it) && it.covering("platform").is_none()) {
                variant.set.insert("platform".into(), before.platform_named(old));
            }
        });
    }

    /// The `platform` settings for the size of `kind` that is nearest to the base's.
    pub(crate) fn nearest_settings(&self, kind: PlatformKind) -> Value {
        self.setup().map_or(json!({"kind": kind.name()}), |setup| nearest_size(&setup, self, kind))
    }

    /// The old platform's usual options give way to the new one's. One that was changed in any way is not usual.
    pub(crate) fn exchange_usual_options(&mut self, old: PlatformKind, new: PlatformKind) {
        let (old_usual, new_usual) = (strategies(old), strategies(new));
        let named = |among: &[Variant], like: &Variant| among.iter().find(|it| it.name == like.name).cloned();
        self.edit_variants(|variants| {
            let usual_count = variants.iter().filter(|variant| old_usual.contains(variant)).count();
            let successor = |it: Variant| if old_usual.contains(&it) { named(&new_usual, &it) } else { Some(it) };
            *variants = variants.drain(..).filter_map(successor).collect();
            let compares_strategies = usual_count >= old_usual.len().min(2);
            for (index, usual) in new_usual.iter().enumerate().filter(|_| compares_strategies) {
                let is_there = variants.iter().any(|it| it.name == usual.name || it.set.keys().eq(usual.set.keys()));
                if named(&old_usual, usual).is_none() && !is_there && variants.len() < MAX_OPTIONS {
                    variants.insert(index.min(variants.len()), usual.clone());
                }
            }
        });
    }

    /// The usual ways to stay warm on the base's platform. The first is to do nothing.
    pub fn usual_options(&self) -> Result<Vec<Variant>, Problem> {
        self.platform_kind().map(strategies)
    }

    /// Replaces the options with the platform's usual ways to stay warm, leaving out any that it would refuse.
    pub fn compare_strategies(&mut self) -> Result<(), Problem> {
        let mut variants = self.usual_options()?;
        self.write(Scope::Base, "warm.resident", Value::Null);
        self.write(Scope::Base, "warm.cron.every", Value::Null);
        self.write(Scope::Base, "warm.cron.schedule", Value::Null);
        // A fault in the base says nothing against an option.
        if self.accepts(&Variant::default()) {
            variants.retain(|variant| self.accepts(variant));
        }
        self.set_variants(&variants);
        Ok(())
    }

    /// Adds an option under a name that is not taken. A document with no options first gets its base as one.
    pub fn add_option(&mut self, option: Variant) {
        self.edit_variants(|variants| {
            if variants.is_empty() {
                variants.push(Variant::new(AS_WRITTEN, Value::Null));
            }
            let names: Vec<String> = variants.iter().map(|variant| variant.name.clone()).collect();
            variants.push(Variant { name: unused_name(&option.name, " ", &names), ..option });
        });
    }

    /// Puts on the bill of every option that can have it something that was left out.
    pub fn include(&mut self, path: &str, value: &Value) {
        if !path.starts_with("platform.") {
            return self.write(Scope::Base, path, value.clone());
        }
        let has_knob = |it: &Self, scope| it.seen_by(scope).fields(&Part::Platform).iter().any(|it| it.path == path);
        let options: Vec<Scope> = (0..self.variants().map_or(0, |all| all.len())).map(Scope::Option).collect();
        let takes_it_along = |scope: &Scope| {
            !has_knob(self, *scope) && self.variant(*scope).is_some_and(|variant| !variant.set.contains_key("platform"))
        };
        // An option that changes only the platform's kind would be refused for a knob that it inherits.
        let base = (!options.iter().any(takes_it_along)).then_some(Scope::Base);
        for scope in base.into_iter().chain(options) {
            if has_knob(self, scope) && self.seen_by(scope).get(path).is_none_or(|written| written == "none") {
                self.write(scope, path, value.clone());
            }
        }
    }

    pub fn add_backend(&mut self, kind: BackendKind) {
        self.write(Scope::Base, kind.name(), json!({}));
    }

    pub fn remove_backend(&mut self, kind: BackendKind) {
        let fields = self.parts_of(kind).iter().flat_map(|part| self.fields(part)).collect::<Vec<_>>();
        for field in &fields {
            self.write(Scope::Base, &field.path, Value::Null);
        }
        self.write(Scope::Base, kind.name(), Value::Null);
        self.drop_from_options(|path| inside(kind.name(), path).is_some() || fields.iter().any(|it| it.path == path));
    }

    pub fn add_layer(&mut self) {
        if self.get("traffic").is_none() {
            self.write(Scope::Base, "traffic", json!([]));
        }
        let name = unused_name("more", "-", &self.layer_names());
        self.write(Scope::Base, &format!("traffic.{name}"), json!({"shape": ShapeKind::Poisson.name()}));
    }

    pub fn remove_layer(&mut self, name: &str) {
        let layer = format!("traffic.{name}");
        self.write(Scope::Base, &layer, Value::Null);
        self.drop_from_options(|path| inside(&layer, path).is_some());
    }

    /// Options that address the layer follow it. A name that is empty, taken or dotted is refused.
    pub fn rename_layer(&mut self, old: &str, new: &str) -> Result<(), String> {
        if new.is_empty() || new.contains('.') {
            return Err("a layer needs a name without a dot".into());
        }
        if old != new && self.layer_names().iter().any(|name| name == new) {
            return Err(format!("another layer is named “{new}”"));
        }
        self.write(Scope::Base, &format!("traffic.{old}.name"), json!(new));
        let follow = |(path, value): (String, Value)| match inside(&format!("traffic.{old}"), &path) {
            Some(_) => (path.replacen(&format!(".{old}"), &format!(".{new}"), 1), value),
            None => (path, value),
        };
        self.edit_variants(|variants| {
            variants.iter_mut().for_each(|it| it.set = std::mem::take(&mut it.set).into_iter().map(follow).collect());
        });
        Ok(())
    }

    /// Keeps the settings that mean the same in both shapes, and leaves the options alone.
    pub fn reshape(&mut self, name: &str, shape: ShapeKind) {
        let part = Part::Layer(name.into());
        let before = self.fields(&part);
        self.write(Scope::Base, &format!("traffic.{name}.shape"), json!(shape.name()));
        let after = self.fields(&part);
        let kept = |old: &Field| after.iter().any(|new| new.path == old.path && new.knob.label == old.knob.label);
        for field in before.iter().filter(|field| !kept(field)) {
            self.write(Scope::Base, &field.path, Value::Null);
        }
        for field in self.fields(&part).iter().filter(|field| !field.applies) {
            self.write(Scope::Base, &field.path, Value::Null);
        }
    }
}
