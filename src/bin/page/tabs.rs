//! The tabs under the answer.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use crate::later::Later;
use crate::results::Why;
use crate::state::{State, Tab};

#[component]
pub fn Tabs() -> impl IntoView {
    let state = State::get();
    let shown = Memo::new(move |_| state.tab.get());
    let tab = move |tab: Tab| {
        view! {
            <button
                role="tab"
                id=tab.element_id()
                aria-selected=move || (shown.get() == tab).to_string()
                tabindex=move || if shown.get() == tab { "0" } else { "-1" }
                data-label=tab.label()
                on:click=move |_| state.tab.set(tab)
            >{tab.label()}</button>
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let (at, count) = (state.tab.get_untracked() as usize, Tab::ALL.len());
        let next = match event.key().as_str() {
            _ if event.alt_key() || event.meta_key() => return,
            "ArrowLeft" => at + count - 1,
            "ArrowRight" => at + 1,
            "Home" => 0,
            "End" => count - 1,
            _ => return,
        };
        event.prevent_default();
        state.go_to(Tab::ALL[next % count]);
    };
    view! {
        <div class="tabs" role="tablist" aria-label="Details" on:keydown=on_key>{Tab::ALL.map(tab)}</div>
        <div role="tabpanel" aria-label=move || shown.get().label()>
            {move || match shown.get() {
                Tab::Why => view! { <Why /> }.into_any(),
                tab => expect_context::<Later>().tab(tab),
            }}
        </div>
    }
}
