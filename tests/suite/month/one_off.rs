//! Traffic that happens once: by itself, and on top of a normal month.

use tepid::scenario::{Scenario, gallery};
use tepid::study::answer;

use crate::support::{Draft, assert_says, assert_within, on};

fn bot(marked: bool) -> Draft {
    let bot = format!("traffic.bot: {{shape: spike, peak: 1000/s, hold: 10m, rise: 0s, fall: 0s, unwanted: {marked}}}");
    let options = format!(
        "[{{name: Normal}}, {{name: Bot, set: {{{bot}}}}}, {{name: Cap, set: {{{bot}, platform.reserved_concurrency: 10}}}}]"
    );
    let run = on("lambda, memory: 1GiB").traffic("poisson, rate: 2/s");
    run.set(&format!("duration: 1d, app.duration: 200ms, app.startup: 0s, target.p99: 1s, options: {options}"))
}

#[test]
fn one_off_traffic_gets_only_the_allowance_that_the_month_leaves() {
    // The month has 5,184,000 requests of 0.2 GB-seconds, which use up both allowances. The bot has 600,000.
    let (seconds, requests) = (0.0000166667, 0.2e-6);
    let month = (5_184_000.0 * 0.2 - 400_000.0) * seconds + 4_184_000.0 * requests;
    let added = 600_000.0 * (0.2 * seconds + requests);
    let answer = bot(true).answer();
    let [normal, with_bot] = [0, 1].map(|option| &answer.options[option].bill);
    assert_within(normal.monthly.unwrap(), month, 0.05);
    assert_within(with_bot.monthly.unwrap(), month + added, 0.07);
    assert_within(with_bot.one_off.unwrap(), added, 0.02);
    assert_says(&answer.verdict.headline, "It adds $2.1");
    assert_eq!(answer.verdict.winner, Some(1), "having no bot is not a choice");
    // A quiet month leaves all that the bot needs.
    assert_eq!(bot(true).set("traffic.users.rate: 1/m").answer().options[1].cost(), 0.0);
}

#[test]
fn the_target_judges_real_users_and_not_unwanted_traffic() {
    // For ten minutes of the day ten environments are offered 200 Erlangs, and turn away 95%.
    let of_users = 0.95 * 10.0 / 1440.0;
    let capped = &bot(true).answer().options[2];
    assert_within(capped.runs.error_share, of_users, 0.0005);
    assert!(capped.requests.rejected_share > 0.7 && capped.warnings.is_empty());
    assert_eq!(bot(true).set("target: {p99: 1s, errors: 1%}").answer().verdict.winner, Some(2));
    assert_says(&bot(false).answer().options[2].warnings[0], "mark it as unwanted");
}

#[test]
fn a_backlog_is_priced_until_it_is_done_whatever_the_span() {
    // Ten workers take 1,000 items of 1 s in 100 s, and 864,000 in a day.
    let run = on("server, size: e2-standard-2, public_ip: false").set("free_tier: false");
    for (items, span, hours) in [(864_000, "1h", 24.0), (864_000, "30d", 24.0), (8_640_000, "1d", 240.0)] {
        let report =
            run.traffic(&format!("backlog, items: {items}, batch: 10")).set(&format!("duration: {span}")).month();
        assert_within(report.bill.lines[0].quantity, hours, 0.002 * hours);
        assert!(report.bill.monthly.is_none() && report.warnings.is_empty());
    }
    let crawler = answer(&Scenario::read(&gallery::all()["crawler"]).unwrap()).unwrap();
    // Four e2-mediums with addresses and disks, and the database, for 12.5 million pages at 204,700 a day.
    assert_within(crawler.options[1].cost(), 12.5e6 / 204_700.0 * 24.0 * (4.0 * 0.039054 + 0.067011), 4.0);
    assert!(crawler.options[4].cost() < crawler.options[1].cost());
}

#[test]
fn a_backlog_too_long_to_play_goes_on_at_its_pace() {
    let report = on("lambda, memory: 1GiB")
        .traffic("backlog, items: 4000000000, batch: 1, workers: 100")
        .set("free_tier: false")
        .month();
    assert!(report.runs.played < 20_000_000);
    assert_within(report.cost(), 4e9 * (0.0000166667 + 0.2e-6), 100.0);
    assert_within(report.backlog.unwrap().drain_ms.unwrap(), 4e10, 2e8);
}

#[test]
fn a_backlog_whose_work_always_fails_gets_an_answer_within_the_limit_of_work() {
    for platform in ["lambda, timeout: 1s", "lambda, reserved_concurrency: 0", "cloud-run, timeout: 1s"] {
        let run = on(platform).traffic("backlog, items: 1000000, workers: 1000").set("duration: 400d");
        let report = run.month();
        assert_says(&report.target.misses[0].reason, "never done");
        assert!(report.runs.played < 100_000_000, "{platform}");
    }
}

#[test]
fn a_spike_that_the_span_cuts_short_is_said_to_be_left_out() {
    let spike = |span: &str| {
        let run = on("lambda").traffic("spike, peak: 1/s, at: 6h, rise: 0s, hold: 1h, fall: 0s");
        run.set(&format!("duration: {span}")).month().warnings.concat()
    };
    assert_says(&spike("1h"), "ends at 1 h, so it is not priced");
    assert_says(&spike("390m"), "the rest of it is not priced");
    assert_eq!(spike("7h"), "");
}

#[test]
fn a_backlog_comes_on_top_of_the_month_whatever_the_span() {
    let traffic = "[{name: users, shape: poisson, rate: 1/m}, {name: job, shape: backlog, items: 20000, batch: 1}]";
    let run = on("lambda, memory: 1GiB").set(&format!("free_tier: false, app.startup: 0s, traffic: {traffic}"));
    // Each request is a GB-second.
    let each = 0.0000166667 + 0.2e-6;
    for span in ["1h", "30d", "90d"] {
        let bill = run.clone().set(&format!("duration: {span}")).month().bill;
        assert_within(f64::from(bill.one_off.unwrap()), 20_000.0 * each, 0.005);
        assert_within(f64::from(bill.total()), (20_000.0 + 43_200.0) * each, 0.02);
    }
}
