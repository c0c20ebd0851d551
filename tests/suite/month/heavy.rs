//! Traffic that is played in windows, against arithmetic and against a plain run.

use tepid::sim::{Window, Workload};
use tepid::traffic::Arrival;
use tepid::units::Time;

use crate::support::{Draft, assert_within, on};

fn month_on(platform: &str) -> Draft {
    on(platform).set("duration: 30d, free_tier: false, app.duration: 100ms")
}

fn arrivals_from(draft: &Draft, from: Time) -> impl Iterator<Item = Arrival> {
    let setup = draft.setup();
    let window = Window { from, to: setup.workload.span, lead_in: Time::ZERO };
    Workload { window, ..setup.workload }.arrivals(setup.platform.size().cpu)
}

#[test]
fn a_heavy_month_on_lambda_costs_what_the_price_list_says() {
    let report =
        month_on("lambda, memory: 1GiB").traffic("daily, rate: 100/s, swing: 0.9").set("app.startup: 0s").month();
    // $0.20 a million requests, and 0.1 GB-seconds each at $0.0000166667.
    let requests = 100.0 * 30.0 * 86_400.0;
    assert_within(report.cost(), requests * (0.2e-6 + 0.1 * 0.0000166667), report.bill.margin.into());
    assert!(f64::from(report.bill.margin) < 0.01 * report.cost() && report.estimate.unwrap().played < 0.01);
}

#[test]
fn a_server_is_billed_for_exactly_the_span_whatever_is_sampled() {
    for layer in ["daily, rate: 50/s", "ramp, from: 20/s, to: 50/s"] {
        let report = month_on("server, count: 3").traffic(layer).set("duration: 60181m").month();
        assert!(report.estimate.is_some());
        assert_within(report.instances.billed_hours, 3.0 * 60_181.0 / 60.0, 0.05);
    }
}

#[test]
fn one_short_spike_in_a_month_is_not_missed() {
    let spike = "{name: launch, shape: spike, at: 411h, peak: 2000/s, rise: 0s, hold: 90s, fall: 0s}";
    let report = month_on("lambda").set(&format!("traffic: [{{shape: poisson, rate: 50/s}}, {spike}]")).month();
    assert!(report.estimate.is_some());
    assert_within(report.layers[1].requests.arrived as f64, 2000.0 * 90.0, 2000.0);
    // At least 2,000 a second of 100 ms each are in flight.
    assert!(report.instances.peak > 200 && report.layers[1].requests.cold > 200);
}

#[test]
fn every_night_of_a_batch_is_counted() {
    let batch = r#"{name: batch, shape: fan-out, schedule: "0 3 * * *", tasks: 50000, queue: {rate: 100/s}}"#;
    let report = month_on("lambda").set(&format!("traffic: [{{shape: daily, rate: 30/s}}, {batch}]")).month();
    assert!(report.estimate.is_some() && !report.background.unwrap().falls_behind);
    assert_within(report.layers[1].requests.served as f64, 30.0 * 50_000.0, 15_000.0);
}

#[test]
fn the_margin_holds_a_plain_fortnight_where_instances_are_billed_while_idle() {
    for platform in ["app-engine", "cloud-run, billing: instance", "azure-premium"] {
        let draft =
            month_on(platform).traffic("daily, rate: 8/s").set("duration: 14d, app: {duration: 1s, cpu_share: 0.3}");
        let report = draft.month();
        assert!(report.estimate.is_some() && f64::from(report.bill.margin) < 0.05 * report.cost());
        assert_within(report.cost(), draft.cost(), report.bill.margin.into());
    }
}

#[test]
fn a_window_lands_in_the_same_traffic() {
    let from = Time::minutes(1234);
    let layers = ["daily, rate: 1/s", "even, rate: 7/m", "ramp, from: 1/m, to: 1/s", "times, at: [1h, 1234m, 23h]"];
    for layer in layers.into_iter().chain(["visits, rate: 1/m, think: 10s"]) {
        let draft =
            on("lambda").set("duration: 1d").traffic(layer).set("warm.cron: {schedule: '*/7 * * * *', jitter: 0s}");
        let expected = draft.arrivals().into_iter().filter(|it| it.at >= from).map(|it| (it.at - from, it.layer));
        assert!(arrivals_from(&draft, from).map(|it| (it.at, it.layer)).eq(expected), "{layer}");
    }
}

#[test]
fn a_window_that_begins_in_a_burst_finds_what_is_left_of_it() {
    let draft = on("lambda").set("duration: 30d").traffic("bursts, rate: 1/10d, size: 100000, length: 1h");
    let rest = arrivals_from(&draft, draft.arrivals()[0].at + Time::minutes(30));
    // The rate falls in a straight line, so the second half holds a quarter.
    assert_within(rest.take_while(|it| it.at < Time::minutes(30)).count() as f64, 25_000.0, 600.0);
}
