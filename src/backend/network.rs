//! What is billed by volume for each request: logs, traffic and task-queue operations. None of it takes time.

use super::{Used, for_all_that_ran};
use crate::knob::{Knob, knob};
use crate::platform::Services;
use crate::pricing::{Charge, gib};
use crate::sim::{Layer, LayerTally, Usage, Workload};
use crate::traffic::Shape;
use crate::units::Size;
use crate::{choices, settings};

choices! {
    pub enum Distance {
        Zones = "zones" => "Between zones",
        Regions = "regions" => "Between regions",
    }
}

const fn volume(label: &'static str) -> Knob {
    knob(label).range("0", "10GiB").slider("0", "2MiB").not_simulated()
}

settings! {
    pub struct Network {
        /// What each request logs, with the platform's own lines. Pings log this much too.
        log: Size = volume("Logs a request").slider("0", "256KiB").main(),
        /// What each user request sends out to the internet.
        response: Size = volume("Response size").main(),
        /// What each request takes in. Only App Engine in 2011 charged for it.
        upload: Size = volume("Upload size"),
        /// What each request exchanges with other services in the same cloud.
        transfer: Size = volume("Transfer between services"),
        /// How far that transfer goes. Within one zone it is free, so leave it at zero.
        distance: Distance = knob("Transfer goes").not_simulated(),
    }
}

settings! {
    pub struct LayerVolumes {
        /// What these requests log, if it differs from the rest.
        log: Option<Size> = volume("Logs a request").or_low("the same"),
        /// What these requests send out to the internet. Background work sends nothing unless this is set.
        response: Option<Size> = volume("Response size").or_low("the same"),
        /// What these requests take in, if it differs from the rest.
        upload: Option<Size> = volume("Upload size").or_low("the same"),
        /// What these requests exchange with other services, if it differs from the rest.
        transfer: Option<Size> = volume("Transfer between services").or_low("the same"),
    }
}

pub(super) fn charges(
    used: &Used<Network, LayerVolumes>,
    workload: &Workload,
    usage: &Usage,
    services: &Services,
) -> Vec<Charge> {
    let (all, layers) = (&used.settings, &used.layers);
    let charge = |price: &str, size: &dyn Fn(usize) -> Size| {
        Charge::new(price, for_all_that_ran(workload, usage, |layer| gib(size(layer))))
    };
    let response = |layer: usize| if workload.layers[layer].requests.background { Size(0) } else { all.response };
    let logs = services.logs.map(|price| {
        let mut charge = charge(price, &|layer| layers[layer].log.unwrap_or(all.log));
        charge.quantity += gib(all.log) * usage.pings() as f64;
        charge
    });
    let transfer = services.transfer.map(|prices| prices[all.distance as usize]);
    let charges = [
        logs,
        Some(charge(services.egress, &|layer| layers[layer].response.unwrap_or(response(layer)))),
        services.ingress.map(|price| charge(price, &|layer| layers[layer].upload.unwrap_or(all.upload))),
        transfer.map(|price| charge(price, &|layer| layers[layer].transfer.unwrap_or(all.transfer))),
    ];
    charges.into_iter().flatten().collect()
}

/// Adding a task is one operation, and each try at it is one or more.
pub(super) fn task_queue_charge(workload: &Workload, usage: &Usage, services: &Services) -> Option<Charge> {
    let (price, operations_a_try) = services.task_queue?;
    let operations = |(layer, tally): (&Layer, &LayerTally)| match layer.shape {
        Shape::FanOut(_) => tally.tasks_added + tally.counts.arrived * operations_a_try,
        _ => 0,
    };
    Some(Charge::new(price, workload.layers.iter().zip(&usage.layers).map(operations).sum::<u64>() as f64))
}
