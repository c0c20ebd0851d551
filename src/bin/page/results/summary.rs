//! The verdict, and the options side by side.

use leptos::prelude::*;
use tepid::report::Report;
use tepid::scenario::gallery;
use tepid::study::{Answer, Finding, Table, comparison};

use super::{grade, has_results, headings};
use crate::chart::Swatch;
use crate::state::{Refusal, Results, State, Tab};
use crate::widgets::{sentence, table_with_help};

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

#[component]
fn ChangedExample() -> impl IntoView {
    let state = State::get();
    let original = Memo::new(move |_| {
        let workspace = state.workspace.read();
        workspace.example().filter(|example| !gallery::have_the_same_settings(example, workspace.document()))
    });
    view! {
        <span hidden=move || original.read().is_none()>
            " · changed · "
            <button class="link" on:click=move |_| original.get_untracked().map_or((), |it| state.open(it.clone()))>"Back to the example"</button>
        </span>
    }
}

#[component]
pub fn Headline() -> impl IntoView {
    let state = State::get();
    let text =
        move |read: fn(&Results) -> &String| Memo::new(move |_| state.with_results(|results| read(results).clone()));
    let (headline, detail) = (text(|it| &it.answer.verdict.headline), text(|it| &it.answer.verdict.detail));
    let flip = move || {
        state.flip.get().filter(|(document, _)| {
            state.with_results(|it| gallery::without_words(&it.plan.document) == gallery::without_words(document))
        })
    };
    let detail =
        Memo::new(move |_| flip().map_or_else(|| detail.get(), |(_, flip)| format!("{} {flip}", detail.get())));
    // Where there are several, each row of the table names its own.
    let kind = Memo::new(move |_| state.with_results(|it| Some(it.answer.platforms()).filter(|all| all.len() == 1)));
    let opening = Memo::new(move |_| {
        state.with_results(|it| match it.plan.title.as_str() {
            _ if it.plan.target.is_an_examples => "Simulated example: ",
            "" => "Simulated: your scenario",
            _ => "Simulated: ",
        })
    });
    let platform = move || kind.get().map(|kinds| view! { " · "{kinds[0].label()}" "{grade(kinds[0])} });
    let has_results = has_results();
    let none_meets = move || state.with_results(|results| results.answer.verdict.finding == Finding::NoneMeets);
    let is_provisional = Memo::new(move |_| state.with_results(|results| !results.is_settled));
    let warnings =
        Memo::new(move |_| state.with_results(|it| it.answer.warnings().into_iter().cloned().collect::<Vec<_>>()));
    let warnings =
        move || warnings.get().into_iter().map(|warning| view! { <p class="notice">{warning}</p> }).collect_view();
    view! {
        <div class="verdict">
            <p class="subject">{opening}<span class="title">{text(|it| &it.plan.title)}</span><ChangedExample />{platform}
                <span class="badge provisional" hidden=move || !is_provisional.get()>"First figures, still settling"</span>
                <span hidden=move || !state.is_exact.get()>
                    " · exact run · "
                    <button class="link" on:click=move |_| state.is_exact.set(false)>"Back to the long run"</button>
                </span>
            </p>
            // A live region announces only changes, so it is here before the first verdict.
            <div aria-live="polite" aria-atomic="true" aria-busy=move || is_provisional.get().to_string()>
                {move || has_results.get().then(|| view! { <h2>{move || unbroken(&headline.read())}</h2> })}
            </div>
            <p>
                <span class="detail">{move || unbroken(&detail.read())}</span>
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
    answer @ Answer { verdict, options: reports }: &Answer,
    refusals: &[Refusal],
    actions: Option<(&str, &dyn Fn(usize) -> AnyView)>,
) -> AnyView {
    let (figures, has_several_platforms) = (comparison(reports), answer.platforms().len() > 1);
    let headings: Vec<_> = headings(&figures).into_iter().chain(actions.map(|(heading, _)| heading.into())).collect();
    let labels = figures.headings.clone();
    let row = |(option, (report, figures)): (usize, (&Report, Vec<String>))| {
        let wins = verdict.winner == Some(option);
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
                    {report.platform_kind().filter(|_| has_several_platforms).map(grade)}
                    " "
                    <small title=report.changes.clone()>{report.changes.clone()}</small>
                    // Among a scenario's own options, the verdict and the mark above tell why one lost.
                    {actions.and(verdict.reasons[option].clone()).map(|reason| view! { <small class="reason">{reason}</small> })}
                </th>
                {figures.into_iter().zip(&labels).map(|(text, label)| view! { <td data-label=*label>{text}</td> }).collect_view()}
                {actions.map(|(_, action)| view! { <td class="action">{action(option)}</td> })}
            </tr>
        }
        .into_any()
    };
    let mut rows: Vec<AnyView> = reports.iter().zip(figures.rows).enumerate().map(row).collect();
    for Refusal { position, name, reason, .. } in refusals {
        let row = view! {
            <tr class="refused">
                <th scope="row"><span class="option-name">{name.clone()}</span><span class="miss">"cannot run"</span></th>
                <td colspan=headings.len() - 1>{sentence(reason)}</td>
            </tr>
        };
        rows.insert(rows.len().min(*position), row.into_any());
    }
    table_with_help(label.into(), headings, Table::meaning_of, rows.into_any())
}

#[component]
pub fn Comparison() -> impl IntoView {
    let state = State::get();
    let draw = |it: &Results| Some(options_table("The options side by side", &it.answer, &it.plan.refusals, None));
    view! { <section class="card comparison options">{move || state.with_results(draw)}</section> }
}
