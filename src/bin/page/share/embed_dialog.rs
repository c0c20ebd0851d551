//! Where an author puts an embed together, and sees it as readers will.

use leptos::ev;
use leptos::html::{self, Textarea};
use leptos::prelude::*;
use tepid::scenario::view::{Embed, Panel, Theme, View};

use crate::address::{link_to, page, view_of};
use crate::browser::copy;
use crate::embed::{Movable, reported_height};
use crate::state::State;
use crate::widgets::{Dialog, sentence};

/// Until the preview has said how tall it is.
const FIRST_HEIGHT: u32 = 480;

fn attribute(text: &str) -> String {
    text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;")
}

/// `height` is None for the element that fits its own.
fn code(link: &str, title: &str, height: Option<u32>) -> String {
    let (link, title) = (attribute(link), attribute(title));
    match height {
        Some(height) => format!(
            r#"<iframe src="{link}" title="{title}" loading="lazy" width="100%" height="{height}" style="border:0"></iframe>"#
        ),
        None => {
            let script = web_sys::Url::new_with_base("embed.js", &page()).map(|url| url.href()).unwrap_or_default();
            let element = format!(r#"<tepid-playground src="{link}" title="{title}"></tepid-playground>"#);
            format!("<script async src=\"{}\"></script>\n{element}", attribute(&script))
        }
    }
}

/// What a new embed starts with: the amount of traffic, and the start-up time.
fn first_sliders(movable: &[Movable]) -> Vec<String> {
    let is_traffic =
        |it: &&Movable| it.id.starts_with("traffic.") && it.field.knob.main && it.field.knob.unit().is_some();
    let sliders = [movable.iter().find(is_traffic), movable.iter().find(|it| it.id == "app.startup")];
    sliders.into_iter().flatten().map(|it| it.id.clone()).collect()
}

fn is_served_locally() -> bool {
    window().location().hostname().is_ok_and(|host| ["localhost", "127.0.0.1", "[::1]"].contains(&host.as_str()))
}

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
            embed.knobs.retain(|id| movable.iter().any(|knob| knob.id == *id));
            if embed.knobs.is_empty() {
                embed.knobs = first_sliders(&movable);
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

#[component]
fn Outcome(embed: RwSignal<Embed>) -> impl IntoView {
    let (state, area) = (State::get(), NodeRef::<Textarea>::new());
    let (height, fits_itself, said) = (RwSignal::new(FIRST_HEIGHT), RwSignal::new(false), RwSignal::new(""));
    let link = Memo::new(move |_| link_to(state, &View { tab: None, embed: Some(embed.get()), ..view_of(state) }));
    let listener = window_event_listener(ev::message, move |event| {
        // Once the code is copied or selected, a late report must not change it.
        if let Some(reported) = reported_height(&event).filter(|_| said.get_untracked().is_empty()) {
            height.set(reported);
        }
    });
    on_cleanup(move || listener.remove());
    let text = Memo::new(move |_| {
        let title = state.plan.get().map(|plan| plan.title).ok().filter(|title| !title.is_empty());
        let title = title.unwrap_or("Tepid playground".into());
        link.get().map(|link| code(&link, &title, (!fits_itself.get()).then(|| height.get()))).unwrap_or_default()
    });
    Effect::new(move || text.with(|_| said.set("")));
    let copy_code = move |_| {
        area.get_untracked().inspect(|area| area.select());
        copy(&text.get_untracked(), move |is_copied| {
            said.try_set(if is_copied {
                "Copied."
            } else {
                "The browser did not allow copying. Copy the selected code."
            });
        });
    };
    // Each link gets a new frame, because changing a frame's address would add to the history.
    let preview = move |link: Result<String, tepid::knob::Problem>| match link {
        Ok(link) => view! { <iframe src=link title="Preview" height=move || height.get().to_string() /> }.into_any(),
        Err(problem) => view! { <p class="notice error">{sentence(&problem.message)}</p> }.into_any(),
    };
    view! {
        <div class="outcome">
            <div class="preview" tabindex="0" role="group" aria-label="Preview"><For each=move || [link.get()] key=|link| link.clone().ok() children=preview /></div>
            <textarea node_ref=area aria-label="Code to paste" readonly rows="3" prop:value=text />
            <div class="actions">
                <label>
                    <input type="checkbox" on:change:target=move |event| fits_itself.set(event.target().checked()) />
                    "Fit the height to the content (adds a small script)"
                </label>
                <span class="hint" role="status">{said}</span>
                <button class="primary" on:click=copy_code>"Copy the code"</button>
            </div>
            <p class="hint">
                {is_served_locally().then_some("This code points at your own machine. For readers to see it, make it on a public copy of Tepid. ")}
                <a href="posts/resident-or-cron.html" target="_blank">"See an example post"</a>
            </p>
        </div>
    }
}
