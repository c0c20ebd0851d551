//! How sure the verdict is, and how well the scenario matches a real bill.

use leptos::prelude::*;
use tepid::knob::Problem;
use tepid::scenario::Scope;
use tepid::study::calibration::{Calibration, Observed, calibrate};
use tepid::study::sureness::{Sensitivity, Sureness, sureness};
use tepid::units::{Money, Quantity, Share};

use super::{Study, option_count, option_menu};
use crate::results::named_rows;
use crate::state::State;

#[component]
pub fn HowSure() -> impl IntoView {
    let (state, result) = (State::get(), RwSignal::new(None::<Sureness>));
    let study = Study::new(Signal::derive(move || 30.0 * option_count(state)), move |workers, document| async move {
        let show = |so_far: &Sureness| drop(result.try_set(Some(so_far.clone())));
        let sure = sureness(&workers, &document, show).await?;
        show(&sure);
        let flip = sure.assumptions.iter().find_map(|it| it.flips.first().cloned());
        state.flip.try_set(flip.map(|flip| (document, flip)));
        Ok(())
    })
    .follow(move || {
        state.document.track();
        true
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
        result.with(|sure| {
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
            <div class:outdated=move || study.is_stale()>{shown}</div>
        </section>
        <MatchMyBill />
    }
}

fn optional<T>(text: RwSignal<String>, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, Problem> {
    let text = text.try_get_untracked().filter(|text| !text.trim().is_empty());
    text.map(|text| parse(&text)).transpose().map_err(|message| Problem::new("", message))
}

#[component]
fn MatchMyBill() -> impl IntoView {
    let (state, result) = (State::get(), RwSignal::new(None::<Calibration>));
    let (menu, option) = option_menu("It was running");
    let [hours, cost, cold] = [(); 3].map(|()| RwSignal::new(String::new()));
    let study = Study::new(Signal::stored(100.0), move |workers, document| async move {
        let observed = Observed {
            instance_hours_a_day: optional(hours, f64::parse)?,
            cost: optional(cost, Money::parse)?,
            cold_share: optional(cold, Share::parse)?,
        };
        let fit = calibrate(&workers, &document, option.try_get_untracked().flatten().as_deref(), observed).await?;
        result.try_set(Some(fit));
        Ok(())
    })
    .follow(move || {
        [hours, cost, cold].iter().for_each(Track::track);
        option.track();
        state.document.track();
        false
    });
    let field = |label: &'static str, example: &'static str, text: RwSignal<String>| {
        view! { <label>{label}" "<input type="text" placeholder=example on:input=move |event| text.set(event_target_value(&event)) /></label> }
    };
    let shown = move || {
        let fit = result.get()?;
        let (table, can_apply) =
            (named_rows("Observed beside simulated", fit.table()), fit.fits && !fit.fitted.is_empty());
        let apply = move |_| {
            state.edit(|document| {
                let position = document.variants().unwrap_or_default().iter().position(|it| it.name == fit.option);
                for fitted in &fit.fitted {
                    // A fact about the platform holds for every option on it, unless this one is on another.
                    let own = position
                        .map(Scope::Option)
                        .filter(|scope| document.variant(*scope).is_some_and(|it| it.covering(&fitted.path).is_some()));
                    document.edit(own.unwrap_or(Scope::Base), &fitted.path, fitted.value.clone());
                }
            });
        };
        Some(view! {
            <p role="status"><strong>{fit.headline}</strong></p>
            {table}
            <button hidden=!can_apply disabled=move || study.is_stale() on:click=apply>"Use the fitted values"</button>
        })
    };
    view! {
        <section class="card study" aria-label="Match my bill">
            <h3>"Match my bill"</h3>
            <p class="hint">"Enter any of what you really saw. Tepid shows the difference, and fits what is assumed to it."</p>
            <div class="toolbar fields">
                {menu}
                {field("Instance-hours a day", "30", hours)}
                {field("Cost a month", "$12", cost)}
                {field("Cold requests", "2%", cold)}
                {study.controls("Match")}
            </div>
            <div class:outdated=move || study.is_stale()>{shown}</div>
        </section>
    }
}
