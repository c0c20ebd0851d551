//! What does staying warm cost? Tepid plays traffic through a platform's scheduler and prices the result.
//!
//! ```
//! use tepid::scenario::{Document, Scenario};
//!
//! let document = Document::from(serde_json::json!({
//!     "version": 1,
//!     "duration": "30d",
//!     "traffic": [{"shape": "even", "rate": "1/h"}],
//!     "platform": {"kind": "lambda", "memory": "512MiB"},
//! }));
//! let answer = tepid::study::answer(&Scenario::read(&document)?)?;
//! assert_eq!(answer.options[0].requests.cold, 720);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each module imports only from those declared above it.

pub mod random;

pub mod sort;

pub mod units;

pub mod knob;

pub mod pricing;

pub mod edition;

pub mod traffic;

pub mod sim;

pub mod platform;

pub mod backend;

pub mod scenario;

pub mod workspace;

pub mod report;

pub mod study;

pub mod export;

pub mod import;

pub mod protocol;

pub mod errand;
