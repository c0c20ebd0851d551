//! Edits of one value, typed or picked.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::varying::Varying;
use super::{Slot, Workspace, own_value, scope_named};
use crate::knob::{Kind, Knob, plain, text_of};
use crate::scenario::{Document, Field, Scope, inside};
use crate::units::Money;

const PING_EVERY: &str = "warm.cron.every";
const PING_SCHEDULE: &str = "warm.cron.schedule";

/// Which of the text fields at a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Value,
    /// The second value of a time that varies.
    SlowEnd,
    /// The name of the option or, at a layer's path, of the layer.
    Name,
}

impl Entry {
    pub(super) fn tag(self) -> &'static str {
        ["value", "slow end", "name"][self as usize]
    }
}

/// Text that was not understood. It stays in its field, and the scenario keeps the value that it had.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Typo {
    pub text: String,
    pub message: String,
    /// Names the field, for a message that is shown elsewhere.
    pub label: String,
}

fn field_at(seen: &Document, path: &str) -> Option<Field> {
    seen.all_fields().into_iter().find(|field| field.path == path)
}

/// What was typed into a field that holds no number.
fn words(knob: &Knob, text: &str, scope: Scope) -> Value {
    let filled = |text: &&str| !text.is_empty();
    match knob.kind {
        Kind::Times => text.split(',').map(str::trim).filter(filled).collect(),
        Kind::Points => {
            let point = |line: &str| line.splitn(2, ':').map(str::trim).collect::<Value>();
            text.lines().map(str::trim).filter(filled).map(point).collect()
        }
        // In an option, null would take the field away.
        _ if text.is_empty() => knob.word.filter(|_| scope != Scope::Base).into(),
        _ => text.into(),
    }
}

impl Workspace {
    pub fn typo(&self, scope: Scope, path: &str, entry: Entry) -> Option<&Typo> {
        let mut at_path = self.typos.iter().filter(|(slot, _)| slot.path == path);
        at_path.find(|(slot, _)| *slot == self.slot(scope, path, entry.tag())).map(|(_, typo)| typo)
    }

    pub fn typos(&self) -> impl Iterator<Item = &Typo> {
        self.typos.iter().map(|(_, typo)| typo)
    }

    pub fn discard_typos(&mut self) {
        self.typos.clear();
    }

    /// Keeps `text` in its field if it was refused, and otherwise ends the typo that was there.
    pub(super) fn record(&mut self, slot: Slot, label: &str, text: &str, outcome: Result<(), String>) {
        let label = slot.option.as_ref().map_or(label.into(), |option| format!("{label} in “{option}”"));
        self.typos.retain(|(known, _)| *known != slot);
        self.typos.extend(outcome.err().map(|message| (slot, Typo { text: text.into(), message, label })));
    }

    /// A typo goes with its field.
    pub(super) fn drop_stray_typos(&mut self) {
        let document = &self.document;
        self.typos.retain(|(Slot { option, path, tag }, typo)| {
            let Some(scope) = scope_named(document, option.as_ref()) else { return false };
            if *tag == Entry::Name.tag() {
                return path.is_empty() || document.get(path).is_some();
            }
            let is_shown = |field: Field| match scope {
                // One path is the rate of requests in one shape, and of bursts in another.
                _ if !typo.label.starts_with(field.knob.label) => false,
                Scope::Base => field.applies,
                Scope::Option(_) => !own_value(document, scope, path).is_null(),
            };
            path.starts_with("prices.") || field_at(&document.seen_by(scope), path).is_some_and(is_shown)
        });
    }

    pub fn type_in(&mut self, scope: Scope, path: &str, entry: Entry, text: &str) {
        let (seen, text) = (self.document.seen_by(scope), text.trim());
        let Some(field) = field_at(&seen, path) else { return };
        let (knob, current) = (field.knob, field.value(seen.get(path)));
        let preset = field.presets.iter().find(|preset| preset.name.eq_ignore_ascii_case(text));
        let value = match (knob.kind, preset) {
            (_, Some(preset)) if entry == Entry::Value => Ok(json!(preset.name)),
            (Kind::Distribution, _) => {
                let Varying { first, second, .. } = Varying::of(&current, knob);
                let is_slow_end = entry == Entry::SlowEnd;
                let time = knob.understand(text, &json!(if is_slow_end { second } else { first }));
                let with = if is_slow_end { Self::with_second } else { Self::with_first };
                time.and_then(|time| text_of(&time)).map(|time| with(self, scope, &field, &current, &time))
            }
            (Kind::Quantity(_), _) => knob.understand(text, &current),
            _ => Ok(words(knob, text, scope)),
        };
        let outcome = value.and_then(|value| self.try_to_set(scope, &field, value));
        self.record(self.slot(scope, path, entry.tag()), knob.label, text, outcome);
        if entry == Entry::Value && preset.is_none() {
            self.tell_of_slow_end(scope, &field, &current);
        }
    }

    /// A rate on the bill. An empty one is the list price.
    pub fn type_rate(&mut self, price: &str, label: &str, text: &str) {
        let (path, text) = (format!("prices.{price}"), text.trim());
        let outcome = if text.is_empty() { Ok(()) } else { Money::parse_rate(text).map(drop) };
        if outcome.is_ok() {
            let rate = Some(text).filter(|text| !text.is_empty());
            self.change(|document| document.write(Scope::Base, &path, rate.into()));
        }
        self.record(self.slot(Scope::Base, &path, Entry::Value.tag()), &format!("The rate of {label}"), text, outcome);
    }

    /// Moves a knob to a stop of its slider.
    pub fn slide(&mut self, scope: Scope, path: &str, stop: &str) {
        let seen = self.document.seen_by(scope);
        let Some(field) = field_at(&seen, path) else { return };
        let value = match field.knob.kind {
            Kind::Distribution => self.with_first(scope, &field, &field.value(seen.get(path)), stop),
            _ => plain(stop),
        };
        self.pick(scope, &field, value);
    }

    /// Null goes back to the default, or in an option to the base's value.
    pub fn set(&mut self, scope: Scope, path: &str, value: Value) {
        match field_at(&self.document.seen_by(scope), path) {
            Some(field) => self.pick(scope, &field, value),
            None => self.change(|document| document.write(scope, path, value)),
        }
    }

    /// A value that is picked and refused leaves its control as it was, and the notice says why.
    fn pick(&mut self, scope: Scope, field: &Field, value: Value) {
        let Slot { option, path, .. } = self.slot(scope, &field.path, "");
        self.typos.retain(|(slot, _)| slot.option != option || slot.path != path);
        let refusal = self.try_to_set(scope, field, value).err();
        self.notice.extend(refusal.map(|message| format!("“{}” stays as it was: {message}.", field.knob.label)));
    }

    /// A value that the scenario was opened with is written as it was then, or left to its default.
    fn as_opened(&self, scope: Scope, field: &Field, value: Value) -> Value {
        let name = self.document.variant(scope).map(|variant| variant.name);
        let Some(then) = scope_named(&self.opened, name.as_ref()).filter(|_| !value.is_null()) else { return value };
        let (seen, own) = (self.opened.seen_by(then), own_value(&self.opened, then, &field.path));
        let is_the_same = field.knob.spelled(&value) == field.knob.spelled(&field.value(seen.get(&field.path)));
        let can_be_left_out = || scope == Scope::Base && field_at(&seen, &field.path).as_ref() == Some(field);
        if is_the_same && (!own.is_null() || can_be_left_out()) { own } else { value }
    }

    fn try_to_set(&mut self, scope: Scope, field: &Field, value: Value) -> Result<(), String> {
        let (path, mut edited) = (field.path.as_str(), self.document.clone());
        edited.edit_alone(scope, path, self.as_opened(scope, field, value));
        if let Some(problem) = edited.seen_by(scope).unreadable().filter(|it| inside(path, &it.path).is_some()) {
            return Err(problem.message);
        }
        let before = std::mem::replace(&mut self.document, edited);
        if matches!(field.knob.kind, Kind::Choice(_) | Kind::Flag) {
            self.exchange_settings(scope, &before);
        }
        self.ping_one_way(scope, path, &before);
        if scope == Scope::Base {
            self.follow_measurements(path, &before);
            self.follow_size(path);
        }
        self.finish(&before);
        Ok(())
    }

    /// Pings have an interval or a schedule. The one that is given last sets the other aside, until it goes again.
    fn ping_one_way(&mut self, scope: Scope, path: &str, before: &Document) {
        let (other, off, label) = match path {
            PING_EVERY => (PING_SCHEDULE, "none", "Ping schedule"),
            PING_SCHEDULE => (PING_EVERY, "never", "Ping every"),
            _ => return,
        };
        let is_on = |document: &Document, path: &str| {
            let seen = document.seen_by(scope);
            field_at(&seen, path).zip(seen.get(path)).is_some_and(|(field, value)| !field.knob.is_word(value))
        };
        let slot = self.slot(scope, other, "replaced");
        if is_on(&self.document, path) && is_on(&self.document, other) {
            self.put_aside(slot, own_value(&self.document, scope, other));
            self.document.write(scope, other, Value::Null);
            if is_on(&self.document, other) {
                self.document.write(scope, other, off.into());
            }
            self.notice.push(format!("This takes the place of “{label}”."));
        } else if is_on(before, path)
            && !is_on(&self.document, path)
            && let Some(value) = self.take_back(&slot)
        {
            self.document.write(scope, other, value);
        }
    }
}
