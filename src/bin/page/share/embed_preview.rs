//! The embed as readers will see it, and the code that gives it.

use std::time::Duration;

use leptos::ev;
use leptos::html::{Div, Textarea};
use leptos::prelude::*;
use tepid::knob::Problem;
use tepid::scenario::link::{fragment_of, page_of};
use tepid::scenario::view::{Embed, Input, Inputs, View};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlIFrameElement};

use crate::address::{link_to, page, view_of};
use crate::browser::copy;
use crate::embed::reported_height;
use crate::state::State;
use crate::widgets::sentence;

/// Until the preview has said how tall it is.
const FIRST_HEIGHT: u32 = 480;
/// In CSS pixels: a post's column, and a small phone.
const WIDTHS: [u32; 2] = [640, 320];
/// The narrowest window that holds such a column.
const NARROWEST_WINDOW: u32 = 680;
const LOOK_EVERY: Duration = Duration::from_millis(150);

fn attribute(text: &str) -> String {
    text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;")
}

/// `heights` are those at [`WIDTHS`], or None for the element that fits its own.
fn code(link: &str, title: &str, heights: Option<[u32; 2]>) -> String {
    let (link, title) = (attribute(link), attribute(title));
    match heights {
        Some([wide, narrow]) => {
            // A style attribute has no media queries, so a steep slope makes the step.
            let style = format!("border:0;height:clamp({wide}px,({NARROWEST_WINDOW}px - 100vw)*999,{narrow}px)");
            format!(
                r#"<iframe src="{link}" title="{title}" loading="lazy" width="100%" height="{wide}" style="{style}"></iframe>"#
            )
        }
        None => {
            let script = web_sys::Url::new_with_base("embed.js", &page()).map(|url| url.href()).unwrap_or_default();
            let element = format!(r#"<tepid-playground src="{link}" title="{title}"></tepid-playground>"#);
            format!("<script async src=\"{}\"></script>\n{element}", attribute(&script))
        }
    }
}

fn is_served_locally() -> bool {
    window().location().hostname().is_ok_and(|host| ["localhost", "127.0.0.1", "[::1]"].contains(&host.as_str()))
}

/// `link`, as an embed. Of the tabs' inputs it keeps the chart.
fn embedding(link: &str, embed: Embed) -> String {
    let (view, mut inputs) = (View::of_link(link), Inputs::default());
    inputs[Input::Chart as usize].clone_from(&view.inputs[Input::Chart as usize]);
    let scenario = fragment_of(link).split('&').next().unwrap_or_default();
    format!("{}#{scenario}{}", page_of(link), View { tab: None, inputs, embed: Some(embed), ..view })
}

/// The link to what the preview shows, and once its figures have settled, its heights.
fn look_into(holder: &Element) -> Option<(String, Option<[u32; 2]>)> {
    let inner = holder.query_selector("iframe").ok()??.unchecked_into::<HtmlIFrameElement>().content_document()?;
    let content: HtmlElement = inner.query_selector(".embedded").ok()??.unchecked_into();
    let link = content.query_selector("header a").ok()??.get_attribute("href")?;
    let is_settled = matches!(inner.body()?.get_attribute("data-status")?.as_str(), "done" | "error");
    let height_at = |width: u32| {
        content.set_attribute("style", &format!("width:{width}px")).ok();
        let height = content.get_bounding_client_rect().height().ceil() as u32;
        content.remove_attribute("style").ok();
        height
    };
    Some((link, is_settled.then(|| WIDTHS.map(height_at))))
}

#[component]
pub fn Outcome(embed: RwSignal<Embed>) -> impl IntoView {
    let (state, area, holder) = (State::get(), NodeRef::<Textarea>::new(), NodeRef::<Div>::new());
    let (height, fits_itself, said) = (RwSignal::new(FIRST_HEIGHT), RwSignal::new(false), RwSignal::new(""));
    // The author's scenario, and then whatever they have moved it to in the preview.
    let shown = RwSignal::new(untrack(|| link_to(state, &view_of(state))));
    let heights = RwSignal::new(None::<[u32; 2]>);
    let first_link = Memo::new(move |_| {
        let embed = embed.get();
        shown.get_untracked().map(|link| embedding(&link, embed))
    });
    Effect::watch(move || first_link.get(), move |_, _, _| heights.set(None), false);
    let look = move || {
        let Some((link, measured)) = holder.get_untracked().and_then(|holder| look_into(&holder)) else { return };
        shown.maybe_update(|shown| std::mem::replace(shown, Ok(link)) != *shown);
        heights.maybe_update(|heights| std::mem::replace(heights, measured) != measured);
    };
    let timer = set_interval_with_handle(look, LOOK_EVERY).ok();
    let listener =
        window_event_listener(ev::message, move |event| reported_height(&event).map_or((), |it| height.set(it)));
    on_cleanup(move || {
        listener.remove();
        timer.inspect(|timer| timer.clear());
    });
    // There is no code for a plain frame until its height is known.
    let text = Memo::new(move |_| {
        let title = state.plan.get().map(|plan| plan.title).ok().filter(|title| !title.is_empty());
        let heights = if fits_itself.get() { None } else { Some(heights.get()?) };
        Some(code(&embedding(&shown.get().ok()?, embed.get()), &title.unwrap_or("Tepid playground".into()), heights))
    });
    Effect::new(move || text.with(|_| said.set("")));
    let wants_copy = RwSignal::new(false);
    Effect::new(move || {
        let Some(text) = text.get().filter(|_| wants_copy.get()) else { return };
        wants_copy.set(false);
        area.get_untracked().inspect(|area| area.select());
        copy(&text, move |is_copied| {
            said.try_set(if is_copied {
                "Copied."
            } else {
                "The browser did not allow copying. Copy the selected code."
            });
        });
    });
    let copy_code = move |_| {
        look();
        wants_copy.set(true);
    };
    // Each link gets a new frame, because changing a frame's address would add to the history.
    let preview = move |link: Result<String, Problem>| match link {
        Ok(link) => view! { <iframe src=link title="Preview" height=move || height.get().to_string() /> }.into_any(),
        Err(problem) => view! { <p class="notice error">{sentence(&problem.message)}</p> }.into_any(),
    };
    view! {
        <div class="outcome">
            <div class="preview" node_ref=holder tabindex="0" role="group" aria-label="Preview">
                <For each=move || [first_link.get()] key=|link| link.clone().ok() children=preview />
            </div>
            <textarea node_ref=area aria-label="Code to paste" readonly rows="3" placeholder="The code follows when the preview is ready."
                prop:value=move || text.get().unwrap_or_default() />
            <div class="actions">
                <label>
                    <input type="checkbox" on:change:target=move |event| fits_itself.set(event.target().checked()) />
                    "Fit the height to the content (adds a small script)"
                </label>
                <span class="hint" role="status">{said}</span>
                <button class="primary" disabled=move || text.read().is_none() on:click=copy_code>"Copy the code"</button>
            </div>
            <p class="hint">
                {is_served_locally().then_some("This code points at your own machine. For readers to see it, make it on a public copy of Tepid. ")}
                <a href="posts/resident-or-cron.html" target="_blank">"See an example post"</a>
            </p>
        </div>
    }
}
