//! The button that compares platforms, which has to find each one's best setup first.

use leptos::prelude::*;
use tepid::platform::PlatformKind;
use tepid::study::search::compare_platforms;

use super::Study;
use super::study::Setup;
use crate::state::State;

static SETUP: Setup = Setup { runs: |_| 300.0, inputs: &[], ignores_options: true, starts_on: None };

#[component]
pub fn ComparePlatforms() -> impl IntoView {
    let state = State::get();
    let study = Study::kept(&SETUP, move |workers, document, _| async move {
        let variants = compare_platforms(&workers, &document).await?;
        let is_missing =
            |kind: &&PlatformKind| !kind.about().historical && variants.iter().all(|it| it.name != kind.label());
        state.edit(|workspace| {
            workspace.change(|document| document.set_variants(&variants));
            for kind in PlatformKind::ALL.iter().filter(is_missing) {
                workspace.tell(format!("{} has no size that can run this app.", kind.label()));
            }
        });
        Ok(())
    });
    let label = move || match study.is_running() {
        true => format!("Cancel ({:.0}% compared)", study.progress.get() * 100.0),
        false => "Compare platforms".into(),
    };
    view! {
        <button disabled=move || state.plan.read().is_err() on:click=move |_| study.start_or_cancel()>{label}</button>
        {study.failure()}
    }
}
