//! Going to another platform, shape or mode, and back.

use serde_json::{Value, json};

use super::{Slot, Workspace, own_value, quoted};
use crate::platform::PlatformKind;
use crate::scenario::{Document, Field, MAX_OPTIONS, Scope, Variant, inside, unused_name};
use crate::traffic::ShapeKind;

const PLATFORM: &str = "platform";
const RESIDENT: &str = "warm.resident";
const OPTIONS: &str = "options";
/// Tags the settings that the user last chose a size in. Other platforms are sized by them, and not by each other.
const SIZED: &str = "sized";

impl Workspace {
    /// Sets aside the settings that applied `before` and no longer do, and brings back those that apply again.
    pub(super) fn exchange_settings(&mut self, scope: Scope, before: &Document) {
        let applying =
            |it: &Document| it.seen_by(scope).all_fields().into_iter().filter(|field| field.applies).collect();
        let (old, new): (Vec<Field>, Vec<Field>) = (applying(before), applying(&self.document));
        let lacks = |fields: &[Field], it: &Field| {
            !fields.iter().any(|own| own.path == it.path && own.knob.label == it.knob.label)
        };
        let mut written = Vec::new();
        for field in old.iter().filter(|field| lacks(&new, field)) {
            let value = own_value(before, scope, &field.path);
            written.extend((!value.is_null()).then(|| field.knob.label.to_owned()));
            self.put_aside(self.slot(scope, &field.path, field.knob.label), value);
        }
        for field in new.iter().filter(|field| lacks(&old, field)) {
            let value = self.take_back(&self.slot(scope, &field.path, field.knob.label));
            if let Some(value) = value.filter(|value| !value.is_null() || scope != Scope::Base) {
                self.document.write(scope, &field.path, value);
            }
        }
        self.notice
            .extend(quoted(written.into_iter()).map(|names| format!("Set aside until you switch back: {names}.")));
    }

    pub fn reshape(&mut self, layer: &str, shape: ShapeKind) {
        let before = self.document.clone();
        self.document.reshape(layer, shape);
        self.exchange_settings(Scope::Base, &before);
        self.finish(&before);
    }

    /// Whether the layer can go back to the traffic that was imported.
    pub fn holds_a_recording(&self, layer: &str) -> bool {
        self.set_aside.iter().any(|(slot, _)| slot.path == format!("traffic.{layer}.profile"))
    }

    /// After an edit of the base at `path`.
    pub(super) fn follow_size(&mut self, path: &str) {
        if inside(PLATFORM, path).is_some() {
            self.take_back(&self.slot(Scope::Base, PLATFORM, SIZED));
        }
    }

    /// A platform that has been left comes back as it was. A new one starts at the nearest size.
    pub fn move_to(&mut self, scope: Scope, kind: PlatformKind) {
        let before = self.document.clone();
        let Ok(old) = before.seen_by(scope).platform_kind() else {
            return self.set(scope, PLATFORM, json!({"kind": kind.name()}));
        };
        if old == kind {
            return;
        }
        let [left, entered] = [old, kind].map(|kind| self.slot(scope, PLATFORM, kind.name()));
        let earlier = self.take_back(&entered);
        let how = if earlier.is_some() { "is as you left it" } else { "starts at the nearest size" };
        self.notice.push(format!("The settings of {} are set aside until you switch back.", old.label()));
        match before.variant(scope) {
            Some(variant) => self.move_option(scope, &variant, kind, left, earlier),
            None => self.move_base([old, kind], left, earlier),
        }
        self.exchange_resident(scope, [old, kind], &before);
        let size = self.document.seen_by(scope).setup().map(|it| format!(": {}", it.platform.size().spelled()));
        self.notice.insert(0, format!("{} {how}{}.", kind.label(), size.unwrap_or_default()));
        self.finish(&before);
        self.name_after_platform(scope, old, kind);
    }

    /// An option that is named after its platform would mislead on another.
    fn name_after_platform(&mut self, scope: Scope, old: PlatformKind, new: PlatformKind) {
        let names: Vec<String> = self.document.variants().unwrap_or_default().into_iter().map(|it| it.name).collect();
        let is_only_a_number = |rest: &str| rest.trim().bytes().all(|it| it.is_ascii_digit());
        if let Scope::Option(index) = scope
            && names.get(index).and_then(|name| name.strip_prefix(old.label())).is_some_and(is_only_a_number)
        {
            let name = unused_name(new.label(), " ", &names);
            self.notice.push(format!("“{}” is now named “{name}”.", names[index]));
            self.rename_option(index, &name);
        }
    }

    fn move_option(&mut self, scope: Scope, variant: &Variant, kind: PlatformKind, left: Slot, earlier: Option<Value>) {
        let own = variant.set.clone().into_iter().filter(|(path, _)| inside(PLATFORM, path).is_some());
        self.put_aside(left, own.collect());
        let nearest = || json!({PLATFORM: self.document.seen_by(scope).nearest_settings(kind)});
        let settings = Variant::new("", earlier.unwrap_or_else(nearest)).set;
        self.document.edit_variant(scope, |variant| {
            variant.set.retain(|path, _| inside(PLATFORM, path).is_none());
            variant.set.extend(settings);
        });
        // What was set aside may have leant on a base that has moved since.
        if self.document.seen_by(scope).platform_kind() != Ok(kind) {
            self.document.write(scope, "platform.kind", kind.name().into());
        }
    }

    fn move_base(&mut self, [old, new]: [PlatformKind; 2], left: Slot, earlier: Option<Value>) {
        let before = self.document.clone();
        let settings = own_value(&before, Scope::Base, PLATFORM);
        self.put_aside(left, settings.clone());
        let (slot, mut sized) = (self.slot(Scope::Base, PLATFORM, SIZED), before.clone());
        let chosen = self.take_back(&slot).unwrap_or(settings);
        sized.write(Scope::Base, PLATFORM, chosen.clone());
        self.put_aside(slot, chosen);
        self.document.edit_alone(Scope::Base, PLATFORM, earlier.unwrap_or_else(|| sized.nearest_settings(new)));
        self.exchange_measurements(old, new, &before);
        self.exchange_options(old, new, &before);
    }

    /// Each platform keeps its own list of options, as the usual ones differ.
    fn exchange_options(&mut self, old: PlatformKind, new: PlatformKind, before: &Document) {
        self.put_aside(self.slot(Scope::Base, OPTIONS, old.name()), own_value(before, Scope::Base, OPTIONS));
        match self.take_back(&self.slot(Scope::Base, OPTIONS, new.name())) {
            Some(options) => self.document.write(Scope::Base, OPTIONS, options),
            None => self.document.exchange_usual_options(old, new),
        }
        let [old, new] = [before, &self.document].map(|it| it.variants().unwrap_or_default());
        let gone = old.into_iter().map(|it| it.name).filter(|name| new.iter().all(|it| it.name != *name));
        self.notice.extend(quoted(gone).map(|names| format!("So are the options that are usual only there: {names}.")));
    }

    /// Platforms with residents and those without each keep their own count.
    fn exchange_resident(&mut self, scope: Scope, kinds: [PlatformKind; 2], before: &Document) {
        let [had, has] = kinds.map(|kind| kind.about().resident.is_some());
        if had == has {
            return;
        }
        let (slot, own) = (self.slot(scope, RESIDENT, ""), own_value(before, scope, RESIDENT));
        let none = if scope == Scope::Base { Value::Null } else { json!(0) };
        let first_count = if !has && before.seen_by(scope).get(RESIDENT).is_some() { none } else { own.clone() };
        let count = self.take_back(&slot).unwrap_or(first_count);
        self.put_aside(slot, own);
        self.document.write(scope, RESIDENT, count);
    }

    /// Makes the user's change of the options in the other platforms' lists too.
    pub(super) fn pass_on_options(&mut self, before: &Document) {
        if before.get(OPTIONS) == self.document.get(OPTIONS) {
            return;
        }
        let [old, new] = [before, &self.document].map(|it| it.variants().unwrap_or_default());
        let has = |variants: &[Variant], name: &str| variants.iter().any(|it| it.name == name);
        let edited: Vec<(usize, &Variant)> = new.iter().enumerate().filter(|(_, it)| !old.contains(it)).collect();
        let former_name = |index: usize, variant: &Variant| match edited.len() == 1 && old.len() == new.len() {
            true => old[index].name.clone(),
            false => variant.name.clone(),
        };
        for (_, options) in self.set_aside.iter_mut().filter(|(slot, _)| slot.path == OPTIONS) {
            let mut list = Document::from(json!({OPTIONS: options.take()}));
            list.edit_variants(|variants| {
                for &(index, variant) in &edited {
                    let former = former_name(index, variant);
                    variants.retain(|it| it.name == former || it.name != variant.name);
                    match variants.iter_mut().find(|it| it.name == former) {
                        Some(own) => own.clone_from(variant),
                        None => variants.push(variant.clone()),
                    }
                }
                variants.retain(|it| has(&new, &it.name) || !has(&old, &it.name));
                // Where there is no room, the usual options make way for the user's.
                if variants.len() > MAX_OPTIONS {
                    variants.retain(|it| has(&new, &it.name));
                }
            });
            *options = own_value(&list, Scope::Base, OPTIONS);
        }
    }
}
