//! Tells what an edit removed, replaced or set aside, and offers to undo it.

use std::time::Duration;

use leptos::prelude::*;

use crate::address::Address;
use crate::state::State;

/// The edit can still be undone afterwards, as any can.
const SHOWN_FOR: Duration = Duration::from_secs(20);

#[component]
pub fn EditNotice() -> impl IntoView {
    let (state, address): (_, Address) = (State::get(), expect_context());
    let shown = move |text: String| {
        let timer = set_timeout_with_handle(move || state.notice.set(None), SHOWN_FOR).ok();
        on_cleanup(move || timer.map_or((), |timer| timer.clear()));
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
