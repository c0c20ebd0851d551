//! The one event loop. A platform takes part through [`Rules`] and a [`Scheduler`].
//!
//! Events at the same microsecond run in this order: instances (by slot), then timers, then arrivals (by layer,
//! with pings last). So a finish comes before an arrival.

mod agenda;
mod backend;
mod bucket;
mod census;
mod engine;
mod feeders;
mod fleet;
mod histogram;
mod instance;
mod lanes;
mod load;
mod meters;
mod pool;
mod processor;
mod recorder;
mod run;
mod sampling;
mod scheduler;
mod series;
mod tournament;
mod workload;

pub use backend::{Backend, Call, Readings, Wait};
pub use bucket::TokenBucket;
pub use engine::{Simulation, simulation};
pub use fleet::Fleet;
pub use histogram::{Band, Causes, Histogram};
pub use instance::{Instance, Phase, Role, Slot};
pub use lanes::Lane;
pub use load::{Load, LoadSampler, ServiceTime};
pub use meters::{Day, Meter, Metering, Rounding, Usage};
pub use recorder::{Counts, Drained, LayerTally};
pub use run::{Outcome, Run};
pub use sampling::{Sampled, Sampler, Sampling};
pub use scheduler::{MAX_INSTANCES, Pending, Rules, Scheduler};
pub use series::{Column, Series};
pub use workload::{App, Cron, Layer, Requests, Warm, Workload};
