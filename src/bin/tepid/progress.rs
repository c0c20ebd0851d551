//! A line on the terminal that shows how far long work has come.

use std::io::{IsTerminal, Write, stderr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(700);
const REDRAW: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

pub struct Progress {
    started: Instant,
    is_terminal: bool,
    drawn_at: Mutex<Option<Instant>>,
}

impl Progress {
    pub fn new() -> Self {
        Self { started: Instant::now(), is_terminal: stderr().is_terminal(), drawn_at: Mutex::new(None) }
    }

    /// `done` runs from 0 to 1.
    pub fn show(&self, done: f64) {
        let Ok(mut drawn_at) = self.drawn_at.lock() else { return };
        let elapsed = self.started.elapsed();
        if self.is_terminal && elapsed >= PATIENCE && drawn_at.is_none_or(|at| at.elapsed() >= REDRAW) {
            *drawn_at = Some(Instant::now());
            write!(stderr(), "{CLEAR_LINE}Simulating: {:.0}%, {} s", done * 100.0, elapsed.as_secs()).ok();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.drawn_at.get_mut().is_ok_and(|at| at.is_some()) {
            write!(stderr(), "{CLEAR_LINE}").ok();
        }
    }
}
