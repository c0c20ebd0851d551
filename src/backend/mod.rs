//! What requests call or feed. Each backend has a section of its own, and knobs on every traffic layer.

mod database;
mod datastore;
mod network;
mod pipeline;

pub use database::DatabaseReport;
pub use datastore::DatastoreReport;
pub use pipeline::PipelineReport;
use serde::{Deserialize, Serialize};

use self::database::{Database, Rows};
use self::datastore::{Datastore, Operations};
use self::network::{LayerVolumes, Network};
use self::pipeline::{Events, Pipeline};
use crate::choices;
use crate::knob::{Knob, Problem, Section, Settings};
use crate::platform::Services;
use crate::pricing::{Charge, Decimal};
use crate::sim::{Backend, LayerTally, Outcome, Usage, Workload};
use crate::traffic::Shape;
use crate::units::decimal;

/// The names of the levels that backends chart.
pub mod gauge {
    pub const HOT_WAIT_SECONDS: &str = "hot-wait";
    pub const DATABASE_CLIENTS: &str = "database-clients";
    pub const LAG_SECONDS: &str = "lag";
    pub const BUSY_WORKERS: &str = "busy-workers";
    pub const PAID_WORKERS: &str = "paid-workers";
    pub const BIGTABLE_NODES: &str = "bigtable-nodes";
}

choices! {
    pub enum BackendKind {
        Datastore = "datastore" => "Datastore or Firestore",
        Database = "database" => "Shared database",
        Pipeline = "pipeline" => "Streaming pipeline",
        Network = "network" => "Logs and network",
    }
}

impl BackendKind {
    /// Those of its own section.
    pub fn knobs(self) -> &'static [Knob] {
        match self {
            Self::Datastore => Datastore::KNOBS,
            Self::Database => Database::KNOBS,
            Self::Pipeline => Pipeline::KNOBS,
            Self::Network => Network::KNOBS,
        }
    }

    /// Those that say what a layer's requests do with it.
    pub fn layer_knobs(self) -> &'static [Knob] {
        match self {
            Self::Datastore => Operations::KNOBS,
            Self::Database => Rows::KNOBS,
            Self::Pipeline => Events::KNOBS,
            Self::Network => LayerVolumes::KNOBS,
        }
    }

    /// A scenario has a backend if it writes its section, or any of its knobs on a layer.
    pub fn is_in(self, scenario: &serde_json::Value) -> bool {
        let uses = |layer: &serde_json::Value| self.layer_knobs().iter().any(|knob| !layer[knob.key].is_null());
        scenario[self.name()] != "none"
            && (!scenario[self.name()].is_null() || scenario["traffic"].as_array().into_iter().flatten().any(uses))
    }
}

/// A backend's settings, and each layer's use of it.
#[derive(Clone, Debug)]
struct Used<S, L> {
    settings: S,
    layers: Vec<L>,
}

impl<S: Settings, L: Settings> Used<S, L> {
    fn read(
        kind: BackendKind,
        used: &[BackendKind],
        root: &Section,
        layers: &[Section],
    ) -> Result<Option<Self>, Problem> {
        if !used.contains(&kind) {
            return Ok(None);
        }
        let layers = layers.iter().map(L::read_knobs).collect::<Result<_, _>>()?;
        Ok(Some(Self { settings: root.child(kind.name())?.read()?, layers }))
    }
}

#[derive(Clone, Debug)]
pub struct Backends {
    pub kinds: Vec<BackendKind>,
    datastore: Option<Used<Datastore, Operations>>,
    database: Option<Used<Database, Rows>>,
    pipeline: Option<Used<Pipeline, Events>>,
    network: Option<Used<Network, LayerVolumes>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BackendReports {
    pub datastore: Option<DatastoreReport>,
    pub database: Option<DatabaseReport>,
    pub pipeline: Option<PipelineReport>,
}

/// What a backend's knobs are counted for: a request, or each item of a backlog's batch.
fn items_a_request(workload: &Workload, layer: usize) -> f64 {
    match &workload.layers[layer].shape {
        Shape::Backlog(backlog) => backlog.batch.min(backlog.items).into(),
        _ => 1.0,
    }
}

/// For each day, the sum over layers of `each(layer)` for every request or item that ran.
fn daily(workload: &Workload, usage: &Usage, each: impl Fn(usize) -> f64) -> Vec<Decimal> {
    let amounts: Vec<f64> =
        (0..workload.layers.len()).map(|layer| each(layer) * items_a_request(workload, layer)).collect();
    let of_day = |ran: &[u64]| ran.iter().zip(&amounts).map(|(count, amount)| *count as f64 * amount).sum();
    usage.days.iter().map(|day| decimal(of_day(&day.ran))).collect()
}

impl Backends {
    pub fn read(kinds: Vec<BackendKind>, root: &Section, layers: &[Section]) -> Result<Self, Problem> {
        Ok(Self {
            datastore: Used::read(BackendKind::Datastore, &kinds, root, layers)?,
            database: Used::read(BackendKind::Database, &kinds, root, layers)?,
            pipeline: Used::read(BackendKind::Pipeline, &kinds, root, layers)?,
            network: Used::read(BackendKind::Network, &kinds, root, layers)?,
            kinds,
        })
    }

    pub fn check(&self) -> Result<(), Problem> {
        self.pipeline.as_ref().map_or(Ok(()), |pipeline| pipeline.settings.check())
    }

    /// A replay of history happens once.
    pub fn is_one_off(&self) -> bool {
        self.pipeline.as_ref().is_some_and(|pipeline| pipeline.settings.is_batch())
    }

    /// A pipeline's lag builds up without limit.
    pub fn can_fall_behind(&self) -> bool {
        self.pipeline.is_some()
    }

    pub fn start(&self, workload: &Workload) -> Vec<Box<dyn Backend>> {
        let started = [
            self.datastore.as_ref().map(|it| datastore::start(it, workload)),
            self.database.as_ref().map(|it| database::start(it, workload)),
            self.pipeline.as_ref().map(|it| pipeline::start(it, workload)),
        ];
        started.into_iter().flatten().collect()
    }

    pub fn charges(
        &self,
        workload: &Workload,
        usage: &Usage,
        layers: &[LayerTally],
        services: &Services,
    ) -> Vec<Charge> {
        let charges = [
            self.datastore.as_ref().map(|it| datastore::charges(it, workload, usage, services)),
            self.database.as_ref().map(|it| it.settings.charges(workload.span)),
            self.pipeline.as_ref().map(|it| pipeline::charges(it, workload, usage)),
            self.network.as_ref().map(|it| network::charges(it, workload, usage, services)),
        ];
        charges.into_iter().flatten().flatten().chain(network::task_queue_charge(workload, layers, services)).collect()
    }

    pub fn reports(&self, workload: &Workload, outcome: &Outcome, services: &Services) -> BackendReports {
        BackendReports {
            datastore: self.datastore.as_ref().map(|it| datastore::report(it, workload, &outcome.usage, services)),
            database: self.database.as_ref().map(|_| database::report(workload, outcome)),
            pipeline: self.pipeline.as_ref().map(|it| pipeline::report(&it.settings, workload, outcome)),
        }
    }
}
