//! Every view of a scenario carries the figures of its one answer.

use tepid::export::{csv, markdown};
use tepid::report::Report;
use tepid::scenario::{Document, Scenario, gallery};
use tepid::study::advice::advise;
use tepid::study::calibration::{Observed, calibrate};
use tepid::study::sureness::sureness;
use tepid::study::sweep::{Bounds, sweep};
use tepid::study::{Answer, Here, Lab, Trial, Tried, answer, answer_in, at_once, comparison};
use tepid::units::Money;

use crate::support::{assert_says, on};

/// Ends a study once it has its figures for the scenario as it is, which is all that matters here.
struct Impatient(std::cell::Cell<bool>);

impl Lab for Impatient {
    async fn run(&self, trials: Vec<Trial>) -> Result<Vec<Tried>, tepid::knob::Problem> {
        if self.0.replace(true) { Ok(vec![Err("skipped".into()); trials.len()]) } else { Here.run(trials).await }
    }
}

fn impatient() -> Impatient {
    Impatient(false.into())
}

fn rows(text: &str) -> Vec<std::collections::BTreeMap<String, String>> {
    ::csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn assert_exports_agree(answer: &Answer) {
    let Answer { verdict, options } = answer;
    let (table, text) = (comparison(options), markdown::answer("", answer, "#link").replace('\\', ""));
    let (of_options, of_bills) = (rows(&csv::options("", options)), rows(&csv::bill("", options)));
    assert_says(&text, &verdict.headline);
    assert_says(
        &format!("{} {}", verdict.headline, verdict.detail),
        &options[verdict.closest].bill.shown_total().to_string(),
    );
    for ((report, cells), row) in options.iter().zip(&table.rows).zip(&of_options) {
        let total = report.bill.shown_total();
        let dollars = |cell: &String| Money::from(cell.parse::<f64>().unwrap());
        assert_eq!(cells[0], total.to_string());
        assert_eq!(report.bill.shown_amounts().into_iter().sum::<Money>(), total);
        assert_says(&text, &cells.join(" | "));
        assert_eq!(
            dollars(&row[if report.bill.monthly.is_some() { "monthly_usd" } else { "span_usd" }]).to_cents(),
            total
        );
        let lines = of_bills.iter().filter(|line| line["option"] == report.name);
        assert_eq!(lines.map(|line| dollars(&line["amount_usd"])).sum::<Money>().to_cents(), total);
        assert_eq!(row["cold_share"], report.runs.cold_share.to_string());
        assert_eq!(row["p99_ms"].is_empty(), !table.headings.contains(&"99th percentile"));
        if table.caption.starts_with("Same") {
            assert_eq!(table.caption.replace(',', ""), format!("Same {} requests", row["arrived"]));
        }
        for (heading, column) in
            [("Items a day", "items_a_day"), ("Pipeline lag", "pipeline_lag_ms"), ("Late tasks", "late_share")]
        {
            assert!(!table.headings.contains(&heading) || !row[column].is_empty(), "{heading}");
        }
    }
}

fn assert_studies_agree(document: &Document, answer: &Answer) {
    let first: &Report = &answer.options[0];
    assert_eq!(&at_once(sureness(&impatient(), document, |_| {})).unwrap().answer, answer);
    assert_eq!(at_once(advise(&impatient(), document, None)).unwrap().cost, first.cost());
    let observed = Observed { cost: Some(first.bill.shown_total()), ..Observed::default() };
    let matched = at_once(calibrate(&Here, document, None, observed)).unwrap();
    assert!(
        matched.fits && matched.fitted.is_empty() && matched.figures[0].before == f64::from(first.bill.shown_total())
    );
    let bounds = Bounds { from: Some("1".into()), to: Some("2".into()) };
    let swept = at_once(sweep(&Here, document, &["copies".into()], &bounds, |_| {})).unwrap();
    for (figures, report) in swept.points[0].options.iter().flatten().zip(&answer.options) {
        assert_eq!((figures.cost, figures.latency_ms), (report.bill.shown_total().into(), report.runs.latency_ms));
    }
    assert_eq!(swept.points[0].winner, answer.verdict.winner);
}

#[test]
fn each_example_has_the_same_figures_in_its_headline_table_bill_exports_and_studies() {
    for (name, document) in gallery::all() {
        println!("{name}");
        let answer = answer(&Scenario::read(document).unwrap()).unwrap();
        assert_exports_agree(&answer);
        assert_studies_agree(document, &answer);
    }
}

#[test]
fn an_option_that_runs_alone_is_priced_as_it_is_beside_the_others() {
    let spike = "{name: Launch, set: {traffic: [{shape: spike}]}}";
    let run = on("lambda").traffic("poisson").set(&format!("duration: 1d, options: [{{name: Usual}}, {spike}]"));
    let answer = run.answer();
    assert!(answer.options.iter().all(|option| option.bill.monthly.is_none()));
    assert_eq!(at_once(answer_in(&Here, &run.document())).unwrap(), answer);
}

#[test]
fn the_verdict_gives_the_latency_of_the_row() {
    let run = on("cloud-run").traffic("visits, rate: 400/d").set("duration: 1d, app: {startup: 6s}, target.p99: 1s");
    let Answer { verdict, options } = run.answer();
    let table = comparison(&options);
    let cell = &table.rows[0][table.headings.iter().position(|it| *it == "99th percentile").unwrap()];
    assert_says(&format!("{} {}", verdict.headline, verdict.detail), &format!("its 99th percentile is {cell}"));
}
