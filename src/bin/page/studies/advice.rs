//! Why is it so expensive?

use leptos::prelude::*;
use tepid::study::advice::{Advice, Tip, advise};

use super::{Study, add_as_option, option_menu};
use crate::state::State;

#[component]
pub fn WhyExpensive() -> impl IntoView {
    let (state, advice) = (State::get(), RwSignal::new(None::<Advice>));
    let (menu, option) = option_menu("Look at");
    let study = Study::new(Signal::stored(8.0), move |workers, document| async move {
        let found = advise(&workers, &document, option.try_get_untracked().flatten().as_deref()).await?;
        advice.try_set(Some(found));
        Ok(())
    })
    .follow(move || {
        option.track();
        state.document.track();
        true
    });
    let finding = |tip: Tip| {
        view! {
            <li>
                <div><h3>{tip.title}</h3><p class="notes">{tip.explanation}</p><p><strong>{tip.fix.name.clone()}". "</strong>{tip.effect}</p></div>
                {add_as_option(tip.fix)}
            </li>
        }
    };
    let findings = move || {
        advice.get().map(|Advice { option, findings, .. }| match findings.is_empty() {
            true => {
                view! { <p>{format!("None of the usual fixes makes “{option}” cheaper or faster.")}</p> }.into_any()
            }
            false => view! { <ol class="findings">{findings.into_iter().map(finding).collect_view()}</ol> }.into_any(),
        })
    };
    view! {
        <section class="card study">
            <div class="toolbar">{menu}{study.controls("Look for savings")}</div>
            <div class:outdated=move || study.is_stale()>{findings}</div>
            <p class="hint">"Each saving is measured by simulating that one fix on the same traffic, so savings do not add up."</p>
        </section>
    }
}
