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
fn the_99th_percentile_needs_300_requests_and_the_median_six() {
    let finding = |changes| verdict(&cold_or_resident(), changes).finding;
    assert_eq!([finding("duration: 2990s"), finding("duration: 3000s")], [Finding::TooFewRequests, Finding::Met]);
    assert_eq!(finding("duration: 50s, target.p50: 5s"), Finding::TooFewRequests);
    assert_eq!(finding("duration: 60s, target.p50: 5s"), Finding::Met);
}

#[test]
fn options_are_compared_before_rounding_and_the_first_wins_a_tie() {
    let run = cold_or_resident().set("target.p99: 5s, free_tier: false");
    assert_eq!(verdict(&run, "options: [{}, {}]").winner, Some(0));
    assert_eq!(verdict(&run, "options: [{}, {set: {prices.lambda-requests: 0.1999}}]").winner, Some(1));
}

#[test]
fn background_work_is_judged_by_its_deadline() {
    let run = on("lambda").traffic("fan-out, tasks: 100, deadline: 1m");
    let verdict = verdict(&run, "options: [{name: Slow, set: {traffic.users.queue.rate: 1/s}}, {name: Fast}]");
    assert_eq!(verdict.winner, Some(1));
    assert_says(&verdict.detail, "background work misses the deadline");
}
