//! Where an author puts an embed together.

use leptos::html;
use leptos::prelude::*;
use tepid::scenario::view::{Embed, Panel, Theme};

use super::embed_preview::Outcome;
use crate::embed::Movable;
use crate::state::State;
use crate::widgets::Dialog;

fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    match list.iter().position(|it| *it == item) {
        Some(index) => drop(list.remove(index)),
        None => list.push(item),
    }
}

fn choice(
    kind: &'static str,
    label: String,
    is_on: Signal<bool>,
    is_fixed: Signal<bool>,
    flip: Callback<()>,
) -> AnyView {
    view! {
        <label><input type=kind name=kind prop:checked=is_on disabled=is_fixed on:change=move |_| flip.run(()) />{label}</label>
    }
    .into_any()
}

#[component]
pub fn EmbedDialog() -> impl IntoView {
    let (state, dialog) = (State::get(), NodeRef::<html::Dialog>::new());
    let (is_open, embed) = (RwSignal::new(false), RwSignal::new(Embed::default()));
    let open = move |_| {
        let movable = state.document.with_untracked(Movable::all);
        embed.update(|embed| {
            // Sliders that were chosen for another scenario are of no use.
            if embed.knobs.is_empty() || !embed.knobs.iter().all(|id| movable.iter().any(|knob| knob.id == *id)) {
                embed.knobs = state.document.with_untracked(Movable::first_sliders);
            }
        });
        is_open.set(true);
        dialog.get_untracked().map(|dialog| dialog.show_modal());
    };
    view! {
        <button disabled=move || state.broken_link.read().is_some() || state.plan.read().is_err() on:click=open>"Embed"</button>
        <Dialog node=dialog title="Embed this scenario" class="embedder" on_dismiss=move || is_open.set(false)>
            <Show when=move || is_open.get()><div class="columns"><Choices embed /><Outcome embed /></div></Show>
        </Dialog>
    }
}

#[component]
fn Choices(embed: RwSignal<Embed>) -> impl IntoView {
    let panel = move |&panel: &Panel| {
        let is_on = Signal::derive(move || embed.read().panels.contains(&panel));
        let is_last = Signal::derive(move || embed.read().panels == [panel]);
        let flip = Callback::new(move |()| embed.update(|embed| toggle(&mut embed.panels, panel)));
        choice("checkbox", panel.label().into(), is_on, is_last, flip)
    };
    let knob = move |knob: Movable| {
        let id = StoredValue::new(knob.id.clone());
        let is_on = Signal::derive(move || embed.read().knobs.contains(&id.read_value()));
        let flip = Callback::new(move |()| embed.update(|embed| toggle(&mut embed.knobs, id.get_value())));
        choice("checkbox", knob.label(), is_on, false.into(), flip)
    };
    let theme = move |&theme: &Theme| {
        let flip = Callback::new(move |()| embed.update(|embed| embed.theme = theme));
        choice("radio", theme.label().into(), Signal::derive(move || embed.read().theme == theme), false.into(), flip)
    };
    let is_likely = |knob: &Movable| knob.is_written || embed.read_untracked().knobs.contains(&knob.id);
    let (likely, others): (Vec<_>, Vec<_>) =
        State::get().document.with_untracked(Movable::all).into_iter().partition(is_likely);
    view! {
        <div class="choices">
            <fieldset><legend>"Show"</legend>{Panel::ALL.iter().map(panel).collect_view()}</fieldset>
            <fieldset>
                <legend>"Readers may move"</legend>
                {likely.into_iter().map(knob).collect_view()}
                <details><summary>"Other settings"</summary>{others.into_iter().map(knob).collect_view()}</details>
            </fieldset>
            <fieldset><legend>"Theme"</legend>{Theme::ALL.iter().map(theme).collect_view()}</fieldset>
        </div>
    }
}
