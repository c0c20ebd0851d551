//! Months of recurring traffic, against arithmetic and against long plain runs.

use tepid::report::{Precision, Report, Round, Runner};
use tepid::scenario::{Scenario, Variant, gallery};
use tepid::study::answer;

use crate::support::{Draft, assert_says, assert_within, on};

/// Of a GB-second, and of a request.
const LAMBDA: [f64; 2] = [0.0000166667, 0.2e-6];
const SECONDS: f64 = 30.0 * 86_400.0;

fn weekly_sale() -> Draft {
    let traffic =
        "[{name: users, shape: poisson, rate: 2/m}, {name: sale, shape: bursts, rate: 1/7d, size: 200000, length: 4h}]";
    on("lambda, memory: 2GiB").set(&format!("duration: 7d, free_tier: false, traffic: {traffic}, app.startup: 0s"))
}

#[track_caller]
fn assert_costs(report: &Report, dollars: f64) {
    assert_within(report.cost(), dollars, f64::from(report.bill.margin) + 0.005);
}

#[test]
fn the_opening_headline_is_what_300_plain_days_give() {
    let opening = answer(&Scenario::read(&gallery::opening()).unwrap()).unwrap();
    assert_says(&opening.verdict.headline, "“Keep-alive cron” wins");
    let mut long = gallery::opening();
    long.edit(tepid::scenario::Scope::Base, "duration", "300d".into());
    let Scenario { options, target, .. } = Scenario::read(&long).unwrap();
    for (setup, month) in options.iter().zip(&opening.options).skip(1).take(2) {
        let plain = Report::new(setup, &target, &Round::from_rest(setup).unwrap()).unwrap();
        assert_within(month.cost(), plain.cost(), f64::from(month.bill.margin) + f64::from(plain.bill.margin));
        assert!(f64::from(month.bill.margin) < 0.25 && month.target.met == plain.target.met);
    }
}

#[test]
fn a_weekly_sale_is_in_the_month_thirty_sevenths_times_and_months_vary_as_their_sales_do() {
    let options = "options: [{name: Lambda}, {name: Server, set: {platform: {kind: server, size: e2-standard-2}}}]";
    let answer = weekly_sale().set(&format!("target.p99: 3s, {options}")).answer();
    let (each, lambda) = (2.0 * LAMBDA[0] + LAMBDA[1], &answer.options[0]);
    assert_costs(lambda, (86_400.0 + 200_000.0 * 30.0 / 7.0) * each);
    assert!(f64::from(lambda.bill.margin) < 0.01 * lambda.cost());
    // The tenth and ninetieth percentiles of a Poisson count with a mean of 4.29 are 2 and 7.
    for (end, sales) in lambda.bill.spread.into_iter().zip([2.0, 7.0]) {
        assert_within(end, (86_400.0 + 200_000.0 * sales) * each, 1.0);
    }
    assert_says(&answer.verdict.headline, "Choose “Lambda”");
    assert_says(&answer.verdict.headline, "(most months $16.");
}

#[test]
fn a_monthly_allowance_applies_to_each_month_and_not_to_the_mean_one() {
    // Each sale is 400,000 GB-seconds, which is the whole allowance, and there is one a month on average. So the
    // mean month would be free, but real ones pay for E[max(N − 1, 0)] = 1/e sales.
    let sales = weekly_sale().set("free_tier: true, traffic.users.rate: 0/s, traffic.sale.rate: 1/30d").month();
    assert_costs(&sales, 400_000.0 * LAMBDA[0] / std::f64::consts::E);
    assert!(f64::from(sales.bill.margin) < 0.75);
}

#[test]
fn the_opening_boots_of_a_short_span_are_not_multiplied_into_the_month() {
    let run = on("app-engine").traffic("poisson, rate: 2/s").set("app: {startup: 8s}");
    for span in ["10m", "1h", "7d"] {
        let report = run.set(&format!("duration: {span}")).month();
        assert!(report.cost() == 0.0 && report.target.met && report.warnings.is_empty(), "{span}: {report:?}");
    }
}

#[test]
fn a_weekday_schedule_counts_five_days_in_seven_whichever_day_the_charts_show() {
    let hours = "provisioned_from: '0 8 * * 1-5', provisioned_until: '0 18 * * 1-5'";
    let run = on(&format!("lambda, memory: 2GiB, {hours}"))
        .traffic("poisson, rate: 5/m")
        .set("duration: 1d, warm.resident: 10");
    for start in ["Mon 00:00", "Sat 00:00", "Wed 13:07"] {
        let bill = run.set(&format!("start: '{start}'")).month().bill;
        let capacity = bill.lines.iter().find(|line| line.id.contains("capacity")).unwrap();
        assert_within(capacity.quantity, 20.0 * SECONDS * 50.0 / 168.0, 1.0);
    }
}

#[test]
fn a_job_on_the_first_of_the_month_runs_twelve_times_a_year() {
    let job = on("lambda").traffic("fan-out, schedule: '0 3 1 * *', tasks: 1000").set("free_tier: false");
    for start in ["Mon 00:00", "Tue 14:00"] {
        let bill = job.set(&format!("start: '{start}'")).month().bill;
        let requests = bill.lines.iter().find(|line| line.id == "lambda-requests").unwrap().quantity;
        assert_within(requests, 1000.0 * 12.0 * 30.0 / 365.0, 5.0);
    }
}

#[test]
fn counts_are_those_of_one_span_and_the_cold_share_has_a_margin_that_holds() {
    let report = on("lambda, idle_life: 330s, max_life: none")
        .traffic("poisson, rate: 100/d")
        .set("duration: 3d, app.duration: 1ms, app.startup: 0s")
        .month();
    assert_eq!(report.requests.arrived, 300);
    assert!(report.runs.played > 10_000 && report.margins.cold_share < 0.01);
    // A request is cold if the gap before it outlasts the idle life.
    assert_within(report.requests.cold_share, (-5.5f64 / 14.4).exp(), report.margins.cold_share);
}

#[test]
fn latency_and_errors_have_margins_that_hold() {
    let run = on("lambda, reserved_concurrency: 5, max_life: none").traffic("poisson, rate: 2/s");
    let report = run.set("app.duration: {exponential: 2s}, app.startup: 0s").month();
    // Erlang B for five slots and four Erlangs, and ln(100) times the mean. A bin of latency is under 1% wide.
    assert_within(report.runs.error_share, 0.19907, report.margins.error_share);
    assert_within(report.runs.latency_ms, 9210.0, report.margins.latency_ms + 46.0);
    assert!(report.margins.error_share < 0.01 && report.margins.latency_ms < 500.0);
}

#[test]
fn copies_share_one_database_and_what_it_stores() {
    let run =
        on("lambda").traffic("poisson, rate: 1/m, rows: 3, gets: 1").set("free_tier: false, datastore.stored: 10GiB");
    let [one, twelve] = [1, 12].map(|copies| run.set(&format!("copies: {copies}")).month().bill.lines);
    for (one, twelve) in one.iter().zip(&twelve) {
        let is_shared = ["database-machine", "firestore-storage"].contains(&one.id.as_str());
        assert_within(twelve.quantity / one.quantity, if is_shared { 1.0 } else { 12.0 }, 1e-6);
    }
    assert!(one.iter().any(|line| line.id == "database-machine" && line.quantity == 720.0));
}

#[test]
fn a_queue_that_is_a_little_too_slow_misses_its_deadline_in_the_long_run() {
    // Five tasks a second are 3,000 in ten minutes.
    let with = |tasks: u32| on("lambda").traffic(&format!("fan-out, every: 10m, tasks: {tasks}")).month();
    assert!(with(2990).target.met);
    assert_says(&with(3010).target.misses[0].reason, "falls further behind");
    let failing =
        on("lambda, timeout: 1s").traffic("fan-out, every: 1d, tasks: 50, deadline: 3d").set("app.duration: 2s");
    assert!(!failing.month().target.met);
}

#[test]
fn a_change_of_price_or_allowance_plays_nothing_again() {
    let document = gallery::all()["thinkthanks"].clone();
    let runner = |set| {
        let Scenario { options, target, .. } = Scenario::read(&document.with(&Variant::new("", set)).unwrap()).unwrap();
        Runner::new(&options[0], &target, Precision::Settled, 0)
    };
    let mut first = runner(serde_json::json!({}));
    first.complete(&|_| {}).unwrap();
    let changes = serde_json::json!({"prices.app-engine-frontend": 9, "free_tier_used": 0.2, "copies": 3});
    assert_eq!(runner(changes.clone()).key(), first.key());
    let mut repriced = runner(changes.clone()).with_history(first.into_history());
    while repriced.advance(0).unwrap() != tepid::report::Stage::Settled {
        assert!(!repriced.must_play());
    }
    assert_eq!(repriced.report(), runner(changes).complete(&|_| {}));
}

#[test]
fn an_exact_run_plays_the_span_in_whole_cycles_with_its_own_seed() {
    let exactly = |draft: Draft| {
        let Scenario { options, target, .. } = draft.scenario();
        Runner::new(&options[0], &target, Precision::Exact, 0).complete(&|_| {}).unwrap()
    };
    let steady = on("lambda").traffic("poisson, rate: 1/s").set("duration: 2d");
    let report = exactly(steady.clone());
    assert_eq!(report.requests.arrived as usize, steady.arrivals().len());
    assert!(report.runs.played < report.requests.arrived + 2000);
    // One Monday would give seven fifths of the mean rate.
    let weekdays = exactly(steady.traffic("daily, rate: 1/s, weekend: 0").set("duration: 1d"));
    assert_within(weekdays.requests.arrived as f64, 86_400.0, 500.0);
}
