//! What a bill leaves out, with a button for each part that can be added.

use leptos::prelude::*;
use tepid::report::Addition;

use crate::state::State;

pub fn left_out(sentence: String, additions: &[Addition]) -> AnyView {
    let state = State::get();
    let button = |Addition { label, path, value, .. }: Addition| {
        let add = move |_| state.edit(|workspace| workspace.change(|document| document.include(&path, &value)));
        view! { " "<button class="link" on:click=add>{format!("Add {label}")}</button> }
    };
    view! { <p class="hint left-out">{sentence}{additions.iter().cloned().map(button).collect_view()}</p> }.into_any()
}

/// For the option that the verdict is about. An embed's readers change only the knobs that its author chose.
#[component]
pub fn LeftOut(#[prop(optional)] is_fixed: bool) -> impl IntoView {
    let state = State::get();
    let shown =
        Memo::new(move |_| state.with_results(|it| (it.answer.left_out(), it.answer.closest().additions.clone())));
    move || shown.with(|(sentence, additions)| left_out(sentence.clone(), if is_fixed { &[] } else { additions }))
}
