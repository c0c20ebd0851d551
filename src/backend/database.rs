//! A database that all instances share, and that slows as more of them use it at once.
//!
//! By Gunther's Universal Scalability Law, n clients get n / (1 + σ(n − 1) + κn(n − 1)) times the throughput of one.
//! So a call takes that denominator times as long as it would alone, with n as it is when the call begins.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::{Used, gauge, highest, items_a_request, mean_rate};
use crate::knob::knob;
use crate::pricing::Charge;
use crate::sim::{Backend, Call, Estimator, Readings, Wait, Workload};
use crate::units::{Rate, Share, Time};
use crate::{choices, settings};

const ROWS: &str = "database-rows";

choices! {
    pub enum Queue {
        Table = "table" => "A database table",
        Broker = "broker" => "A message broker",
    }
}

settings! {
    pub struct Database {
        /// The number of clients at once at which throughput peaks. More than this get less done.
        peak_clients: Option<u32> = knob("Throughput peaks at").range("1", "1000000").slider("2", "2000").or("never").main(),
        /// The share of each call that runs one at a time, such as under a lock.
        contention: Share = knob("Contention").range("0", "1").main(),
        /// The time for each row, with one client.
        row_time: Time = knob("Time for each row").range("0s", "1h").slider("1ms", "30s").main(),
        /// The time for each round trip, with one client.
        call_time: Time = knob("Time for a round trip").range("0s", "1m").slider("1ms", "1s"),
        /// The rows sent in one round trip.
        batch: u32 = knob("Rows a round trip").range("1", "1000000").slider("1", "1000"),
        /// Where the rows go. A broker does not slow with more clients, but is one more machine to pay for.
        queue: Queue = knob("Rows go through"),
        /// The most rows that the broker handles.
        broker_capacity: Rate = knob("Broker capacity").range("1/d", "10000000/s").slider("1/s", "100000/s").when("queue", &["broker"]),
    }
}

settings! {
    pub struct Rows {
        /// The rows that a request reads or writes in the shared database. In a backlog, those of each item.
        rows: f64 = knob("Rows").range("0", "1000000").slider("0", "100").main(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatabaseReport {
    /// Of calls that ended before their request timed out.
    pub rows_a_second: f64,
    pub peak_clients: f64,
}

impl Database {
    fn slowdown(&self, clients: usize) -> f64 {
        let (n, sigma) = (clients as f64, self.contention.0);
        let kappa = self.peak_clients.map_or(0.0, |peak| (1.0 - sigma) / (f64::from(peak) * f64::from(peak)));
        1.0 + sigma * (n - 1.0) + kappa * n * (n - 1.0)
    }

    pub(super) fn charges(&self, length: Time) -> Vec<Charge> {
        let machines =
            ["database-machine", "broker-machine"].into_iter().take(if self.queue == Queue::Broker { 2 } else { 1 });
        machines.map(|price| Charge::shared(price, length.per(Time::HOUR))).collect()
    }
}

#[derive(Clone)]
struct Running {
    settings: Database,
    /// For a request of each layer.
    rows: Vec<f64>,
    /// When each call under way ends, with its rows, as bits, if it completes them.
    calls: BinaryHeap<Reverse<(Time, u64)>>,
    broker_free_at: Time,
    rows_done: f64,
    most_clients: usize,
}

pub(super) fn start(used: &Used<Database, Rows>, workload: &Workload) -> Box<dyn Backend> {
    Box::new(Running {
        settings: used.settings.clone(),
        rows: used.layers.iter().enumerate().map(|(layer, it)| it.rows * items_a_request(workload, layer)).collect(),
        calls: BinaryHeap::new(),
        broker_free_at: Time::ZERO,
        rows_done: 0.0,
        most_clients: 0,
    })
}

impl Running {
    fn catch_up(&mut self, now: Time) {
        while let Some(&Reverse((_, rows))) = self.calls.peek().filter(|Reverse((end, _))| *end <= now) {
            self.rows_done += f64::from_bits(rows);
            self.calls.pop();
        }
    }
}

impl Backend for Running {
    fn is_called_by(&self, layer: usize) -> bool {
        self.rows[layer] > 0.0
    }

    fn call(&mut self, Call { layer, now, deadline }: Call) -> Wait {
        self.catch_up(now);
        let (database, rows, clients) = (&self.settings, self.rows[layer], self.calls.len() + 1);
        let round_trips = database.call_time.scaled((rows / f64::from(database.batch)).ceil().min(rows));
        let time = match database.queue {
            Queue::Table => (round_trips + database.row_time.scaled(rows)).scaled(database.slowdown(clients)),
            Queue::Broker => {
                let done =
                    self.broker_free_at.max(now) + Time::from_seconds(rows / database.broker_capacity.per_second());
                self.broker_free_at = done.min(deadline).max(self.broker_free_at);
                round_trips + (done - now)
            }
        };
        // A request that times out drops its connection.
        let rows_done = if now + time <= deadline { rows } else { 0.0 };
        self.calls.push(Reverse(((now + time).min(deadline), rows_done.to_bits())));
        self.most_clients = self.most_clients.max(clients);
        Wait { time, failed: false }
    }

    fn totals(&mut self, now: Time) -> Readings {
        self.catch_up(now);
        vec![(ROWS, self.rows_done)]
    }

    fn gauges(&mut self, now: Time) -> Readings {
        self.catch_up(now);
        let clients = std::mem::replace(&mut self.most_clients, self.calls.len()) as f64;
        if self.rows.iter().any(|rows| *rows > 0.0) { vec![(gauge::DATABASE_CLIENTS, clients)] } else { Vec::new() }
    }

    fn duplicate(&self) -> Box<dyn Backend> {
        Box::new(self.clone())
    }
}

pub(super) fn report(estimator: &Estimator) -> DatabaseReport {
    DatabaseReport {
        rows_a_second: mean_rate(estimator, ROWS, Time::SECOND),
        peak_clients: highest(estimator, gauge::DATABASE_CLIENTS),
    }
}
