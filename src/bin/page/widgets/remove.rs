//! The cross that removes something.

use leptos::ev::MouseEvent;
use leptos::prelude::*;

pub fn remove_button(label: impl Into<Signal<String>>, remove: impl Fn() + 'static) -> AnyView {
    // By the second click of two, the next item's cross has moved under the pointer.
    let on_click = move |event: MouseEvent| {
        if event.detail() <= 1 {
            remove();
        }
    };
    view! { <button class="icon" aria-label=label.into() on:click=on_click>"×"</button> }.into_any()
}
