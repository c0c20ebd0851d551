//! Keeps the scenario and its view in the address bar, and the browser's history as the undo list.

use leptos::ev;
use leptos::prelude::*;
use tepid::knob::Problem;
use tepid::scenario::view::View;
use tepid::scenario::{gallery, link};
use tepid::sim::TokenBucket;
use tepid::units::Time;
use web_sys::{HtmlElement, KeyboardEvent};

use crate::browser::{after, is_framed, now};
use crate::state::{State, Tab};

/// Steps of one control that come closer together than this make one history entry.
const GESTURE_GAP: Time = Time::seconds(2);

struct Writer {
    /// Safari throws after 100 writes in 30 s.
    allowance: TokenBucket,
    /// The fragment to write, and whether it starts a new history entry.
    waiting: Option<(String, bool)>,
    /// The scenario's part of the fragment that was read or last written, and its view.
    current: (String, View),
    last_edit: Option<(String, Time)>,
}

#[derive(Clone, Copy)]
pub struct Address {
    state: State,
    writer: StoredValue<Writer>,
    /// Counts this page's history entries from 0, so that undo never leaves it. Each entry holds its own.
    position: RwSignal<u32>,
    last_position: RwSignal<u32>,
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// Shows what the address holds. A link that cannot be opened leaves no scenario.
pub fn open_in(state: State) {
    let fragment = fragment();
    match if fragment.is_empty() { Ok(gallery::opening()) } else { link::decode(&fragment) } {
        Ok(document) => state.open(document),
        Err(problem) => return state.broken_link.set(Some(problem.message)),
    }
    let view = View::of_link(&fragment);
    state.tab.set(Tab::ALL.into_iter().find(|tab| view.tab.as_deref() == Some(tab.name())).unwrap_or_default());
    state.zoom.set(view.zoom);
    state.is_exact.set(view.exact);
}

pub fn view_of(state: State) -> View {
    let tab = Some(state.tab.get()).filter(|tab| *tab != Tab::default());
    View { tab: tab.map(|tab| tab.name().into()), zoom: state.zoom.get(), embed: None, exact: state.is_exact.get() }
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
        let address = Self { state, writer, position: RwSignal::new(0), last_position: RwSignal::new(0) };
        address.read(0);
        window_event_listener(ev::popstate, move |_| match View::of_link(&fragment()).embed {
            Some(_) => drop(window().location().reload()),
            None => address.read(address.position.get_untracked() + 1),
        });
        window_event_listener(ev::keydown, move |event| address.on_key(&event));
        let scenario = Memo::new(move |_| state.document.with(link::shortest));
        Effect::new(move || {
            if let (Ok(scenario), view, None) = (scenario.get(), view_of(state), state.broken_link.get()) {
                address.note(scenario, view);
            }
        });
        address
    }

    /// An entry that holds no position has just been made, by opening or pasting a link, and gets `next_position`.
    fn read(self, next_position: u32) {
        let held = window().history().and_then(|history| history.state()).ok().and_then(|held| held.as_f64());
        let position = held.map_or(next_position, |held| held as u32);
        self.position.set(position);
        self.last_position.update(|last| *last = if held.is_some() { position.max(*last) } else { position });
        open_in(self.state);
        let is_open = self.state.broken_link.read_untracked().is_none();
        let scenario = self.state.document.with_untracked(link::shortest).ok().filter(|_| is_open).unwrap_or_default();
        // A link stays as it was opened until something changes; an empty address is filled in.
        let shown = Some(fragment()).filter(|fragment| !fragment.is_empty()).unwrap_or(scenario.clone());
        self.writer.update_value(|writer| {
            writer.current = (scenario, untrack(|| view_of(self.state)));
            (writer.waiting, writer.last_edit) = (Some((shown, false)), None);
        });
        self.write();
    }

    /// An edit starts a history entry, unless it continues a gesture. A change of view never does.
    fn note(self, scenario: String, view: View) {
        let mut writer = self.writer.write_value();
        let is_edit = scenario != writer.current.0;
        if !is_edit && view == writer.current.1 {
            return;
        }
        let control = self.state.last_control.get_value();
        let continues = |(last, at): (String, Time)| !last.is_empty() && last == control && now() - at < GESTURE_GAP;
        let is_new = is_edit && !writer.last_edit.replace((control.clone(), now())).is_some_and(continues);
        let fragment = format!("{scenario}{view}");
        writer.current = (scenario, view);
        drop(writer);
        if is_new {
            // The entry that is being left must hold the end of its gesture.
            self.write();
        }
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
        // A frame shares its history with the page around it. A browser that refuses to write still has the scenario
        // on screen, and "Copy link" does not read the address.
        if !is_new || is_framed() {
            history.replace_state_with_url(&position.into(), "", Some(&fragment)).ok();
        } else if history.push_state_with_url(&(position + 1).into(), "", Some(&fragment)).is_ok() {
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
        // Text has its own undo, and a dialog hides the scenario.
        let is_busy = event_target::<HtmlElement>(event).closest("textarea, [type=text], dialog").ok().flatten();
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
