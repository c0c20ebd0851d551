//! Imports. The samples in `tests/samples` are invented, and small enough to add up by eye.

mod clock;
mod command_line;
mod formats;
mod fuzz;
mod limits;
mod questions;
mod replay;
mod spellings;

use tepid::import::{Choices, Imported, Input, Stop, Topic, import};

fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))).expect(name)
}

fn answers(answers: &[(Topic, &str)]) -> Choices {
    Choices {
        answers: answers.iter().map(|(topic, answer)| (*topic, (*answer).into())).collect(),
        ..Choices::default()
    }
}

fn try_files(files: &[&[u8]], choices: &Choices) -> Result<Imported, Stop> {
    let inputs =
        files.iter().map(|bytes| Input { name: "a file".into(), size: bytes.len() as u64, bytes: Box::new(*bytes) });
    import(inputs.collect(), None, choices, &|_| {})
}

#[track_caller]
fn read_with(text: impl AsRef<[u8]>, choices: &Choices) -> Imported {
    try_files(&[text.as_ref()], choices).expect("the file imports")
}

#[track_caller]
fn read(text: impl AsRef<[u8]>) -> Imported {
    read_with(text, &Choices::default())
}

#[track_caller]
fn stop(text: impl AsRef<[u8]>) -> Stop {
    try_files(&[text.as_ref()], &Choices::default()).map(drop).expect_err("the import stops")
}
