//! Runs an import for the page.

use tepid::errand::Reply;
use tepid::import::{Choices, Imported, Input, Stop, import_with_pauses};
use tepid::scenario::Document;

use crate::file::FileBytes;

fn input(bytes: &FileBytes) -> Input<'_> {
    Input { name: bytes.file.name(), size: bytes.file.size() as u64, bytes: Box::new(bytes) }
}

pub async fn answer(files: &[FileBytes], base: Option<Document>, choices: &Choices, progress: &dyn Fn(f64)) -> Reply {
    let read_ahead = async |index: usize| files[index].read_ahead().await;
    match import_with_pauses(files.iter().map(input).collect(), base, choices, progress, read_ahead).await {
        Ok(Imported { document, trace, preview }) => {
            let trace = trace.map_or(Vec::new(), |trace| trace.bytes().into());
            Reply::Imported { document, preview: Box::new(preview), trace }
        }
        Err(Stop::Unclear(question)) => Reply::Unclear(question),
        Err(Stop::Failed(problem)) => Reply::Failed(problem),
    }
}
