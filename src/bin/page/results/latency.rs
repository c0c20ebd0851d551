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
    let of_each = |label: &str, headings: &[&str], times: &dyn Fn(&Report) -> Vec<f64>| {
        let row = |(option, report): (usize, &Report)| {
            let cells = cells(times(report).into_iter().map(spelled_ms).collect());
            view! { <tr><th scope="row"><Swatch option />{report.name.clone()}</th>{cells}</tr> }
        };
        let rows = results.answer.options.iter().enumerate().map(row).collect_view().into_any();
        table(label.into(), headings.iter().map(|heading| (*heading).into()).collect(), rows)
    };
    let count = causes_in(results).len();
    let percentiles =
        of_each("Latency figures", &["Served user requests", "Median", "95th", "99th", "Slowest"], &|it| {
            vec![it.latency_ms.p50, it.latency_ms.p95, it.latency_ms.p99, it.latency_ms.max]
        });
    let headings = ["The mean, and its parts", "Mean", "Work", "Sharing", "Queue", "Start-up", "Backend"];
    let causes = of_each("The causes of latency", &headings[..count + 2], &|it| {
        [it.latency_ms.mean].into_iter().chain(it.latency_ms.causes.parts().into_iter().take(count)).collect()
    });
    [percentiles, causes].into_any()
}
