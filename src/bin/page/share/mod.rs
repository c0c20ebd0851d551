//! Ways to take a scenario or its results out of the page, and to bring a scenario in.

mod editor;
mod embed_dialog;
mod embed_preview;
mod menu;
mod note;

use leptos::prelude::*;
use tepid::edition::Edition;
use tepid::scenario::link::CHAT_LIMIT;

use self::editor::{Editor, EditorDialog};
use self::embed_dialog::EmbedDialog;
use self::menu::FileMenu;
use self::note::{Note, Notes};
use crate::address::{link_to, view_of};
use crate::state::State;

/// The header's buttons.
#[component]
pub fn Sharing() -> impl IntoView {
    let (state, notes) = (State::get(), Notes::new());
    let editor = Editor::new(state, notes);
    let copy_link = move |_| match untrack(|| link_to(state, &view_of(state))) {
        Ok(link) if link.len() > CHAT_LIMIT => notes.copy(link.clone(), Note::LongLink(link.len())),
        Ok(link) => notes.copy(link, Note::Done("Link copied.")),
        Err(problem) => notes.show(Note::Failed(problem.message)),
    };
    view! {
        <FileMenu editor notes />
        <EmbedDialog />
        <button class="primary" disabled=move || state.broken_link.read().is_some() on:click=copy_link>"Copy link"</button>
        <EditorDialog editor />
        {notes.view(move || editor.save_scenario())}
    }
}

/// Offers the latest defaults and prices to a scenario that names older ones.
#[component]
pub fn NewerEdition() -> impl IntoView {
    let (state, latest) = (State::get(), Edition::latest());
    move || {
        let document = state.document.read();
        let (updated, own) = (document.updated_to(latest)?, document.edition().ok()?);
        let text =
            format!("This scenario uses the defaults and prices of {}. The latest are of {}.", own.id, latest.id);
        Some(view! {
            <div class="notice edition" role="status">
                <span>{text}</span>
                <button on:click=move |_| state.edit(|workspace| workspace.change(|document| document.clone_from(&updated)))>"Update to the latest"</button>
            </div>
        })
    }
}
