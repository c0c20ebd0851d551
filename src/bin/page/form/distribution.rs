//! A time that varies: a typical value, a way of varying, and for some ways a second value.

use leptos::prelude::*;
use tepid::units::{Quantity, Time};
use tepid::workspace;
use tepid::workspace::varying::{CURVE, FORMS, Varying};

use super::control::{Binding, Inputs};
use super::quantity::{presets, slider};
use crate::widgets::{Entry, Select};

fn spelled(text: &str) -> String {
    Time::parse(text).map_or_else(|_| text.into(), Time::spelled)
}

pub fn inputs(binding: Binding) -> Inputs {
    let parts = Memo::new(move |_| Varying::of(&binding.value.read(), binding.knob()));
    let first = Memo::new(move |_| parts.read().first.clone());
    let on_pick = move |picked: String| {
        let form = FORMS.iter().map(|(key, _)| *key).find(|key| *key == picked);
        binding.set(parts.get_untracked().with_form(form.unwrap_or_default()).into_value());
    };
    let entries = Signal::derive(move || {
        let curve = Some(CURVE).filter(|(key, _)| parts.read().form == *key);
        curve.into_iter().chain(FORMS).map(|(key, name)| Entry::new(key, name)).collect::<Vec<_>>()
    });
    let chosen = Signal::derive(move || parts.read().form.to_owned());
    let shows_form = move || {
        let has_value = !binding.knob().is_word(&binding.value.read());
        has_value && (!parts.read().form.is_empty() || binding.shows_help.get())
    };
    let label = binding.knob().label;
    let second = binding.text_input(workspace::Entry::SlowEnd, move || spelled(&parts.read().second));
    let under = view! {
        {slider(binding, first)}
        <div class="row spread" hidden=move || !shows_form()>
            <Select class="quiet" label=format!("How {label} varies") entries chosen on_pick />
            <span hidden=move || !parts.read().has_second()>{second}</span>
        </div>
        {presets(binding)}
    };
    (binding.text_input(workspace::Entry::Value, move || spelled(&first.read())), under.into_any())
}
