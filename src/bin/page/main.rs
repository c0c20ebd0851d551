//! The page. It edits and checks scenarios and draws results; the workers simulate, and run this same module.

mod address;
mod app;
mod bridge;
mod browser;
mod chart;
mod embed;
mod errand;
mod examples;
mod form;
mod import;
mod intro;
mod later;
mod quick_start;
mod results;
mod run;
mod share;
mod state;
mod studies;
mod tabs;
mod undo;
mod widgets;
mod worker;

fn main() {
    if web_sys::window().is_none() {
        return worker::main();
    }
    if let Some(loading) = leptos::prelude::document().get_element_by_id("loading") {
        loading.remove();
    }
    leptos::mount::mount_to_body(app::App);
}
