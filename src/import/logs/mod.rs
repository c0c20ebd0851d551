//! Reads request logs and tables of counts as streams, keeping only times and numbers.

mod columns;
mod counts;
mod decisions;
mod json;
mod layout;
mod lines;
mod number;
mod request;
mod role;
mod rows;
mod sorter;
mod source;
mod stamp;
mod table;
mod tally;
mod timings;

use std::io::{BufReader, Cursor, Read};

pub use source::{Meter, Watched};
pub use tally::{Recording, Tally};

use self::layout::Layout;
use super::Stop;

/// The start of a file, from which its format is told.
const HEAD_BYTES: u64 = 256 << 10;

/// Adds one file to `tally`. It may be gzipped. `pause` is awaited between rows, except in a JSON array.
pub async fn read(file: impl Read, meter: &Meter, pause: impl AsyncFn(), tally: &mut Tally<'_>) -> Result<(), Stop> {
    let mut text = source::text_of(file, meter)?;
    let mut bytes = Vec::new();
    text.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)?;
    let head = String::from_utf8_lossy(&bytes).into_owned();
    let whole_lines = head.rsplit_once('\n').filter(|_| bytes.len() as u64 == HEAD_BYTES).map_or(&*head, |it| it.0);
    let text = BufReader::with_capacity(source::BUFFER_BYTES, Cursor::new(bytes).chain(text));
    if head.trim().is_empty() {
        return Ok(());
    }
    let is_csv =
        head.split('\r').next().is_some_and(|line| line.contains([',', ';', '\t']) && lines::parse(line).is_none());
    if head.trim_end().contains('\r') && !head.contains(['\n', '\0']) && !is_csv {
        return Err(Stop::because("its lines end in a bare carriage return; save it with LF or CRLF line ends"));
    }
    if json::recognises(&head) {
        json::read(text, &head, meter, pause, tally).await?;
    } else {
        let has_lines = whole_lines.lines().any(|line| lines::parse(line).is_some());
        match Layout::find(whole_lines).filter(|layout| !has_lines || layout.has_known_header()) {
            Some(layout) => table::read(text, &layout, meter, pause, tally).await?,
            None if has_lines => lines::read(text, meter, pause, tally).await?,
            None => return Err(unrecognised(&head)),
        }
    }
    tally.end_file();
    Ok(())
}

fn unrecognised(head: &str) -> Stop {
    Stop::because(if head.contains("\nlogName: ") {
        "this is Cloud Logging's YAML; export it again with --format=json"
    } else if head.contains('\0') {
        "this is not text. Unpack an archive first, and save a spreadsheet as CSV"
    } else {
        "this is no log or config file that Tepid knows, and no row in it holds a time such as 2031-03-03 09:15:42"
    })
}
