//! The traffic layers.

use leptos::prelude::*;
use tepid::scenario::{Document, Part};
use tepid::traffic::ShapeKind;
use tepid::workspace::Entry;

use super::Fields;
use super::control::Place;
use super::text::TextField;
use crate::import::{Import, RecordedNote};
use crate::widgets::{remove_button, sentence};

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
                on:click=move |_| place.state.edit(|workspace| workspace.change(Document::add_layer))
            >"+ Add a layer"</button>
            <button class="link" on:click=move |_| import.show()>"Import your own…"</button>
        </div>
    }
}

#[component]
fn Layer(place: Place, name: String, is_only: Memo<bool>) -> impl IntoView {
    let (state, part, name) = (place.state, Part::Layer(name.clone()), StoredValue::new(name));
    let shape = Memo::new(move |_| place.seen.read().shape_of(&name.read_value()));
    let path = format!("traffic.{}", name.read_value());
    let (name_input, message) = TextField::new(place.scope, path.clone(), Entry::Name, move || name.get_value())
        .with_message("Layer name".into(), format!("{path}:message"), move |text| {
            state.edit(|workspace| workspace.rename_layer(&name.get_value(), text))
        });
    let shows_all = RwSignal::new(false);
    let is_offered = move |kind: ShapeKind| match shows_all.get() {
        _ if kind == ShapeKind::Recorded => state.workspace.read().holds_a_recording(&name.read_value()),
        true => true,
        false => is_only.get() && COMMON_SHAPES.contains(&kind),
    };
    let chip = move |&kind: &ShapeKind| {
        view! {
            <button
                title=kind.about()
                hidden=move || !is_offered(kind) && shape.get() != Some(kind)
                aria-pressed=move || (shape.get() == Some(kind)).to_string()
                on:click=move |_| state.edit(|workspace| workspace.reshape(&name.read_value(), kind))
            >{kind.label()}</button>
        }
    };
    view! {
        <div class="layer" class:boxed=move || !is_only.get() role="group" aria-label=format!("Layer {}", name.get_value())>
            <div class="row heading" hidden=is_only>
                {name_input}
                {remove_button(format!("Remove the layer {}", name.get_value()), move || state.edit(|workspace| workspace.remove_layer(&name.get_value())))}
            </div>
            {message}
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
