//! The gallery.

use leptos::prelude::*;
use tepid::scenario::{Document, gallery};

use crate::intro::QuickStart;
use crate::state::State;
use crate::widgets::Dialog;

#[component]
pub fn Examples() -> impl IntoView {
    let (state, node) = (State::get(), NodeRef::<leptos::html::Dialog>::new());
    let card = move |document: &'static Document| {
        let text = |key: &str| document.get(key).and_then(|value| value.as_str()).unwrap_or_default();
        let first_sentence = text("notes").split_inclusive(". ").next();
        let open = move |_| {
            state.open(document.clone());
            node.get_untracked().inspect(|dialog| dialog.close());
        };
        view! {
            <button on:click=open>
                <strong>{text("title")}</strong>
                <small>{document.platform_kind().map(|kind| kind.label()).ok()}</small>
                <span>{first_sentence}</span>
            </button>
        }
    };
    let group = move |heading: &'static str, has_source: bool| {
        let documents = gallery::all().values().filter(move |document| document.get("source").is_some() == has_source);
        view! { <h3>{heading}</h3><div class="cards">{documents.map(card).collect_view()}</div> }
    };
    let start: QuickStart = expect_context();
    let start_own = move |_| {
        node.get_untracked().inspect(|dialog| dialog.close());
        start.show();
    };
    view! {
        <button on:click=move |_| drop(node.get_untracked().map(|dialog| dialog.show_modal()))>"Examples"</button>
        <Dialog node title="Examples" class="examples">
            <button on:click=start_own>"Describe your own app in three questions…"</button>
            {group("Or start from the one most like your app", false)}
            {group("Stories that others have published", true)}
        </Dialog>
    }
}
