//! Three questions that lead from an example to the user's own answer.

use leptos::prelude::*;
use serde_json::Value;
use tepid::knob::text_of;
use tepid::platform::PlatformKind;
use tepid::scenario::{Document, Field, gallery};
use tepid::traffic::ShapeKind;
use tepid::workspace::varying::Varying;

use crate::intro::QuickStart;
use crate::state::{State, Tab};
use crate::widgets::{Dialog, Entry, Select, sentence};

const SHAPES: [(ShapeKind, &str); 3] = [
    (ShapeKind::Daily, "requests, busier by day"),
    (ShapeKind::Poisson, "requests, at any hour alike"),
    (ShapeKind::Visits, "visits, of a few pages each"),
];

/// A number that is asked for.
#[derive(Clone, Copy)]
struct Question {
    field: StoredValue<Option<Field>>,
    text: RwSignal<String>,
    /// It gives a bare number its unit.
    last_understood: StoredValue<Value>,
    message: RwSignal<Option<String>>,
}

impl Question {
    fn new(like: &Document, path: &str) -> Self {
        let field = like.all_fields().into_iter().find(|field| field.path == path);
        let first = like.get(path).cloned().unwrap_or_default();
        let text = RwSignal::new(field.as_ref().map(|field| field.knob.spelled(&first)).unwrap_or_default());
        Self {
            field: StoredValue::new(field),
            text,
            last_understood: StoredValue::new(first),
            message: RwSignal::new(None),
        }
    }

    fn offer(self, value: Option<&Value>) {
        let median = value
            .zip(self.field.get_value())
            .map(|(value, field)| Varying::of(&field.value(Some(value)), field.knob).first);
        if let Some(median) = median {
            self.text.set(median);
            self.answer();
        }
    }

    /// Shows how the text was understood, or why it was not.
    fn answer(self) -> Option<String> {
        let knob = self.field.get_value()?.knob;
        let value = knob.understand(&self.text.read_untracked(), &self.last_understood.read_value());
        self.message.set(value.clone().err());
        let value = value.ok()?;
        self.text.set(knob.spelled(&value));
        self.last_understood.set_value(value.clone());
        text_of(&value).ok()
    }

    fn view(self, id: &'static str, label: &'static str, hint: &'static str, beside: AnyView) -> AnyView {
        let hint_id = format!("{id}:hint");
        view! {
            <label for=id>{label}</label>
            <div class="answers">
                <input type="text" id=id autocomplete="off" aria-describedby=hint_id.clone() prop:value=self.text
                    aria-invalid=move || self.message.read().is_some().to_string()
                    on:input:target=move |event| self.text.set(event.target().value())
                    on:change=move |_| drop(self.answer()) />
                {beside}
            </div>
            <p id=hint_id class=move || if self.message.read().is_some() { "message" } else { "hint" }>
                {move || self.message.get().map_or(hint.into(), |message| sentence(&message))}
            </p>
        }
        .into_any()
    }
}

#[component]
pub fn QuickStartDialog() -> impl IntoView {
    let (state, start): (_, QuickStart) = (State::get(), expect_context());
    let (platform, shape) = (RwSignal::new(PlatformKind::CloudRun), RwSignal::new(SHAPES[0].0));
    let first = gallery::own_app(platform.get_untracked(), shape.get_untracked(), "1000/d", "3s");
    let [rate, startup] = ["traffic.users.rate", "app.startup"].map(|path| Question::new(&first, path));
    // It opens on the user's own app, once there is one.
    let replaces_work = RwSignal::new(false);
    Effect::new(move || {
        start.opened.track();
        let document = state.document.get_untracked();
        replaces_work.set(!gallery::is_example(&document));
        if !replaces_work.get_untracked() {
            return;
        }
        document
            .platform_kind()
            .into_iter()
            .filter(|kind| !kind.about().historical)
            .for_each(|kind| platform.set(kind));
        startup.offer(document.get("app.startup"));
        let layer = document.layer_names().into_iter().next().unwrap_or_default();
        if let Some(kind) = document.shape_of(&layer).filter(|kind| SHAPES.iter().any(|it| it.0 == *kind)) {
            shape.set(kind);
            rate.offer(document.get(&format!("traffic.{layer}.rate")));
        }
    });
    let problem = RwSignal::new(None::<String>);
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let (Some(rate), Some(startup)) = (rate.answer(), startup.answer()) else { return };
        let document = gallery::own_app(platform.get_untracked(), shape.get_untracked(), &rate, &startup);
        problem.set(document.runnable().err().map(|problem| document.explain(&problem)));
        if problem.read_untracked().is_none() {
            state.open(document);
            state.tab.set(Tab::Why);
            start.dialog.get_untracked().inspect(|dialog| dialog.close());
            start.is_known.set(true);
        }
    };
    let on_sale = PlatformKind::ALL.iter().filter(|kind| !kind.about().historical);
    let platforms: Vec<_> = on_sale.map(|kind| Entry::new(kind.name(), kind.label())).collect();
    let pick_platform =
        move |name: String| PlatformKind::ALL.iter().filter(|it| it.name() == name).for_each(|it| platform.set(*it));
    let shapes = view! {
        <Select
            label="Kind of traffic"
            entries=Vec::from(SHAPES.map(|(kind, label)| Entry::new(kind.name(), label)))
            chosen=Signal::derive(move || shape.get().name().to_owned())
            on_pick=move |name: String| SHAPES.iter().filter(|it| it.0.name() == name).for_each(|it| shape.set(it.0))
        />
    };
    let presets = startup.field.get_value().map_or(&[][..], |field| field.presets);
    let pick_preset = move |name: String| startup.offer(Some(&name.into()));
    let entries: Vec<_> = presets.iter().map(|it| Entry::new(&it.name, &it.label)).collect();
    let known = view! { <Select label="An app like mine" prompt="or pick one like it…" entries on_pick=pick_preset /> };
    view! {
        <Dialog node=start.dialog title="Try your own app" class="quick-start">
            <form on:submit=submit>
                <label for="own-platform">"Where does it run?"</label>
                <Select id="own-platform".to_owned() entries=platforms chosen=Signal::derive(move || platform.get().name().to_owned()) on_pick=pick_platform />
                {rate.view("own-rate", "How much traffic does it get?", "Such as 200 a day, 1M/month or 5 rps.", shapes.into_any())}
                {startup.view("own-startup", "How long does it take to wake?", "The extra wait of the first request after a quiet spell.", known.into_any())}
                <p class="message" role="alert">{move || problem.get().map(|problem| sentence(&problem))}</p>
                <div class="actions">
                    <p class="hint">
                        {move || replaces_work.get().then_some("This replaces the scenario on screen, and can be undone. ")}
                        "The rest starts at usual values, which you can change. Nothing leaves your browser."
                    </p>
                    <button class="primary">"Show my answer"</button>
                </div>
            </form>
        </Dialog>
    }
}
