//! The verdict, and the options side by side.

use leptos::prelude::*;
use tepid::report::Report;
use tepid::scenario::gallery;
use tepid::sort::sort_by;
use tepid::study::{Finding, comparison};

use super::{has_results, headings};
use crate::chart::Swatch;
use crate::state::{Results, State, Tab};
use crate::widgets::{cells, sentence, table};

/// Keeps each number on one line with its unit.
fn unbroken(text: &str) -> AnyView {
    let is_unit = |word: &str| word.trim_end_matches(|c: char| !c.is_alphabetic()).len() <= 3;
    let words: Vec<&str> = text.split_inclusive(' ').collect();
    let runs = words.chunk_by(|word, next| word.trim_end().ends_with(|c: char| c.is_ascii_digit()) && is_unit(next));
    let piece = |run: &[&str]| {
        let text = run.concat();
        let (words, space) = text.split_at(text.trim_end().len());
        view! { <span class:unbroken={run.len() > 1}>{words.to_owned()}</span>{Some(space.to_owned()).filter(|it| !it.is_empty())} }
    };
    runs.map(piece).collect_view().into_any()
}

/// An example's title and notes outlive edits that make them untrue, so the page says when there are any.
#[component]
fn ChangedExample() -> impl IntoView {
    let state = State::get();
    let original = Memo::new(move |_| {
        let document = state.document.read();
        let example = gallery::all().values().find(|it| it.get("notes") == document.get("notes"));
        example.filter(|it| it.pinned() != document.pinned()).cloned()
    });
    view! {
        <span hidden=move || original.read().is_none()>
            " · changed · "
            <button class="link" on:click=move |_| original.get_untracked().map_or((), |it| state.open(it))>"Back to the example"</button>
        </span>
    }
}

#[component]
pub fn Headline() -> impl IntoView {
    let state = State::get();
    let text =
        move |read: fn(&Results) -> &String| Memo::new(move |_| state.with_results(|results| read(results).clone()));
    // What "How sure" found for this very scenario outranks the first impression.
    let checked = Memo::new(move |_| state.checked.get().filter(|(document, ..)| *document == *state.document.read()));
    let (first_headline, first_detail) = (text(|it| &it.verdict.headline), text(|it| &it.verdict.detail));
    let doubt = move || checked.get().map(|(_, verdict, _)| verdict).filter(|verdict| verdict.too_close);
    let headline = Memo::new(move |_| doubt().map_or_else(|| first_headline.get(), |verdict| verdict.headline));
    let has_results = has_results();
    let none_meets = move || state.with_results(|results| results.verdict.finding == Finding::NoneMeets);
    let detail = move || {
        let flip = checked.get().and_then(|(.., flip)| flip).map(|flip| format!(" {flip}")).unwrap_or_default();
        doubt().map_or_else(|| first_detail.get(), |verdict| verdict.detail) + &flip
    };
    let warnings = move || {
        let mut all: Vec<String> =
            state.with_results(|it| it.reports.iter().flat_map(|report| report.warnings.clone()).collect());
        sort_by(&mut all, Ord::cmp);
        all.dedup();
        all.into_iter().map(|warning| view! { <p class="notice">{warning}</p> }).collect_view()
    };
    view! {
        <div class="verdict">
            <p class="subject"><span class="title">{text(|it| &it.plan.title)}</span><ChangedExample /></p>
            // A live region announces only changes, so it is here before the first verdict.
            <div aria-live="polite" aria-atomic="true">
                {move || has_results.get().then(|| view! { <h2>{move || unbroken(&headline.read())}</h2> })}
            </div>
            <p>
                <span class="detail">{move || unbroken(&detail())}</span>
                " "
                <button class="link onward" hidden=move || !none_meets() on:click=move |_| state.go_to(Tab::Search)>"Look for a better setup"</button>
            </p>
        </div>
        {warnings}
    }
}

/// Reports side by side. `actions`, if there are any, make a last column under the given heading.
pub fn options_table(
    label: &str,
    reports: &[Report],
    winner: Option<usize>,
    actions: Option<(&str, &dyn Fn(usize) -> AnyView)>,
) -> AnyView {
    let figures = comparison(reports);
    let headings = headings(&figures).into_iter().chain(actions.map(|(heading, _)| heading.into())).collect();
    let row = |(option, (report, figures)): (usize, (&Report, Vec<String>))| {
        let wins = winner == Some(option);
        let miss = report.target.misses.first();
        view! {
            <tr class:winner=wins>
                <th scope="row">
                    // Setups that are still to be added have no colour yet.
                    {actions.is_none().then(|| view! { <Swatch option /> })}
                    <span class="option-name">{report.name.clone()}</span>
                    {wins.then(|| view! { <span role="img" aria-label="(the choice)">"\u{a0}✓"</span> })}
                    {miss.map(|miss| view! { <span class="miss" title=sentence(&miss.reason)>"misses"</span> })}
                    " "
                    <small>{report.changes.clone()}</small>
                </th>
                {cells(figures)}
                {actions.map(|(_, action)| view! { <td class="action">{action(option)}</td> })}
            </tr>
        }
    };
    table(label.into(), headings, reports.iter().zip(figures.rows).enumerate().map(row).collect_view().into_any())
}

#[component]
pub fn Comparison() -> impl IntoView {
    let state = State::get();
    let draw = |it: &Results| Some(options_table("The options side by side", &it.reports, it.verdict.winner, None));
    view! { <section class="card comparison options">{move || state.with_results(draw)}</section> }
}
