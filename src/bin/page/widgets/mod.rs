//! Pieces of interface that know nothing of scenarios.

mod dialog;
mod remove;
mod select;
mod table;

pub use dialog::Dialog;
pub use remove::remove_button;
pub use select::{Entry, Select};
pub use table::{Rows, cells, table, table_with_help, text_table};

/// A message from the library, with a capital and a full stop.
pub fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
