//! The parts of the page that the first result does without. `build-page` moves all that only they reach to other files.

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::wasm_split::{SplitLoaderError, wasm_split};
use tepid::scenario::view::Embed;
use tepid::units::Time;

use crate::browser::after;
use crate::embed::Embedded;
use crate::examples::Examples;
use crate::form::Form;
use crate::import::ImportDialog;
use crate::quick_start::QuickStartDialog;
use crate::results::{Bills, ConfigToPaste, Latency, Why};
use crate::share::Sharing;
use crate::state::{Activity, State, Tab};
use crate::studies::{ComparePlatforms, Explore, FindBest, HowSure, WhyExpensive};

/// The header's buttons wait no longer than this for a slow first run.
const PATIENCE: Time = Time::seconds(1);
const UNLOADABLE: &str =
    "Part of Tepid could not be loaded. Check your connection, or reload the page; your scenario is in the address.";

#[derive(Clone, Copy)]
struct Views {
    tools: fn() -> AnyView,
    tab: fn(Tab) -> AnyView,
    compare_platforms: fn() -> AnyView,
}

#[wasm_split(rest, fallible, wasm_split_path = leptos::wasm_split)]
fn rest() -> Result<Views, SplitLoaderError> {
    Ok(Views {
        tools: || view! { <Examples /><QuickStartDialog /><ImportDialog /><Sharing /> }.into_any(),
        tab: any_tab,
        compare_platforms: || view! { <ComparePlatforms /> }.into_any(),
    })
}

fn any_tab(tab: Tab) -> AnyView {
    match tab {
        Tab::Why => view! { <Why /> }.into_any(),
        Tab::Latency => view! { <Latency /> }.into_any(),
        Tab::Bill => view! { <Bills /> }.into_any(),
        Tab::Savings => view! { <WhyExpensive /> }.into_any(),
        Tab::Explore => view! { <Explore /> }.into_any(),
        Tab::Search => view! { <FindBest /> }.into_any(),
        Tab::Sure => view! { <HowSure /> }.into_any(),
        Tab::Config => view! { <ConfigToPaste /> }.into_any(),
    }
}

#[wasm_split(form, fallible, wasm_split_path = leptos::wasm_split)]
fn form() -> Result<fn() -> AnyView, SplitLoaderError> {
    Ok(|| view! { <Form /> }.into_any())
}

#[wasm_split(embed, fallible, wasm_split_path = leptos::wasm_split)]
fn embedded() -> Result<fn(Embed) -> AnyView, SplitLoaderError> {
    Ok(|embed| view! { <Embedded embed /> }.into_any())
}

/// Code that is not there until it has been fetched.
#[derive(Clone, Copy)]
struct Part<Code: 'static> {
    state: State,
    fetch: fn(Self),
    code: RwSignal<Option<Code>>,
    has_failed: RwSignal<bool>,
}

impl<Code: Copy + Send + Sync> Part<Code> {
    fn new(state: State, fetch: fn(Self)) -> Self {
        Self { state, fetch, code: RwSignal::new(None), has_failed: RwSignal::new(false) }
    }

    fn load(self) {
        (self.fetch)(self);
    }

    fn receive(self, code: Result<Code, SplitLoaderError>) {
        self.has_failed.set(code.is_err());
        self.code.maybe_update(|held| held.is_none() && code.map(|code| *held = Some(code)).is_ok());
    }

    /// Fetches the code if need be, and the page counts as running meanwhile.
    fn show(self, view: impl Fn(Code) -> AnyView + Send + 'static) -> AnyView {
        if self.code.get_untracked().is_none() {
            self.load();
            let count = move |step| self.state.studies_running.update(|count| *count += step);
            Effect::new(move || {
                if self.code.read().is_none() && !self.has_failed.get() {
                    count(1);
                    // After the effects of the new view, which may start a study.
                    on_cleanup(move || after(Time::ZERO, move || count(-1)));
                }
            });
        }
        (move || self.code.get().map(|code| untrack(|| view(code)))).into_any()
    }
}

fn failure(has_failed: impl Fn() -> bool + Send + 'static, retry: impl Fn() + Copy + Send + 'static) -> AnyView {
    let notice = move || {
        view! { <div class="notice error" role="alert">{UNLOADABLE}<button on:click=move |_| retry()>"Try again"</button></div> }
    };
    (move || has_failed().then(notice)).into_any()
}

#[derive(Clone, Copy)]
pub struct Later {
    /// It is fetched while the first result is worked out.
    form: Part<fn() -> AnyView>,
    /// The header's buttons and every tab but the first. They are fetched once the first result is drawn.
    rest: Part<Views>,
    /// The page's own, which outlives any tab's.
    owner: StoredValue<Owner>,
}

impl Later {
    pub fn start(state: State) -> Self {
        let part = Part::new(state, |part| spawn_local(async move { part.receive(rest().await) }));
        let is_late = RwSignal::new(false);
        after(PATIENCE, move || is_late.set(true));
        Effect::new(move |was_due: Option<bool>| {
            let is_due = was_due == Some(true) || is_late.get() || *state.activity.read() != Activity::Running;
            if is_due && was_due != Some(true) {
                after(Time::ZERO, move || part.load());
            }
            is_due
        });
        let form = Part::new(state, |part| spawn_local(async move { part.receive(form().await) }));
        form.load();
        Self { form, rest: part, owner: StoredValue::new(Owner::current().unwrap_or_default()) }
    }

    /// The page's one value of a type, made when it is first asked for.
    pub fn kept<T: Copy + Send + Sync + 'static>(self, make: impl FnOnce() -> T) -> T {
        self.owner.get_value().with(|| {
            let kept = use_context().unwrap_or_else(make);
            provide_context(kept);
            kept
        })
    }

    pub fn form(self) -> AnyView {
        let stand_in = || view! { <div class="knobs stand-in" /> }.into_any();
        (move || self.form.code.get().map_or_else(stand_in, untrack)).into_any()
    }

    /// Disabled buttons keep the places of the real ones.
    pub fn tools(self) -> AnyView {
        let tools = move || match self.rest.code.get() {
            Some(views) => untrack(views.tools),
            None => view! {
                <button disabled>"Examples"</button>
                <button disabled>"Import"</button>
                <button disabled>"File"</button>
                <button disabled>"Embed"</button>
                <button disabled class="primary stand-in">"Copy link"</button>
            }
            .into_any(),
        };
        tools.into_any()
    }

    pub fn compare_platforms(self) -> AnyView {
        let button = move || match self.rest.code.get() {
            Some(views) => untrack(views.compare_platforms),
            None => view! { <button disabled>"Compare platforms"</button> }.into_any(),
        };
        button.into_any()
    }

    pub fn tab(self, tab: Tab) -> AnyView {
        self.rest.show(move |views| (views.tab)(tab))
    }

    pub fn failure(self) -> AnyView {
        let retry = move || {
            self.form.load();
            self.rest.load();
        };
        failure(move || self.form.has_failed.get() || self.rest.has_failed.get(), retry)
    }
}

pub fn embed(state: State, embed: Embed) -> AnyView {
    let part = Part::new(state, |part| spawn_local(async move { part.receive(embedded().await) }));
    [failure(move || part.has_failed.get(), move || part.load()), part.show(move |view| view(embed.clone()))].into_any()
}
