//! How sure the verdict is, and how well the scenario matches a real bill.

use leptos::prelude::*;
use tepid::knob::Problem;
use tepid::scenario::Scope;
use tepid::scenario::view::Input;
use tepid::study::calibration::{Calibration, Observed, calibrate};
use tepid::study::sureness::{Sensitivity, Sureness, sureness};
use tepid::units::{Money, Quantity, Share, Unit};

use super::study::Setup;
use super::{Study, chosen_option, option_count, option_menu, parsed, text_field};
use crate::results::named_rows;
use crate::state::{State, Tab};

static SURENESS: Setup =
    Setup { runs: |state| 30.0 * option_count(state), inputs: &[], ignores_options: false, starts_on: Some(Tab::Sure) };

static MATCHING: Setup = Setup {
    runs: |_| 100.0,
    inputs: &[Input::MatchedOption, Input::Hours, Input::Cost, Input::ColdShare],
    ignores_options: false,
    starts_on: None,
};

#[component]
pub fn HowSure() -> impl IntoView {
    let state = State::get();
    let study = Study::<Sureness>::kept(&SURENESS, move |workers, document, show| async move {
        let sure = sureness(&workers, &document, &*show).await?;
        let flip = sure.assumptions.iter().find_map(|it| it.flips.first().cloned());
        state.flip.set(flip.map(|flip| (document, flip)));
        Ok(sure)
    });
    let assumption = |it: &Sensitivity| {
        let outcome =
            if it.flips.is_empty() { "The verdict holds over the whole range.".into() } else { it.flips.join(" ") };
        let outcome = [&[outcome], &it.effects[..]].concat().join(" ");
        view! {
            <li class:flips=!it.flips.is_empty()>
                <div><h3>{it.label.clone()}<small>{it.assumed.clone()}</small></h3><p>{outcome}</p></div>
            </li>
        }
    };
    let shown = move || {
        study.result.with(|sure| {
            sure.as_ref().map(|sure| {
                view! {
                    <p><strong>{sure.answer.verdict.headline.clone()}</strong></p>
                    {named_rows("Figures with their margins", sure.ranges())}
                    <ul class="findings">{sure.assumptions.iter().map(assumption).collect_view()}</ul>
                }
            })
        })
    };
    view! {
        <section class="card study">
            <div class="toolbar"><h3>"The margins, and other values of what is assumed"</h3>{study.controls("Check")}</div>
            {study.frame(shown)}
        </section>
        <MatchMyBill />
    }
}

/// A bare number is a percentage.
fn cold_share(text: &str) -> Result<Share, String> {
    Share::parse_part(&Unit::Share.completed(text, "1%"))
}

fn observed(state: State) -> Result<Observed, Problem> {
    Ok(Observed {
        instance_hours_a_day: parsed(state, Input::Hours, f64::parse)?,
        cost: parsed(state, Input::Cost, Money::parse)?,
        cold_share: parsed(state, Input::ColdShare, cold_share)?,
    })
}

#[component]
fn MatchMyBill() -> impl IntoView {
    let state = State::get();
    let study = Study::<Calibration>::kept(&MATCHING, move |workers, document, _| {
        let (option, observed) = (chosen_option(state, Input::MatchedOption), observed(state));
        async move { calibrate(&workers, &document, option.as_deref(), observed?).await }
    });
    let field = move |input: Input, example: &'static str, respell: fn(&str) -> Result<String, String>| {
        text_field(input, example, move |text| respell(text).ok(), move || study.start())
    };
    let shown = move || {
        let fit = study.result.get()?;
        let (table, can_apply) =
            (named_rows("Observed beside simulated", fit.table()), fit.fits && !fit.fitted.is_empty());
        let apply = move |_| {
            state.edit(|workspace| {
                let position = state.options.read_untracked().iter().position(|it| it.name == fit.option);
                for fitted in &fit.fitted {
                    // A fact about the platform holds for every option on it, unless this one is on another.
                    let sets_it = |scope: &Scope| {
                        workspace.document().variant(*scope).is_some_and(|it| it.covering(&fitted.path).is_some())
                    };
                    let own = position.map(Scope::Option).filter(sets_it);
                    workspace.set(own.unwrap_or(Scope::Base), &fitted.path, fitted.value.clone());
                }
            });
        };
        Some(view! {
            <p role="status"><strong>{fit.headline}</strong></p>
            {table}
            <button hidden=!can_apply on:click=apply>"Use the fitted values"</button>
        })
    };
    view! {
        <section class="card study" aria-label="Match my bill">
            <h3>"Match my bill"</h3>
            <p class="hint">"Enter any of what you really saw. Tepid shows the difference, and fits what is assumed to it."</p>
            <div class="toolbar fields">
                {option_menu(Input::MatchedOption)}
                {field(Input::Hours, "30", |text| f64::parse(text).map(f64::spelled))}
                {field(Input::Cost, "$12", |text| Money::parse(text).map(Money::exact))}
                {field(Input::ColdShare, "2%", |text| cold_share(text).map(Share::spelled))}
                {study.controls("Match")}
            </div>
            {study.frame(shown)}
        </section>
    }
}
