//! One running worker, as the page sees it.

use std::cell::RefCell;
use std::rc::Rc;

use leptos::prelude::{document, window};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tepid::protocol::BUILD;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Url, Worker};

use crate::browser::{blob, callback};

const OUTDATED: &str = "Tepid has been updated since this page was opened. Reload it; your scenario is in the address";

#[wasm_bindgen]
extern "C" {
    /// Of the script that loaded this module.
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static SCRIPT_ADDRESS: String;
}

#[derive(Clone, Copy)]
pub struct Program {
    spawn: fn() -> Result<Worker, JsValue>,
    noun: &'static str,
}

impl Program {
    pub const SIMULATOR: Self = Self { spawn: spawn_simulator, noun: "simulator" };
    pub const IMPORTER: Self = Self { spawn: spawn_importer, noun: "file reader" };

    fn unloadable(self) -> String {
        format!(
            "the {} could not be loaded. Check your connection, or reload the page; your scenario is safe",
            self.noun
        )
    }

    fn crashed(self) -> String {
        format!("the {} crashed, perhaps for lack of memory. Your scenario is safe", self.noun)
    }
}

/// It runs the page's own module.
fn spawn_simulator() -> Result<Worker, JsValue> {
    let script = SCRIPT_ADDRESS.with(String::clone);
    let worker = spawn(&Url::new_with_base("simulator.js", &script)?.href())?;
    worker.post_message(&js_sys::Array::of2(&script.into(), &wasm_bindgen::module()))?;
    Ok(worker)
}

fn spawn_importer() -> Result<Worker, JsValue> {
    spawn(&Url::new_with_base(&format!("worker-loader.js?name=importer&build={BUILD}"), &document().url()?)?.href())
}

fn spawn(loader: &str) -> Result<Worker, JsValue> {
    if window().origin() != "null" {
        return Worker::new(loader);
    }
    // A sandboxed frame has no origin, and so may start a worker only from a blob.
    let script = format!("importScripts(self.loaderAddress = {})", serde_json::Value::from(loader));
    let address = Url::create_object_url_with_blob(&blob(&script, "text/javascript")?)?;
    let worker = Worker::new(&address);
    Url::revoke_object_url(&address)?;
    worker
}

/// Every worker's first message.
#[derive(Deserialize)]
enum Greeting {
    Ready { build: String },
}

enum Phase {
    /// A message posted before the worker's wasm has loaded would be lost, so the latest waits here.
    Loading(Option<JsValue>),
    Ready,
}

/// Dropping it terminates the worker.
pub struct Bridge {
    program: Program,
    worker: Worker,
    phase: Rc<RefCell<Phase>>,
    /// The ids of the traces that it holds.
    traces: RefCell<Vec<String>>,
}

impl Bridge {
    /// An error passed to `on_reply` says why the worker is of no more use.
    pub fn start<Reply: DeserializeOwned>(
        program: Program,
        on_reply: impl Fn(Result<Reply, String>) + Clone + 'static,
    ) -> Result<Self, String> {
        let worker = (program.spawn)().map_err(|_| program.unloadable())?;
        let bridge =
            Self { program, worker, phase: Rc::new(RefCell::new(Phase::Loading(None))), traces: RefCell::default() };
        let (worker, phase, on_error) = (bridge.worker.clone(), bridge.phase.clone(), on_reply.clone());
        bridge.worker.set_onmessage(Some(&callback(move |event| {
            let data = event.unchecked_into::<MessageEvent>().data();
            let Phase::Loading(waiting) = phase.replace(Phase::Ready) else {
                return on_reply(serde_wasm_bindgen::from_value(data).map_err(|_| OUTDATED.into()));
            };
            if !matches!(serde_wasm_bindgen::from_value(data), Ok(Greeting::Ready { build }) if build == BUILD) {
                on_reply(Err(OUTDATED.into()));
            } else if waiting.is_some_and(|message| worker.post_message(&message).is_err()) {
                on_reply(Err(program.crashed()));
            }
        })));
        let phase = bridge.phase.clone();
        bridge.worker.set_onerror(Some(&callback(move |event| {
            event.unchecked_into::<web_sys::Event>().prevent_default();
            let was_ready = matches!(*phase.borrow(), Phase::Ready);
            on_error(Err(if was_ready { program.crashed() } else { program.unloadable() }));
        })));
        Ok(bridge)
    }

    /// Whether the next message must carry this trace. One that waits for the worker to load may yet be replaced.
    pub fn must_be_sent(&self, trace: &str) -> bool {
        let is_lacking = self.traces.borrow().iter().all(|held| held != trace);
        if is_lacking && matches!(*self.phase.borrow(), Phase::Ready) {
            self.traces.borrow_mut().push(trace.into());
        }
        is_lacking
    }

    /// It may hold files. While the worker loads, each message replaces the one before.
    pub fn post(&self, message: JsValue) -> Result<(), String> {
        match &mut *self.phase.borrow_mut() {
            Phase::Loading(waiting) => *waiting = Some(message),
            Phase::Ready => self.worker.post_message(&message).map_err(|_| self.program.crashed())?,
        }
        Ok(())
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
