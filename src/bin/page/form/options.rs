//! The options being compared, each with the settings that it changes.

use leptos::prelude::*;
use serde_json::{Value, json};
use tepid::scenario::{Document, Field, MAX_OPTIONS, Part, Scope, Variant};
use tepid::units::Time;
use tepid::workspace;

use super::control::Place;
use super::text::TextField;
use super::{PlatformSelect, controls, knob_entry};
use crate::browser::after;
use crate::chart::Swatch;
use crate::later::Later;
use crate::state::State;
use crate::widgets::{Entry, Select, remove_button, sentence};

/// The knobs that an option may change, in the order of the menu.
fn changeable(document: &Document) -> Vec<Field> {
    let first = [Part::Warm, Part::Platform, Part::App];
    let is_later = |part: &Part| !first.contains(part) && !matches!(part, Part::Target | Part::General);
    let later: Vec<_> = document.parts().into_iter().filter(is_later).collect();
    first.iter().chain(&later).flat_map(|part| document.fields(part)).filter(|field| field.applies).collect()
}

#[component]
pub fn Options() -> impl IntoView {
    let state = State::get();
    let count = Memo::new(move |_| state.options.read().len());
    // A scenario that cannot be compared is not valid, and says so itself.
    let compare = move |_| state.edit(|workspace| workspace.change(|document| drop(document.compare_strategies())));
    view! {
        <For each=move || 0..count.get() key=|index| *index let:index><OptionCard index /></For>
        <button class="link" disabled={move || count.get() >= MAX_OPTIONS} on:click=move |_| state.edit(|workspace| workspace.add_option(Variant::new("New option", Value::Null)))>
            {move || if count.get() < MAX_OPTIONS { "+ Add an option".into() } else { format!("{MAX_OPTIONS} options are the most") }}
        </button>
        <div class="pair">
            <button on:click=compare>"Compare strategies"</button>
            {expect_context::<Later>().compare_platforms()}
        </div>
    }
}

#[component]
fn OptionCard(index: usize) -> impl IntoView {
    let place = Place::new(Scope::Option(index));
    let state = place.state;
    let variant = Memo::new(move |_| state.options.read().get(index).cloned().unwrap_or_default());
    let all = Memo::new(move |_| place.seen.with(Document::all_fields));
    let changed =
        move || all.get().into_iter().filter(|field| variant.read().value_at(&field.path).is_some()).collect();
    let moves = Memo::new(move |_| variant.read().covering("platform.kind").is_some());
    // Paths with no control of their own, such as rates and mistakes, can still be seen and taken out.
    let others = move || {
        let has_control = |path: &String| {
            all.read().iter().any(|it| variant.read().covering(&it.path).is_some_and(|(key, _)| key == path))
        };
        let row = |(path, value): (String, Value)| {
            let (label, text) = (format!("Stop changing {path}"), format!("{path}: {value}"));
            let stop = move |variants: &mut Vec<Variant>| drop(variants[index].set.shift_remove(&path));
            let remove = move || state.edit(|workspace| workspace.change(|document| document.edit_variants(&stop)));
            view! { <div class="row"><code>{text}</code>{remove_button(label, remove)}</div> }
        };
        variant
            .get()
            .set
            .into_iter()
            .filter(|(path, value)| value.is_null() || !has_control(path))
            .map(row)
            .collect_view()
    };
    let (name_input, message) =
        TextField::new(place.scope, String::new(), workspace::Entry::Name, move || variant.read().name.clone())
            .with_message("Option name".into(), format!("options.{index}:message"), move |text| {
                state.edit(|workspace| workspace.rename_option(index, text));
            });
    let remove =
        remove_button(Signal::derive(move || format!("Remove the option {}", variant.read().name)), move || {
            state.edit(|workspace| workspace.remove_option(index));
        });
    // An option's colour is that of its place among those that run.
    let standing = Memo::new(move |_| {
        let plan = state.plan.read();
        let refusals = plan.as_ref().map_or(&[][..], |plan| &plan.refusals);
        let own = refusals.iter().find(|refusal| refusal.position == index);
        own.map_or(Ok(index - refusals.iter().filter(|it| it.position < index).count()), |it| Err(it.reason.clone()))
    });
    view! {
        <div class="option" role="group" aria-label=move || format!("Option {}", variant.read().name)>
            <div class="row heading">
                {move || standing.get().ok().map(|option| view! { <Swatch option /> })}
                {name_input}
                <AddChange place variant />
                {remove}
            </div>
            {message}
            <p class="message">{move || standing.get().err().map(|reason| format!("Cannot run. {}", sentence(&reason)))}</p>
            <Show when=move || moves.get()><PlatformSelect place /></Show>
            {controls(place, changed)}
            {others}
        </div>
    }
}

/// A menu of the settings that the option does not change yet.
#[component]
fn AddChange(place: Place, variant: Memo<Variant>) -> impl IntoView {
    const OTHER_PLATFORM: &str = "platform.kind";
    let unchanged = |seen: &Document, variant: &Variant| {
        let mut entries: Vec<_> = changeable(seen).iter().map(knob_entry).collect();
        if let Some(at) = entries.iter().position(|entry| entry.value.starts_with("platform.")) {
            entries.insert(
                at,
                Entry { group: entries[at].group.clone(), ..Entry::new(OTHER_PLATFORM, "Another platform") },
            );
        }
        entries.retain(|entry| variant.value_at(&entry.value).is_none());
        entries
    };
    // These menus are most of the form's elements, so each is filled in a task of its own.
    let entries = RwSignal::new(Vec::new());
    Effect::new(move || {
        let (seen, variant) = (place.seen.get(), variant.get());
        after(Time::ZERO, move || drop(entries.try_set(unchanged(&seen, &variant))));
    });
    let on_pick = move |path: String| {
        let seen = place.seen.get_untracked();
        let current = |field: Field| field.value(seen.get(&path));
        let value = seen.all_fields().into_iter().find(|field| field.path == path).map(current);
        place.state.edit(|workspace| match (value, seen.platform_kind()) {
            (Some(value), _) => workspace.set(place.scope, &path, value),
            (None, Ok(kind)) => workspace.set(place.scope, OTHER_PLATFORM, json!(kind.name())),
            (None, Err(_)) => {}
        });
    };
    let label = Signal::derive(move || format!("Change a setting in {}", variant.read().name));
    view! { <Select class="quiet add" label prompt="+ setting" entries on_pick /> }
}
