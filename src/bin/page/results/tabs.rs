//! The tabs under the answer.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::bill::Bills;
use super::config::ConfigToPaste;
use super::latency::Latency;
use super::why::Why;
use crate::browser::focus;
use crate::later::Later;
use crate::state::{State, Tab};
use crate::studies::{Explore, FindBest, HowSure, WhyExpensive};

fn id_of(tab: Tab) -> String {
    format!("tab-{}", tab.name())
}

/// Opens a tab and takes the keyboard there.
pub fn go_to(state: State, tab: Tab) {
    state.tab.set(tab);
    focus(&id_of(tab));
}

/// Only [`Later`] may call this, or every tab joins the first download.
pub fn any_tab(tab: Tab) -> AnyView {
    match tab {
        Tab::Why => view! { <Why /> }.into_any(),
        Tab::Latency => view! { <Latency /> }.into_any(),
        Tab::Bill => view! { <Bills /> }.into_any(),
        Tab::Savings => view! { <WhyExpensive /> }.into_any(),
        Tab::Explore => view! { <Explore /> }.into_any(),
        Tab::Search => view! { <FindBest /> }.into_any(),
        Tab::Sure => view! { <HowSure /> }.into_any(),
        Tab::Config => view! { <ConfigToPaste /> }.into_any(),
    }
}

#[component]
pub fn Tabs() -> impl IntoView {
    let state = State::get();
    let shown = Memo::new(move |_| state.tab.get());
    let tab = move |tab: Tab| {
        view! {
            <button
                role="tab"
                id=id_of(tab)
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
        go_to(state, Tab::ALL[next % count]);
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
