//! What a newcomer is told first.

use leptos::html;
use leptos::prelude::*;

/// The way in for someone's own app. Its dialog comes with the header's buttons.
#[derive(Clone, Copy, Default)]
pub struct QuickStart {
    pub dialog: NodeRef<html::Dialog>,
    pub opened: Trigger,
    /// The introduction has been dismissed, or has done its job.
    pub is_known: RwSignal<bool>,
}

impl QuickStart {
    pub fn show(self) {
        self.opened.notify();
        self.dialog.get_untracked().map(|dialog| dialog.show_modal());
    }
}

#[component]
pub fn Intro() -> impl IntoView {
    let start: QuickStart = expect_context();
    view! {
        <section class="intro" aria-label="About Tepid" hidden=start.is_known>
            <p>
                "Tepid simulates an app on a cloud platform, and prices the ways to spare its users a "
                <dfn>"cold start"</dfn>", the wait while an instance boots. A "
                <dfn>"resident"</dfn>" is an instance that you pay to keep running. A "
                <dfn>"keep-alive cron"</dfn>" pings the app so that one stays up."
            </p>
            <button class="primary" disabled=move || start.dialog.get().is_none() on:click=move |_| start.show()>"Try your own app"</button>
            <button class="icon" aria-label="Hide the introduction" on:click=move |_| start.is_known.set(true)>"×"</button>
        </section>
    }
}
