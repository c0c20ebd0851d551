//! Adding, renaming and removing options and layers.

use super::{Entry, Workspace};
use crate::backend::BackendKind;
use crate::scenario::{MAX_OPTIONS, Scope, Variant, inside};

impl Workspace {
    pub fn add_option(&mut self, option: Variant) {
        if self.document.variants().is_ok_and(|variants| variants.len() >= MAX_OPTIONS) {
            return self.notice.push(format!("Nothing was added, as {MAX_OPTIONS} options are the most."));
        }
        self.change(|document| document.add_option(option));
    }

    pub fn remove_option(&mut self, index: usize) {
        let Some(Variant { name, .. }) = self.document.variant(Scope::Option(index)) else { return };
        self.set_aside.retain(|(slot, _)| slot.option.as_ref() != Some(&name));
        self.change(|document| document.edit_variants(|variants| drop(variants.remove(index))));
    }

    pub fn rename_option(&mut self, index: usize, text: &str) {
        let (scope, new, before) = (Scope::Option(index), text.trim(), self.document.clone());
        let Some(Variant { name: old, .. }) = before.variant(scope) else { return };
        let outcome = match before.variants().is_ok_and(|all| all.iter().any(|it| it.name == new)) {
            _ if new.is_empty() => Err("an option needs a name".into()),
            true if new != old => Err(format!("another option is named “{new}”")),
            _ => Ok(()),
        };
        let is_accepted = outcome.is_ok();
        self.record(self.slot(scope, "", Entry::Name.tag()), "The name", text, outcome);
        if is_accepted {
            self.document.edit_variant(scope, |variant| variant.name = new.into());
            self.slots()
                .filter(|slot| slot.option.as_ref() == Some(&old))
                .for_each(|slot| slot.option = Some(new.into()));
            self.finish(&before);
        }
    }

    pub fn remove_layer(&mut self, name: &str) {
        self.set_aside.retain(|(slot, _)| inside(&format!("traffic.{name}"), &slot.path).is_none());
        self.notice.push(format!("Removed the layer “{name}”."));
        self.change(|document| document.remove_layer(name));
    }

    pub fn rename_layer(&mut self, old: &str, text: &str) {
        let (path, before) = (format!("traffic.{old}"), self.document.clone());
        let outcome = self.document.rename_layer(old, text.trim());
        let is_accepted = outcome.is_ok();
        self.record(self.slot(Scope::Base, &path, Entry::Name.tag()), "The name of a layer", text, outcome);
        if is_accepted {
            for slot in self.slots().filter(|slot| inside(&path, &slot.path).is_some()) {
                slot.path.replace_range(..path.len(), &format!("traffic.{}", text.trim()));
            }
            self.finish(&before);
        }
    }

    pub fn remove_backend(&mut self, kind: BackendKind) {
        self.notice.push(format!("Removed the backend “{}”.", kind.label()));
        self.change(|document| document.remove_backend(kind));
    }
}
