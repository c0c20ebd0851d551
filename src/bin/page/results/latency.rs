//! The latency tab.

use leptos::prelude::*;
use tepid::report::Report;
use tepid::units::spelled_ms;

use super::{for_each_option, name_of};
use crate::chart::latency::{OVER_TIME, causes_in, distribution_rows, draw_distribution, legend_over_time};
use crate::chart::{Figure, FigureTools, Swatch, Timeline, fleet, key};
use crate::state::{Results, State};
use crate::widgets::{cells, table};

#[component]
pub fn Latency() -> impl IntoView {
    let state = State::get();
    let distribution = move |option: usize| {
        view! {
            <Figure
                title=name_of(option)
                height=120.0
                draw=Box::new(move |painter| state.with_results(|results| draw_distribution(results, option, painter)))
                rows=Box::new(move || state.with_results(|results| distribution_rows(results, option)))
            />
        }
        .into_any()
    };
    let legend =
        move || state.with_results(causes_in).iter().map(|&(colour, label)| key(colour, "", label)).collect_view();
    view! {
        <section class="card">
            <div class="toolbar">
                <h3>"How long requests took, and why"</h3>
                <FigureTools legend=legend.into_any() />
            </div>
            <div class="multiples">{for_each_option(distribution)}</div>
            {move || state.with_results(|results| Some(figures(results)))}
        </section>
        <section class="card">
            <Timeline legend=legend_over_time()>
                {fleet::TRAFFIC.of_option(0)}
                {for_each_option(|option| OVER_TIME.of_option(option))}
            </Timeline>
        </section>
    }
}

fn figures(results: &Results) -> AnyView {
    let row = |(option, report): (usize, &Report)| {
        let latency = report.latency_ms;
        let times = [latency.p50, latency.p95, latency.p99, latency.max, latency.mean]
            .into_iter()
            .chain(latency.causes.parts().into_iter().take(causes_in(results).len()));
        view! { <tr><th scope="row"><Swatch option />{report.name.clone()}</th>{cells(times.map(spelled_ms).collect())}</tr> }
    };
    let causes = ["=\u{a0}work", "+\u{a0}sharing", "+\u{a0}queue", "+\u{a0}start-up", "+\u{a0}backend"]
        .into_iter()
        .take(causes_in(results).len());
    let headings = ["Served user requests", "Median", "95th", "99th", "Slowest", "Mean"].into_iter().chain(causes);
    let rows = results.answer.options.iter().enumerate().map(row).collect_view().into_any();
    table("Latency figures".into(), headings.map(String::from).collect(), rows)
}
