//! Gets exact times to where they are needed: the store, the page after a reload, the workers and a saved file.

use js_sys::{Array, Reflect, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use tepid::protocol::TRACES_KEY;
use tepid::scenario::Document;
use tepid::traffic::Trace;
use wasm_bindgen::JsValue;
use web_sys::Blob;

use super::store;
use crate::bridge::Bridge;
use crate::browser::download_blob;
use crate::state::State;

/// Loads each trace that the scenario names, if this browser has it.
pub fn follow(state: State) {
    let ids = Memo::new(move |_| state.document.read().traces().into_iter().map(|it| it.id).collect::<Vec<_>>());
    Effect::new(move || {
        for id in ids.get().into_iter().filter(|id| Trace::loaded(id).is_none()) {
            spawn_local(async move {
                if let Some(trace) = store::get(&id).await.ok().and_then(|bytes| Trace::from_bytes(bytes).ok()) {
                    trace.load();
                    state.trace_loaded.notify();
                }
            });
        }
    });
}

/// `done` is told whether a reload will find the trace.
pub fn keep(trace: Trace, done: impl FnOnce(bool) + 'static) {
    let id = trace.clone().load();
    spawn_local(async move { done(store::put(&id, trace.bytes()).await.is_ok()) });
}

/// Adds to a message for `worker` the traces that a scenario, given as JSON, needs and that the worker lacks.
pub fn attach(message: &JsValue, document: &str, worker: &Bridge) {
    let named = serde_json::from_str::<Document>(document).map_or(Vec::new(), |document| document.traces());
    let lacking = named.into_iter().filter_map(|it| it.loaded.filter(|_| worker.must_be_sent(&it.id)));
    let traces: Array = lacking.map(|trace| Uint8Array::from(trace.bytes())).collect();
    Reflect::set(message, &TRACES_KEY.into(), &traces).ok();
}

/// Downloads the trace files that belong beside a saved scenario.
pub fn save(document: &Document) {
    for (file, trace) in document.traces().into_iter().filter_map(|it| Some((it.file, it.loaded?))) {
        if let Ok(blob) = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(trace.bytes()))) {
            download_blob(&file, &blob);
        }
    }
}
