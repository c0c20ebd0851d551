//! A short message that says how copying or saving went.

use leptos::prelude::*;
use tepid::scenario::link::CHAT_LIMIT;
use tepid::units::{Time, grouped};

use crate::browser::{after, copy};
use crate::widgets::sentence;

#[derive(Clone, PartialEq)]
pub enum Note {
    /// It goes away by itself.
    Done(&'static str),
    Failed(String),
    /// A link of this many characters has been copied.
    LongLink(usize),
    /// The clipboard refused this text.
    NotCopied(String),
}

#[derive(Clone, Copy)]
pub struct Notes(RwSignal<Option<Note>>);

impl Notes {
    pub fn new() -> Self {
        Self(RwSignal::new(None))
    }

    pub fn show(self, note: Note) {
        self.0.set(Some(note.clone()));
        if matches!(note, Note::Done(_)) {
            after(Time::seconds(3), move || self.0.update(|shown| drop(shown.take_if(|shown| *shown == note))));
        }
    }

    pub fn copy(self, text: String, copied: Note) {
        copy(&text.clone(), move |is_copied| self.show(if is_copied { copied } else { Note::NotCopied(text) }));
    }

    pub fn view(self, save_file: impl Fn() + Copy + Send + 'static) -> AnyView {
        let body = move |note: Note| match note {
            Note::Done(text) => view! { <p>{text}</p> }.into_any(),
            Note::Failed(message) => view! { <p>{sentence(&message)}</p> }.into_any(),
            Note::LongLink(length) => {
                let (length, limit) = (grouped(length as f64), grouped(CHAT_LIMIT as f64));
                view! {
                    <div>
                        <p>{format!("Link copied, but at {length} characters it is too long for some chat tools, which stop at {limit}.")}</p>
                        <button on:click=move |_| save_file()>"Save it as a file"</button>
                    </div>
                }
                .into_any()
            }
            Note::NotCopied(text) => view! {
                <label>
                    <p>"The browser did not allow copying. Copy it from here."</p>
                    <textarea readonly rows="3" prop:value=text on:focus:target=|event| event.target().select() />
                </label>
            }
            .into_any(),
        };
        let shown = move |note| {
            view! { <div class="note">{body(note)}<button class="icon" aria-label="Dismiss" on:click=move |_| self.0.set(None)>"×"</button></div> }
        };
        view! { <div class="notes-anchor" role="status">{move || self.0.get().map(shown)}</div> }.into_any()
    }
}
