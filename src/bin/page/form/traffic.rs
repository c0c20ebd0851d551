//! The traffic layers.

use leptos::prelude::*;
use tepid::scenario::{Document, Part};
use tepid::traffic::ShapeKind;

use super::Fields;
use super::control::Place;
use crate::import::{Import, RecordedNote};
use crate::widgets::sentence;

/// The others are folded away.
const COMMON_SHAPES: [ShapeKind; 5] =
    [ShapeKind::Poisson, ShapeKind::Daily, ShapeKind::Visits, ShapeKind::Bursts, ShapeKind::Spike];

#[component]
pub fn Traffic(place: Place) -> impl IntoView {
    let names = Memo::new(move |_| place.seen.with(Document::layer_names));
    let is_only = Memo::new(move |_| names.read().len() == 1);
    let import = Import::get();
    view! {
        <For each=move || names.get() key=Clone::clone let:name><Layer place name is_only /></For>
        <p class="message">{move || place.problem_at("traffic").map(|it| sentence(&it))}</p>
        <div class="row spread">
            <button
                class="link"
                disabled={move || names.read().len() >= tepid::scenario::MAX_LAYERS}
                on:click=move |_| place.state.edit(Document::add_layer)
            >"+ Add a layer"</button>
            <button class="link" on:click=move |_| import.show()>"Import your own…"</button>
        </div>
    }
}

#[component]
fn Layer(place: Place, name: String, is_only: Memo<bool>) -> impl IntoView {
    let (state, part, name) = (place.state, Part::Layer(name.clone()), StoredValue::new(name));
    let shape = Memo::new(move |_| place.seen.read().shape_of(&name.read_value()));
    let message = RwSignal::new(None);
    let rename = move |event| {
        let new = event_target_value(&event);
        state.edit(|document| message.set(document.rename_layer(&name.read_value(), new.trim()).err()));
    };
    let shows_all = RwSignal::new(false);
    let is_offered = move |kind: ShapeKind| match shows_all.get() {
        true => kind != ShapeKind::Recorded,
        false => is_only.get() && COMMON_SHAPES.contains(&kind),
    };
    let chip = move |&kind: &ShapeKind| {
        view! {
            <button
                title=kind.about()
                hidden=move || !is_offered(kind) && shape.get() != Some(kind)
                aria-pressed=move || (shape.get() == Some(kind)).to_string()
                on:click=move |_| state.edit(|document| document.reshape(&name.read_value(), kind))
            >{kind.label()}</button>
        }
    };
    view! {
        <div class="layer" class:boxed=move || !is_only.get() role="group" aria-label=format!("Layer {}", name.get_value())>
            <div class="row heading" hidden=is_only>
                <input type="text" aria-label="Layer name" prop:value=name.get_value() on:change=rename />
                <button
                    class="icon"
                    aria-label=format!("Remove the layer {}", name.get_value())
                    on:click=move |_| state.edit(|document| document.remove_layer(&name.read_value()))
                >"×"</button>
            </div>
            <p class="message">{move || message.get().map(|it| sentence(&it))}</p>
            <div class="chips">
                {ShapeKind::ALL.iter().map(chip).collect_view()}
                <button class="more" aria-expanded=move || shows_all.get().to_string() on:click=move |_| shows_all.update(|all| *all = !*all)>
                    {move || if shows_all.get() { "Fewer shapes" } else { "More shapes" }}
                </button>
            </div>
            <Show when=move || shape.get() == Some(ShapeKind::Recorded)><RecordedNote name /></Show>
            <Fields place parts=vec![part] />
        </div>
    }
}
