//! Runs a study's trials on workers of its own, so that edits still get their results at once.

use std::cell::RefCell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};

use leptos::prelude::*;
use tepid::knob::Problem;
use tepid::protocol::{Order, Reply};
use tepid::report::Precision;
use tepid::study::{Lab, Trial, Tried};

use crate::run::Pool;

#[derive(Default)]
struct Batch {
    /// The next is last.
    waiting: Vec<(usize, Trial)>,
    /// By worker, the position of the trial that it has.
    busy_with: Vec<Option<usize>>,
    results: Vec<Option<Tried>>,
    /// Why the study cannot go on.
    ended: Option<String>,
    waker: Option<Waker>,
}

#[derive(Clone)]
pub struct Workers {
    pool: Pool,
    batch: Rc<RefCell<Batch>>,
    progress: RwSignal<f64>,
    is_exact: bool,
}

impl Batch {
    /// An order's id is the number of its worker.
    fn receive(&mut self, reply: Result<Reply, String>) {
        let (worker, tried) = match reply {
            Ok(Reply::Tried { id, report }) => (id, Ok(*report)),
            Ok(Reply::Failed { id, message, .. }) => (id, Err(message)),
            Ok(_) => return,
            Err(reason) => return self.end(reason),
        };
        if let Some(position) = self.busy_with.get_mut(worker as usize).and_then(Option::take) {
            self.results[position] = Some(tried);
        }
        self.waker.take().into_iter().for_each(Waker::wake);
    }

    fn end(&mut self, reason: String) {
        self.ended = Some(reason);
        self.waker.take().into_iter().for_each(Waker::wake);
    }
}

impl Workers {
    pub fn new(progress: RwSignal<f64>, is_exact: bool) -> Self {
        let batch = Rc::new(RefCell::new(Batch::default()));
        let receiver = batch.clone();
        Self { pool: Pool::new(move |reply| receiver.borrow_mut().receive(reply)), batch, progress, is_exact }
    }

    /// Terminates the workers. The study gets an error for whatever it asks next.
    pub fn close(&self) {
        self.pool.end_all();
        self.batch.borrow_mut().end("the study was cancelled".into());
    }

    fn poll(&self, waker: &Waker) -> Poll<Result<Vec<Tried>, String>> {
        let mut batch = self.batch.borrow_mut();
        if let Some(reason) = &batch.ended {
            return Poll::Ready(Err(reason.clone()));
        }
        batch.busy_with.resize(self.pool.size(), None);
        while let Some(worker) = batch.busy_with.iter().position(Option::is_none)
            && let Some((position, Trial { document, comparison, precision, draws })) = batch.waiting.pop()
        {
            batch.busy_with[worker] = Some(position);
            self.pool.send(
                worker,
                Order {
                    id: worker as u32,
                    document,
                    options: vec![0],
                    precision: if self.is_exact { Precision::Exact } else { precision },
                    trial: Some((comparison, draws)),
                    ..Order::default()
                },
            )?;
        }
        if batch.results.iter().all(Option::is_some) {
            return Poll::Ready(Ok(batch.results.drain(..).flatten().collect()));
        }
        batch.waker = Some(waker.clone());
        Poll::Pending
    }
}

impl Lab for Workers {
    async fn run(&self, trials: Vec<Trial>) -> Result<Vec<Tried>, Problem> {
        {
            let mut batch = self.batch.borrow_mut();
            batch.results = vec![None; trials.len()];
            batch.waiting = trials.into_iter().enumerate().rev().collect();
        }
        poll_fn(|context| self.poll(context.waker())).await.map_err(|reason| Problem::new("", reason))
    }

    fn progress(&self, done: f64) {
        self.progress.try_set(done);
    }
}
