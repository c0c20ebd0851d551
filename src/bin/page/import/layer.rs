//! Says what an imported layer holds, and whether its exact times are in use.

use leptos::prelude::*;
use tepid::scenario::Scenario;
use tepid::traffic::Shape;
use tepid::units::{grouped, percent};

use super::Import;

#[component]
pub fn RecordedNote(name: StoredValue<String>) -> impl IntoView {
    let import = Import::get();
    let describe = move || {
        let scenario = Scenario::read(&import.state.plan.get().ok()?.document).ok()?;
        let layer = scenario.options[0].workload.layers.iter().find(|layer| layer.name == *name.read_value())?;
        let Shape::Recorded(recorded) = &layer.shape else { return None };
        let (requests, length) = (grouped(recorded.profile.requests() as f64), recorded.profile.length().rounded());
        let source = match (recorded.replayed(), &recorded.trace) {
            (Some(trace), _) if import.unkept.get() => {
                format!("from their {}. This browser would not store them: save the scenario", trace.contents())
            }
            (Some(trace), _) => format!("from their {}. A link holds only their compact profile", trace.contents()),
            (None, Some(trace)) if recorded.exact => {
                format!("from their compact profile. Drop {} here to replay them as imported", trace.file)
            }
            (None, _) => "from their compact profile".to_owned(),
        };
        let simulated = import.state.with_results(|results| {
            let report = results.answer.options.first()?;
            let share = report.layers.iter().find(|it| it.name == layer.name)?.requests.cold_share;
            Some(format!("; {} in “{}”", percent(share), report.name))
        });
        let cold = recorded
            .cold_share
            .map(|share| format!(" Cold: {} in the log{}.", percent(share.0), simulated.unwrap_or_default()));
        Some(format!("{requests} requests in {length}, {source}.{}", cold.unwrap_or_default()))
    };
    view! { <p class="help recorded">{describe}</p> }
}
