//! The importer: a worker that reads and writes files, so that the page downloads no parser until it needs one.

mod file;
mod import;

use js_sys::futures::spawn_local;
use js_sys::{Array, Uint8Array};
use tepid::errand::{Reply, Request};
use tepid::knob::Problem;
use tepid::protocol::{self, BUILD};
use tepid::scenario::yaml;
use wasm_bindgen::prelude::*;
use wasm_bindgen::throw_val;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::file::FileBytes;

/// `progress` takes the share done.
async fn answer(request: Request, files: &[FileBytes], progress: &dyn Fn(f64)) -> Result<Reply, Problem> {
    progress(0.0);
    Ok(match request {
        Request::ReadYaml(text) => match (yaml::read_unchecked(text.as_bytes())?, yaml::read(text.as_bytes()).err()) {
            (document, Some(problem)) if document.runnable().is_err() => return Err(problem),
            (document, problem) => Reply::Scenario(document, problem),
        },
        Request::OpenYaml => Reply::Yaml(files.iter().map(yaml::text_of_file).collect::<Result<_, _>>()?),
        Request::Import(base, choices) => import::answer(files, base, &choices, progress).await,
        Request::WriteYaml(document, None) => Reply::Yaml(yaml::write(&document)?),
        Request::WriteYaml(document, Some(text)) => Reply::Yaml(yaml::rewrite(&text, &document)?),
    })
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

async fn receive(event: MessageEvent) -> Result<(), JsValue> {
    let parts: Array = event.data().dyn_into()?;
    let id = parts.shift();
    let request = serde_json::from_str(&parts.shift().as_string().unwrap_or_default()).map_err(JsError::from)?;
    let files = parts.iter().map(|file| file.dyn_into().map(FileBytes::new)).collect::<Result<Vec<_>, _>>()?;
    let send = |mut reply: Reply| {
        let bytes = Uint8Array::from(reply.attachment().map_or(&[][..], |bytes| bytes));
        let json = serde_json::to_string(&reply).map_err(JsError::from)?;
        scope().post_message_with_transfer(&Array::of3(&id, &json.into(), &bytes), &Array::of1(&bytes.buffer()))
    };
    send(answer(request, &files, &|done| drop(send(Reply::Progress(done)))).await.unwrap_or_else(Reply::Failed))
}

fn start() -> Result<(), JsValue> {
    // What is thrown reaches the page as the worker's `error` event.
    let on_message = |event| spawn_local(async { receive(event).await.unwrap_or_else(|error| throw_val(error)) });
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(on_message).into_js_value();
    scope().set_onmessage(Some(on_message.unchecked_ref()));
    scope().post_message(&serde_wasm_bindgen::to_value(&protocol::Reply::Ready { build: BUILD.into() })?)
}

fn main() {
    if let Err(error) = start() {
        throw_val(error);
    }
}
