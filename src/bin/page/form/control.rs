//! One knob: its label, its input, its help and its message.

use leptos::prelude::*;
use serde_json::{Value, json};
use tepid::knob::{Kind, text_of};
use tepid::scenario::{Document, Field, Scope};

use super::{curve, distribution, quantity};
use crate::state::State;
use crate::widgets::{Entry, Select, sentence};

/// The base or one option, with the document as it looks from there.
#[derive(Clone, Copy)]
pub struct Place {
    pub state: State,
    pub scope: Scope,
    pub seen: Memo<Document>,
}

impl Place {
    pub fn new(scope: Scope) -> Self {
        let state = State::get();
        Self { state, scope, seen: Memo::new(move |_| state.document.with(|document| document.seen_by(scope))) }
    }

    /// A problem belongs to an option if the option sets the path, and otherwise to the base.
    pub fn problem_at(self, path: &str) -> Option<String> {
        let problem = self.state.problem().filter(|problem| problem.path == path)?;
        let option = problem.option.as_ref().map(|(index, _)| Scope::Option(*index));
        let sets_it =
            |scope: &Scope| self.state.document.read().variant(*scope).is_some_and(|it| it.value_at(path).is_some());
        (option.filter(sets_it).unwrap_or(Scope::Base) == self.scope).then_some(problem.message)
    }
}

/// What an input needs to show a knob's value and to change it.
#[derive(Clone, Copy)]
pub struct Binding {
    place: Place,
    pub field: StoredValue<Field>,
    pub value: Memo<Value>,
    pub message: Memo<Option<String>>,
    pub shows_help: RwSignal<bool>,
}

impl Binding {
    pub fn knob(self) -> &'static tepid::knob::Knob {
        self.field.read_value().knob
    }

    pub fn id(self) -> String {
        match (self.place.scope, &self.field.read_value().path) {
            (Scope::Base, path) => path.clone(),
            (Scope::Option(index), path) => format!("options.{index}.{path}"),
        }
    }

    fn message_id(self) -> String {
        format!("{}:message", self.id())
    }

    /// Null goes back to the default.
    pub fn set(self, value: Value) {
        let path = self.field.read_value().path.clone();
        self.place.state.edit_with(&self.id(), |document| document.edit(self.place.scope, &path, value));
    }

    /// A text field that shows `text` and commits on Enter or on leaving it.
    pub fn text_input(
        self,
        label: Option<String>,
        text: impl Fn() -> String + Copy + Send + Sync + 'static,
        commit: impl Fn(String) + 'static,
    ) -> AnyView {
        let on_change = move |event| {
            commit(event_target_value(&event).trim().into());
            // What was typed may mean the value that is there already.
            event_target::<web_sys::HtmlInputElement>(&event).set_value(&untrack(text));
        };
        view! {
            <input
                type="text"
                id=label.is_none().then(|| self.id())
                aria-label=label
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                aria-invalid=move || self.message.read().is_some().to_string()
                aria-describedby=self.message_id()
                style:--length=move || text().chars().count().to_string()
                prop:value=text
                on:change=on_change
            />
        }
        .into_any()
    }
}

/// What goes beside the label, and what goes under it.
pub type Inputs = (AnyView, AnyView);

#[component]
pub fn Control(place: Place, field: Field) -> impl IntoView {
    let (knob, is_assumed, field) = (field.knob, field.default_is_assumed(), StoredValue::new(field));
    let written = Memo::new(move |_| place.seen.read().get(&field.read_value().path).cloned());
    let value = Memo::new(move |_| field.read_value().value(written.read().as_ref()));
    // The scenario names only its first problem, so each number checks itself as well.
    let own_message = move || match (knob.kind, &*value.read()) {
        (Kind::Quantity(_), value) if !knob.is_word(value) => {
            text_of(value).and_then(|text| knob.check_range(&text)).err()
        }
        _ => None,
    };
    let message = Memo::new(move |_| own_message().or_else(|| place.problem_at(&field.read_value().path)));
    let binding = Binding { place, field, value, message, shows_help: RwSignal::new(false) };
    let (beside, under) = match knob.kind {
        Kind::Quantity(_) => quantity::inputs(binding),
        Kind::Distribution => distribution::inputs(binding),
        Kind::Points => curve::inputs(binding),
        Kind::Flag => (flag(binding), ().into_any()),
        Kind::Choice(choices) => (choice(binding, choices), ().into_any()),
        Kind::Data => return ().into_any(),
        Kind::Times => (().into_any(), times(binding)),
        Kind::Text | Kind::Schedule | Kind::Group(_) => (().into_any(), text(binding)),
    };
    let shows_help = binding.shows_help;
    let (is_overridden, override_line) = overriding_schedule(binding).unzip();
    view! {
        <div class="control" class:overridden=move || is_overridden.get().unwrap_or(false)>
            <div class="row">
                <span class="name">
                    <label for=binding.id()>{knob.label}</label>
                    <button
                        class="about"
                        aria-label=format!("About {}", knob.label)
                        aria-expanded=move || shows_help.get().to_string()
                        on:click=move |_| shows_help.update(|shown| *shown = !*shown)
                    >"?"</button>
                    {move || (is_assumed && written.read().is_none()).then(|| view! { <span class="badge">"assumed"</span> })}
                </span>
                {beside}
                {(place.scope != Scope::Base).then(|| view! {
                    <button class="icon" aria-label=format!("Stop changing {}", knob.label) on:click=move |_| binding.set(Value::Null)>"×"</button>
                })}
            </div>
            {under}
            {override_line}
            <p class="message" id=binding.message_id()>{move || message.get().map(|it| sentence(&it))}</p>
            {move || shows_help.get().then(|| help(binding, written))}
        </div>
    }
    .into_any()
}

fn help(binding: Binding, written: Memo<Option<Value>>) -> impl IntoView {
    let field = binding.field.get_value();
    let knob = field.knob;
    let edition = binding.place.state.document.read_untracked().edition().ok();
    let evidence = field.default.filter(|it| it.source.is_some() || it.plausible.is_some()).map(|default| {
        let range = default.plausible.as_ref().map(|[low, high]| format!("; plausibly {} to {}", knob.spelled(low), knob.spelled(high)));
        let source = default.source.as_ref().and_then(|id| edition?.list.source(id).ok());
        view! {
            {format!(" The default, {}, is {}{}. ", knob.spelled(&default.value), default.basis.name(), range.unwrap_or_default())}
            {source.map(|it| view! { <a href=it.url.as_str() target="_blank" rel="noreferrer">{format!("{}, {}", it.title, it.date)}</a> })}
        }
    });
    let can_reset = move || binding.place.scope == Scope::Base && written.read().is_some();
    view! {
        <p class="help">
            {knob.help()}
            {evidence}
            " "
            <button class="link" hidden=move || !can_reset() on:click=move |_| binding.set(Value::Null)>"Use the default"</button>
        </p>
    }
}

fn flag(binding: Binding) -> AnyView {
    let is_on = move || <bool as tepid::knob::Setting>::from_value(&binding.value.read(), binding.knob()) == Ok(true);
    view! {
        <input type="checkbox" id=binding.id() prop:checked=is_on on:change=move |event| binding.set(json!(event_target_checked(&event))) />
    }
    .into_any()
}

fn choice(binding: Binding, choices: &'static [(&str, &str)]) -> AnyView {
    let word = binding.knob().word.map(|word| (word, word));
    let entries: Vec<_> = word.iter().chain(choices).map(|(name, label)| Entry::new(name, label)).collect();
    let chosen = Signal::derive(move || {
        let text = text_of(&binding.value.read()).unwrap_or_default();
        word.iter().chain(choices).find(|(name, _)| name.eq_ignore_ascii_case(&text)).map_or(text, |it| it.0.into())
    });
    let on_pick = move |name: String| binding.set(json!(name));
    view! { <Select id=binding.id() described_by=binding.message_id() entries chosen on_pick /> }.into_any()
}

/// Whether a schedule takes the place of this interval, and a line that then says so.
fn overriding_schedule(Binding { place, field, .. }: Binding) -> Option<(Signal<bool>, AnyView)> {
    let path = StoredValue::new(format!("{}.schedule", field.read_value().path.strip_suffix(".every")?));
    let is_on = Signal::derive(move || {
        let schedule = place.seen.read().get(&path.read_value()).and_then(|it| text_of(it).ok());
        schedule.is_some_and(|text| !text.eq_ignore_ascii_case("none"))
    });
    // In an option, taking the value out would bring back the base's.
    let none = move || if place.scope == Scope::Base { Value::Null } else { json!("none") };
    let remove = move |_| place.state.edit(|document| document.edit(place.scope, &path.read_value(), none()));
    let line = view! {
        <p class="hint" hidden=move || !is_on.get()>"The schedule takes its place. "<button class="link" on:click=remove>"Use an interval"</button></p>
    };
    Some((is_on, line.into_any()))
}

fn text(binding: Binding) -> AnyView {
    let shown = move || text_of(&binding.value.read()).unwrap_or_default();
    let commit = move |text: String| binding.set(if text.is_empty() { Value::Null } else { json!(text) });
    if binding.knob().key != "notes" {
        return binding.text_input(None, shown, commit);
    }
    view! { <textarea id=binding.id() rows="4" prop:value=shown on:change=move |event| commit(event_target_value(&event)) /> }.into_any()
}

fn times(binding: Binding) -> AnyView {
    let shown = move || {
        let value = binding.value.read();
        value.as_array().into_iter().flatten().flat_map(text_of).collect::<Vec<_>>().join(", ")
    };
    binding.text_input(None, shown, move |text| {
        binding.set(text.split(',').map(str::trim).filter(|time| !time.is_empty()).collect());
    })
}
