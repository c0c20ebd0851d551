//! Explore a knob: every option along one, or the winner over two.

use leptos::prelude::*;
use tepid::scenario::view::Input;
use tepid::study::sweep::{Bounds, Point, Stop, Sweep, apply, bound, sweep, sweepable};
use tepid::units::{Money, spelled_ms};

use super::study::Setup;
use super::{Study, option_count, text_field};
use crate::chart::{Colour, Display, Figure, FigureTools, Swatch, key, map, sweep as chart};
use crate::form::knob_entry;
use crate::state::{State, Tab};
use crate::widgets::{Entry, Select};

static SETUP: Setup = Setup {
    runs: |state| option_count(state) * if state.input(Input::SecondKnob).is_empty() { 30.0 } else { 100.0 },
    inputs: &[Input::Knob, Input::SecondKnob, Input::From, Input::To],
    ignores_options: false,
    starts_on: Some(Tab::Explore),
};

fn knobs(state: State) -> Vec<Entry> {
    state.plan.with(|plan| plan.iter().flat_map(|plan| sweepable(&plan.document)).map(|it| knob_entry(&it)).collect())
}

/// The paths of the first knob, which is the scenario's first until one is picked, and of the second if there is one.
fn paths(state: State, knobs: &[Entry]) -> Vec<String> {
    let picked = |input| Some(state.input(input)).filter(|path| knobs.iter().any(|knob| knob.value == *path));
    let first = picked(Input::Knob).or(knobs.first().map(|knob| knob.value.clone()));
    let second = picked(Input::SecondKnob).filter(|second| Some(second) != first.as_ref());
    first.into_iter().chain(second).collect()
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
    let state = State::get();
    let study = Study::<Sweep>::kept(&SETUP, move |workers, document, show| {
        let given = |end: Input| Some(state.input(end)).filter(|text| !text.is_empty());
        let (paths, bounds) = (paths(state, &knobs(state)), Bounds { from: given(Input::From), to: given(Input::To) });
        async move { sweep(&workers, &document, &paths, &bounds, &*show).await }
    });
    let (result, knobs) = (study.result, Memo::new(move |_| knobs(state)));
    let paths = Memo::new(move |_| paths(state, &knobs.read()));
    let [first, second] =
        [0, 1].map(|index| Signal::derive(move || paths.read().get(index).cloned().unwrap_or_default()));
    let others = Signal::derive(move || {
        let others = knobs.get().into_iter().filter(|entry| entry.value != *first.read());
        [Entry::new("", "and no second knob")].into_iter().chain(others).collect::<Vec<_>>()
    });
    let pick_first = move |path| {
        state.set_input(Input::Knob, path);
        // Ends that were typed for one knob mean nothing for another.
        [Input::From, Input::To].into_iter().for_each(|end| state.set_input(end, String::new()));
    };
    let end_field = move |end: Input, example: &'static str| {
        let respell = move |text: &str| Some(bound(&state.document.read(), &first.read(), text).ok()?.label);
        text_field(end, example, respell, move || study.start())
    };
    let axes = Memo::new(move |_| result.read().as_ref().map_or(0, |sweep| sweep.axes.len()));
    let legend = move || {
        let names = result.with(|sweep| sweep.as_ref().map(|it| it.options.clone()).unwrap_or_default());
        let options = names.into_iter().enumerate().map(|(option, name)| view! { <li><Swatch option />{name}</li> });
        view! { {options.collect_view()} {key(Colour::GRID, "", "None meets the target")} }
    };
    let sentences = move || {
        let sweep = result.read();
        let sweep = sweep.as_ref().filter(|_| !study.is_running())?;
        Some(sweep.sentences.iter().map(|sentence| view! { <li>{sentence.clone()}</li> }).collect_view())
    };
    view! {
        <section class="card study">
            <div class="toolbar fields">
                <Select label=Input::Knob.label() entries=knobs chosen=first on_pick=pick_first />
                {end_field(Input::From, "lowest")}
                {end_field(Input::To, "highest")}
                <Select label=Input::SecondKnob.label() entries=others chosen=second on_pick=move |path| state.set_input(Input::SecondKnob, path) />
                {study.controls("Explore")}
            </div>
            {study.frame(view! { <div hidden=move || axes.get() == 0>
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
            </div> })}
        </section>
    }
}

/// A button that moves the knobs to a point, or its place until the point has been run.
fn point_button(sweep: &Sweep, point: Option<&Point>) -> AnyView {
    let Some(point) = point else { return view! { <span /> }.into_any() };
    let (state, text) = (State::get(), describe(sweep, point));
    let moves: Vec<(String, Stop)> = sweep.axes.iter().map(|axis| axis.path.clone()).zip(point.at.clone()).collect();
    let on_click = move |_| {
        let moves: Vec<_> = moves.iter().map(|(path, stop)| (path.as_str(), stop.value.as_str())).collect();
        state.edit(|workspace| {
            let mut copy = None;
            workspace.change(|document| copy = apply(document, &moves));
            if let Some(copy) = copy.filter(|copy| workspace.document().option_like(copy).is_none()) {
                workspace.add_option(copy);
            }
        });
    };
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
