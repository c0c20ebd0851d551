//! Sweeps, the search, sureness, calibration and advice.

use serde_json::json;
use tepid::scenario::{Document, Variant, gallery};
use tepid::study::advice::advise;
use tepid::study::calibration::{Observed, calibrate};
use tepid::study::search::{Goal, Search, compare_platforms, search};
use tepid::study::sureness::sureness;
use tepid::study::sweep::{Bounds, apply, sweep};
use tepid::study::{Finding, Here, at_once};
use tepid::units::{Money, Quantity, Share, Time};

use crate::support::contest::{contest, random_scenario};
use crate::support::{Draft, assert_says, assert_within, on};

/// Lambda keeps an environment for 5 to 6 minutes, and a boot misses the target.
fn quiet(rate: &str) -> Draft {
    let run = on("lambda, max_life: none").traffic(&format!("poisson, rate: {rate}"));
    run.set("duration: 3d, free_tier: false, app.duration: 20ms, target.p99: 1s")
}

fn with_ping(run: &Draft) -> Draft {
    run.set("options: [{name: Do nothing}, {name: Ping, set: {warm.cron.every: 4m}}]")
}

fn best(document: &Document, goal: Goal) -> Search {
    at_once(search(&Here, document, goal, |_| {})).unwrap()
}

fn tips(document: &Document, option: Option<&str>) -> Vec<&'static str> {
    at_once(advise(&Here, document, option)).unwrap().findings.iter().map(|tip| tip.id).collect()
}

#[test]
fn an_option_on_the_edge_of_the_target_is_too_close_to_call() {
    // Near 0.85 a minute, exp(−5.5 min × rate) is 1%, just what a 99th percentile allows.
    let verdict = |rate: u32| with_ping(&quiet(&format!("{rate}/1000m"))).answer().verdict;
    let verdicts: Vec<_> = (800..=960).step_by(10).map(verdict).collect();
    let sure: Vec<_> = verdicts.iter().map(|it| (!it.too_close).then_some(it.winner)).collect();
    let (doubts, sure) = (sure.iter().filter(|it| it.is_none()).count(), sure.chunk_by(PartialEq::eq).map(|it| it[0]));
    assert_eq!(sure.collect::<Vec<_>>(), [Some(Some(1)), None, Some(Some(0))]);
    assert!(doubts <= 3 && verdicts.iter().all(|it| it.too_close == it.headline.starts_with("Too close to call")));
}

#[test]
fn sureness_names_the_assumption_that_would_flip_the_verdict() {
    let run = quiet("5/h").set("platform: {kind: cloud-run}, options: [{name: Ping, set: {warm.cron.every: 9m}}, {name: Resident, set: {warm.resident: 1}}]");
    let sure = at_once(sureness(&Here, &run.document(), |_| {})).unwrap();
    assert_eq!(
        sure.assumptions[0].flips,
        ["It holds while “Idle lifetime” is 10 min or more; at 8 min, “Resident” wins."]
    );
    // One request at a time never makes a surplus instance.
    assert!(sure.assumptions.iter().any(|it| it.path == "platform.quick_stop_share" && it.flips.is_empty()));
}

#[test]
fn a_site_that_its_own_traffic_keeps_warm_should_do_nothing() {
    let run = quiet("20/m");
    assert_eq!(with_ping(&run).answer().verdict.winner, Some(0));
    let found = best(&run.set("duration: 12h").document(), Goal::default());
    assert!(found.setups[0].set.keys().all(|path| !path.starts_with("warm")), "{:?}", found.setups[0]);
    assert_eq!(tips(&run.set("warm.resident: 1").document(), None), ["needless-minimum"]);
}

#[test]
fn a_sweep_finds_the_rate_above_which_a_ping_buys_nothing() {
    let document = with_ping(&quiet("5/h").set("duration: 12h")).document();
    let swept = at_once(sweep(&Here, &document, &["traffic.users.rate".into()], &Bounds::default(), |_| {})).unwrap();
    // The break-even is ln(100) ÷ 5.5 min, or 50.2 an hour.
    let last = swept.break_evens.iter().find(|it| it.sentence.contains("“Ping” buys nothing")).unwrap();
    assert_within(last.at.magnitude * 3600.0, 52.0, 4.0);
}

#[test]
fn a_knob_that_an_option_sets_is_swept_there_and_a_time_keeps_its_spread() {
    let mut document = with_ping(&quiet("5/h")).set("app.duration: {p50: 10ms, p99: 50ms}").document();
    apply(&mut document, &[("warm.cron.every", "10m"), ("app.duration", "20ms")]);
    assert_eq!(
        document.variants().unwrap(),
        [Variant::new("Do nothing", json!({})), Variant::new("Ping", json!({"warm.cron.every": "10m"}))]
    );
    assert_eq!(document.get("app.duration"), Some(&json!({"p50": "20ms", "p99": "100ms"})));
    let map =
        at_once(sweep(&Here, &document, &["warm.cron.every".into(), "app.startup".into()], &Bounds::default(), |_| {}))
            .unwrap();
    // With a boot inside the target nothing needs doing; with a slow one, only pings inside the idle life help.
    for point in map.points.iter().filter(|point| point.at[0].magnitude != 300.0) {
        let (every, boot) = (point.at[0].magnitude, point.at[1].magnitude);
        let expected = if boot < 0.8 { Some(0) } else { (every <= 240.0).then_some(1) };
        // Pings that cost under a cent may win by their better service.
        let is_tied = boot < 0.8 && point.options[1].unwrap().cost - point.options[0].unwrap().cost < 0.015;
        assert!(point.winner == expected || is_tied || (0.8..1.0).contains(&boot), "{point:?}");
    }
    let unknown = at_once(sweep(&Here, &document, &["app.startpu".into()], &Bounds::default(), |_| {})).unwrap_err();
    assert_says(&unknown.message, "app.startup");
}

#[test]
fn the_search_never_tunes_a_ping_to_the_edge_of_an_assumed_idle_life() {
    // A 10-minute ping is the cheapest that works at the assumed 15 minutes, but not at the plausible 5.
    let found = best(&quiet("5/h").set("platform: {kind: cloud-run}").document(), Goal::default());
    assert_eq!(found.setups[0].set["warm.cron.every"], "4m");
}

#[test]
fn the_search_gives_less_memory_only_when_the_need_is_known() {
    let run = quiet("20/m").set("duration: 12h, platform.memory: 1GiB");
    assert_eq!(best(&run.document(), Goal::default()).setups[0].set.get("platform.memory"), None);
    assert_eq!(
        best(&run.set("app.memory: 200MiB").document(), Goal::default()).setups[0].set["platform.memory"],
        "256MiB"
    );
}

#[test]
fn a_budget_buys_the_fastest_setup_within_it_and_an_impossible_target_is_said_to_be() {
    let run = quiet("20/m").set("duration: 12h, app.cpu_share: 1, app.duration: 500ms");
    let within = |dollars: f64| {
        best(&run.document(), Goal { budget: Some(Money::from(dollars)), all_platforms: false })
            .answer
            .options
            .remove(0)
    };
    let (small, large) = (within(1.2), within(5.0));
    assert!(small.cost() <= 1.2 && large.cost() <= 5.0 && large.runs.latency_ms <= small.runs.latency_ms);
    // Nothing computes, so no size gets under the request's own 20 ms.
    let hopeless = best(&quiet("20/m").set("duration: 12h, target.p99: 10ms").document(), Goal::default());
    assert_eq!(hopeless.answer.verdict.finding, Finding::NoneMeets);
}

#[test]
fn the_search_comes_within_two_percent_of_an_exhaustive_grid_for_a_tenth_of_the_work() {
    for seed in 0..3 {
        let result = contest(&random_scenario(seed));
        assert!(result.grid_size > 1000 && result.is_close() && result.is_thrifty(), "scenario {seed}: {result:?}");
    }
}

#[test]
fn calibration_recovers_a_known_idle_life_and_reports_what_cannot_be() {
    let run = quiet("6/h").set("platform: {kind: app-engine}");
    let truth = run.set("platform.idle_life: 9m").month().runs;
    let fit = |observed| at_once(calibrate(&Here, &run.document(), None, observed)).unwrap();
    let found = fit(Observed { cold_share: Some(Share(truth.cold_share)), ..Observed::default() });
    assert!(found.fits && found.fitted.len() == 1 && found.fitted[0].path == "platform.idle_life", "{found:?}");
    assert_within(Time::parse(&found.fitted[0].spelled).unwrap().per(Time::MINUTE), 9.0, 0.3);
    // One instance cannot be billed for more than 24 hours a day, and this traffic needs no second.
    let impossible = fit(Observed { instance_hours_a_day: Some(200.0), ..Observed::default() });
    assert!(!impossible.fits && impossible.headline.starts_with("Nothing in the plausible ranges"));
}

#[test]
fn syyncc_is_expensive_because_of_offset_paging_and_the_fan_out() {
    let findings = at_once(advise(&Here, &gallery::all()["syyncc"], None)).unwrap().findings;
    // Each fix changes only what its name says.
    let fixes: Vec<_> =
        findings.iter().map(|tip| (tip.id, tip.fix.set.keys().map(String::as_str).collect::<Vec<_>>())).collect();
    assert_eq!(
        fixes[..3],
        [
            ("offset-paging", vec!["traffic.scan.paging"]),
            ("idle-instances", vec!["platform.max_idle_instances"]),
            ("fan-out", vec!["traffic.tasks.spread"]),
        ]
    );
}

#[test]
fn a_knob_in_which_options_differ_is_explored_in_a_copy_of_one() {
    let run = quiet("5/h")
        .set("options: [{name: Rare, set: {warm.cron.every: 30m}}, {name: Often, set: {warm.cron.every: 1m}}]");
    let (mut document, before) = (run.document(), run.document());
    let copy = apply(&mut document, &[("warm.cron.every", "4m")]).unwrap();
    assert_eq!((copy, &document), (Variant::new("Ping every 4 min", json!({"warm.cron.every": "4m"})), &before));
    let sweep = swept(&document, "warm.cron.every", [None, None]).unwrap();
    assert_eq!(sweep.options, ["Rare", "Often", "Ping every as explored"]);
    // Lambda keeps an environment for 5 to 6 minutes, so only pings within that meet the target.
    for point in &sweep.points {
        let met = [0, 1, 2].map(|option| point.options[option].unwrap().met);
        assert!(met[..2] == [false, true] && (met[2] || point.at[0].magnitude > 240.0), "{point:?}");
    }
}

#[test]
fn a_sweep_calls_an_option_the_choice_only_at_values_where_it_runs_and_wins() {
    let sweep = swept(&gallery::all()["side-project"], "platform.memory", [None, None]).unwrap();
    assert_eq!(sweep.sentences[0], "At every value tried from 128 MiB to 4 GiB, “Keep-alive cron” is the choice.");
    assert_says(&sweep.sentences[1], "Nothing can run from 6 GiB");
}

#[test]
fn savings_offer_a_ping_to_an_option_that_misses_for_its_cold_starts() {
    assert!(tips(&quiet("5/h").document(), None).contains(&"nothing-warm"));
    assert!(!tips(&quiet("5/s").document(), None).contains(&"nothing-warm"));
}

#[test]
fn of_options_that_miss_by_almost_as_much_the_closest_is_the_cheapest_and_then_the_least_cold() {
    let run = on("lambda, memory: 448MiB").traffic("bursts, rate: 6/d, size: 2500, length: 6m");
    let run = run.set("app: {duration: {p50: 120ms, p99: 400ms}, startup: 9s}, target.p99: 1s");
    let options =
        "[{name: Nothing}, {name: Resident, set: {warm.resident: 1}}, {name: Ping, set: {warm.cron.every: 4m}}]";
    assert_says(&run.set(&format!("options: {options}")).answer().verdict.headline, "“Ping” comes closest");
}

#[test]
fn a_fit_that_has_been_applied_can_be_fitted_again() {
    let mut document = gallery::all()["side-project"].clone();
    for cold in [0.06, 0.05] {
        let observed = Observed { cold_share: Some(Share(cold)), ..Observed::default() };
        let fit = at_once(calibrate(&Here, &document, None, observed)).unwrap();
        assert!(fit.fits && !fit.fitted.is_empty(), "{cold}: {}", fit.headline);
        fit.fitted.into_iter().for_each(|it| document.edit(tepid::scenario::Scope::Base, &it.path, it.value));
    }
}

#[test]
fn each_usual_mistake_is_found_and_its_saving_is_that_of_its_fix() {
    let thinkthanks = &gallery::all()["thinkthanks"];
    let tip = at_once(advise(&Here, thinkthanks, Some("Resident")))
        .unwrap()
        .findings
        .into_iter()
        .find(|tip| tip.id == "resident")
        .unwrap();
    let mut fixed = thinkthanks.clone();
    fixed.add_option(tip.fix);
    let options = tepid::study::answer(&tepid::scenario::Scenario::read(&fixed).unwrap()).unwrap().options;
    assert_within(tip.saving, (options[1].bill.shown_total() - options[3].bill.shown_total()).into(), 1e-9);
    let slow = tips(&quiet("5/h").set("warm.cron.every: 10m").document(), None);
    assert!(slow.contains(&"slow-ping") && slow.contains(&"slow-boot"), "{slow:?}");
    let crowded = on("cloud-run")
        .traffic("visits, rate: 10/m, parallel: 20")
        .set("app: {duration: 100ms, cpu_share: 1, startup: 100ms}, target.p99: 1s");
    assert!(tips(&crowded.document(), None).contains(&"high-concurrency"));
}

#[test]
fn where_nothing_meets_a_deadline_the_closest_setup_is_the_one_that_gets_most_done() {
    let found = best(&gallery::all()["crawler"], Goal::default());
    assert_eq!((found.answer.verdict.finding, &found.setups[0].set["platform.count"]), (Finding::NoneMeets, &json!(4)));
}

fn lambda_or_box() -> Draft {
    let run = on("lambda, memory: 1GiB, api_gateway: http").traffic("daily, rate: 2/s");
    let options = "[{name: Lambda}, {name: Box, set: {platform: {kind: server, size: e2-standard-2, count: 2}}}]";
    run.set(&format!("target.p99: 1s, app: {{duration: 75ms, startup: 400ms, cpu_share: 0}}, options: {options}"))
}

fn swept(document: &Document, path: &str, [from, to]: [Option<&str>; 2]) -> Result<tepid::study::sweep::Sweep, String> {
    let bounds = Bounds { from: from.map(String::from), to: to.map(String::from) };
    at_once(sweep(&Here, document, &[path.into()], &bounds, |_| {})).map_err(|problem| problem.message)
}

#[test]
fn a_sweep_reaches_a_break_even_in_heavy_traffic_and_names_its_range() {
    let document = lambda_or_box().document();
    let sweep = swept(&document, "traffic.users.rate", [None, Some("100/s")]).unwrap();
    // A million requests cost $1.00 + $0.20 + $1.25, with $6.87 free, against $103.70 for the boxes: 17.4 a second.
    assert_eq!(sweep.sentences[0], "Values were tried from 1/d to 100/s. At 1/d, “Lambda” is the choice.");
    assert_within(sweep.break_evens[0].at.magnitude, 18.0, 1.0);
    assert_says(&sweep.sentences[1], "“Box” costs less than “Lambda”");
    let light = lambda_or_box().set("traffic.users.rate: 1000/d").document();
    assert_says(&swept(&light, "traffic.users.rate", [None, None]).unwrap().sentences[0], "from 1/d to 100/s");
    let part = swept(&document, "traffic.users.rate", [Some("3/s"), Some("7/s")]).unwrap();
    assert_eq!(part.sentences, ["At every value tried from 3/s to 7/s, “Lambda” is the choice."]);
    assert_says(&swept(&document, "traffic.users.rate", [Some("7/s"), Some("3/s")]).unwrap_err(), "must rise");
    assert_says(&swept(&document, "traffic.users.rate", [Some("7 cats"), None]).unwrap_err(), "from: ");
}

#[test]
fn a_sweep_tells_refused_values_from_misses() {
    let run = quiet("20/m").set("platform: {kind: cloud-run}");
    let sweep = swept(&run.document(), "platform.memory", [Some("2GiB"), Some("8GiB")]).unwrap();
    assert_says(&sweep.sentences[0], "At every value tried from 2 GiB to 4 GiB");
    assert_says(&sweep.sentences[1], "Nothing can run from 6 GiB to 8 GiB");
}

#[test]
fn a_budget_that_the_plain_winner_fits_in_always_finds_a_setup_as_good() {
    for (name, budget) in [("side-project", 2.0), ("launch-spike", 0.85), ("syyncc", 1300.0)] {
        let found = best(&gallery::all()[name], Goal { budget: Some(budget.into()), all_platforms: false }).answer;
        assert!(
            found.verdict.winner == Some(0) && found.options[0].target.met && found.options[0].cost() <= budget,
            "{name}"
        );
    }
}

#[test]
fn a_search_claims_only_what_it_checked_and_each_row_that_lost_says_why() {
    let run = quiet("20/m").set("target.p99: 10ms");
    let missing = best(&run.document(), Goal { budget: Some(5.0.into()), all_platforms: false }).answer.verdict;
    assert!(missing.winner.is_none() && missing.detail.contains("It misses the target"), "{missing:?}");
    // Flex may keep an idle instance for only 30 s, which no ping can bridge.
    let run = on("azure-flex").traffic("bursts, size: 100").set("app: {startup: 8s, cpu_share: 0.1}, target.p99: 3s");
    let found = best(&run.document(), Goal::default()).answer;
    let rows = || found.options.iter().zip(&found.verdict.reasons).skip(1);
    assert!(rows().all(|(_, reason)| reason.is_some()));
    let (_, reason) = rows().find(|(row, _)| row.target.met && row.cost() < found.options[0].cost()).unwrap();
    assert_says(reason.as_ref().unwrap(), "at the pessimistic end");
}

fn on_every_platform(mut document: Document) -> tepid::study::Answer {
    document.set_variants(&at_once(compare_platforms(&Here, &document)).unwrap());
    tepid::study::answer(&tepid::scenario::Scenario::read(&document).unwrap()).unwrap()
}

#[test]
fn platforms_are_compared_each_in_its_cheapest_way_to_meet_the_target() {
    let options = on_every_platform(gallery::all()["side-project"].clone()).options;
    assert!(options.len() == 7 && options.iter().all(|option| option.target.met), "{options:?}");
    let cloud_run = options.iter().find(|option| option.name == "Cloud Run").unwrap();
    assert!(cloud_run.cost() == 0.0 && cloud_run.pings.arrived > 0);
}

#[test]
fn a_gateway_is_compared_only_as_part_of_the_scenario_as_written() {
    let options = on_every_platform(lambda_or_box().document()).options;
    let has_gateway =
        |option: &&tepid::report::Report| option.bill.lines.iter().any(|line| line.id.contains("gateway"));
    assert_eq!(options.iter().filter(has_gateway).map(|option| &option.name).collect::<Vec<_>>(), ["As written"]);
    assert!(options.iter().any(|option| option.name == "AWS Lambda"));
}

#[test]
fn one_worker_behind_eighty_slots_is_flagged_and_how_sure_tries_traffic_that_bunches() {
    let run = on("app-engine, instance_class: F2, max_concurrent_requests: 80").traffic("daily, rate: 1/s");
    let document = run.set("app: {duration: 400ms, cpu_share: 1, workers: 1}").document();
    assert!(tips(&document, None).contains(&"too-few-workers"));
    let sure = at_once(sureness(&Here, &document, |_| {})).unwrap();
    let bunching = sure.assumptions.iter().find(|it| it.path == "traffic.users.together").unwrap();
    assert_says(&bunching.effects[0], "With “Requests at once” at 10");
}

#[test]
fn a_platforms_own_knob_that_halves_the_bill_is_a_finding() {
    let run = on("azure-premium").traffic("poisson, rate: 1000000/30d").set("app.duration: 50ms");
    let advice = at_once(advise(&Here, &run.document(), None)).unwrap();
    assert_eq!(advice.findings[0].fix.set["platform.prewarmed_instances"], 0);
    // One EP1 for 720 hours: a vCPU at $0.173 and 3.5 GB at $0.0123.
    assert_within(advice.findings[0].saving, 720.0 * (0.173 + 3.5 * 0.0123), 0.5);
}

#[test]
fn an_assumption_that_changes_no_figure_does_not_break_a_tie() {
    // Its ping and its minimum instance cost the same.
    let sure = at_once(sureness(&Here, &tepid::scenario::gallery::opening(), |_| {})).unwrap();
    let length = sure.assumptions.iter().find(|it| it.label == "Ping length").unwrap();
    assert_eq!(length.flips, Vec::<String>::new());
}

fn newsletter_site() -> tepid::scenario::Document {
    let traffic = "[{name: users, shape: visits, rate: 300/d}, {name: mail, shape: bursts, rate: 1/7d, size: 50000, length: 30m}]";
    let app = "{duration: {p50: 150ms, p99: 800ms}, startup: 3s}";
    on("cloud-run").set(&format!("free_tier: false, target: {{p99: 2s}}, traffic: {traffic}, app: {app}")).document()
}

#[test]
fn a_search_tries_a_ping_in_place_of_residents_and_each_row_has_the_figures_of_a_run() {
    let mut document = newsletter_site();
    let found = at_once(search(&Here, &document, Goal::default(), |_| {})).unwrap();
    // An idle minimum instance alone is about $10 a month.
    assert!(found.answer.options[0].cost() < 3.0, "{}", found.answer.verdict.detail);
    document.set_variants(&found.setups);
    let run = tepid::study::answer(&tepid::scenario::Scenario::read(&document).unwrap()).unwrap();
    for (row, option) in found.answer.options.iter().zip(&run.options) {
        assert_eq!(row.runs, option.runs);
    }
}

#[test]
fn a_smaller_size_that_holds_the_app_is_a_finding() {
    let run = on("app-engine, instance_class: F2").traffic("poisson, rate: 2/m").set("app.duration: 80ms");
    let advice = at_once(advise(&Here, &run.set("app.memory: 200MiB").document(), None)).unwrap();
    assert!(advice.findings.iter().any(|tip| tip.fix.set.get("platform.instance_class").is_some_and(|it| it == "F1")));
}

#[test]
fn of_options_that_miss_alike_the_cheapest_comes_closest() {
    let options = "[{name: Resident, set: {warm.resident: 1}}, {name: Plain}]";
    for name in ["a", "b", "c", "d"] {
        let traffic = format!("traffic: [{{name: {name}, shape: poisson, rate: 1/m}}], options: {options}");
        let run = on("lambda").set("app: {duration: {p50: 1s, p99: 4s}, startup: 0s}, target: {p99: 1s}");
        let scenario = tepid::scenario::Scenario::read(&run.set(&traffic).document()).unwrap();
        assert_eq!(tepid::study::answer(&scenario).unwrap().verdict.closest, 1);
    }
}

#[test]
fn a_sweep_of_ways_to_stay_warm_ends_once_the_traffic_has_outgrown_them() {
    let run = on("lambda").traffic("poisson, rate: 1/h").set("free_tier: false, app.startup: 5s, target: {p99: 2s}");
    let document = run.set("options: [{name: Nothing}, {name: Ping, set: {warm.cron.every: 4m}}]").document();
    let up_to = |to: Option<&str>| {
        let bounds = Bounds { from: None, to: to.map(String::from) };
        at_once(sweep(&Here, &document, &["traffic.users.rate".into()], &bounds, |_| {})).unwrap()
    };
    let (short, long) = (up_to(None), up_to(Some("100/s")));
    assert_says(&short.break_evens.last().unwrap().sentence, "“Ping” buys nothing");
    assert_eq!(long.points.last().unwrap().at[0].label, "100/s");
    assert!(short.points.last().unwrap().at[0].magnitude < long.points.last().unwrap().at[0].magnitude);
}

#[test]
fn a_default_maximum_that_turns_requests_away_is_named_and_the_search_lifts_it() {
    // 30 requests in flight, at one an instance.
    let busy = on("app-engine, max_concurrent_requests: 1")
        .traffic("even, rate: 3/s")
        .set("app.duration: 10s, target.p99: 15s");
    let busy = busy.set("app.workers: 1");
    assert_says(&busy.month().warnings.join(" "), "reaches 20 instances, which is the default maximum");
    assert_eq!(busy.set("platform.max_instances: 20").month().warnings, [""; 0]);
    let found = best(&busy.document(), Goal::default());
    assert!(found.setups[found.answer.verdict.winner.unwrap()].set.contains_key("platform.max_instances"));
}
