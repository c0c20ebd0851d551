//! Runs a study's trials on every core.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use tepid::knob::Problem;
use tepid::report::{Estimate, Precision};
use tepid::scenario::Scenario;
use tepid::study::{Lab, Trial, Tried};
use tepid::traffic::{Shape, Trace};

pub struct Threads {
    /// Each thread keeps its own copy of the scenario's traces.
    traces: Vec<Vec<u8>>,
    precision: Precision,
    /// Of the trials that were sampled.
    estimates: RefCell<Vec<Estimate>>,
}

impl Threads {
    pub fn for_scenario(scenario: &Scenario, precision: Precision) -> Self {
        let shapes = scenario.options.iter().flat_map(|option| &option.workload.layers).map(|layer| &layer.shape);
        let traces =
            shapes.filter_map(|shape| if let Shape::Recorded(recorded) = shape { recorded.replayed() } else { None });
        let mut traces: Vec<Vec<u8>> = traces.map(|trace| trace.bytes().to_vec()).collect();
        traces.dedup();
        Self { traces, precision, estimates: RefCell::default() }
    }

    /// Says so if any trial so far was sampled.
    pub fn caution(&self) -> Option<String> {
        Estimate::caution(self.estimates.borrow().iter().copied())
    }
}

impl Lab for Threads {
    async fn run(&self, trials: Vec<Trial>) -> Result<Vec<Tried>, Problem> {
        let (next, Self { traces, precision, .. }) = (AtomicUsize::new(0), self);
        let work = || {
            traces.iter().flat_map(|bytes| Trace::from_bytes(bytes.clone())).for_each(|trace| drop(trace.load()));
            let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            claims.map_while(|index| Some((index, trials.get(index)?.run(*precision)))).collect::<Vec<_>>()
        };
        let count = thread::available_parallelism().map_or(1, usize::from).min(trials.len());
        let done: thread::Result<Vec<_>> = thread::scope(|scope| {
            let threads: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
            threads.into_iter().map(|thread| thread.join()).collect()
        });
        let mut done = done.map_err(|_| Problem::new("", "a run crashed"))?.concat();
        done.sort_by_key(|(index, _)| *index);
        self.estimates.borrow_mut().extend(done.iter().filter_map(|(_, tried)| tried.as_ref().ok()?.estimate));
        Ok(done.into_iter().map(|(_, tried)| tried).collect())
    }
}
