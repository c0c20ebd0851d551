//! The button that compares platforms, which has to find each one's best setup first.

use leptos::prelude::*;
use tepid::study::search::compare_platforms;

use super::{Stage, Study};
use crate::state::State;
use crate::widgets::sentence;

#[component]
pub fn ComparePlatforms() -> impl IntoView {
    let state = State::get();
    let study = Study::new(Signal::stored(300.0), move |workers, document| async move {
        let variants = compare_platforms(&workers, &document).await?;
        state.edit(|document| document.set_variants(&variants));
        Ok(())
    })
    // What it finds is for the scenario as it was, so an edit ends it.
    .follow(move || {
        state.document.track();
        false
    });
    let is_running = move || *study.stage.read() == Stage::Running;
    let label = move || match is_running() {
        true => format!("Cancel ({:.0}% compared)", study.progress.get() * 100.0),
        false => "Compare platforms".into(),
    };
    let failure = move || match study.stage.get() {
        Stage::Failed(reason) => Some(view! { <span class="message" role="alert">{sentence(&reason)}</span> }),
        _ => None,
    };
    view! {
        <button
            disabled=move || state.plan.read().is_err()
            on:click=move |_| if is_running() { study.stop(Stage::Waiting) } else { study.start() }
        >{label}</button>
        {failure}
    }
}
