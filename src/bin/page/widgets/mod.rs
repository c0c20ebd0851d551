//! Pieces of interface that know nothing of scenarios.

mod dialog;
mod select;
mod table;

pub use dialog::Dialog;
pub use select::{Entry, Select};
pub use table::{Rows, cells, table, text_table};
