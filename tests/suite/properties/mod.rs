//! What must hold for any scenario.

mod scenarios;
mod shapes;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tepid::report::{Precision, Report, Round, Runner, Stage, chart_plan, play};
use tepid::scenario::{Setup, link, yaml};
use tepid::sim::{Phase, Run, Sampler, Series};
use tepid::traffic::Shape;
use tepid::units::{Money, Time};

use self::scenarios::{Sample, hosting, sample};

/// Series hold NaN where a bucket is empty, so they are compared as bytes.
fn bytes(series: &Series) -> Vec<u8> {
    serde_json::to_vec(series).unwrap()
}

fn charted(setup: &Setup) -> tepid::sim::Sample {
    play(setup, chart_plan(setup), &|_| {}).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_arrival_is_served_rejected_or_failed(Sample { draft, .. } in sample()) {
        let Report { layers, pings, .. } = draft.report();
        for requests in layers.iter().map(|layer| layer.requests) {
            prop_assert_eq!(requests.arrived, requests.served + requests.rejected + requests.failed);
            prop_assert!(requests.cold <= requests.served + requests.failed);
        }
        prop_assert_eq!(pings.arrived, pings.served + pings.rejected + pings.failed);
    }

    #[test]
    fn active_never_exceeds_alive_and_alive_never_exceeds_the_cap(Sample { draft, cap } in sample()) {
        let series = charted(&draft.setup()).series;
        for (bucket, (active, alive)) in series.peak_active.0.iter().zip(&series.peak_alive.0).enumerate() {
            prop_assert!(active <= alive && series.phase(Phase::Active).0[bucket] <= *active);
            prop_assert!(series.phases.iter().all(|phase| phase.0[bucket] >= 0.0));
            prop_assert!(cap.is_none_or(|cap| *alive as u32 <= cap), "{alive} alive at {:?}", series.edge(bucket));
        }
    }

    #[test]
    fn latency_is_ordered_and_made_of_its_causes(Sample { draft, .. } in sample()) {
        let latency = draft.report().latency_ms;
        prop_assert!(latency.p50 <= latency.p95 && latency.p95 <= latency.p99 && latency.p99 <= latency.max);
        prop_assert!(latency.causes.parts().iter().all(|part| *part >= 0.0), "{:?}", latency.causes);
        prop_assert!(latency.mean <= latency.max + 1e-6);
    }

    #[test]
    fn lines_can_be_checked_by_hand_and_add_up_to_the_bill(Sample { draft, .. } in sample()) {
        let report = draft.report();
        for bill in report.other_bills.iter().map(|other| &other.bill).chain([&report.bill]) {
            prop_assert_eq!(bill.lines.iter().map(|line| line.amount).sum::<Money>(), bill.total());
            prop_assert!(bill.shown_total() <= bill.without_free_tier);
            for line in &bill.lines {
                let by_hand = (line.quantity - line.free) * f64::from(line.rate) / f64::from(line.per);
                prop_assert!(0.0 <= line.free && line.free <= line.quantity, "{line:?}");
                prop_assert!(line.amount >= Money::default() && (f64::from(line.amount) - by_hand).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn options_see_the_same_outside_arrivals(Sample { draft, .. } in sample(), (other, _) in hosting()) {
        let both = draft.set(&format!("options: [{{}}, {{set: {{{other}}}}}]"));
        let scenario = both.scenario();
        let in_span = |setup| Report::new(setup, &scenario.target, &Round::from_rest(setup).unwrap()).unwrap();
        let options: Vec<Report> = scenario.options.iter().map(in_span).collect();
        let [first, second] = [0, 1].map(|option| {
            let workload = &scenario.options[option].workload;
            let requests = workload.arrivals(workload.measured_on);
            requests.filter(|it| usize::from(it.layer) < workload.layers.len()).collect::<Vec<_>>()
        });
        prop_assert_eq!(&first, &second);
        // A queue's requests include retries, which depend on the platform.
        let layers = scenario.options[0].workload.layers.iter().enumerate();
        for (index, _) in layers.filter(|(_, layer)| !matches!(layer.shape, Shape::FanOut(_))) {
            let drawn = first.iter().filter(|it| usize::from(it.layer) == index).count() as u64;
            prop_assert!(options.iter().all(|option| option.layers[index].requests.arrived == drawn));
        }
    }

    #[test]
    fn running_in_small_slices_changes_nothing(Sample { draft, .. } in sample(), events in 1..50u32) {
        let (scenario, setup) = (draft.scenario(), draft.setup());
        let runner = || Runner::new(&setup, &scenario.target, Precision::First, 0);
        let mut sliced = runner();
        while sliced.advance(events).unwrap() == Stage::Working {
            prop_assert!((0.0..=1.0).contains(&sliced.progress()));
        }
        prop_assert_eq!(sliced.report(), runner().complete(&|_| {}));
        let mut span = Sampler::new(chart_plan(&setup));
        while !span.advance(&|workload| setup.simulation(workload), &mut { events }).unwrap() {}
        prop_assert!(bytes(&span.into_sample().series) == bytes(&charted(&setup).series));
    }

    #[test]
    fn a_replay_from_a_checkpoint_matches_the_run(Sample { draft, .. } in sample(), first in 0..710usize) {
        let setup = draft.setup();
        let span = charted(&setup);
        let whole = &span.series;
        let replay = |from, to| {
            let mut run = Run::replay(&span.checkpoints, &setup.workload, from, to).unwrap();
            while !run.advance(&mut 100_000).unwrap() {}
            run.into_series()
        };
        prop_assert!(bytes(&replay(Time::ZERO, whole.to)) == bytes(whole));
        let (from, to) = (whole.edge(first), whole.edge(first + 10));
        let window = replay(from, to);
        let counts = |series: &Series| [&series.cold, &series.dropped, &series.boots].map(Clone::clone);
        for (part, all) in counts(&window).into_iter().zip(counts(whole)) {
            prop_assert_eq!(part.0.iter().sum::<f32>(), all.0[first..first + 10].iter().sum::<f32>());
        }
    }

    #[test]
    fn links_and_files_round_trip(Sample { draft, .. } in sample(), title in "\\PC{0,20}|no|null|1e3|~|0x1F") {
        let document = draft.put("title", title.into()).document();
        prop_assert_eq!(link::decode(&link::encode(&document).unwrap()).unwrap(), document.pinned());
        prop_assert_eq!(yaml::read(yaml::write(&document).unwrap().as_bytes()).unwrap().0, document.pinned());
    }
}
