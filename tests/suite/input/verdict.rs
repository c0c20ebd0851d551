//! The cheapest option that meets the target.

use tepid::study::{Finding, Verdict};

use crate::support::{Draft, assert_says, on};

/// 360 requests that all find Lambda cold and take 3 s, or take 1 s on a dearer resident.
fn cold_or_resident() -> Draft {
    let options = "options: [{name: Resident, set: {warm.resident: 1}}, {name: Do nothing}]";
    on("lambda, idle_life: 1s").traffic("even, rate: 6/m").set(options)
}

fn verdict(run: &Draft, changes: &str) -> Verdict {
    run.set(changes).answer().verdict
}

#[test]
fn doing_nothing_wins_if_it_meets_the_target() {
    let verdict = verdict(&cold_or_resident(), "target.p99: 3s");
    assert_eq!((verdict.finding, verdict.winner), (Finding::Met, Some(1)));
    assert_says(&verdict.headline, "Choose “Do nothing”");
}

#[test]
fn a_dearer_option_wins_if_the_cheap_one_is_too_slow() {
    let verdict = verdict(&cold_or_resident(), "target.p99: 2999ms");
    assert_eq!(verdict.winner, Some(0));
    assert_says(&verdict.detail, "its 99th percentile is 3 s, mostly from start-up");
}

#[test]
fn the_saving_is_on_the_first_option_if_that_meets_the_target() {
    let options = "options: [{name: Today, set: {warm.resident: 3}}, {name: Two, set: {warm.resident: 2}}, \
        {name: One, set: {warm.resident: 1}}]";
    assert_says(&verdict(&cold_or_resident(), options).headline, "less than “Today”");
}

#[test]
fn every_percentile_that_is_set_must_be_met() {
    assert_eq!(verdict(&cold_or_resident(), "target: {p99: 5s, p50: 2s}").winner, Some(0));
}

#[test]
fn the_default_target_is_twice_the_apps_own_time() {
    let verdict = verdict(&cold_or_resident(), "");
    assert_eq!((verdict.target.latency[0].within_ms, verdict.winner), (2000.0, Some(0)));
}

#[test]
fn dropping_work_never_wins() {
    // One environment serves every other request, at half the price.
    let run = on("lambda").traffic("even, rate: 2/s").set("free_tier: false, app.startup: 0s");
    let run = run.set("options: [{name: Throttled, set: {platform.reserved_concurrency: 1}}, {name: Open}]");
    assert_says(&verdict(&run, "").detail, "50% of its requests are rejected");
    assert_eq!(verdict(&run, "").winner, Some(1));
    assert_eq!(verdict(&run, "target.errors: 100%").winner, Some(1), "rejected requests count as too slow");
    let slow = verdict(&run, "target.p99: 10ms");
    assert_eq!((slow.winner, slow.closest), (None, 1));
}

#[test]
fn if_none_meets_the_target_the_closest_is_named_with_its_limit() {
    let verdict = verdict(&cold_or_resident(), "target.p99: 500ms");
    assert_eq!((verdict.finding, verdict.winner, verdict.closest), (Finding::NoneMeets, None, 0));
    assert_says(&verdict.detail, "its 99th percentile is 1 s, mostly from work");
}

#[test]
fn a_short_span_is_no_reason_to_have_too_few_requests() {
    assert_eq!(verdict(&cold_or_resident(), "duration: 50s").finding, Finding::Met);
    // Ten years hold 120 of these, and the 99th percentile needs 300.
    let rare = cold_or_resident().traffic("poisson, rate: 1/30d");
    assert_eq!(verdict(&rare, "").finding, Finding::TooFewRequests);
    assert_eq!(verdict(&rare, "target.p50: 5s").finding, Finding::Met);
}

#[test]
fn over_a_cent_the_cheaper_option_wins_and_within_one_the_first() {
    // 259,200 requests a month.
    let run = cold_or_resident().set("target.p99: 5s, free_tier: false");
    let at = |rate: f64| {
        let options =
            format!("[{{set: {{prices.lambda-requests: 0.2}}}}, {{set: {{prices.lambda-requests: {rate}}}}}]");
        verdict(&run, &format!("options: {options}")).winner
    };
    assert_eq!([at(0.2), at(0.19), at(0.0)], [Some(0), Some(0), Some(1)]);
}

#[test]
fn at_the_same_price_the_better_service_wins() {
    let run = on("lambda").traffic("poisson, rate: 9/6h").set("app: {startup: 4.6s, duration: {between: [3s, 5s]}}");
    let verdict = verdict(&run, "options: [{name: As is}, {name: Ping, set: {warm.cron.every: 4m}}]");
    assert_eq!((verdict.winner, verdict.too_close), (Some(1), false));
    assert_says(&verdict.detail, "“As is” costs the same, but");
}

#[test]
fn with_the_same_service_and_a_price_within_the_margins_the_simpler_setup_wins() {
    let run =
        on("cloud-run").traffic("poisson, rate: 100/s").set("app: {duration: {p50: 60ms, p99: 400ms}, startup: 6s}");
    let options =
        "[{name: Cron, set: {warm.cron.every: 4m}}, {name: Resident, set: {warm.resident: 1}}, {name: Nothing}]";
    let verdict = verdict(&run, &format!("target.p99: 1s, options: {options}"));
    assert_says(&verdict.headline, "Choose “Nothing”");
    assert_eq!(verdict.reasons[0].as_deref(), Some("Costs the same, but it is more to set up"));
}

#[test]
fn a_winner_on_a_retiring_plan_or_an_assumed_rate_says_so() {
    let detail = verdict(&on("azure-consumption").traffic("poisson, rate: 1/s"), "").detail;
    assert_says(&detail, "retires for Linux");
    assert_says(&detail, "that rule is assumed");
    let with_a_database = on("lambda").traffic("poisson, rate: 1/s, rows: 1");
    assert_says(&verdict(&with_a_database, "").detail, "The rate for “Database machine” is assumed");
    assert!(!verdict(&with_a_database, "prices.database-machine: 0.1").detail.contains("assumed"));
}

#[test]
fn background_work_is_judged_by_its_deadline() {
    let run = on("lambda").traffic("fan-out, tasks: 100, deadline: 1m");
    let verdict = verdict(&run, "options: [{name: Slow, set: {traffic.users.queue.rate: 1/s}}, {name: Fast}]");
    assert_eq!(verdict.winner, Some(1));
    assert_says(&verdict.detail, "background work misses the deadline");
}
