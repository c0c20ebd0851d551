//! Scenario files. A problem in one names its line.

mod outline;
mod rewrite;

use std::io::Read;

pub use rewrite::rewrite;

use self::outline::Outline;
use super::{Document, MAX_BYTES, Scenario, limits};
use crate::knob::Problem;

fn parse<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, serde_saphyr::Error> {
    // Without strict booleans, an option named "No" or "Off" would lose its name.
    serde_saphyr::from_reader_with_options(bytes, serde_saphyr::options! { strict_booleans: true, with_snippet: false })
}

pub(crate) fn not_valid(error: serde_saphyr::Error) -> Problem {
    let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    Problem::new("", format!("this is not valid YAML: {message}"))
}

/// Reads a file, in YAML or JSON, that need not be a valid scenario.
pub fn read_unchecked(bytes: &[u8]) -> Result<Document, Problem> {
    limits::check_bytes(bytes.len())?;
    parse(bytes).map_err(|error| {
        let line = error.location().map(|location| location.line());
        let text = line.and_then(|line| bytes.split(|byte| *byte == b'\n').nth(line.checked_sub(1)? as usize));
        let starts_with_star = |part: &[u8]| matches!(part.trim_ascii_start(), [b'*', b'/' | b' ', ..]);
        let has_bare_schedule = text.is_some_and(|text| text.split(|byte| *byte == b':').any(starts_with_star));
        let hint = if has_bare_schedule { ". Put a schedule in quotes, as in \"*/4 * * * *\"" } else { "" };
        Problem { line, ..Problem::new("", not_valid(error).message + hint) }
    })
}

/// Reads a file and checks it.
pub fn read(bytes: &[u8]) -> Result<(Document, Scenario), Problem> {
    let document = read_unchecked(bytes)?;
    match Scenario::read(&document) {
        Ok(scenario) => Ok((document, scenario)),
        Err(problem) => {
            let line = parse::<Outline>(bytes).ok().and_then(|outline| outline.line_of(&problem, &document));
            Err(Problem { line, ..problem })
        }
    }
}

/// The text of a file, for editing. It need not be a valid scenario.
pub fn text_of_file(file: impl Read) -> Result<String, Problem> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| Problem::new("", error.to_string()))?;
    limits::check_bytes(bytes.len())?;
    String::from_utf8(bytes).map_err(|_| Problem::new("", "this file is not text in UTF-8"))
}

pub fn write(document: &Document) -> Result<String, Problem> {
    serde_saphyr::to_string(&document.pinned()).map_err(|error| Problem::new("", error.to_string()))
}
