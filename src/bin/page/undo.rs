//! Tells what an edit removed, replaced or set aside, and offers to undo it.

use leptos::prelude::*;

use crate::address::Address;
use crate::state::State;

#[component]
pub fn EditNotice() -> impl IntoView {
    let (state, address): (_, Address) = (State::get(), expect_context());
    let shown = move |text: String| {
        view! {
            <div class="note">
                <p>{text}</p>
                <button hidden=move || !address.can_go(-1) on:click=move |_| address.go(-1)>"Undo this"</button>
                <button class="icon" aria-label="Dismiss the notice" on:click=move |_| state.notice.set(None)>"×"</button>
            </div>
        }
    };
    view! { <div class="edit-notice" aria-live="polite">{move || state.notice.get().map(shown)}</div> }
}
