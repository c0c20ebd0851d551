//! Estimates from sampled windows, against arithmetic and against the exact run.

use tepid::report::{Precision, Report, simulate_to};
use tepid::study::answer_to;
use tepid::traffic::Arrival;
use tepid::units::Time;

use crate::support::{Draft, assert_says, assert_within, on};

fn month_on(platform: &str) -> Draft {
    on(platform).set("duration: 30d, free_tier: false, app.duration: 100ms")
}

fn estimate(draft: &Draft) -> Report {
    answer_to(&draft.scenario(), Precision::Estimate).unwrap().options.swap_remove(0)
}

#[track_caller]
fn assert_holds(report: &Report, exact_cost: f64) {
    let range = report.estimate.expect("it was sampled");
    assert_within(report.bill.total(), exact_cost, 0.02 * exact_cost);
    assert!((range.low.into()..=range.high.into()).contains(&exact_cost), "{exact_cost} is outside {range:?}");
    assert!(range.margin() <= 0.05, "{range:?}");
}

#[test]
fn a_heavy_month_on_lambda_costs_what_the_price_list_says() {
    let report = estimate(&month_on("lambda, memory: 1GiB").traffic("daily, rate: 100/s, swing: 0.9, weekend: 1"));
    // $0.20 a million requests, and 0.1 GB-seconds each at $0.0000166667.
    let requests = 100.0 * 30.0 * 86_400.0;
    assert_holds(&report, requests * (0.2e-6 + 0.1 * 0.0000166667));
    assert!(report.estimate.unwrap().played < 0.01);
}

#[test]
fn a_server_is_billed_for_exactly_the_span_whatever_is_sampled() {
    let draft = month_on("server, count: 3").traffic("daily, rate: 50/s").set("duration: 60181m");
    let report = estimate(&draft);
    assert!(report.estimate.is_some());
    assert_within(report.instances.billed_hours, 3.0 * 60_181.0 / 60.0, 0.001);
}

#[test]
fn one_short_spike_in_a_month_is_not_missed() {
    let spike = "{name: launch, shape: spike, at: 411h, peak: 2000/s, rise: 0s, hold: 90s, fall: 0s}";
    let report = estimate(&month_on("lambda").set(&format!("traffic: [{{shape: poisson, rate: 50/s}}, {spike}]")));
    assert!(report.estimate.is_some());
    assert_within(report.layers[1].requests.arrived as f64, 2000.0 * 90.0, 2000.0);
    // At least 2,000 a second of 100 ms each are in flight.
    assert!(report.instances.peak > 200 && report.layers[1].requests.cold > 200);
}

#[test]
fn every_night_of_a_batch_is_counted() {
    let batch = r#"{name: batch, shape: fan-out, schedule: "0 3 * * *", tasks: 50000, queue: {rate: 100/s}}"#;
    let report = estimate(&month_on("lambda").set(&format!("traffic: [{{shape: daily, rate: 30/s}}, {batch}]")));
    assert!(report.estimate.is_some());
    assert_within(report.layers[1].requests.served as f64, 30.0 * 50_000.0, 15_000.0);
}

#[test]
fn the_range_holds_the_exact_bill_where_instances_are_billed_while_idle() {
    for platform in ["app-engine", "cloud-run, billing: instance", "azure-premium"] {
        let draft =
            month_on(platform).traffic("daily, rate: 8/s").set("duration: 14d, app: {duration: 1s, cpu_share: 0.3}");
        assert_holds(&estimate(&draft), draft.cost());
    }
}

#[test]
fn what_builds_up_over_time_is_played_in_full() {
    let steady = month_on("server, concurrency: 10").traffic("poisson, rate: 50/s").set("duration: 36h");
    let is_sampled = |draft: &Draft| simulate_to(&draft.setup(), Precision::Estimate).unwrap().sampling.is_some();
    assert!(is_sampled(&steady));
    assert!(!is_sampled(&steady.set("app.leak: 1KiB")));
    // Ten slots of 205 ms serve 48.8 requests a second.
    assert!(!is_sampled(&steady.set("app.duration: 205ms, platform.timeout: 1d")));
    let tasks = steady.traffic("fan-out, every: 10m, tasks: 31000, queue: {rate: 50/s}");
    assert!(!is_sampled(&tasks) && is_sampled(&tasks.set("traffic.users.tasks: 29000")));
}

#[test]
fn the_verdict_says_that_it_rests_on_an_estimate() {
    let scenario = month_on("lambda").traffic("poisson, rate: 10/s").scenario();
    let verdict = answer_to(&scenario, Precision::Estimate).unwrap().verdict;
    assert_says(&verdict.headline, "for about $");
    assert_says(&verdict.detail, "Estimated from samples");
}

#[test]
fn options_closer_than_their_ranges_are_too_close_to_call() {
    let against = |memory: &str| {
        let options = format!("options: [{{name: A}}, {{name: B, set: {{platform.memory: {memory}}}}}]");
        let draft = month_on("lambda, memory: 1024MiB").traffic("poisson, rate: 10/s").set(&options);
        answer_to(&draft.scenario(), Precision::Estimate).unwrap().verdict
    };
    // Memory is nine tenths of the bill, so these cost 0.5% and 90% more.
    assert!(against("1030MiB").too_close);
    assert!(!against("2048MiB").too_close);
}

#[test]
fn a_leap_lands_in_the_same_traffic() {
    let (from, lead) = (Time::minutes(1234), Time::minutes(1000));
    for layer in ["daily, rate: 1/s", "even, rate: 7/m", "ramp, from: 1/m, to: 1/s", "times, at: [1h, 1234m, 23h]"] {
        let draft =
            on("lambda").set("duration: 1d").traffic(layer).set("warm.cron: {schedule: '*/7 * * * *', jitter: 0s}");
        let setup = draft.setup();
        let leapt = setup.workload.arrivals_from(setup.platform.size().cpu, from, lead);
        let expected = draft.arrivals().into_iter().filter(|it| it.at >= from);
        assert!(leapt.eq(expected.map(|it| Arrival { at: it.at - lead, ..it })), "{layer}");
    }
}

#[test]
fn a_leap_into_a_burst_finds_what_is_left_of_it() {
    let draft = on("lambda").set("duration: 30d").traffic("bursts, rate: 1/10d, size: 100000, length: 1h");
    let (setup, first) = (draft.setup(), draft.arrivals()[0].at);
    let half_way = first + Time::minutes(30);
    let rest = setup.workload.arrivals_from(setup.platform.size().cpu, half_way, Time::ZERO);
    // The rate falls in a straight line, so the second half holds a quarter.
    assert_within(rest.take_while(|it| it.at < first + Time::HOUR).count() as f64, 25_000.0, 600.0);
}
