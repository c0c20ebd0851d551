//! The tabs that make many runs.

mod advice;
mod explore;
mod lab;
mod platforms;
mod search;
mod study;
mod sureness;

pub use advice::WhyExpensive;
pub use explore::Explore;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
pub use platforms::ComparePlatforms;
pub use search::FindBest;
pub use sureness::HowSure;
use tepid::knob::Problem;
use tepid::scenario::view::Input;
use tepid::scenario::{MAX_OPTIONS, Variant};

use self::study::Study;
use crate::state::State;
use crate::widgets::{Entry, Select};

fn option_count(state: State) -> f64 {
    state.plan.with(|plan| plan.as_ref().map_or(1, |plan| plan.fingerprints.len())) as f64
}

/// Of the options that can run.
fn option_names(state: State) -> Vec<String> {
    let variants = state.plan.with(|plan| plan.as_ref().ok()?.document.variants().ok());
    variants.unwrap_or_default().into_iter().map(|variant| variant.name).collect()
}

/// The option that `input` names, or else the first.
fn chosen_option(state: State, input: Input) -> Option<String> {
    let (names, wanted) = (option_names(state), state.input(input));
    if names.contains(&wanted) { Some(wanted) } else { names.into_iter().next() }
}

fn option_menu(input: Input) -> AnyView {
    let state = State::get();
    let entries = Memo::new(move |_| option_names(state).iter().map(|name| Entry::new(name, name)).collect::<Vec<_>>());
    let chosen = Signal::derive(move || chosen_option(state, input).unwrap_or_default());
    view! {
        <label hidden=move || entries.read().len() < 2>
            {input.label()}" "<Select entries chosen on_pick=move |name| state.set_input(input, name) />
        </label>
    }
    .into_any()
}

/// What an input's text means, where there is any.
fn parsed<T>(state: State, input: Input, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, Problem> {
    let text = Some(state.input(input)).filter(|text| !text.is_empty());
    text.map(|text| parse(&text))
        .transpose()
        .map_err(|message| Problem::new("", format!("{}: {message}", input.label())))
}

/// A study's text field. It shows the text as `respell` gives it back, if that understands it.
fn text_field(
    input: Input,
    placeholder: &'static str,
    respell: impl Fn(&str) -> Option<String> + Copy + 'static,
    on_enter: impl Fn() + 'static,
) -> AnyView {
    let state = State::get();
    let commit = move |field: web_sys::HtmlInputElement| {
        let text = untrack(|| respell(field.value().trim())).unwrap_or_else(|| field.value().trim().into());
        field.set_value(&text);
        state.set_input(input, text);
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            commit(event_target(&event));
            on_enter();
        }
    };
    let text = Memo::new(move |_| state.input(input));
    view! {
        <label>
            {input.label()}" "
            <input type="text" placeholder=placeholder prop:value=text on:change=move |event| commit(event_target(&event)) on:keydown=on_key />
        </label>
    }
    .into_any()
}

/// A button that adds a setup to the comparison, or says why it cannot.
fn add_as_option(variant: Variant) -> AnyView {
    let (state, variant) = (State::get(), StoredValue::new(variant));
    let obstacle = Memo::new(move |_| {
        let (options, variant) = (state.options.read(), variant.read_value());
        match state.document.read().option_like(&variant) {
            Some(same) if same.name == variant.name => Some("Added".into()),
            Some(same) => Some(format!("Same as “{}”", same.name)),
            None => (options.len() >= MAX_OPTIONS).then(|| format!("{MAX_OPTIONS} options are the most")),
        }
    });
    view! {
        <button
            aria-label=move || obstacle.read().is_none().then(|| format!("Add “{}” as an option", variant.read_value().name))
            disabled=move || obstacle.read().is_some()
            on:click=move |_| state.edit(|workspace| workspace.add_option(variant.get_value()))
        >{move || obstacle.get().unwrap_or("Add as an option".into())}</button>
    }
    .into_any()
}
