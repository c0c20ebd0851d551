//! A text field in which what was not understood stays.

use leptos::prelude::*;
use tepid::scenario::Scope;
use tepid::workspace::{Entry, Typo};

use crate::state::State;
use crate::widgets::sentence;

pub enum Naming {
    /// That which a `<label>` is for.
    Id(String),
    Label(String),
}

#[derive(Clone, Copy)]
pub struct TextField {
    pub typo: Memo<Option<Typo>>,
    /// The typo, or else the value.
    pub shown: Memo<String>,
}

impl TextField {
    pub fn new(scope: Scope, path: String, entry: Entry, value: impl Fn() -> String + Send + Sync + 'static) -> Self {
        let state = State::get();
        let typo = Memo::new(move |_| state.workspace.read().typo(scope, &path, entry).cloned());
        Self { typo, shown: Memo::new(move |_| typo.get().map_or_else(&value, |typo| typo.text)) }
    }

    /// It commits on Enter or on being left. `message_id` is that of the line that says what is wrong.
    pub fn input(
        self,
        naming: Naming,
        message_id: String,
        is_invalid: Signal<bool>,
        commit: Box<dyn Fn(&str)>,
    ) -> AnyView {
        let on_change = move |event| {
            commit(&event_target_value(&event));
            // What was typed may mean the value that is there already.
            event_target::<web_sys::HtmlInputElement>(&event)
                .set_value(&self.shown.try_get_untracked().unwrap_or_default());
        };
        let (id, label) = match naming {
            Naming::Id(id) => (Some(id), None),
            Naming::Label(label) => (None, Some(label)),
        };
        view! {
            <input
                type="text"
                id=id
                aria-label=label
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                aria-invalid=move || is_invalid.get().to_string()
                aria-describedby=message_id
                style:--length=move || self.shown.read().chars().count().to_string()
                prop:value=self.shown
                on:change=on_change
            />
        }
        .into_any()
    }

    /// The input, and a line for its typo's message.
    pub fn with_message(
        self,
        label: String,
        message_id: String,
        commit: impl Fn(&str) + 'static,
    ) -> (AnyView, AnyView) {
        let message = move || self.typo.get().map(|typo| sentence(&typo.message));
        let is_invalid = Signal::derive(move || self.typo.read().is_some());
        let input = self.input(Naming::Label(label), message_id.clone(), is_invalid, Box::new(commit));
        (input, view! { <p class="message" id=message_id>{message}</p> }.into_any())
    }
}
