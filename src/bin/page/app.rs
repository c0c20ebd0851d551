//! The frame of the page.

use leptos::prelude::*;
use tepid::scenario::gallery;
use tepid::scenario::view::{Theme, View};

use crate::address::Address;
use crate::browser::{focus, set_body_attribute};
use crate::form::SETTINGS;
use crate::import::Import;
use crate::intro::{Intro, QuickStart};
use crate::later::{self, Later};
use crate::results::Answer;
use crate::run::Runner;
use crate::share::NewerEdition;
use crate::state::{Activity, State};
use crate::tabs::Tabs;
use crate::undo::EditNotice;
use crate::widgets::sentence;
use crate::{address, chart};

#[component]
pub fn App() -> impl IntoView {
    let state = State::new();
    provide_context(state);
    let embed = View::of_link(&address::fragment()).embed;
    provide_context(chart::Display::follow(embed.as_ref().map_or(Theme::Auto, |embed| embed.theme)));
    Effect::new(move || {
        let invalid = state.broken_link.read().is_some() || state.plan.read().is_err();
        let status = match *state.activity.read() {
            _ if invalid => "error",
            Activity::Failed(_) => "error",
            Activity::Running => "running",
            _ if state.studies_running.get() > 0 => "running",
            Activity::Settling => "estimate",
            _ if state.has_typo() => "error",
            Activity::Done | Activity::Asking(_) | Activity::Cancelled => "done",
        };
        // After the effects that draw, so that "done" means that the result is on screen.
        queue_microtask(move || set_body_attribute("data-status", status));
    });
    Effect::new(move || {
        let title = state.plan.with(|plan| plan.as_ref().map(|plan| plan.title.clone()).unwrap_or_default());
        document().set_title(&match title.as_str() {
            _ if state.broken_link.read().is_some() => "This link cannot be opened · Tepid".into(),
            "" => "Tepid: what does staying warm cost?".into(),
            title => format!("{title} · Tepid"),
        });
    });
    match embed {
        Some(embed) => later::embed(state, embed),
        None => view! { <Workbench /> }.into_any(),
    }
}

#[component]
fn Workbench() -> impl IntoView {
    let state = State::get();
    provide_context(Address::follow(state));
    provide_context(Import::start(state));
    provide_context(Runner::start(state));
    provide_context(QuickStart::default());
    let later = Later::start(state);
    provide_context(later);
    let broken_link = Memo::new(move |_| state.broken_link.get());
    view! {
        <header class="top">
            <button class="skip" on:click=|_| focus(SETTINGS)>"Skip to the settings"</button>
            <h1>"Tepid"</h1>
            <p>"What does staying warm cost?"</p>
            <a href="manual/docs/page.html" target="_blank">"Docs"</a>
            {later.tools()}
        </header>
        {later.failure()}
        {move || match broken_link.get() {
            Some(message) => view! {
                <main class="broken">
                    <h2 role="alert">{sentence(&message)}</h2>
                    <p>"The link is still in the address bar, as you opened it."</p>
                    <button on:click=move |_| state.open(gallery::opening())>"Open an example instead"</button>
                </main>
            }.into_any(),
            None => view! { <NewerEdition /><div class="workbench"><main><Intro /><Answer><Tabs /></Answer></main>{later.form()}</div> }.into_any(),
        }}
        <EditNotice />
    }
}
