//! One knob: its label, its input, its help and its message.

use leptos::prelude::*;
use serde_json::{Value, json};
use tepid::knob::{Kind, Problem, text_of};
use tepid::scenario::{Document, Field, Scope};
use tepid::units::compact;
use tepid::workspace::{self, Workspace};

use super::text::{Naming, TextField};
use super::{curve, distribution, quantity};
use crate::state::{Source, State};
use crate::widgets::{Entry, Select, remove_button, sentence};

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
        let is_here = |problem: &&Problem| {
            let sets_it =
                |index: &usize| self.state.options.read().get(*index).is_some_and(|it| it.value_at(path).is_some());
            let option = problem.option.as_ref().map(|(index, _)| *index);
            problem.path == path && option.filter(sets_it).map_or(Scope::Base, Scope::Option) == self.scope
        };
        let problem = match &*self.state.plan.read() {
            Ok(plan) => plan.refusals.iter().map(|refusal| &refusal.problem).find(is_here).cloned(),
            Err(problem) => Some(problem).filter(is_here).cloned(),
        }?;
        let is_anothers = self.scope == Scope::Base && self.state.plan.read().is_ok();
        let whose = problem.option.filter(|_| is_anothers).map(|(_, name)| format!("“{name}” cannot run: "));
        Some(whose.unwrap_or_default() + &problem.message)
    }

    /// Says so if options have values of their own at a path of the base.
    pub fn override_line(self, path: String) -> Option<AnyView> {
        let text = Memo::new(move |_| {
            let options = self.state.options.read();
            match options.iter().filter(|option| option.covering(&path).is_some()).collect::<Vec<_>>()[..] {
                [] => String::new(),
                ref all if all.len() == options.len() => "This has no effect: every option sets its own.".into(),
                [one] => format!("“{}” sets its own.", one.name),
                ref some => format!("{} of the options set their own.", some.len()),
            }
        });
        (self.scope == Scope::Base).then(|| view! { <p class="hint">{text}</p> }.into_any())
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
    /// Says how the last text was read, where that is not plain. It holds for the value beside it.
    understood: RwSignal<Option<(String, Value)>>,
    /// The round values that its slider steps through.
    pub stops: StoredValue<Vec<(f64, String)>>,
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

    pub fn edit(self, source: Source, edit: impl FnOnce(&mut Workspace, Scope, &str)) {
        let path = self.field.read_value().path.clone();
        self.understood.maybe_update(|understood| understood.take().is_some());
        self.place.state.edit_from(source, |workspace| edit(workspace, self.place.scope, &path));
    }

    /// Null goes back to the default.
    pub fn set(self, value: Value) {
        self.edit(Source::Field, |workspace, scope, path| workspace.set(scope, path, value));
    }

    pub fn text_field(self, entry: workspace::Entry, value: impl Fn() -> String + Send + Sync + 'static) -> TextField {
        TextField::new(self.place.scope, self.field.read_value().path.clone(), entry, value)
    }

    pub fn type_in(self, entry: workspace::Entry, text: &str) {
        self.edit(Source::Field, |workspace, scope, path| workspace.type_in(scope, path, entry, text));
    }

    pub fn text_input(self, entry: workspace::Entry, value: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
        let field = self.text_field(entry, value);
        let commit = move |text: &str| {
            self.type_in(entry, text);
            let Some(shown) = field.shown.try_get_untracked().filter(|_| self.knob().unit().is_some()) else { return };
            if !compact(text).eq_ignore_ascii_case(&compact(&shown)) {
                self.understood
                    .set(Some((format!("“{}” is read as {shown}.", text.trim()), self.value.get_untracked())));
            }
        };
        let naming = match entry {
            workspace::Entry::SlowEnd => Naming::Label(format!("{}, slow end", self.knob().label)),
            _ => Naming::Id(self.id()),
        };
        field.input(naming, self.message_id(), Signal::derive(move || self.message.read().is_some()), Box::new(commit))
    }

    pub fn text_area(self, rows: u32, value: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
        let shown = self.text_field(workspace::Entry::Value, value).shown;
        let on_change = move |event| self.type_in(workspace::Entry::Value, &event_target_value(&event));
        view! { <textarea id=self.id() rows=rows aria-describedby=self.message_id() prop:value=shown on:change=on_change /> }
            .into_any()
    }
}

/// What goes beside the label, and what goes under it.
pub type Inputs = (AnyView, AnyView);

#[component]
pub fn Control(
    place: Place,
    field: Field,
    /// In place of the knob's own.
    #[prop(optional)]
    stops: Option<Vec<(f64, String)>>,
) -> impl IntoView {
    let (knob, is_assumed, field) = (field.knob, field.default_is_assumed(), StoredValue::new(field));
    let written = Memo::new(move |_| place.seen.read().get(&field.read_value().path).cloned());
    let value = Memo::new(move |_| field.read_value().value(written.read().as_ref()));
    let typo = move || {
        let (workspace, field) = (place.state.workspace.read(), field.read_value());
        let entries = [workspace::Entry::Value, workspace::Entry::SlowEnd].into_iter();
        entries.filter_map(|entry| workspace.typo(place.scope, &field.path, entry)).map(|it| it.message.clone()).next()
    };
    let message = Memo::new(move |_| typo().or_else(|| place.problem_at(&field.read_value().path)));
    let (shows_help, understood) = Default::default();
    let stops = StoredValue::new(stops.unwrap_or_else(|| knob.stops()));
    let binding = Binding { place, field, value, message, shows_help, understood, stops };
    let understood = move || understood.get().filter(|(_, of)| *of == *value.read()).map(|(text, _)| text);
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
    let (is_overridden, schedule_line) = overriding_schedule(binding).unzip();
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
                {(place.scope != Scope::Base).then(|| remove_button(format!("Stop changing {}", knob.label), move || binding.set(Value::Null)))}
            </div>
            {under}
            {schedule_line}
            <p class="message" id=binding.message_id()>{move || message.get().map(|it| sentence(&it))}</p>
            <p class="hint understood" aria-live="polite">{understood}</p>
            {place.override_line(field.read_value().path.clone())}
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
    let remove = move |_| place.state.edit(|workspace| workspace.set(place.scope, &path.read_value(), none()));
    let line = view! {
        <p class="hint" hidden=move || !is_on.get()>"The schedule takes its place. "<button class="link" on:click=remove>"Use an interval"</button></p>
    };
    Some((is_on, line.into_any()))
}

fn text(binding: Binding) -> AnyView {
    let shown = move || text_of(&binding.value.read()).unwrap_or_default();
    match binding.knob().key {
        "notes" => binding.text_area(4, shown),
        _ => binding.text_input(workspace::Entry::Value, shown),
    }
}

fn times(binding: Binding) -> AnyView {
    let shown = move || {
        let value = binding.value.read();
        value.as_array().into_iter().flatten().flat_map(text_of).collect::<Vec<_>>().join(", ")
    };
    binding.text_input(workspace::Entry::Value, shown)
}
