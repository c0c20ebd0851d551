//! The first tab: what the instances and the backends did, and the scenario's own story.

use leptos::prelude::*;
use tepid::study::beside_published;

use super::{for_each_option, named_rows};
use crate::chart::{TimeChart, Timeline, backend, fleet, key};
use crate::state::{Results, State};

#[component]
pub fn Why() -> impl IntoView {
    let state = State::get();
    let has = move |option: usize, gauge: &str| {
        state.with_results(|results| results.charts.get(option).is_some_and(|it| it.series.gauge(gauge).is_some()))
    };
    // Positions in `backend::CHARTS`. One kind of chart is shown at a time, so that the options stay side by side.
    let backends = Memo::new(move |_| {
        let options = 0..state.with_results(|results| results.charts.len());
        let is_used = |kind: &usize| options.clone().any(|option| has(option, backend::CHARTS[*kind].gauge));
        (0..backend::CHARTS.len()).filter(is_used).collect::<Vec<_>>()
    });
    // The inner None is the instances.
    let picked = RwSignal::new(None::<Option<usize>>);
    let shown = Memo::new(move |_| {
        let still_there = picked.get().filter(|picked| picked.is_none_or(|kind| backends.read().contains(&kind)));
        still_there.unwrap_or(backends.read().first().copied())
    });
    let chip = move |kind: Option<usize>| {
        view! {
            <button aria-pressed=move || (shown.get() == kind).to_string() on:click=move |_| picked.set(Some(kind))>
                {kind.map_or("Instances", |kind| backend::CHARTS[kind].name)}
            </button>
        }
    };
    let legend = move || {
        shown.get().map_or_else(fleet::legend, |kind| {
            backend::CHARTS[kind].legend.iter().map(|&(colour, label)| key(colour, "", label)).collect_view().into_any()
        })
    };
    let of_option = move |option: usize| {
        let is_there = Memo::new(move |_| shown.get().is_none_or(|kind| has(option, backend::CHARTS[kind].gauge)));
        let chart =
            move || -> &'static TimeChart { shown.get().map_or(&fleet::FLEET, |kind| &backend::CHARTS[kind].chart) };
        let kinds = move || is_there.get().then(chart);
        view! { <For each=kinds key=|chart| std::ptr::from_ref(*chart).addr() children=move |chart| chart.of_option(option) /> }
            .into_any()
    };
    view! {
        <section class="card">
            <div class="chips" role="group" aria-label="What to chart" hidden=move || backends.read().is_empty()>
                {move || backends.get().into_iter().map(Some).chain([None]).map(chip).collect_view()}
            </div>
            <Timeline legend=legend.into_any()>
                {fleet::TRAFFIC.of_option(0)}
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
        <section class="story" class:card=has_figures hidden=move || notes.read().is_empty() && source.read().is_empty() && !has_figures()>
            <div>
                <p class="notes">{notes}</p>
                <p class="hint" hidden=move || source.read().is_empty()>"Source: "{source}</p>
            </div>
            {compared}
        </section>
    }
}
