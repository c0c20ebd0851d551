//! Explore a knob: every option along one, or the winner over two.

use leptos::prelude::*;
use tepid::study::sweep::{Bounds, Point, Stop, Sweep, apply, sweep, sweepable};
use tepid::units::{Money, spelled_ms};

use super::{Stage, Study, option_count};
use crate::chart::{Colour, Display, Figure, FigureTools, Swatch, key, map, sweep as chart};
use crate::form::knob_entry;
use crate::state::State;
use crate::widgets::{Entry, Select};

/// A menu, and the path that is chosen in it: the first until the user picks another.
fn knob_menu(label: &'static str, entries: Signal<Vec<Entry>>) -> (AnyView, Memo<String>) {
    let picked = RwSignal::new(String::new());
    let chosen = Memo::new(move |_| {
        let entries = entries.read();
        let entry = entries.iter().find(|entry| entry.value == *picked.read()).or(entries.first());
        entry.map(|entry| entry.value.clone()).unwrap_or_default()
    });
    (view! { <Select label entries chosen on_pick=move |path| picked.set(path) /> }.into_any(), chosen)
}

fn describe(sweep: &Sweep, point: &Point) -> String {
    let at: Vec<&str> = point.at.iter().map(|stop| stop.label.as_str()).collect();
    let winner = point.winner.and_then(|winner| Some((&sweep.options[winner], point.options[winner]?)));
    let outcome =
        winner.map(|(name, it)| format!("{name} wins, {} and {}", Money::from(it.cost), spelled_ms(it.latency_ms)));
    let otherwise = if point.can_run() { "no option meets the target" } else { "no option can run" };
    format!("{}: {}", at.join(" and "), outcome.unwrap_or(otherwise.into()))
}

#[component]
pub fn Explore() -> impl IntoView {
    let (state, result) = (State::get(), RwSignal::new(None::<Sweep>));
    let knobs = Memo::new(move |_| sweepable(&state.document.read()).iter().map(knob_entry).collect::<Vec<_>>());
    let (first_menu, first) = knob_menu("Knob", knobs.into());
    let others = move || {
        let others = knobs.get().into_iter().filter(|entry| entry.value != *first.read());
        [Entry::new("", "and no second knob")].into_iter().chain(others).collect()
    };
    let (second_menu, second) = knob_menu("Second knob", Signal::derive(others));
    let paths =
        Memo::new(move |_| [first.get(), second.get()].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>());
    let [from, to] = [(); 2].map(|()| RwSignal::new(String::new()));
    // Ends that were typed for one knob mean nothing for another.
    Effect::watch(move || first.get(), move |_, _, _| [from, to].iter().for_each(|end| end.set(String::new())), false);
    let given = |end: RwSignal<String>| Some(end.get()).filter(|text| !text.trim().is_empty());
    let bounds = Memo::new(move |_| Bounds { from: given(from), to: given(to) });
    let end_field = |label: &'static str, text: RwSignal<String>, example: &'static str| {
        view! { <label>{label}" "<input type="text" placeholder=example prop:value=text on:change=move |event| text.set(event_target_value(&event)) /></label> }
    };
    let runs = Signal::derive(move || option_count(state) * if paths.read().len() == 1 { 30.0 } else { 100.0 });
    let study = Study::new(runs, move |workers, document| {
        let (paths, bounds) = (paths.get_untracked(), bounds.get_untracked());
        async move {
            // Points of a first sweep are shown as they come; one that only refreshes the picture replaces it whole.
            let is_new = result
                .with_untracked(|old| old.as_ref().is_none_or(|old| !old.axes.iter().map(|it| &it.path).eq(&paths)));
            let show = |so_far: &Sweep| drop(is_new.then(|| result.try_set(Some(so_far.clone()))));
            result.try_set(Some(sweep(&workers, &document, &paths, &bounds, show).await?));
            Ok(())
        }
    })
    .follow(move || {
        paths.track();
        bounds.track();
        state.document.track();
        true
    });
    let axes = Memo::new(move |_| result.read().as_ref().map_or(0, |sweep| sweep.axes.len()));
    let legend = move || {
        let names = result.with(|sweep| sweep.as_ref().map(|it| it.options.clone()).unwrap_or_default());
        let options = names.into_iter().enumerate().map(|(option, name)| view! { <li><Swatch option />{name}</li> });
        view! { {options.collect_view()} {key(Colour::GRID, "", "None meets the target")} }
    };
    let sentences = move || {
        let sweep = result.read();
        let sweep = sweep.as_ref().filter(|_| *study.stage.read() != Stage::Running)?;
        Some(sweep.sentences.iter().map(|sentence| view! { <li>{sentence.clone()}</li> }).collect_view())
    };
    view! {
        <section class="card study">
            <div class="toolbar fields">{first_menu}{end_field("From", from, "lowest")}{end_field("To", to, "highest")}{second_menu}{study.controls("Explore")}</div>
            <div class:outdated=move || study.is_stale() hidden=move || axes.get() == 0>
                <div class="toolbar"><FigureTools legend=legend.into_any() /></div>
                {move || if axes.get() == 2 { winners(result) } else { line(result) }}
                <ul class="break-evens">{sentences}</ul>
                <p class="hint" hidden=Display::get().as_tables>
                    {move || if axes.get() == 2 {
                        "The outlined cell is nearest to your settings. Click one to use its values."
                    } else {
                        "The strip shows which option wins, and dashed lines where that changes. A pale dot misses the target. Click a value to use it."
                    }}
                </p>
            </div>
        </section>
    }
}

/// A button that moves the knobs to a point, or its place until the point has been run.
fn point_button(sweep: &Sweep, point: Option<&Point>) -> AnyView {
    let Some(point) = point else { return view! { <span /> }.into_any() };
    let (state, text) = (State::get(), describe(sweep, point));
    let moves: Vec<(String, Stop)> = sweep.axes.iter().map(|axis| axis.path.clone()).zip(point.at.clone()).collect();
    let on_click =
        move |_| state.edit(|document| moves.iter().for_each(|(path, stop)| apply(document, path, &stop.value)));
    let is_current = sweep.axes.iter().zip(&point.at).all(|(axis, stop)| axis.nearest_to_current() == Some(stop));
    view! {
        <button
            class:current=is_current
            style:color=point.winner.map_or(Colour::GRID, Colour::of_option).css()
            title=text.clone()
            aria-label=text
            on:click=on_click
        />
    }
    .into_any()
}

fn with<T: Default>(result: RwSignal<Option<Sweep>>, read: impl FnOnce(&Sweep) -> T) -> T {
    result.read().as_ref().map(read).unwrap_or_default()
}

fn line(result: RwSignal<Option<Sweep>>) -> AnyView {
    let (state, as_tables) = (State::get(), Display::get().as_tables);
    let target = move || state.with_results(|results| Some(results.plan.target.latency[0]));
    let figure = move |title: Signal<String>, measure: fn(f64) -> chart::Measure| {
        let measure = move || measure(target().map_or(0.0, |it| it.within_ms));
        view! {
            <Figure
                title
                height=170.0
                draw=Box::new(move |painter| with(result, |sweep| chart::draw(sweep, measure(), painter)))
                rows=Box::new(move || with(result, |sweep| chart::rows(sweep, measure())))
            />
        }
    };
    let columns = |sweep: &Sweep| {
        let column = |stop: &Stop| point_button(sweep, sweep.points.iter().find(|point| point.at[0] == *stop));
        sweep.axes[0].stops.iter().map(column).collect::<Vec<_>>()
    };
    view! {
        <div class="sweep">
            {figure("Cost".into(), |_| chart::Measure::Cost)}
            {figure(Signal::derive(move || format!("Latency, {}", target().map(|it| it.name()).unwrap_or_default())), chart::Measure::Latency)}
            <div class="columns" hidden=as_tables>{move || with(result, columns)}</div>
        </div>
    }
    .into_any()
}

fn winners(result: RwSignal<Option<Sweep>>) -> AnyView {
    let as_tables = Display::get().as_tables;
    let buttons = |sweep: &Sweep| {
        map::cells(sweep).into_iter().flat_map(|(_, row)| row).map(|it| point_button(sweep, it)).collect::<Vec<_>>()
    };
    view! {
        <div class="map flush">
            <Figure
                title="The option that wins"
                height=map::HEIGHT
                draw=Box::new(move |painter| with(result, |sweep| map::draw(sweep, painter)))
                rows=Box::new(move || with(result, map::rows))
            />
            <div
                class="cells"
                hidden=as_tables
                style:inset=format!("auto 0 {}px {}px", map::BOTTOM, map::LEFT)
                style:height=format!("{}px", map::HEIGHT - map::TOP - map::BOTTOM)
                style:--columns=move || with(result, |sweep| sweep.axes[0].stops.len()).to_string()
            >{move || with(result, buttons)}</div>
        </div>
    }
    .into_any()
}
