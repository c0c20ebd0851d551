//! Every test of the library and the command line, in one binary so that it links once.
//!
//! Expected values come from outside the code: a formula, a vendor's example or the arithmetic in a comment.

mod backends;
mod cases;
mod config;
mod docs;
mod editing;
mod fuzz;
mod importing;
mod input;
mod measurements;
mod month;
mod pricing;
mod properties;
mod stories;
mod studies;
mod support;
mod timelines;
