//! A modal dialog with a title and a way out.

use leptos::html;
use leptos::prelude::*;

#[component]
pub fn Dialog(
    node: NodeRef<html::Dialog>,
    title: &'static str,
    class: &'static str,
    /// Called when the user leaves by the cross or by Escape.
    #[prop(optional, into)]
    on_dismiss: Option<Callback<()>>,
    children: Children,
) -> impl IntoView {
    let dismiss = move || {
        on_dismiss.inspect(|it| it.run(()));
        node.get_untracked().inspect(|dialog| dialog.close());
    };
    // A file input inside the dialog sends this event too, when its chooser is cancelled.
    let on_cancel = move |event: web_sys::Event| {
        if event.target() == event.current_target() {
            dismiss();
        }
    };
    view! {
        <dialog node_ref=node class=class aria-label=title on:cancel=on_cancel>
            <div class="title">
                <h2>{title}</h2>
                <button class="icon" aria-label="Close" on:click=move |_| dismiss()>"×"</button>
            </div>
            {children()}
        </dialog>
    }
    .into_any()
}
