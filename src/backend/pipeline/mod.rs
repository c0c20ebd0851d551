//! A pipeline on Google Cloud that requests feed: Pub/Sub, then Dataflow, then Bigtable, with Redis beside it.

mod bigtable;
mod flow;

use serde::{Deserialize, Serialize};

use self::bigtable::Bigtable;
use self::flow::{Flow, total};
use super::{Used, for_all_that_ran, gauge, highest, items_a_request, mean_rate};
use crate::knob::{Problem, knob};
use crate::pricing::{Charge, gib};
use crate::sim::{Backend, Estimator, Usage, Workload};
use crate::units::{Rate, Share, Size, Time};
use crate::{choices, settings};

/// Pub/Sub bills each request for this much at least.
const LEAST_PUBLISH_BYTES: f64 = 1000.0;
/// The largest Redis size, in GiB, of each capacity tier but the last.
const REDIS_TIERS: [u64; 4] = [4, 10, 35, 100];

choices! {
    pub enum Mode {
        Streaming = "streaming" => "Streaming",
        Batch = "batch" => "Batch replay",
    }
}

choices! {
    pub enum RedisTier {
        Basic = "basic" => "Basic",
        Standard = "standard" => "Standard",
    }
}

settings! {
    pub struct Pipeline {
        /// The events that one worker gets through.
        worker_rate: Rate = knob("Events a worker").range("1/m", "10000000/s").slider("10/s", "100000/s").main(),
        /// Dataflow adds workers while there is a backlog, up to this many, whether or not they help.
        max_workers: u32 = knob("Max workers").range("1", "4000").slider("1", "100").main(),
        /// Only one worker can work on a key, so with this many hot keys only this many workers share their events.
        hot_keys: Option<u32> = knob("Hot keys").range("1", "1000000").slider("1", "100").or("none").main(),
        /// The share of events that belong to the hot keys.
        hot_share: Share = knob("Events on hot keys").range("0", "1"),
        /// The fewest workers.
        min_workers: u32 = knob("Min workers").range("1", "4000").slider("1", "100"),
        /// Streaming takes the requests' events as they come. A batch replays stored history once, and then stops.
        mode: Mode = knob("Mode"),
        /// The stored events that the batch replays.
        history: f64 = knob("Events to replay").range("1", "1000000000000000").slider("1000000", "100000000000").when("mode", &["batch"]).main(),
        /// An option whose events wait longer than this, or whose batch takes longer, misses the target.
        max_lag: Time = knob("Lag allowed").range("1m", "400d").slider("1m", "2d").not_simulated(),
        /// The size of an event, and of the Bigtable row that it becomes.
        event_size: Size = knob("Event size").range("1B", "10MiB").slider("1KiB", "1MiB"),
        /// Events are kept in the workers' memory until their window closes. When it is full, work stops.
        window: Option<Time> = knob("Window").range("1m", "400d").slider("1m", "7d").or_low("none").when("mode", &["streaming"]),
        /// The share of each event's size that a window keeps.
        window_keeps: Share = knob("Window keeps").range("0", "1").when("mode", &["streaming"]),
        /// The chance that an event fails on a try. One failure reruns its whole bundle.
        failures: Share = knob("Events that fail").range("0", "1").slider("0", "0.01"),
        /// The events that succeed or fail together.
        bundle_size: u32 = knob("Bundle size").range("1", "1000000").slider("1", "10000"),
        /// How often each event is shuffled between workers.
        shuffles: f64 = knob("Shuffles of each event").range("0", "100").slider("0", "10").not_simulated(),
        /// The Pub/Sub subscriptions that each get every event. Publishing is billed once more.
        subscriptions: u32 = knob("Subscriptions").range("1", "10000").slider("1", "10").not_simulated(),
        /// The vCPUs of each worker.
        worker_vcpus: u32 = knob("Worker vCPUs").range("1", "96").slider("1", "16").not_simulated(),
        /// The memory of each worker.
        worker_memory: Size = knob("Worker memory").range("1GiB", "1024GiB").slider("1GiB", "128GiB"),
        /// The disk of each worker.
        worker_disk: Size = knob("Worker disk").range("0", "64TiB").slider("0", "1024GiB").not_simulated(),
        /// A new worker is paid for this long before it does any work.
        worker_startup: Time = knob("Worker start-up").range("0s", "1h").slider("0s", "15m"),
        /// Where the events end up.
        bigtable: Bigtable = knob("Bigtable"),
        /// The memory of a Memorystore Redis instance. Its tier's rate applies to all of it.
        redis: Option<Size> = knob("Redis").range("1GiB", "300GiB").or_low("none").not_simulated(),
        /// Standard has a replica.
        redis_tier: RedisTier = knob("Redis service").not_simulated(),
    }
}

settings! {
    pub struct Events {
        /// The events that a request publishes.
        events: f64 = knob("Events published").range("0", "10000000").slider("0", "100000").main(),
        /// The Bigtable rows that a request reads. It waits for them.
        bigtable_reads: f64 = knob("Bigtable rows read").range("0", "10000000").slider("0", "10000"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PipelineReport {
    pub events_a_second: f64,
    pub max_lag_ms: f64,
    pub allowed_lag_ms: f64,
    pub mean_busy_workers: f64,
    pub mean_paid_workers: f64,
    /// As billed, at each hour's peak.
    pub mean_bigtable_nodes: f64,
    /// The share of the span in which full windows stopped the work.
    pub out_of_memory_share: f64,
    /// A bundle of the batch failed four times, which ends the job.
    pub failed: bool,
}

impl Pipeline {
    pub(super) fn is_batch(&self) -> bool {
        self.mode == Mode::Batch
    }

    pub(super) fn check(&self) -> Result<(), Problem> {
        Problem::refuse_if(
            self.min_workers > self.max_workers,
            "pipeline.min_workers",
            "this cannot be over the max workers",
        )
    }

    fn redis_charge(&self, length: Time) -> Option<Charge> {
        let size = self.redis?.round_up_to(Size::GIB);
        let capacity = 1 + REDIS_TIERS.iter().filter(|largest| size > Size::mib(*largest * 1024)).count();
        Some(Charge::shared(
            format!("redis-{}-m{capacity}", self.redis_tier.name()),
            gib(size) * length.per(Time::HOUR),
        ))
    }
}

type InUse = Used<Pipeline, Events>;

pub(super) fn start(used: &InUse, workload: &Workload) -> Box<dyn Backend> {
    let of_request = |(layer, it): (usize, &Events)| {
        let items = items_a_request(workload, layer);
        Events { events: it.events * items, bigtable_reads: it.bigtable_reads * items }
    };
    Box::new(Flow::new(&used.settings, used.layers.iter().enumerate().map(of_request).collect()))
}

pub(super) fn charges(used: &InUse, workload: &Workload, usage: &Usage) -> Vec<Charge> {
    let (pipeline, mode) = (&used.settings, used.settings.mode.name());
    let (event_bytes, worker_hours) = (pipeline.event_size.0 as f64, usage.backend_total(total::PAID_MINUTES) / 60.0);
    let published_gib = |layer: usize| match used.layers[layer].events {
        0.0 => 0.0,
        events => (events * event_bytes).max(LEAST_PUBLISH_BYTES * events.min(1.0)) / Size::GIB.0 as f64,
    };
    let legs = if pipeline.is_batch() { 0 } else { 1 + pipeline.subscriptions };
    let shuffled = usage.backend_total(total::TRIES) * pipeline.shuffles * pipeline.event_size.per(Size::GIB);
    let charges = [
        Charge::new("pub-sub", for_all_that_ran(workload, usage, published_gib) * f64::from(legs)),
        Charge::new(format!("dataflow-{mode}-cpu"), worker_hours * f64::from(pipeline.worker_vcpus)),
        Charge::new("dataflow-memory", worker_hours * gib(pipeline.worker_memory)),
        Charge::new("dataflow-disk", worker_hours * gib(pipeline.worker_disk)),
        Charge::new(format!("dataflow-{mode}-shuffle"), shuffled),
    ];
    let bigtable = pipeline.bigtable.charges(usage.backend_total(total::NODE_HOURS), usage.length());
    charges.into_iter().chain(bigtable).chain(pipeline.redis_charge(usage.length())).collect()
}

pub(super) fn report(pipeline: &Pipeline, estimator: &Estimator) -> PipelineReport {
    let mean = |name, unit| mean_rate(estimator, name, unit);
    PipelineReport {
        events_a_second: mean(total::EVENTS, Time::SECOND),
        max_lag_ms: highest(estimator, gauge::LAG_SECONDS) * 1000.0,
        allowed_lag_ms: pipeline.max_lag.as_millis(),
        mean_busy_workers: mean(total::TRIES, Time::SECOND) / pipeline.worker_rate.per_second(),
        mean_paid_workers: mean(total::PAID_MINUTES, Time::MINUTE),
        mean_bigtable_nodes: mean(total::NODE_HOURS, Time::HOUR),
        out_of_memory_share: mean(total::FULL_MINUTES, Time::MINUTE),
        failed: mean(total::FAILURES, Time::SECOND) > 0.0,
    }
}
