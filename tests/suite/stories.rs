//! The published stories, run from the gallery's own files.

use serde_json::{Value, json};
use tepid::report::{Report, Round};
use tepid::scenario::view::Zoom;
use tepid::scenario::{Scenario, Variant, gallery};
use tepid::study::answer;

use crate::support::assert_within;
use crate::support::worked::lines_in_2011;

fn story(name: &str) -> Scenario {
    Scenario::read(&gallery::all()[name]).unwrap()
}

fn options(name: &str) -> Vec<Report> {
    answer(&story(name)).unwrap().options
}

fn named<'a>(options: &'a [Report], name: &str) -> &'a Report {
    options.iter().find(|option| option.name == name).expect(name)
}

fn changed(name: &str, set: Value) -> Report {
    let document = gallery::all()[name].with(&Variant::new("", set)).unwrap();
    answer(&Scenario::read(&document).unwrap()).unwrap().options.remove(0)
}

#[test]
fn every_examples_story_names_its_winner_and_it_opens_inside_its_span() {
    for (name, example) in gallery::all() {
        let scenario = story(name);
        let answer = answer(&scenario).unwrap();
        let winner = &answer.options[answer.verdict.winner.expect(name)].name;
        assert!(scenario.general.notes.contains(&format!("“{winner}”")) && !answer.verdict.too_close, "{name}");
        if let Zoom::Window(_, to) = gallery::view_of(example).zoom {
            assert!(to <= scenario.general.duration, "{name}");
        }
    }
}

#[test]
fn the_published_syyncc_usage_prices_line_for_line() {
    let day = |usage: &[(&str, f64)]| {
        let lines = lines_in_2011(usage).into_iter().map(|line| line.amount.to_cents());
        (
            lines.clone().map(|amount| amount.to_string()).collect::<Vec<_>>().join(" "),
            lines.sum::<tepid::units::Money>().to_string(),
        )
    };
    let old = [
        ("app-engine-2011-cpu", 11.39),
        ("app-engine-2011-ingress", 1.17),
        ("app-engine-2011-egress", 0.13),
        ("datastore-2011-old-storage", 0.44),
    ];
    assert_eq!(day(&old), ("$0.49 $0.02 $0.00 $0.00".into(), "$0.51".into()));
    let new = [
        ("app-engine-2011-preview", 231.13),
        ("datastore-2011-writes", 350000.0),
        ("datastore-2011-reads", 59060000.0),
        ("datastore-2011-small", 40000.0),
        ("app-engine-2011-ingress", 1.17),
        ("app-engine-2011-preview-egress", 0.13),
        ("datastore-2011-storage", 0.44),
    ];
    assert_eq!(day(&new), ("$8.29 $0.30 $41.31 $0.00 $0.02 $0.00 $0.00".into(), "$49.92".into()));
}

#[test]
fn syyncc_comes_out_of_the_model_and_its_remedies_work() {
    let options = options("syyncc");
    let reported = &options[0];
    assert_within(reported.instances.billed_hours, 231.0, 231.0 * 0.15);
    assert!(reported.instances.mean_active < 1.0);
    assert_within(reported.bill.span, 49.92, 4.992);
    assert!(f64::from(named(&options, "All remedies").bill.span) < 3.0);
    let old_prices = &reported.other_bills[0].bill;
    assert!(f64::from(old_prices.span) < 1.0 && old_prices.lines.iter().all(|line| line.id != "datastore-2011-reads"));
}

#[test]
fn in_thinkthanks_both_remove_the_spike_and_the_cron_needs_about_one_instance_fewer() {
    let [nothing, resident, cron] = &options("thinkthanks")[..] else { panic!() };
    assert!(nothing.latency_ms.p99 > 5000.0);
    assert!(resident.latency_ms.p99 < 1000.0 && cron.latency_ms.p99 < 1000.0);
    assert_within(resident.instances.mean_alive - cron.instances.mean_alive, 1.0, 0.2);
}

#[test]
fn under_churn_residents_have_the_better_tail() {
    let [_, resident, cron] = &options("thinkthanks-churn")[..] else { panic!() };
    assert!(resident.target.met && !cron.target.met);
    assert!(resident.latency_ms.p99 * 2.0 < cron.latency_ms.p99);
}

#[test]
fn the_pipeline_sizes_bigtable_as_published_and_a_sixth_worker_only_costs() {
    let options = options("streaming-pipeline");
    let nodes = options[0].bill.lines.iter().find(|line| line.id == "bigtable-nodes").unwrap();
    assert_within(options[0].backends.pipeline.unwrap().mean_bigtable_nodes, 10.5, 0.5);
    assert_within(f64::from(nodes.amount) / 30.0, 164.0, 8.0);
    let (five, six) = (named(&options, "Hot keys"), named(&options, "A sixth worker"));
    assert_eq!(five.backends.pipeline.unwrap().events_a_second, six.backends.pipeline.unwrap().events_a_second);
    assert!(six.bill.total() > five.bill.total());
    assert!(named(&options, "Day-long window").backends.pipeline.unwrap().out_of_memory_share > 0.1);
}

#[test]
fn the_leak_does_not_recover_unless_the_retries_stop() {
    let scenario = story("memory-leak");
    // The share of requests dropped in the first twenty minutes, and in the last half hour.
    let dropped = |option: usize| {
        let series = Round::from_rest(&scenario.options[option]).unwrap().main.series;
        [0..120, 540..720].map(|buckets| {
            let sum = |column: &tepid::sim::Column| column.0[buckets.clone()].iter().sum::<f32>();
            sum(&series.dropped) / (sum(&series.rate) * 10.0)
        })
    };
    let ([before, after], [_, after_without_retries]) = (dropped(0), dropped(1));
    assert!(before < 0.1 && after > 0.9, "{before} {after}");
    assert!(after_without_retries < 0.25, "{after_without_retries}");
}

#[test]
fn one_counter_saturates_and_shards_multiply_its_capacity() {
    for shards in [1, 2, 8] {
        let report = changed(
            "hot-counter",
            json!({"datastore.shards": shards, "traffic.users.rate": "80/s", "platform.max_instances": 0}),
        );
        // A transaction takes 200 ms.
        assert_within(
            report.backends.datastore.unwrap().hot_writes_a_second,
            5.0 * f64::from(shards),
            0.05 * f64::from(shards),
        );
        assert!(report.requests.failed > 0);
    }
    assert!(named(&options("hot-counter"), "Forty shards").target.met);
}

#[test]
fn the_crawler_peaks_near_four_servers_and_does_less_on_eleven() {
    let pages = |servers: u32| changed("crawler", json!({"platform.count": servers})).backlog.unwrap().items_a_day;
    let best = (1..=11).max_by(|a, b| pages(*a).total_cmp(&pages(*b))).unwrap();
    assert_eq!(best, 4);
    assert_within(pages(5), 200_000.0, 4000.0);
    assert_within(pages(11), 132_500.0, 12_500.0);
}

#[test]
fn every_figure_that_a_story_publishes_has_tepids_beside_it() {
    for name in gallery::all().keys() {
        let scenario = story(name);
        let rows = tepid::study::beside_published(&scenario.published, &options(name), scenario.general.duration).rows;
        assert_eq!(rows.len(), scenario.published.len(), "{name}");
        assert_eq!(scenario.general.source.is_empty(), rows.is_empty(), "{name}");
    }
}
