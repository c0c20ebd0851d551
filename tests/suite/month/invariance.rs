//! What only chooses the charts, or the draws, moves the month no further than its margins.

use tepid::platform::PlatformKind;
use tepid::study::Answer;

use crate::support::dice::{Dice, cases};
use crate::support::{Draft, on};

/// `N` stands for a number from 1 to 60.
const SHAPES: [&str; 10] = [
    "poisson, rate: N/h",
    "poisson, rate: N/10s",
    "daily, rate: N/m, weekend: 0.3",
    "daily, rate: N/3s",
    "visits, rate: N/h",
    "bursts, rate: N/10d, size: 2000, length: 10m",
    "bursts, rate: N/d, size: 40, length: 30s",
    "even, rate: N/h",
    "curve, points: [[0s, 0/s], [5h, N/m], [7h, 0/s], [24h, 0/s]]",
    "fan-out, schedule: '0 3 * * 1-5', tasks: N0",
];

/// With the shapes of its layers.
fn recurring(dice: &mut Dice, kind: PlatformKind) -> (Draft, Vec<String>) {
    let shapes =
        (0..=dice.below(2)).map(|_| dice.pick(&SHAPES).replace('N', &(1 + dice.below(60)).to_string())).collect();
    let (duration, startup) =
        (dice.pick(&["50ms", "{p50: 80ms, p99: 600ms}", "{exponential: 1s}"]), dice.pick(&["300ms", "4s"]));
    let warm = match kind.about().resident {
        Some(_) if dice.one_in(2) => "warm.resident: 1",
        _ => dice.pick(&["warm.cron.every: 4m", "warm.cron.schedule: '*/4 8-18 * * 1-5'"]),
    };
    let app =
        format!("app: {{duration: {duration}, startup: {startup}, cpu_share: 0.2}}, free_tier: {}", dice.one_in(2));
    (on(kind.name()).set(&format!("{app}, options: [{{name: Nothing}}, {{name: Warm, set: {{{warm}}}}}]")), shapes)
}

fn seen_at_random(dice: &mut Dice, (draft, shapes): &(Draft, Vec<String>)) -> Answer {
    let layer =
        |(index, shape): (usize, &String)| format!("{{name: layer{index}x{}, shape: {shape}}}", dice.below(1000));
    let traffic: Vec<String> = shapes.iter().enumerate().map(layer).collect();
    // Curves count from the start and the other shapes go by the clock, so with both it is part of the traffic.
    let is_part_of_the_traffic = shapes.iter().any(|shape| shape.starts_with("curve"));
    let start =
        if is_part_of_the_traffic { "Mon" } else { dice.pick(&["Mon 00:00", "Wed 14:30", "Sat 09:00", "Sun 23:59"]) };
    let (seed, span) = (dice.below(1_000_000), dice.pick(&["1h", "5h", "1d", "7d", "30d", "365d"]));
    draft.set(&format!("seed: {seed}, duration: {span}, start: '{start}', traffic: [{}]", traffic.join(", "))).answer()
}

#[test]
fn the_seed_a_name_the_start_and_the_span_leave_the_month_within_its_margins_and_the_winner_alone() {
    let (mut compared, mut outside) = (0, Vec::new());
    for case in cases(48) {
        let dice = &mut Dice::for_case(case);
        let scenario = recurring(dice, PlatformKind::ALL[case as usize % PlatformKind::ALL.len()]);
        let [first, second] = [(); 2].map(|()| seen_at_random(dice, &scenario));
        for (a, b) in first.options.iter().zip(&second.options) {
            let figures = [
                ("bill", [a, b].map(|it| (it.cost(), f64::from(it.bill.margin) + 0.0025))),
                ("cold share", [a, b].map(|it| (it.runs.cold_share, it.margins.cold_share + 0.0001))),
                ("latency", [a, b].map(|it| (it.runs.latency_ms, it.margins.latency_ms + 0.005 * it.runs.latency_ms))),
            ];
            let is_outside = |(_, [a, b]): &(&str, [(f64, f64); 2])| (a.0 - b.0).abs() > a.1 + b.1;
            outside.extend(figures.into_iter().filter(is_outside).map(|figure| (case, figure)));
            compared += 1;
        }
        let [a, b] = [first.verdict, second.verdict];
        assert!(a.winner == b.winner || a.too_close || b.too_close, "case {case}: {a:?} and {b:?} of {scenario:?}");
    }
    println!("of {compared}: {outside:?}");
    for name in ["bill", "cold share", "latency"] {
        assert!(20 * outside.iter().filter(|(_, (figure, _))| *figure == name).count() <= compared, "{outside:?}");
    }
}
