//! Find the best setup.

use leptos::prelude::*;
use tepid::scenario::view::Input;
use tepid::study::search::{Goal, Search, search};
use tepid::units::Money;

use super::study::Setup;
use super::{Study, add_as_option, parsed, text_field};
use crate::chart::{Colour, Figure, FigureTools, frontier, key};
use crate::results::{left_out, options_table};
use crate::state::State;

fn is_on_all_platforms(state: State) -> bool {
    state.input(Input::Platforms) == "all"
}

static SETUP: Setup = Setup {
    runs: |state| if is_on_all_platforms(state) { 300.0 } else { 150.0 },
    inputs: &[Input::Platforms, Input::Budget],
    ignores_options: true,
    starts_on: None,
};

#[component]
pub fn FindBest() -> impl IntoView {
    let state = State::get();
    let study = Study::<Search>::kept(&SETUP, move |workers, document, show| {
        let (all_platforms, budget) = (is_on_all_platforms(state), parsed(state, Input::Budget, Money::parse));
        async move { search(&workers, &document, Goal { all_platforms, budget: budget? }, &*show).await }
    });
    let result = study.result;
    let set_platforms = move |event| {
        state.set_input(Input::Platforms, if event_target_checked(&event) { "all" } else { "" }.into());
    };
    let text =
        move |read: fn(&Search) -> &String| move || result.with(|found| found.as_ref().map(|it| read(it).clone()));
    let opening = move || match study.is_done() {
        _ if study.is_outdated() => "For earlier settings: ",
        true => "",
        false => "So far: ",
    };
    let setups = move || {
        let found = result.get()?;
        let add = |place: usize| add_as_option(found.setups[place].clone());
        let table = options_table("The frontier", &found.answer, &[], Some(("Compare", &add)));
        Some([table, left_out(found.answer.left_out(), &found.answer.closest().additions)])
    };
    let legend = || {
        [
            key(Colour::MUTED, "pale", "Tried"),
            key(Colour::INK, "", "On the frontier"),
            key(Colour::of_option(2), "", "Best"),
            key(Colour::INK, "dashed", "Target"),
        ]
    };
    view! {
        <section class="card study">
            <p class="hint">"Tries sizes, concurrency, scheduler knobs, residents and pings against the target under “Good enough means”. With a budget, it finds the fastest setup within it."</p>
            <div class="toolbar fields">
                <label><input type="checkbox" prop:checked=move || is_on_all_platforms(state) on:change=set_platforms />" "{Input::Platforms.label()}</label>
                {text_field(Input::Budget, "none", |text| Money::parse(text).ok().map(Money::exact), move || study.start())}
                {study.controls("Search")}
            </div>
            <Show when=move || result.read().is_some()>
                {study.frame(view! { <div class="found">
                    <h3 aria-live="polite" aria-atomic="true">{opening}{text(|it| &it.answer.verdict.headline)}</h3>
                    <p class="notes">{text(|it| &it.answer.verdict.detail)}</p>
                    <div class="options">{setups}</div>
                    <div class="toolbar"><FigureTools legend=legend().into_any() /></div>
                    <Figure
                        title="Latency against cost"
                        height=240.0
                        draw=Box::new(move |painter| result.read().iter().for_each(|found| frontier::draw(found, painter)))
                        rows=Box::new(move || result.read().as_ref().map(frontier::rows).unwrap_or_default())
                    />
                </div> })}
            </Show>
        </section>
    }
}
