//! A Bigtable cluster, sized for headroom in both CPU and storage.

use crate::knob::{Knob, knob};
use crate::pricing::{Charge, gib};
use crate::units::{Share, Size, Time};
use crate::{choices, settings};

choices! {
    pub enum Storage {
        Ssd = "ssd" => "SSD",
        Hdd = "hdd" => "HDD",
    }
}

choices! {
    pub enum Reads {
        Point = "point" => "Point reads",
        Scan = "scan" => "Scans",
    }
}

/// What one node does at full CPU, by Google's performance page. Rows are of 1 KiB.
struct Node {
    reads_a_second: f64,
    writes_a_second: f64,
    scanned_bytes_a_second: f64,
    holds: Size,
    /// Assumed: how long a read takes. SSD is up to ten times as fast as HDD.
    seek: Time,
}

impl Storage {
    fn node(self) -> Node {
        match self {
            Self::Ssd => Node {
                reads_a_second: 17e3,
                writes_a_second: 14e3,
                scanned_bytes_a_second: 220e6,
                holds: Size::mib(5 << 20),
                seek: Time(6000),
            },
            Self::Hdd => Node {
                reads_a_second: 500.0,
                writes_a_second: 10e3,
                scanned_bytes_a_second: 180e6,
                holds: Size::mib(16 << 20),
                seek: Time(60_000),
            },
        }
    }
}

const fn of_cluster(label: &'static str) -> Knob {
    knob(label).when("storage", &["ssd", "hdd"])
}

settings! {
    pub struct Bigtable {
        /// HDD holds more for less, but a node does 500 point reads a second against SSD's 17,000.
        storage: Option<Storage> = knob("Bigtable").or_low("none").main(),
        /// The data in the cluster. Old rows are taken to expire as new ones arrive.
        stored: Size = of_cluster("Data in Bigtable").range("0", "10240TiB").slider("0", "4096GiB"),
        /// The rows written for each event.
        writes: f64 = of_cluster("Rows written an event").range("0", "1000").slider("0", "10"),
        /// Point reads are quick but each costs CPU. A scan takes its rows in one sweep.
        reads: Reads = of_cluster("Rows are read by"),
        /// Nodes are added to keep CPU use under this.
        cpu_target: Share = of_cluster("Bigtable CPU target").range("0.1", "1"),
        /// Nodes are added to keep their storage under this share of the limit.
        storage_target: Share = of_cluster("Bigtable storage target").range("0.1", "1"),
        /// The fewest nodes.
        min_nodes: u32 = of_cluster("Min nodes").range("1", "10000").slider("1", "50"),
    }
}

impl Bigtable {
    /// The node-seconds that reading `rows` takes, and how long the reader waits. Point reads go out together.
    pub(super) fn read(&self, rows: f64, row_size: Size) -> (f64, Time) {
        let Some(node) = self.storage.filter(|_| rows > 0.0).map(Storage::node) else { return (0.0, Time::ZERO) };
        let sweep = rows * row_size.0 as f64 / node.scanned_bytes_a_second;
        match self.reads {
            Reads::Point => (rows * kibibytes(row_size) / node.reads_a_second, node.seek),
            Reads::Scan => (1.0 / node.reads_a_second + sweep, node.seek + Time::from_seconds(sweep)),
        }
    }

    /// The nodes for a minute in which `events` are written and reads take `read_seconds`.
    pub(super) fn nodes(&self, events: f64, row_size: Size, read_seconds: f64) -> f64 {
        let Some(node) = self.storage.map(Storage::node) else { return 0.0 };
        let busy = (events * self.writes * kibibytes(row_size) / node.writes_a_second + read_seconds) / 60.0;
        let wanted = (busy / self.cpu_target.0).max(self.stored.per(node.holds) / self.storage_target.0);
        (wanted - 1e-9).ceil().max(self.min_nodes.into())
    }

    pub(super) fn charges(&self, node_hours: f64, length: Time) -> Vec<Charge> {
        let stored = gib(self.stored) * length.per(Time::MONTH);
        let charges = |storage: Storage| {
            vec![
                Charge::new("bigtable-nodes", node_hours),
                Charge::shared(format!("bigtable-{}", storage.name()), stored),
            ]
        };
        self.storage.map(charges).unwrap_or_default()
    }
}

/// A smaller row costs as much as one of 1 KiB.
fn kibibytes(row: Size) -> f64 {
    row.per(Size(1024)).max(1.0)
}
