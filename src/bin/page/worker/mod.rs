//! The worker: simulates in short slices, so that a newer order can interrupt a long run.

mod job;

use std::cell::RefCell;

use js_sys::WebAssembly::Memory;
use js_sys::{ArrayBuffer, Date};
use tepid::protocol::{BUILD, Order, Reply};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent};

use self::job::{Held, Job, Pass, Step};

/// The longest that the worker goes without looking at its messages.
const SLICE_MS: f64 = 6.0;
const PROGRESS_EVERY_MS: f64 = 100.0;
/// The worker waits this long after first figures and after their charts, so that the page has a core to draw with.
const FIGURES_DRAWING_MS: i32 = 12;
const CHARTS_DRAWING_MS: i32 = 30;

struct Worker {
    job: Option<Job>,
    held: Held,
    /// The order and the pass that it last waited before.
    paused_for: Option<(u32, Pass)>,
    reported_at: f64,
    /// Posting to it yields a real task, which lets orders in. A timer would add a delay.
    wake_up: MessageChannel,
    will_wake: bool,
}

thread_local! {
    static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(reply: &Reply) -> Result<(), JsValue> {
    scope().post_message(&serde_wasm_bindgen::to_value(reply)?)
}

fn memory_bytes() -> f64 {
    wasm_bindgen::memory().unchecked_into::<Memory>().buffer().unchecked_into::<ArrayBuffer>().byte_length().into()
}

impl Worker {
    fn take(&mut self, order: Order) -> Result<(), JsValue> {
        self.job.take().into_iter().for_each(|job| job.abandon(&mut self.held));
        self.reported_at = Date::now();
        if order.options.is_empty() {
            return Ok(());
        }
        let (id, is_trial) = (order.id, order.trial.is_some());
        match Job::new(order, &mut self.held) {
            Ok(job) => self.job = Some(job),
            Err(problem) => {
                // A study says which option it was.
                let message = if is_trial { problem.message } else { problem.to_string() };
                send(&Reply::Failed { id, option: None, message })?;
            }
        }
        self.work()
    }

    fn work(&mut self) -> Result<(), JsValue> {
        let stop_at = Date::now() + SLICE_MS;
        while let Some(job) = &mut self.job {
            let id = job.order.id;
            if let Some(pass) = job.next_pass()
                && self.paused_for.replace((id, pass)) != Some((id, pass))
            {
                return pause(id, if pass == Pass::Charts { FIGURES_DRAWING_MS } else { CHARTS_DRAWING_MS });
            }
            match job.step(&mut self.held) {
                Ok(Step::Working { .. }) if Date::now() < stop_at => {}
                Ok(Step::Working { option, done }) => {
                    if !std::mem::replace(&mut self.will_wake, true) {
                        self.wake_up.port2().post_message(&JsValue::NULL)?;
                    }
                    if stop_at < self.reported_at + PROGRESS_EVERY_MS {
                        return Ok(());
                    }
                    self.reported_at = stop_at;
                    return send(&Reply::Progress { id, option, done });
                }
                Ok(Step::Done { option, result }) => {
                    send(&Reply::Done { id, option, result, memory_bytes: memory_bytes() })?
                }
                Ok(Step::Figures { option, report }) => send(&Reply::Figures { id, option, report })?,
                Ok(Step::Tried(report)) => send(&Reply::Tried { id, report })?,
                Ok(Step::TooLong { events }) => send(&Reply::TooLong { id, events })?,
                Ok(Step::Idle) => self.job = None,
                Err(problem) => {
                    let option = self.job.take().and_then(|job| job.option());
                    send(&Reply::Failed { id, option, message: problem.message })?;
                }
            }
        }
        Ok(())
    }
}

/// Goes on with an order a little later, unless another has come.
fn pause(id: u32, ms: i32) -> Result<(), JsValue> {
    let resume = Closure::once_into_js(move || {
        WORKER.with_borrow_mut(|worker| match worker {
            Some(worker) if worker.job.as_ref().is_some_and(|job| job.order.id == id) => worker.work(),
            _ => Ok(()),
        })
    });
    scope().set_timeout_with_callback_and_timeout_and_arguments_0(resume.unchecked_ref(), ms).map(drop)
}

fn load_traces(message: &JsValue) -> Result<(), JsValue> {
    let files = js_sys::Reflect::get(message, &tepid::protocol::TRACES_KEY.into())?;
    for file in serde_wasm_bindgen::from_value::<Option<Vec<serde_bytes::ByteBuf>>>(files)?.into_iter().flatten() {
        tepid::traffic::Trace::from_bytes(file.into_vec())?.load();
    }
    Ok(())
}

/// An error is thrown, and so reaches the page as the worker's `error` event.
fn handler(handle: fn(&mut Worker, JsValue) -> Result<(), JsValue>) -> js_sys::Function {
    let on_message = move |event: MessageEvent| {
        WORKER.with_borrow_mut(|worker| worker.as_mut().map_or(Ok(()), |worker| handle(worker, event.data())))
    };
    Closure::<dyn Fn(MessageEvent) -> Result<(), JsValue>>::new(on_message).into_js_value().unchecked_into()
}

fn start() -> Result<(), JsValue> {
    let wake_up = MessageChannel::new()?;
    wake_up.port1().set_onmessage(Some(&handler(|worker, _| {
        worker.will_wake = false;
        worker.work()
    })));
    scope().set_onmessage(Some(&handler(|worker, order| {
        load_traces(&order)?;
        worker.take(serde_wasm_bindgen::from_value(order)?)
    })));
    WORKER.set(Some(Worker {
        job: None,
        held: Held::default(),
        paused_for: None,
        reported_at: 0.0,
        wake_up,
        will_wake: false,
    }));
    send(&Reply::Ready { build: BUILD.into() })
}

pub fn main() {
    if let Err(error) = start() {
        wasm_bindgen::throw_val(error);
    }
}
