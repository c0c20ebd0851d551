//! What sits behind the instances. It takes one line until a scenario uses any of it.

use leptos::prelude::*;
use tepid::backend::BackendKind;
use tepid::scenario::{Document, Part};

use super::Fields;
use super::control::Place;
use crate::widgets::{Entry, Select, remove_button};

#[component]
pub fn Backends(place: Place) -> impl IntoView {
    let kinds = Memo::new(move |_| place.seen.with(Document::backend_kinds));
    let on_pick = move |name: String| {
        if let Some(&kind) = BackendKind::ALL.iter().find(|kind| kind.name() == name) {
            place.state.edit(|workspace| workspace.change(|document| document.add_backend(kind)));
        }
    };
    let entries = Signal::derive(move || {
        let absent = BackendKind::ALL.iter().filter(|kind| !kinds.read().contains(kind));
        absent.map(|kind| Entry::new(kind.name(), kind.label())).collect::<Vec<_>>()
    });
    view! {
        <For each=move || kinds.get() key=|kind| kind.name() let:kind><Backend place kind /></For>
        <div hidden=move || entries.read().is_empty()>
            <Select class="quiet add" label="Add a backend" prompt="+ Databases, pipeline, logs and network" entries on_pick />
        </div>
    }
}

#[component]
fn Backend(place: Place, kind: BackendKind) -> impl IntoView {
    let layers = Memo::new(move |_| place.seen.with(Document::layer_names));
    view! {
        <div class="boxed" role="group" aria-label=kind.label()>
            <div class="row">
                <strong class="name">{kind.label()}</strong>
                {remove_button(format!("Remove {}", kind.label()), move || place.state.edit(|workspace| workspace.remove_backend(kind)))}
            </div>
            <Fields place parts=vec![Part::Backend(kind)] />
            <For each=move || layers.get() key=Clone::clone let:layer>
                <p class="hint subheading">{format!("Each request of “{layer}”")}</p>
                <Fields place parts=vec![Part::Calls(kind, layer)] />
            </For>
        </div>
    }
}
