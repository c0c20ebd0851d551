//! What was read: a chart of the requests, their replay, the facts, and each config file's settings.

use leptos::prelude::*;
use tepid::import::{Listing, Preview, Replay, Setting, Status};
use tepid::units::{Quantity, Time, grouped};

use crate::widgets::{cells, text_table};

fn chart(preview: &Preview) -> Option<AnyView> {
    let (bars, peak) = (&preview.chart, *preview.chart.iter().max()?);
    // A bar with any request at all stays visible.
    let bar = |(index, count): (usize, &u64)| format!("M{index} 100v-{}h.8V100z", (count * 100).div_ceil(peak.max(1)));
    let label = format!(
        "Requests in each {}; at most {}",
        Time::from_seconds(preview.chart_step_s).rounded(),
        grouped(peak as f64)
    );
    let outline: String = bars.iter().enumerate().map(bar).collect();
    let row = |(index, count): (usize, &u64)| {
        vec![Time::from_seconds(preview.chart_step_s * index as f64).spelled(), grouped(*count as f64)]
    };
    let rows = [vec!["After".into(), "Requests".into()]].into_iter().chain(bars.iter().enumerate().map(row)).collect();
    let table = text_table(label.clone(), rows);
    let chart = view! {
        <div class="arrivals">
            <p class="hint">{label.clone()}</p>
            <svg role="img" aria-label=label viewBox=format!("0 0 {} 100", bars.len()) preserveAspectRatio="none">
                <path d=outline />
            </svg>
            <details class="as-table"><summary>"As a table"</summary>{table}</details>
        </div>
    };
    Some(chart.into_any())
}

/// A long key breaks between its words.
fn breakable(key: &str) -> AnyView {
    key.split_inclusive(['.', '_', '/', '-']).map(|word| view! { {word.to_owned()}<wbr /> }).collect_view().into_any()
}

fn config(file: &Listing) -> AnyView {
    let row = |Setting { key, value, status, note }: Setting| {
        view! {
            <tr class=status.name()>
                <th scope="row">{breakable(&key)}</th>
                <td>{value}<small>{note}</small></td>
                <td>{status.name()}</td>
            </tr>
        }
    };
    let table = |settings: Vec<Setting>| {
        view! { <table class="settings"><tbody>{settings.into_iter().map(row).collect_view()}</tbody></table> }
    };
    let (defaulted, said): (Vec<_>, Vec<_>) =
        file.settings.iter().cloned().partition(|it| it.status == Status::Defaulted);
    let count = defaulted.len();
    view! {
        <h3>{format!("{} ({})", file.name, file.format)}</h3>
        {table(said)}
        <details hidden={count == 0}>
            <summary>{format!("{count} left at the platform's default")}</summary>
            {table(defaulted)}
        </details>
    }
    .into_any()
}

/// Its figures are short enough to stay beside their names on a phone.
fn replay(replay: &Replay) -> AnyView {
    let mut rows = replay.rows();
    let headings = rows.remove(0).into_iter().map(|heading| view! { <th scope="col">{heading}</th> }).collect_view();
    let row = |mut row: Vec<String>| view! { <tr><th scope="row">{row.remove(0)}</th>{cells(row)}</tr> };
    view! {
        <div class="replay" class:far-off=replay.is_far_off>
            <h3>{replay.headline.clone()}</h3>
            <table><thead><tr>{headings}</tr></thead><tbody>{rows.into_iter().map(row).collect_view()}</tbody></table>
        </div>
    }
    .into_any()
}

pub fn view(preview: &Preview, questions: AnyView, choices: AnyView) -> AnyView {
    view! {
        <section class="preview" aria-label="Preview">
            {chart(preview)}
            {questions}
            {preview.replay.as_ref().map(replay)}
            <dl>{preview.facts().into_iter().map(|(label, text)| view! { <dt>{label}</dt><dd>{text}</dd> }).collect_view()}</dl>
            <ul class="hint">{preview.notes.iter().map(|note| view! { <li>{note.clone()}</li> }).collect_view()}</ul>
            {choices}
            {preview.configs.iter().map(config).collect_view()}
        </section>
    }
    .into_any()
}
