//! Datastore and Firestore: operations that are billed and take time, and one hot entity.

mod counter;
mod operations;

pub use operations::Operations;
use serde::{Deserialize, Serialize};

use self::counter::{Counter, RETRIES, WRITES};
use self::operations::Billed;
use super::{Used, for_all_that_ran, items_a_request, mean_rate};
use crate::knob::knob;
use crate::platform::Services;
use crate::pricing::{Charge, gib};
use crate::sim::{Backend, Estimator, Usage, Workload};
use crate::units::{Size, Time};
use crate::{choices, settings};

choices! {
    pub enum Rules {
        Firestore = "firestore" => "Firestore",
        DatastoreMode = "datastore-mode" => "Datastore mode",
        Of2011 = "2011" => "Datastore in 2011",
    }
}

choices! {
    pub enum Location {
        Region = "region" => "One region",
        MultiRegion = "multi-region" => "Multi-region",
    }
}

settings! {
    pub struct Datastore {
        /// The data stored, indexes included.
        stored: Size = knob("Data stored").range("0", "1024TiB").slider("0", "1024GiB").main().not_simulated(),
        /// How calls are counted and priced. The default is 2011's on that platform, and otherwise Firestore's.
        rules: Option<Rules> = knob("Billing rules").or_low("default").not_simulated(),
        /// One region is us-central1; multi-region is nam5, at about twice the price.
        location: Location = knob("Location").not_simulated(),
        /// How long a get, or the round trip of a query, holds the request.
        read_time: Time = knob("Time for a read").range("0s", "1m").slider("1ms", "500ms"),
        /// The further time for each entity that a query returns, skips or counts.
        entity_time: Time = knob("Time for each entity").range("0s", "1s").slider("0s", "20ms"),
        /// How long a put or a delete holds the request.
        write_time: Time = knob("Time for a write").range("0s", "1m").slider("1ms", "1s"),
        /// The hot entity is split into this many. Each takes writes by itself, and all are read for the total.
        shards: u32 = knob("Shards of the hot entity").range("1", "10000").slider("1", "200"),
        /// How long a transaction holds a shard, which takes one at a time.
        transaction_time: Time = knob("Time for a transaction").range("1ms", "1m").slider("10ms", "2s"),
        /// A transaction that cannot begin within this time fails, and is tried again on a random shard.
        transaction_timeout: Time = knob("Transaction timeout").range("1ms", "10m").slider("100ms", "1m"),
        /// After this many retries the request fails.
        transaction_retries: u32 = knob("Transaction retries").range("0", "20"),
    }
}

/// Operations as they are billed, over the span.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatastoreReport {
    pub reads: f64,
    pub writes: f64,
    pub deletes: f64,
    pub small_operations: f64,
    /// Transactions committed on the hot entity, a second.
    pub hot_writes_a_second: f64,
    pub hot_retries: f64,
}

type InUse = Used<Datastore, Operations>;

pub(super) fn start(used: &InUse, workload: &Workload) -> Box<dyn Backend> {
    let demand = |(layer, operations): (usize, &Operations)| {
        let items = items_a_request(workload, layer);
        (operations.time(&used.settings).scaled(items), operations.hot_writes * items)
    };
    let random = workload.window_key("datastore").stream();
    Box::new(Counter::new(&used.settings, used.layers.iter().enumerate().map(demand).collect(), random))
}

fn rules(used: &InUse, services: &Services) -> Rules {
    used.settings.rules.unwrap_or(if services.datastore_2011.is_some() { Rules::Of2011 } else { Rules::Firestore })
}

/// One kind of billed operation.
fn billed(used: &InUse, workload: &Workload, usage: &Usage, rules: Rules, kind: fn(Billed) -> f64) -> f64 {
    let ordinary = for_all_that_ran(workload, usage, |it| kind(used.layers[it].billed(rules, used.settings.shards)));
    ordinary + kind(Billed::of_transactions(usage.backend_total(WRITES), usage.backend_total(RETRIES)))
}

pub(super) fn charges(used: &InUse, workload: &Workload, usage: &Usage, services: &Services) -> Vec<Charge> {
    let rules = rules(used, services);
    let charge = |price: String, kind| Charge::new(price, billed(used, workload, usage, rules, kind));
    let stored = |unit| gib(used.settings.stored) * usage.length().per(unit);
    if rules != Rules::Of2011 {
        let place = if used.settings.location == Location::MultiRegion { "-multi-region" } else { "" };
        return vec![
            charge(format!("firestore-reads{place}"), |it| it.reads),
            charge(format!("firestore-writes{place}"), |it| it.writes),
            charge(format!("firestore-deletes{place}"), |it| it.deletes),
            Charge::shared(format!("firestore-storage{place}"), stored(Time::MONTH)),
        ];
    }
    let (storage, bills_operations) = services.datastore_2011.unwrap_or(("datastore-2011-storage", true));
    let operations = [
        charge("datastore-2011-reads".into(), |it| it.reads),
        charge("datastore-2011-writes".into(), |it| it.writes),
        charge("datastore-2011-small".into(), |it| it.small),
    ];
    operations.into_iter().filter(|_| bills_operations).chain([Charge::shared(storage, stored(Time::DAY))]).collect()
}

pub(super) fn report(
    used: &InUse,
    workload: &Workload,
    estimator: &Estimator,
    laps: f64,
    services: &Services,
) -> DatastoreReport {
    let total = |kind| laps * estimator.total(&|usage| billed(used, workload, usage, rules(used, services), kind));
    DatastoreReport {
        reads: total(|it| it.reads),
        writes: total(|it| it.writes),
        deletes: total(|it| it.deletes),
        small_operations: total(|it| it.small),
        hot_writes_a_second: mean_rate(estimator, WRITES, Time::SECOND),
        hot_retries: laps * estimator.total(&|usage| usage.backend_total(RETRIES)),
    }
}
