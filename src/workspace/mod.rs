//! A scenario as someone works on it. The page makes every edit through here.
//!
//! An edit changes what it names. Text that does not parse never reaches the scenario, settings that stop applying
//! are set aside until they apply again, and whatever else goes is told of in a notice.

mod measured;
mod structure;
mod switching;
mod typing;
pub mod varying;

pub use measured::MEASURED_ON;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use typing::{Entry, Typo};

use crate::scenario::{Document, Scope, gallery};

/// A knob's place that outlasts a change in the order of the options.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Slot {
    /// The option's name, or nothing for the base.
    option: Option<String>,
    path: String,
    /// Tells apart what shares a path, such as the settings of each platform.
    tag: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Workspace {
    document: Document,
    /// The scenario as it was opened.
    opened: Document,
    typos: Vec<(Slot, Typo)>,
    set_aside: Vec<(Slot, Value)>,
    /// The paths that say how the app's times were measured, where an edit wrote them and not the user. One of a
    /// platform's own may be set aside with that platform.
    implied: Vec<String>,
    /// The text that the scenario was last applied from, for its comments.
    pub yaml: Option<String>,
    /// What the latest edit did besides what it was asked to.
    #[serde(skip)]
    notice: Vec<String>,
}

fn quoted(names: impl Iterator<Item = String>) -> Option<String> {
    let mut names: Vec<String> = names.map(|name| format!("“{name}”")).collect();
    let last = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) })
}

/// Whether an example's title still fits: the platform and the kinds of traffic are its own.
fn has_the_same_subject(example: &Document, document: &Document) -> bool {
    let shapes = |it: &Document| it.layer_names().iter().map(|name| it.shape_of(name)).collect::<Vec<_>>();
    example.platform_kind() == document.platform_kind() && shapes(example) == shapes(document)
}

impl Workspace {
    pub fn new(document: Document) -> Self {
        let (typos, set_aside, implied, yaml, notice) = Default::default();
        Self { opened: document.clone(), document, typos, set_aside, implied, yaml, notice }
    }

    /// For the browser's history, which gives it back on undo and after a reload.
    pub fn saved(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// What was `saved` beside a link, provided that it is of the link's own scenario.
    pub fn restore(linked: Document, saved: &str) -> Self {
        let saved = serde_json::from_str::<Self>(saved).ok();
        saved.filter(|it| it.document.pinned() == linked.pinned()).unwrap_or_else(|| Self::new(linked))
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The example that the scenario began as.
    pub fn example(&self) -> Option<&'static Document> {
        gallery::namesake(&self.opened).map(|(_, example)| example)
    }

    pub fn tell(&mut self, sentence: String) {
        self.notice.push(sentence);
    }

    pub fn take_notice(&mut self) -> Option<String> {
        Some(std::mem::take(&mut self.notice).join(" ")).filter(|notice| !notice.is_empty())
    }

    /// Starts afresh on another scenario.
    pub fn open(&mut self, document: Document) {
        let is_kept = |other: &Document| other.pinned() == self.document.pinned();
        let loses_work = !is_kept(&document) && !self.example().is_some_and(is_kept);
        *self = Self::new(document);
        self.notice.extend(loses_work.then(|| "This replaces the scenario that you had.".into()));
    }

    /// Takes the scenario that was written as `text`.
    pub fn apply_yaml(&mut self, document: Document, text: String) {
        self.open(document);
        self.yaml = Some(text);
        self.follow_the_story(&self.opened.clone());
    }

    /// Any other edit. The notice names the options and the settings that it takes away.
    pub fn change(&mut self, change: impl FnOnce(&mut Document)) {
        let before = self.document.clone();
        change(&mut self.document);
        self.tell_of_losses(&before);
        if before.get("platform") != self.document.get("platform") {
            self.follow_measurements("platform", &before);
            self.follow_size("platform");
        }
        self.finish(&before);
    }

    fn tell_of_losses(&mut self, before: &Document) {
        let [old, new] = [before, &self.document].map(|it| it.variants().unwrap_or_default());
        let successor = |name: &String| new.iter().find(|it| it.name == *name);
        let gone = old.iter().filter(|it| successor(&it.name).is_none()).map(|it| it.name.clone());
        let is_taken_out = |path: &str| before.get(path).is_some() && self.document.get(path).is_none();
        let fields = self.document.all_fields().into_iter().filter(|field| is_taken_out(&field.path));
        let removed = quoted(gone.chain(fields.map(|field| field.knob.label.into())));
        let altered = old.iter().filter(|it| successor(&it.name).is_some_and(|new| new != *it));
        let altered = quoted(altered.map(|it| it.name.clone()));
        self.notice.extend(removed.map(|names| format!("Removed {names}.")));
        self.notice.extend(altered.map(|names| format!("Changed {names}.")));
    }

    /// Ends every edit.
    fn finish(&mut self, before: &Document) {
        if before.platform_kind() == self.document.platform_kind() {
            self.pass_on_options(before);
        }
        self.drop_needless_measurements();
        self.drop_stray_typos();
        self.follow_the_story(before);
    }

    /// An example's words go once they no longer apply, and come back with its settings. The user's own stay.
    fn follow_the_story(&mut self, before: &Document) {
        let Some(example) = self.example() else { return };
        for key in gallery::WORDS {
            let applies = if key == "title" { has_the_same_subject } else { gallery::have_the_same_settings };
            match (applies(example, &self.document), self.document.get(key)) {
                (false, written) if written == example.get(key) => self.document.write(Scope::Base, key, Value::Null),
                (true, None) if !applies(example, before) && self.opened.get(key) == example.get(key) => {
                    self.document.write(Scope::Base, key, example.get(key).cloned().unwrap_or_default());
                }
                _ => {}
            }
        }
    }

    fn slot(&self, scope: Scope, path: &str, tag: &str) -> Slot {
        Slot { option: self.document.variant(scope).map(|variant| variant.name), path: path.into(), tag: tag.into() }
    }

    fn slots(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.typos.iter_mut().map(|(slot, _)| slot).chain(self.set_aside.iter_mut().map(|(slot, _)| slot))
    }

    fn put_aside(&mut self, slot: Slot, value: Value) {
        self.take_back(&slot);
        self.set_aside.push((slot, value));
    }

    fn take_back(&mut self, slot: &Slot) -> Option<Value> {
        let position = self.set_aside.iter().position(|(known, _)| known == slot)?;
        Some(self.set_aside.remove(position).1)
    }
}

/// What `scope` itself writes at `path`, or null.
fn own_value(document: &Document, scope: Scope, path: &str) -> Value {
    match document.variant(scope) {
        Some(variant) => variant.value_at(path).cloned(),
        None => document.get(path).cloned(),
    }
    .unwrap_or_default()
}

/// The base, or the option of that name if there is one.
fn scope_named(document: &Document, option: Option<&String>) -> Option<Scope> {
    let Some(name) = option else { return Some(Scope::Base) };
    document.variants().ok()?.iter().position(|variant| variant.name == *name).map(Scope::Option)
}
