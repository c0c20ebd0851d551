//! Runs trials on every core.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use tepid::knob::Problem;
use tepid::report::Precision;
use tepid::scenario::Scenario;
use tepid::study::{Lab, Trial, Tried};
use tepid::traffic::{Shape, Trace};

use crate::progress::Progress;

pub struct Threads {
    /// Each thread keeps its own copy of the scenario's traces.
    traces: Vec<Vec<u8>>,
    is_exact: bool,
    progress: Progress,
    /// How far the study says that it has come. Until it does, the trials under way tell.
    done: Cell<Option<f64>>,
}

impl Threads {
    pub fn for_scenario(scenario: &Scenario, is_exact: bool) -> Self {
        let shapes = scenario.options.iter().flat_map(|option| &option.workload.layers).map(|layer| &layer.shape);
        let traces =
            shapes.filter_map(|shape| if let Shape::Recorded(recorded) = shape { recorded.replayed() } else { None });
        let mut traces: Vec<Vec<u8>> = traces.map(|trace| trace.bytes().to_vec()).collect();
        traces.dedup();
        Self { traces, is_exact, progress: Progress::new(), done: Cell::new(None) }
    }
}

impl Lab for Threads {
    async fn run(&self, mut trials: Vec<Trial>) -> Result<Vec<Tried>, Problem> {
        trials.iter_mut().filter(|_| self.is_exact).for_each(|trial| trial.precision = Precision::Exact);
        let (next, of_study, Self { traces, progress, .. }) = (AtomicUsize::new(0), self.done.get(), self);
        let shares = Mutex::new(vec![0.0; trials.len()]);
        let note = |index: usize, done: f64| {
            let Ok(mut shares) = shares.lock() else { return };
            shares[index] = done;
            progress.show(of_study.unwrap_or(shares.iter().sum::<f64>() / shares.len() as f64));
        };
        let run = |index: usize| {
            let tried = trials.get(index)?.run(&|done| note(index, done));
            note(index, 1.0);
            Some((index, tried))
        };
        let work = || {
            traces.iter().flat_map(|bytes| Trace::from_bytes(bytes.clone())).for_each(|trace| drop(trace.load()));
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).map_while(run).collect::<Vec<_>>()
        };
        let count = thread::available_parallelism().map_or(1, usize::from).min(trials.len());
        let done: thread::Result<Vec<_>> = thread::scope(|scope| {
            let threads: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
            threads.into_iter().map(|thread| thread.join()).collect()
        });
        let mut done = done.map_err(|_| Problem::new("", "a run crashed"))?.concat();
        done.sort_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, tried)| tried).collect())
    }

    fn progress(&self, done: f64) {
        self.done.set(Some(done));
    }
}
