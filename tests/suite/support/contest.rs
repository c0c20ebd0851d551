//! The search against an exhaustive grid. The search benchmark uses this too.

use std::cell::Cell;

use serde_json::json;
use tepid::knob::Problem;
use tepid::random::StreamKey;
use tepid::report::Precision;
use tepid::scenario::Document;
use tepid::study::search::{Goal, Judge, search};
use tepid::study::{Here, Lab, Trial, Tried, at_once};

/// Counts the requests simulated to try setups out, pings included. Checking and settling the few best takes the grid
/// and the search alike.
#[derive(Default)]
struct Counting(Cell<u64>);

impl Lab for Counting {
    async fn run(&self, trials: Vec<Trial>) -> Result<Vec<Tried>, Problem> {
        let is_first = trials.iter().all(|trial| trial.precision == Precision::First);
        let tried = Here.run(trials).await?;
        let requests = tried.iter().flatten().filter(|_| is_first).map(|it| it.runs.played);
        self.0.set(self.0.get() + requests.sum::<u64>());
        Ok(tried)
    }
}

/// About 12,000 requests, on each of three platforms in turn, with the free tier off.
pub fn random_scenario(seed: u64) -> Document {
    let mut random = StreamKey::new(seed).named("scenario").stream();
    let mut between = |low: f64, high: f64| (low * (high / low).powf(random.uniform())).round();
    let (hours, size, parallel) = (between(4.0, 72.0), between(50.0, 1000.0), between(1.0, 6.0));
    let rate = |each: f64| format!("{}/{hours}h", (12_000.0 / each).round());
    let layer = match seed / 3 % 3 {
        0 => {
            json!({"shape": "bursts", "rate": rate(size), "size": size, "length": format!("{}s", between(30.0, 900.0))})
        }
        1 => json!({"shape": "visits", "rate": rate(3.0 * parallel), "pages": 3, "parallel": parallel, "swing": 0}),
        _ => json!({"shape": "poisson", "rate": rate(1.0)}),
    };
    let median = between(30.0, 500.0);
    let kind = ["lambda", "app-engine", "cloud-run"][(seed % 3) as usize];
    Document::from(json!({
        "seed": seed,
        "duration": format!("{hours}h"),
        "free_tier": false,
        "target": {"p99": format!("{}ms", (median * between(40.0, 90.0) / 10.0).round())},
        "traffic": [layer],
        "app": {
            "duration": {"p50": format!("{median}ms"), "p99": format!("{}ms", median * 4.0)},
            "startup": format!("{}ms", between(800.0, 8000.0)),
            "cpu_share": between(10.0, 90.0) / 100.0,
            "memory": "128MiB",
        },
        "platform": {"kind": kind},
    }))
}

#[derive(Debug)]
pub struct Contest {
    pub grid_size: usize,
    /// Of the grid, then of the search. There is no cost where no setup is good enough.
    pub costs: [Option<f64>; 2],
    pub requests: [u64; 2],
}

impl Contest {
    pub fn is_close(&self) -> bool {
        match self.costs {
            [Some(grid), Some(found)] => found <= grid + (0.02 * grid).max(0.05),
            [grid, _] => grid.is_none(),
        }
    }

    pub fn is_thrifty(&self) -> bool {
        self.requests[1] * 10 <= self.requests[0]
    }
}

/// The grid runs every setup once, and then checks them as the search does, cheapest first, until one holds.
pub fn contest(document: &Document) -> Contest {
    let (for_grid, for_search, judge) = (Counting::default(), Counting::default(), Judge::new(document, None).unwrap());
    let space = at_once(judge.space(&for_grid, document.platform_kind().unwrap())).unwrap().unwrap();
    let setups = space.points().iter().map(|point| space.variant(point)).collect();
    let mut grid: Vec<_> = at_once(judge.measure(&for_grid, setups)).unwrap().into_iter().flatten().collect();
    grid.sort_by(|a, b| a.report.cost().total_cmp(&b.report.cost()));
    let holds = |candidate: &mut tepid::study::search::Candidate| {
        at_once(judge.check(&for_grid, candidate)).unwrap();
        let passed = judge.strain_of(candidate) <= 1.0;
        at_once(judge.refine(&for_grid, Vec::from_iter(passed.then_some(&mut *candidate)), Precision::Settled))
            .unwrap();
        (judge.strain_of(candidate) <= 1.0).then(|| candidate.report.cost())
    };
    let cheapest = grid.iter_mut().filter(|it| judge.may_do(it)).find_map(holds);
    let found = at_once(search(&for_search, document, Goal::default(), |_| {})).unwrap().answer;
    let cost = found.verdict.winner.map(|winner| found.options[winner].cost());
    Contest { grid_size: grid.len(), costs: [cheapest, cost], requests: [for_grid.0.get(), for_search.0.get()] }
}
