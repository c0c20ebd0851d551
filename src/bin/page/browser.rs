//! Small wrappers round browser plumbing.

use std::time::Duration;

use leptos::prelude::*;
use tepid::units::Time;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, Url};

/// Since the page was opened.
pub fn now() -> Time {
    Time::MILLISECOND.scaled(window().performance().map_or(0.0, |performance| performance.now()))
}

pub fn after(delay: Time, then: impl FnOnce() + 'static) {
    set_timeout(then, Duration::from_micros(delay.0.max(0) as u64));
}

/// A JavaScript function that owns `call`.
pub fn callback(call: impl FnMut(JsValue) + 'static) -> js_sys::Function {
    Closure::<dyn FnMut(JsValue)>::new(call).into_js_value().unchecked_into()
}

pub fn set_body_attribute(name: &str, value: &str) {
    if let Some(body) = document().body() {
        body.set_attribute(name, value).ok();
    }
}

pub fn focus(id: &str) {
    if let Some(element) = document().get_element_by_id(id) {
        element.unchecked_into::<web_sys::HtmlElement>().focus().ok();
    }
}

pub fn is_framed() -> bool {
    window().parent().ok().flatten().is_some_and(|parent| !js_sys::Object::is(&parent, &window()))
}

/// Calls `done` with whether the clipboard took the text.
pub fn copy(text: &str, done: impl FnOnce(bool) + 'static) {
    let clipboard = window().navigator().clipboard();
    if clipboard.is_undefined() {
        return done(false);
    }
    let written = js_sys::futures::JsFuture::from(clipboard.write_text(text));
    leptos::task::spawn_local(async move { done(written.await.is_ok()) });
}

pub fn blob(text: &str, media_type: &str) -> Result<Blob, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_str_sequence_and_options(&js_sys::Array::of1(&text.into()), &options)
}

/// Saves what is at a `blob:` or `data:` address as a file.
pub fn download(name: &str, address: &str) {
    if let Ok(anchor) = document().create_element("a") {
        anchor.set_attribute("href", address).and_then(|()| anchor.set_attribute("download", name)).ok();
        anchor.unchecked_into::<web_sys::HtmlElement>().click();
    }
}

pub fn download_text(name: &str, text: &str, media_type: &str) {
    blob(text, media_type).iter().for_each(|blob| download_blob(name, blob));
}

pub fn download_blob(name: &str, blob: &Blob) {
    if let Ok(address) = Url::create_object_url_with_blob(blob) {
        download(name, &address);
        after(Time::seconds(60), move || drop(Url::revoke_object_url(&address)));
    }
}
