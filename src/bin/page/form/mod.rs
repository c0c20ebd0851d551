//! The knobs at the side, laid out from the scenario's own descriptions.

mod backends;
mod control;
mod curve;
mod distribution;
mod options;
mod quantity;
mod text;
mod traffic;

use leptos::prelude::*;
use serde_json::Value;
use tepid::backend::BackendKind;
use tepid::knob::Kind;
use tepid::platform::PlatformKind;
use tepid::scenario::{Document, Field, Part, Scope};
use tepid::units::significant;
use tepid::workspace::{self, MEASURED_ON};

use self::backends::Backends;
use self::control::{Control, Place};
use self::options::Options;
pub use self::text::TextField;
use self::traffic::Traffic;
use crate::results::grade;
use crate::state::State;
use crate::widgets::{Entry, Select};

/// The id of the side panel.
pub const SETTINGS: &str = "settings";

#[component]
pub fn Form() -> impl IntoView {
    let is_open = RwSignal::new(false);
    let base = Place::new(Scope::Base);
    let [measured_on, measured_elsewhere] = measured_elsewhere(base.state);
    view! {
        <aside id=SETTINGS tabindex="-1" class="knobs" class:open=is_open aria-label="Settings">
            <button class="handle" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|open| *open = !*open)>
                {move || if is_open.get() { "Hide the settings" } else { "Change the settings" }}
            </button>
            <div class="groups">
                <Group title="Traffic"><Traffic place=base /></Group>
                <Group title="Your app">{measured_on}<Fields place=base parts=vec![Part::App] /></Group>
                <Group title="Platform">
                    <PlatformSelect place=base />
                    <Fields place=base parts=vec![Part::Platform] />
                    {measured_elsewhere}
                </Group>
                <Group title="Options to compare">
                    <Options />
                    <Fields place=base parts=vec![Part::Warm] folded="Stay warm in every option" />
                </Group>
                <Group title="Good enough means"><Fields place=base parts=vec![Part::Target] /></Group>
                <Group title="Behind the instances"><Backends place=base /></Group>
                <Group title="Span and account"><Fields place=base parts=vec![Part::General, Part::Account] /></Group>
            </div>
        </aside>
    }
}

#[component]
fn Group(title: &'static str, children: Children) -> impl IntoView {
    view! { <section aria-label=title><h2>{title}</h2>{children()}</section> }
}

/// Says that the app's times are not those on this size, which the folded knob alone would hide: in a badge by the
/// times, and in full under the platform. Neither moves a slider by appearing.
fn measured_elsewhere(state: State) -> [AnyView; 2] {
    let sizes = Memo::new(move |_| state.workspace.read().measured_elsewhere());
    let badge = move || {
        let text = format!("measured on {} vCPU", significant(sizes.get()?[0].0, 2));
        Some(view! { <span class="badge by-heading">{text}</span> })
    };
    let take_as_they_are = move |_| state.edit(|workspace| workspace.set(Scope::Base, MEASURED_ON, Value::Null));
    let in_full = move || {
        let [measured, own] = sizes.get()?;
        let effect = if own > measured { "shorter" } else { "longer" };
        let [measured, own] = [measured, own].map(|cpu| significant(cpu.0, 2));
        Some(view! {
            <p class="hint scaled">
                {format!("Your app's times were measured on {measured} vCPU. This size has {own}, so they come out {effect}. ")}
                <button class="link" on:click=take_as_they_are>"Take them as they are"</button>
            </p>
        })
    };
    [badge.into_any(), in_full.into_any()]
}

/// A knob in a menu of knobs, under the name of its section.
pub fn knob_entry(field: &Field) -> Entry {
    let mut keys = field.path.split('.');
    let group = match keys.next().unwrap_or_default() {
        "traffic" => format!("Traffic: {}", keys.next().unwrap_or_default()),
        "app" => "Your app".into(),
        "platform" => "Platform".into(),
        "warm" => "Staying warm".into(),
        "target" => "Good enough means".into(),
        key => BackendKind::ALL.iter().find(|it| it.name() == key).map_or("Span and account", |it| it.label()).into(),
    };
    Entry { group: Some(group), ..Entry::new(&field.path, field.knob.label) }
}

pub fn lone_control(scope: Scope, field: Field, stops: Vec<(f64, String)>) -> AnyView {
    view! { <Control place=Place::new(scope) field stops /> }.into_any()
}

/// Rebuilds a control only when it comes to stand for another knob, so that one being dragged is left alone.
fn controls(place: Place, fields: impl Fn() -> Vec<Field> + Send + 'static) -> AnyView {
    let identity =
        |field: &Field| (field.path.clone(), field.knob.label, field.default.map(|it| std::ptr::from_ref(it).addr()));
    view! { <For each=fields key=identity let:field><Control place field /></For> }.into_any()
}

/// The knobs of some parts: the few that matter first, and the rest folded away.
#[component]
fn Fields(
    place: Place,
    parts: Vec<Part>,
    /// Folds all of them, under this heading.
    #[prop(optional)]
    folded: Option<&'static str>,
) -> impl IntoView {
    let is_backend = matches!(parts[..], [Part::Backend(_) | Part::Calls(..)]);
    let of = move |document: &Document| {
        parts
            .iter()
            .flat_map(|part| document.fields(part))
            .filter(|it| it.applies && !matches!(it.knob.kind, Kind::Data))
            .collect()
    };
    let fields = Memo::<Vec<Field>>::new(move |_| place.seen.with(&of));
    // What a scenario says about its backends or its schedules is its point, so it is in view from the start.
    let is_written = |field: &&Field| {
        (is_backend || matches!(field.knob.kind, Kind::Schedule))
            && place.seen.read_untracked().get(&field.path).is_some()
    };
    let written = StoredValue::new(
        fields.read_untracked().iter().filter(is_written).map(|it| it.path.clone()).collect::<Vec<_>>(),
    );
    let those = move |main: bool| {
        let is_main = |field: &Field| field.knob.main && folded.is_none() || written.read_value().contains(&field.path);
        fields.get().into_iter().filter(|field| is_main(field) == main).collect::<Vec<_>>()
    };
    let summary = move || {
        let hidden = those(false);
        let changed = place
            .seen
            .with(|seen| hidden.iter().filter(|it| it.knob.simulated && seen.get(&it.path).is_some()).count());
        let heading = folded.map_or_else(
            || format!("{} more setting{}", hidden.len(), if hidden.len() == 1 { "" } else { "s" }),
            String::from,
        );
        if changed > 0 { format!("{heading} · {changed} changed") } else { heading }
    };
    let is_open = RwSignal::new(false);
    Effect::new(move || {
        let has_typo =
            |path: &str| place.state.workspace.read().typo(place.scope, path, workspace::Entry::Value).is_some();
        if those(false).iter().any(|field| has_typo(&field.path) || place.problem_at(&field.path).is_some()) {
            is_open.set(true);
        }
    });
    view! {
        {controls(place, move || those(true))}
        <details hidden=move || those(false).is_empty() prop:open=is_open on:toggle=move |event| is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"))>
            <summary>{summary}</summary>
            <Show when=move || is_open.get()>{controls(place, move || those(false))}</Show>
        </details>
    }
}

#[component]
fn PlatformSelect(place: Place) -> impl IntoView {
    let state = State::get();
    let chosen = Signal::derive(move || place.seen.with(Document::platform_kind).map_or("", |it| it.name()).to_owned());
    let entries: Vec<_> = PlatformKind::ALL.iter().map(|kind| Entry::new(kind.name(), kind.label())).collect();
    let on_pick = move |name: String| {
        if let Some(&kind) = PlatformKind::ALL.iter().find(|kind| kind.name() == name) {
            state.edit(|workspace| workspace.move_to(place.scope, kind));
        }
    };
    let kind = Memo::new(move |_| place.seen.with(Document::platform_kind).ok());
    let shows_why = RwSignal::new(false);
    let evidence = move |kind: PlatformKind| {
        view! {
            <div class="evidence">
                {grade(kind)}
                <button
                    class="about"
                    aria-label="About the evidence"
                    aria-expanded=move || shows_why.get().to_string()
                    on:click=move |_| shows_why.update(|shown| *shown = !*shown)
                >"?"</button>
                <p class="help" hidden=move || !shows_why.get()>{kind.about().evidence.summary}</p>
            </div>
        }
    };
    view! { <Select class="wide" label="Platform" entries chosen on_pick />{place.override_line("platform.kind".into())}{move || kind.get().map(evidence)} }
}
