//! Why is it so expensive?

use leptos::prelude::*;
use tepid::scenario::view::Input;
use tepid::study::advice::{Advice, Tip, advise};

use super::study::Setup;
use super::{Study, add_as_option, chosen_option, option_menu};
use crate::state::{State, Tab};

static SETUP: Setup =
    Setup { runs: |_| 8.0, inputs: &[Input::SavingsOption], ignores_options: false, starts_on: Some(Tab::Savings) };

#[component]
pub fn WhyExpensive() -> impl IntoView {
    let state = State::get();
    let study = Study::kept(&SETUP, move |workers, document, _| {
        let option = chosen_option(state, Input::SavingsOption);
        async move { advise(&workers, &document, option.as_deref()).await }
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
        study.result.get().map(|advice: Advice| match advice.findings.is_empty() {
            true => view! { <p>{advice.all_clear()}</p> }.into_any(),
            false => {
                view! { <ol class="findings">{advice.findings.into_iter().map(finding).collect_view()}</ol> }.into_any()
            }
        })
    };
    view! {
        <section class="card study">
            <div class="toolbar">{option_menu(Input::SavingsOption)}{study.controls("Look for savings")}</div>
            {study.frame(findings)}
            <p class="hint">"Each saving is measured by simulating that one fix on the same traffic, so savings do not add up."</p>
        </section>
    }
}
