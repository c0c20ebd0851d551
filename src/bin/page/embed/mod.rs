//! The page inside someone else's: chosen panels and knobs, with no history, no storage and no idle workers.

mod movable;

use js_sys::{Array, Object, Reflect};
use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
pub use movable::Movable;
use tepid::scenario::view::{Embed, Panel, View};
use tepid::units::Time;
use wasm_bindgen::prelude::*;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, MessageEvent, ResizeObserver};

use crate::address::{self, link_to};
use crate::browser::{after, callback, now};
use crate::form::lone_control;
use crate::results::Panels;
use crate::run::Runner;
use crate::state::{Activity, State, Tab};
use crate::widgets::sentence;

/// `www/embed.js` reads it too.
const HEIGHT_KEY: &str = "tepidHeight";
/// Long enough that the workers outlast a pause in moving a slider.
const IDLE_LIFE: Time = Time::seconds(2);

/// The height that an embed's message gives, in CSS pixels.
pub fn reported_height(event: &MessageEvent) -> Option<u32> {
    Some(Reflect::get(&event.data(), &HEIGHT_KEY.into()).ok()?.as_f64()? as u32)
}

fn report_height(content: &Element) -> Result<(), JsValue> {
    let message = Object::new();
    Reflect::set(&message, &HEIGHT_KEY.into(), &content.get_bounding_client_rect().height().ceil().into())?;
    window().parent()?.map_or(Ok(()), |host| host.post_message(&message, "*"))
}

/// The observers last as long as the page.
fn watch(content: Element, was_seen: RwSignal<bool>) -> Result<(), JsValue> {
    let on_crossing = move |entries: JsValue| {
        let is_visible = |entry: JsValue| entry.unchecked_into::<IntersectionObserverEntry>().is_intersecting();
        if !was_seen.get_untracked() && Array::from(&entries).iter().any(is_visible) {
            was_seen.set(true);
        }
    };
    IntersectionObserver::new(&callback(on_crossing))?.observe(&document().document_element().ok_or(JsValue::NULL)?);
    let measured = content.clone();
    let report = callback(move |_| {
        // Before there is a result, a report would only shrink the frame for a moment.
        if !measured.class_list().contains("waiting") {
            report_height(&measured).ok();
        }
    });
    ResizeObserver::new(&report)?.observe(&content);
    Ok(())
}

fn end_workers_when_idle(state: State, runner: Runner) {
    let last_busy = StoredValue::new(now());
    Effect::new(move || {
        let (is_idle, since) = (!matches!(*state.activity.read(), Activity::Running | Activity::Settling), now());
        last_busy.set_value(since);
        after(IDLE_LIFE, move || {
            if is_idle && last_busy.get_value() == since {
                runner.end_workers();
            }
        });
    });
}

#[component]
pub fn Embedded(embed: Embed) -> impl IntoView {
    let (state, content, was_seen) = (State::get(), NodeRef::<Div>::new(), RwSignal::new(false));
    address::open_in(state, "");
    window_event_listener(ev::hashchange, |_| drop(window().location().reload()));
    Effect::new(move || {
        if let Some(content) = content.get() {
            watch(content.into(), was_seen).unwrap_or_else(|_| was_seen.set(true));
        }
    });
    let is_waiting = move || {
        let will_run = state.broken_link.read().is_none() && state.plan.read().is_ok();
        will_run && state.results.read().is_none() && *state.activity.read() == Activity::Running
    };
    let original = StoredValue::new(state.workspace.get_untracked());
    let tabs = [(Panel::Why, Tab::Why), (Panel::Latency, Tab::Latency), (Panel::Bill, Tab::Bill)];
    let tab = tabs.into_iter().find(|(panel, _)| embed.panels.contains(panel)).map(|(_, tab)| tab);
    state.tab.set(tab.unwrap_or_default());
    let full_page = move || match state.broken_link.get() {
        Some(_) => Some(format!("{}{}", address::page(), address::fragment().split('&').next()?)),
        None => link_to(state, &View { embed: None, ..address::view_of(state) }).ok(),
    };
    let title = state.document.read_untracked().get("title").and_then(|title| title.as_str()).map(String::from);
    let body = match state.broken_link.get_untracked() {
        Some(message) => view! { <p class="notice error" role="alert">{sentence(&message)}</p> }.into_any(),
        None => view! {
            <Knobs ids=embed.knobs />
            <Show when=move || was_seen.get()><Live panels=embed.panels.clone() /></Show>
        }
        .into_any(),
    };
    view! {
        <div class="embedded" class:waiting=is_waiting node_ref=content>
            <header>
                <h1>{title.filter(|_| state.broken_link.read_untracked().is_none()).unwrap_or("Tepid".into())}</h1>
                <button class="link" hidden=move || !state.has_typo() && *state.document.read() == *original.read_value().document()
                    on:click=move |_| state.edit(|workspace| *workspace = original.get_value())>"Reset"</button>
                <a href=full_page target="_blank" rel="noopener">"Open in Tepid"</a>
            </header>
            <main>{body}</main>
        </div>
    }
}

#[component]
fn Knobs(ids: Vec<String>) -> impl IntoView {
    let state = State::get();
    let chosen = Memo::new(move |_| {
        let all = state.document.with(Movable::all);
        ids.iter().filter_map(|id| all.iter().find(|knob| knob.id == *id).cloned()).collect::<Vec<_>>()
    });
    view! {
        <div class="movable">
            <For each=move || chosen.get() key=|knob| knob.id.clone() let:knob>
                <div>
                    <small>{knob.owner.clone()}</small>
                    {lone_control(knob.scope, knob.field.clone(), knob.stops(&state.workspace.read_untracked()))}
                </div>
            </For>
        </div>
    }
}

/// Simulating starts when this is first shown.
#[component]
fn Live(panels: Vec<Panel>) -> impl IntoView {
    let state = State::get();
    let runner = Runner::start(state);
    provide_context(runner);
    end_workers_when_idle(state, runner);
    view! { <Panels panels /> }
}
