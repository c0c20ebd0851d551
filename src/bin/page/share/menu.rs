//! One menu for undoing, editing, opening, saving and exporting.

use leptos::prelude::*;
use tepid::export::{csv, markdown};

use super::editor::Editor;
use super::note::{Note, Notes};
use crate::address::{Address, link_to, view_of};
use crate::browser::download_text;
use crate::state::{Results, State};

const MENU: &str = "file-menu";

fn item(label: &'static str, is_enabled: Signal<bool>, act: impl Fn() + 'static) -> AnyView {
    let act: Box<dyn Fn()> = Box::new(act);
    view! {
        <button popovertarget=MENU popovertargetaction="hide" disabled=move || !is_enabled.get() on:click=move |_| untrack(&act)>
            {label}
        </button>
    }
    .into_any()
}

#[component]
pub fn FileMenu(editor: Editor, notes: Notes) -> impl IntoView {
    let (state, address): (_, Address) = (State::get(), expect_context());
    let has_scenario = Signal::derive(move || state.broken_link.read().is_none());
    // Results for earlier settings must not leave with a link to the present ones, nor first figures at all.
    let has_answer = Signal::derive(move || {
        has_scenario.get() && !state.has_typo() && state.is_answered() && state.with_results(|it| it.is_settled)
    });
    let copy_markdown = move || match link_to(state, &view_of(state)) {
        Ok(link) => {
            let text = state.with_results(|it| markdown::answer(&it.plan.title, &it.answer, &link));
            notes.copy(text, Note::Done("Markdown copied."));
        }
        Err(problem) => notes.show(Note::Failed(problem.message)),
    };
    let table = move |label, name: &'static str, write: fn(&Results) -> String| {
        item(label, has_answer, move || {
            download_text(&format!("{}-{name}.csv", state.file_stem()), &state.with_results(write), "text/csv");
        })
    };
    view! {
        <button popovertarget=MENU>"File"</button>
        <div id=MENU class="menu" popover="auto" role="group" aria-label="File">
            {item("Undo", Signal::derive(move || address.can_go(-1)), move || address.go(-1))}
            {item("Redo", Signal::derive(move || address.can_go(1)), move || address.go(1))}
            <hr />
            {item("Edit as YAML…", has_scenario, move || editor.show())}
            {item("Open a scenario file…", true.into(), move || editor.pick_file())}
            {item("Save the scenario", has_scenario, move || editor.save_scenario())}
            <hr />
            {item("Copy the answer as Markdown", has_answer, copy_markdown)}
            {table("Save the options as CSV", "options", |it| csv::options(&it.plan.title, &it.answer.options))}
            {table("Save the series as CSV", "series", |it| {
                csv::series(it.answer.options.iter().zip(&it.charts).map(|(report, charts)| (report.name.as_str(), &charts.series)))
            })}
            {table("Save the bill as CSV", "bill", |it| csv::bill(&it.plan.title, &it.answer.options))}
        </div>
    }
}
