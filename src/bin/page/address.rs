//! Keeps the scenario and its view in the address bar, and the browser's history as the undo list. Each
//! entry also holds what a link leaves out: typos, settings that are set aside, and the YAML's comments.

use leptos::ev;
use leptos::prelude::*;
use tepid::knob::Problem;
use tepid::scenario::view::View;
use tepid::scenario::{gallery, link};
use tepid::sim::TokenBucket;
use tepid::units::Time;
use tepid::workspace::{Typo, Workspace};
use web_sys::{HtmlElement, KeyboardEvent};

use crate::browser::{after, is_framed, now};
use crate::state::{Source, State, Tab};

/// Steps of one control that come closer together than this make one history entry.
const GESTURE_GAP: Time = Time::seconds(2);

/// What an entry of the history holds.
#[derive(Clone, Default, PartialEq)]
struct Entry {
    /// Its part of the fragment.
    scenario: String,
    view: View,
    typos: Vec<Typo>,
    saved: String,
}

impl Entry {
    /// Nothing, while there is no scenario that a link could hold.
    fn of(state: State) -> Option<Self> {
        let (workspace, view) = (state.workspace.read(), view_of(state));
        let scenario = link::shortest(workspace.document()).ok().filter(|_| state.broken_link.read().is_none())?;
        Some(Self { scenario, view, typos: workspace.typos().cloned().collect(), saved: workspace.saved() })
    }
}

struct Writer {
    /// Safari throws after 100 writes in 30 s.
    allowance: TokenBucket,
    /// The fragment to write, and whether it starts a new history entry.
    waiting: Option<(String, bool)>,
    /// What was read or last noted.
    current: Entry,
    last_edit: Option<(Source, Time)>,
}

#[derive(Clone, Copy)]
pub struct Address {
    state: State,
    writer: StoredValue<Writer>,
    /// Counts this page's history entries from 0, so that undo never leaves it. Each entry holds its own.
    position: RwSignal<u32>,
    last_position: RwSignal<u32>,
    /// The field with the focus holds text that has not been entered yet.
    is_typing: StoredValue<bool>,
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// Shows what the address holds. A link that cannot be opened leaves no scenario.
pub fn open_in(state: State, saved: &str) {
    let fragment = fragment();
    match if fragment.is_empty() { Ok(gallery::opening()) } else { link::decode(&fragment) } {
        Ok(document) => state.open_with(|workspace| *workspace = Workspace::restore(document, saved)),
        Err(problem) => return state.broken_link.set(Some(problem.message)),
    }
    let view = View::of_link(&fragment);
    state.tab.set(Tab::ALL.into_iter().find(|tab| view.tab.as_deref() == Some(tab.name())).unwrap_or_default());
    state.zoom.set(view.zoom);
    state.inputs.set(view.inputs);
    state.is_exact.set(view.exact);
}

pub fn view_of(state: State) -> View {
    let tab = Some(state.tab.get()).filter(|tab| *tab != Tab::default());
    View {
        tab: tab.map(|tab| tab.name().into()),
        zoom: state.zoom.get(),
        inputs: state.inputs.get(),
        embed: None,
        exact: state.is_exact.get(),
    }
}

pub fn page() -> String {
    link::page_of(&window().location().href().unwrap_or_default()).into()
}

/// A whole link that holds the whole scenario.
pub fn link_to(state: State, view: &View) -> Result<String, Problem> {
    Ok(format!("{}{}{view}", page(), state.document.with(link::encode)?))
}

impl Address {
    pub fn follow(state: State) -> Self {
        let allowance = TokenBucket::new(2.0, 30);
        let writer =
            StoredValue::new(Writer { allowance, waiting: None, current: Default::default(), last_edit: None });
        let (position, last_position, is_typing) = Default::default();
        let address = Self { state, writer, position, last_position, is_typing };
        address.read(0);
        window_event_listener(ev::popstate, move |_| match View::of_link(&fragment()).embed {
            Some(_) => drop(window().location().reload()),
            None => address.read(address.position.get_untracked() + 1),
        });
        window_event_listener(ev::keydown, move |event| address.on_key(&event));
        for name in ["input", "change", "focusout"] {
            window_event_listener_untyped(name, move |_| is_typing.set_value(name == "input"));
        }
        Effect::new(move || Entry::of(state).map_or((), |entry| address.note(entry)));
        address
    }

    /// An entry that holds no position has just been made, by opening or pasting a link, and gets `next_position`.
    fn read(self, next_position: u32) {
        let entry = window().history().and_then(|history| history.state()).ok().filter(js_sys::Array::is_array);
        let entry: js_sys::Array = entry.map(Into::into).unwrap_or_default();
        let held = entry.get(0).as_f64();
        let position = held.map_or(next_position, |held| held as u32);
        self.position.set(position);
        self.last_position.update(|last| *last = if held.is_some() { position.max(*last) } else { position });
        open_in(self.state, &entry.get(1).as_string().unwrap_or_default());
        let current = untrack(|| Entry::of(self.state)).unwrap_or_default();
        // A link stays as it was opened until something changes; an empty address is filled in.
        let shown = Some(fragment()).filter(|fragment| !fragment.is_empty()).unwrap_or(current.scenario.clone());
        self.writer.update_value(|writer| {
            (writer.current, writer.waiting, writer.last_edit) = (current, Some((shown, false)), None);
        });
        self.write();
    }

    /// An edit starts a history entry, unless it continues a gesture. A change of view never does.
    fn note(self, entry: Entry) {
        let mut writer = self.writer.write_value();
        if entry == writer.current {
            return;
        }
        let is_edit = entry.scenario != writer.current.scenario || entry.typos != writer.current.typos;
        let source = self.state.last_source.get_value();
        let continues =
            |(last, at): (Source, Time)| matches!(last, Source::Drag(_)) && last == source && now() - at < GESTURE_GAP;
        let is_new = is_edit && !writer.last_edit.replace((source.clone(), now())).is_some_and(continues);
        drop(writer);
        if is_new {
            // The entry that is being left must hold the end of its gesture.
            self.write();
        }
        let fragment = format!("{}{}", entry.scenario, entry.view);
        self.writer.write_value().current = entry;
        let was_waiting = self.writer.write_value().waiting.replace((fragment, is_new)).is_some();
        if is_new {
            self.write();
        } else if !was_waiting {
            self.write_when_allowed();
        }
    }

    fn write_when_allowed(self) {
        let mut writer = self.writer.write_value();
        if writer.waiting.is_some() && !writer.allowance.take(now()) {
            return after(writer.allowance.ready_at() - now() + Time::MILLISECOND, move || self.write_when_allowed());
        }
        drop(writer);
        self.write();
    }

    fn write(self) {
        let (Some((fragment, is_new)), Ok(history)) = (self.writer.write_value().waiting.take(), window().history())
        else {
            return;
        };
        let position = self.position.get_untracked();
        let held = |position: u32| {
            js_sys::Array::of2(&position.into(), &self.writer.read_value().current.saved.as_str().into())
        };
        // A frame shares its history with the page around it. A browser that refuses to write still has the scenario
        // on screen, and "Copy link" does not read the address.
        if !is_new || is_framed() {
            history.replace_state_with_url(&held(position), "", Some(&fragment)).ok();
        } else if history.push_state_with_url(&held(position + 1), "", Some(&fragment)).is_ok() {
            self.position.set(position + 1);
            self.last_position.set(position + 1);
        }
    }

    /// `steps` is -1 to undo and 1 to redo.
    pub fn can_go(self, steps: i32) -> bool {
        self.position.get().checked_add_signed(steps).is_some_and(|position| position <= self.last_position.get())
    }

    pub fn go(self, steps: i32) {
        self.write();
        if untrack(|| self.can_go(steps)) {
            window().history().and_then(|history| history.go_with_delta(steps)).ok();
        }
    }

    fn on_key(self, event: &KeyboardEvent) {
        if event.key() == "Enter" && !event_target::<HtmlElement>(event).matches("textarea").unwrap_or(false) {
            self.is_typing.set_value(false);
        }
        // Text that is being typed has its own undo, and a dialog hides the scenario.
        let busy = if self.is_typing.get_value() { "textarea, [type=text], dialog" } else { "dialog" };
        let is_busy = event_target::<HtmlElement>(event).closest(busy).ok().flatten();
        let steps = match event.key().to_lowercase().as_str() {
            _ if is_busy.is_some() || event.alt_key() || !(event.ctrl_key() || event.meta_key()) => return,
            "z" if !event.shift_key() => -1,
            "z" => 1,
            "y" if event.ctrl_key() => 1,
            _ => return,
        };
        event.prevent_default();
        self.go(steps);
    }
}
