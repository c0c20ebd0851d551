//! The workers, started when first needed and replaced when they fail.

use std::cell::RefCell;
use std::rc::Rc;

use tepid::protocol::{Order, Reply};

use crate::bridge::{Bridge, Program};
use crate::import::traces;

const MAX_WORKERS: usize = 4;

fn cores() -> usize {
    leptos::prelude::window().navigator().hardware_concurrency() as usize
}

/// Whether busy workers leave no core for the page.
pub fn takes_every_core() -> bool {
    cores() <= MAX_WORKERS
}

#[derive(Clone)]
pub struct Pool {
    members: Rc<RefCell<Vec<Option<Bridge>>>>,
    /// An error says why a worker is gone.
    on_reply: Rc<dyn Fn(Result<Reply, String>)>,
}

impl Pool {
    pub fn new(on_reply: impl Fn(Result<Reply, String>) + 'static) -> Self {
        let members = (0..cores().clamp(1, MAX_WORKERS)).map(|_| None).collect();
        Self { members: Rc::new(RefCell::new(members)), on_reply: Rc::new(on_reply) }
    }

    pub fn size(&self) -> usize {
        self.members.borrow().len()
    }

    /// An order with no options stops the worker's run, and starts no worker.
    pub fn send(&self, index: usize, order: Order) -> Result<(), String> {
        let mut members = self.members.borrow_mut();
        let member = match &mut members[index] {
            None if order.options.is_empty() => return Ok(()),
            Some(member) => member,
            vacant => vacant.insert(self.start(index)?),
        };
        let message = serde_wasm_bindgen::to_value(&order).map_err(|error| error.to_string())?;
        traces::attach(&message, &order.document, member);
        member.post(message)
    }

    /// Terminates every worker. The next order starts one again.
    pub fn end_all(&self) {
        self.members.borrow_mut().fill_with(|| None);
    }

    fn start(&self, index: usize) -> Result<Bridge, String> {
        let pool = self.clone();
        Bridge::start(Program::SIMULATOR, move |reply| {
            if reply.is_err() {
                pool.members.borrow_mut()[index] = None;
            }
            (pool.on_reply)(reply);
        })
    }
}
