//! The bill tab: every line, with a rate that can be changed.

use leptos::prelude::*;
use tepid::pricing::{Bill, Line};
use tepid::report::Report;
use tepid::scenario::Scope;
use tepid::units::Money;
use tepid::workspace::Entry;

use super::{for_each_option, left_out, name_of};
use crate::chart::{Colour, Figure, FigureTools, Swatch, bill, key};
use crate::form::TextField;
use crate::state::State;
use crate::widgets::{cells, table};

fn with_report<T: Default>(state: State, option: usize, read: impl FnOnce(&Report) -> T) -> T {
    state.with_results(|results| results.answer.options.get(option).map(read).unwrap_or_default())
}

#[component]
pub fn Bills(
    /// The rates are not among the knobs that an embed's readers may move.
    #[prop(optional)]
    has_fixed_rates: bool,
) -> impl IntoView {
    let state = State::get();
    let bars = move |option: usize| {
        let total = move || with_report(state, option, |it| format!("{} {}", it.bill.shown_total(), it.bill.period()));
        view! {
            <Figure
                title=name_of(option)
                aside=view! { <span>{total}</span> }.into_any()
                height=Signal::derive(move || bill::height(with_report(state, option, |it| it.bill.lines.len())))
                draw=Box::new(move |painter| state.with_results(|results| bill::draw(results, option, painter)))
                rows=Box::new(move || state.with_results(|results| bill::rows(results, option)))
            />
        }
        .into_any()
    };
    let itemised = move |option: usize| {
        let report = Memo::new(move |_| with_report(state, option, |report| Some(report.clone())));
        view! { <section class="card bill">{move || report.get().map(|report| statement(option, &report, !has_fixed_rates))}</section> }
            .into_any()
    };
    view! {
        <section class="card flush">
            <div class="toolbar">
                <h3>"The bill by line"</h3>
                <FigureTools legend=[key(Colour::MUTED, "", "You pay"), key(Colour::MUTED, "pale", "The free tier pays")].into_any() />
            </div>
            {for_each_option(bars)}
        </section>
        <fieldset class="statements" disabled=has_fixed_rates aria-label="The bill">{for_each_option(itemised)}</fieldset>
        <p class="hint" hidden=has_fixed_rates>"Quantities are those of the mean month, and each amount is (quantity − free) × rate. Type over a rate for a discount or another region; empty it for the list price."</p>
    }
}

fn statement(option: usize, report: &Report, can_add: bool) -> AnyView {
    let other = |(index, other): (usize, &tepid::report::NamedBill)| {
        view! { <h3>{format!("The same run under “{}”", other.name)}</h3>{lines(format!("bill-{option}-{index}"), &other.name, &other.bill)} }
    };
    view! {
        <h3><Swatch option />{report.name.clone()}<small>{report.instance_size.clone()}</small></h3>
        {lines(format!("bill-{option}"), &report.name, &report.bill)}
        {report.other_bills.iter().enumerate().map(other).collect_view()}
        {left_out(format!("Left out: {}.", report.left_out), if can_add { &report.additions } else { &[] })}
    }
    .into_any()
}

fn lines(table_id: String, name: &str, bill: &Bill) -> AnyView {
    let blank = || cells(vec![String::new(); 3]);
    let without_free_tier = (bill.without_free_tier != bill.shown_total()).then(|| {
        view! { <tr class="aside"><th scope="row">"Without the free tier"</th>{blank()}<td>{bill.without_free_tier.to_string()}</td></tr> }
    });
    let rows = view! {
        {bill.lines.iter().zip(bill.shown_amounts()).map(|it| line(&table_id, it)).collect_view()}
        <tr class="total"><th scope="row">{format!("Total, {}", bill.period())}</th>{blank()}<td>{bill.shown_total().to_string()}</td></tr>
        {without_free_tier}
    };
    table(
        format!("The bill of {name}"),
        ["Line", "Quantity", "Free", "Rate", "Amount"].map(String::from).into(),
        rows.into_any(),
    )
}

fn line(table_id: &str, (line, amount): (&Line, Money)) -> AnyView {
    let (state, id, label, rate) = (State::get(), line.id.clone(), line.label.clone(), line.rate.exact());
    // Later tiers keep their proportion to the first.
    let (rate, message) = if line.tier > 1 {
        (rate.into_any(), ().into_any())
    } else {
        let field = TextField::new(Scope::Base, format!("prices.{id}"), Entry::Value, move || rate.clone());
        field.with_message(format!("Rate of {label}"), format!("{table_id}:{id}"), move |text| {
            state.edit(|workspace| workspace.type_rate(&id, &label, text));
        })
    };
    view! {
        <tr>
            <th scope="row">
                {line.label.clone()}
                <small><a href=line.url.clone() target="_blank" rel="noreferrer">{line.provenance()}</a></small>
            </th>
            {cells(vec![line.shown_quantity(), line.shown_free()])}
            <td>{rate}" "{line.rate_unit()}{message}</td>
            <td>{amount.to_string()}</td>
        </tr>
    }
    .into_any()
}
