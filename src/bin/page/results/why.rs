//! The first tab: what the instances and the backends did, and the scenario's own story.

use leptos::prelude::*;
use tepid::scenario::view::Input;
use tepid::study::beside_published;

use super::{for_each_option, named_rows};
use crate::chart::choice::{CHOICES, ChartChoice};
use crate::chart::{Timeline, fleet};
use crate::state::{Results, State};

#[component]
pub fn Why() -> impl IntoView {
    let state = State::get();
    let has = move |option: usize, choice: &ChartChoice| state.with_results(|results| choice.is_in(results, option));
    // Positions in `CHOICES`. One kind of chart is shown at a time, so that the options stay side by side.
    let offered = Memo::new(move |_| {
        let options = 0..state.with_results(|results| results.charts.len());
        (0..CHOICES.len()).filter(|kind| options.clone().any(|option| has(option, &CHOICES[*kind]))).collect::<Vec<_>>()
    });
    let shown = Memo::new(move |_| {
        let named = |name: String| offered.read().iter().copied().find(|kind| CHOICES[*kind].name == name);
        let usual = || named(state.with_results(|results| results.plan.usual_view.1.clone()));
        named(state.input(Input::Chart)).or_else(usual).or(offered.read().first().copied()).unwrap_or_default()
    });
    let chip = move |kind: usize| {
        let pick = move |_| state.set_input(Input::Chart, CHOICES[kind].name.into());
        view! { <button aria-pressed=move || (shown.get() == kind).to_string() on:click=pick>{CHOICES[kind].label}</button> }
    };
    let chips = view! {
        <div class="chips" role="group" aria-label=Input::Chart.label() hidden=move || offered.read().len() < 2>
            {move || offered.get().into_iter().map(chip).collect_view()}
        </div>
    };
    let of_option = move |option: usize| {
        let kind = Memo::new(move |_| Some(shown.get()).filter(|kind| has(option, &CHOICES[*kind])));
        view! { <For each=move || kind.get() key=|kind| *kind children=move |kind| CHOICES[kind].chart.of_option(option) /> }
            .into_any()
    };
    // Workers take from a backlog as fast as they can, so each option has a rate of its own.
    let shares_traffic = Memo::new(move |_| !state.with_results(Results::is_only_backlog));
    view! {
        <section class="card">
            <Timeline legend=(move || CHOICES[shown.get()].legend()).into_any() choices=chips.into_any() fits_the_window=true>
                <Show when=move || shares_traffic.get()>{fleet::TRAFFIC.of_option(0)}</Show>
                {for_each_option(of_option)}
            </Timeline>
        </section>
    }
}

/// What the author wants noticed, and how the source's figures compare.
#[component]
pub fn Story() -> impl IntoView {
    let state = State::get();
    let text = move |read: fn(&Results) -> &String| Memo::new(move |_| state.with_results(|it| read(it).clone()));
    let (notes, source) = (text(|it| &it.plan.notes), text(|it| &it.plan.source));
    let figures = Memo::new(move |_| {
        state.with_results(|it| Some(beside_published(&it.plan.published, &it.answer.options, it.plan.span)))
    });
    let compared = move || {
        let figures = figures.get().filter(|figures| !figures.rows.is_empty())?;
        Some(named_rows("Published figures beside Tepid's", figures))
    };
    let has_figures = move || figures.read().as_ref().is_some_and(|it| !it.rows.is_empty());
    view! {
        <section class="story" aria-label="About this scenario" hidden=move || notes.read().is_empty() && source.read().is_empty() && !has_figures()>
            <div>
                <p class="notes">{notes}</p>
                <p class="hint" hidden=move || source.read().is_empty()>"Source: "{source}</p>
            </div>
            {compared}
        </section>
    }
}
