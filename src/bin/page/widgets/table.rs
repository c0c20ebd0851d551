//! Tables of figures, whose first column names their rows.

use leptos::prelude::*;

/// The headings, and then each row from its name on.
pub type Rows = Vec<Vec<String>>;

/// On a phone, more figures than this go on a line under their row's name.
const MOST_BESIDE_A_NAME: usize = 2;

pub fn table(label: String, headings: Vec<String>, rows: AnyView) -> AnyView {
    table_with_help(label, headings, |_| None, rows)
}

/// `help` gives a heading's tooltip.
pub fn table_with_help(
    label: String,
    headings: Vec<String>,
    help: fn(&str) -> Option<&'static str>,
    rows: AnyView,
) -> AnyView {
    let figures = headings.len().saturating_sub(1);
    view! {
        <div class="scroller" tabindex="0" role="group" aria-label=label style:--figures=figures.to_string()>
            <table class:stacks={figures > MOST_BESIDE_A_NAME}>
                <thead><tr>{headings.into_iter().map(|heading| view! { <th scope="col" title=help(&heading)>{heading.clone()}</th> }).collect_view()}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}

pub fn text_table(label: String, rows: Rows) -> AnyView {
    let mut rows = rows.into_iter();
    let row = |mut row: Vec<String>| view! { <tr><th scope="row">{row.remove(0)}</th>{cells(row)}</tr> };
    table(label, rows.next().unwrap_or_default(), rows.map(row).collect_view().into_any())
}

pub fn cells(texts: Vec<String>) -> AnyView {
    texts.into_iter().map(|text| view! { <td>{text}</td> }).collect_view().into_any()
}
