//! Finds the table in a file: its delimiter, its header, and the row at which its data begin.

use std::collections::HashSet;

use csv::ReaderBuilder;

use super::role::{Role, meaning};
use super::stamp::{self, Clock};

/// The rows that are looked at to tell what the columns hold.
const SAMPLE_ROWS: usize = 1000;
const MOST_TITLE_ROWS: usize = 200;

pub struct Layout {
    delimiter: u8,
    pub is_cloud_front: bool,
    /// The rows before the data, the header included.
    pub title: Vec<Vec<String>>,
    pub header: Vec<String>,
    pub sample: Vec<Vec<String>>,
}

fn reader(delimiter: u8, has_quotes: bool) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).quoting(has_quotes);
    builder
}

pub fn is_comment(first_cell: &str) -> bool {
    first_cell.starts_with('#')
}

pub fn is_time(cell: &str) -> bool {
    Clock::Calendar.read(cell) != [None; 2] || stamp::packed(cell).is_some()
}

pub fn names_time(heading: &str) -> bool {
    meaning(heading).is_some_and(|it| it.role == Role::Time)
}

fn is_counted_time(heading: &str, cell: &str) -> bool {
    names_time(heading) && stamp::whole_and_fraction(cell).is_some()
}

fn is_words(row: &[String]) -> bool {
    !row.iter().any(|cell| cell.starts_with(|it: char| it.is_ascii_digit()) || is_time(cell))
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

impl Layout {
    pub fn find(head: &str) -> Option<Self> {
        let fields = head.lines().take(5).find_map(|line| line.strip_prefix("#Fields:"));
        let delimiters: &[u8] = if fields.is_some() { b"\t " } else { b"|\t;," };
        let layouts = delimiters.iter().filter_map(|delimiter| Self::with(head, *delimiter, fields));
        layouts.max_by_key(|layout| {
            (layout.sample.iter().all(|row| row.len() <= layout.header.len()), layout.header.len())
        })
    }

    fn with(head: &str, delimiter: u8, fields: Option<&str>) -> Option<Self> {
        let records = reader(delimiter, fields.is_none()).from_reader(head.as_bytes()).into_records().flatten();
        let rows = records.map(|record| record.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>());
        let mut title: Vec<_> = rows.filter(|row| filled(row) > 0).take(MOST_TITLE_ROWS + SAMPLE_ROWS).collect();
        let start = (0..title.len().min(MOST_TITLE_ROWS)).find(|index| data_begin(&title, *index))?;
        let sample: Vec<_> = title.split_off(start).into_iter().take_while(|row| !is_comment(&row[0])).collect();
        // A row of units, or a damaged first row, may lie between the header and the data.
        let is_header =
            |row: &Vec<String>| row.len() >= sample[0].len() && is_words(row) && row.iter().any(|it| names_time(it));
        title.truncate(title.len() - title.iter().rev().take(3).position(is_header).unwrap_or(0));
        let above = title.last().filter(|row| row.len() > 1 || sample[0].len() == 1);
        let mut header = match fields {
            Some(fields) => fields.split_whitespace().map(String::from).collect(),
            None => above.cloned().unwrap_or_default(),
        };
        header.resize(header.len().max(sample[0].len()), String::new());
        let mut taken = HashSet::new();
        for (heading, number) in header.iter_mut().zip(1..) {
            if heading.is_empty() || taken.contains(heading) {
                *heading = format!("column {number}");
            }
            taken.insert(heading.clone());
        }
        Some(Self { delimiter, is_cloud_front: fields.is_some(), title, header, sample })
    }

    pub fn reader(&self) -> ReaderBuilder {
        reader(self.delimiter, !self.is_cloud_front)
    }

    /// Semicolons and tabs are what spreadsheets use where the decimal mark is a comma.
    pub fn expects_points(&self) -> bool {
        self.delimiter == b',' || self.is_cloud_front
    }

    pub fn has_known_header(&self) -> bool {
        self.header.iter().any(|heading| meaning(heading).is_some())
    }

    /// The sampled cells of a column that hold something.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        let cells = self.sample.iter().filter_map(move |row| row.get(column).map(String::as_str));
        cells
            .filter(|cell| !["", "-", "undefined", "null", "nan", "n/a"].iter().any(|it| it.eq_ignore_ascii_case(cell)))
    }

    /// Whether most of a column's cells pass `test`. A total or a stray row may not.
    pub fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        let cells = self.cells(column).take(50);
        let passed = cells.clone().filter(|cell| test(cell)).count();
        passed > 0 && passed * 2 >= cells.count()
    }

    pub fn holds_times(&self, column: usize) -> bool {
        self.mostly(column, |cell| is_time(cell) || is_counted_time(&self.header[column], cell))
    }

    /// The value in a title row such as `# Start date: 20310303`.
    pub fn title_value(&self, label: &str) -> Option<&str> {
        self.title.iter().rev().find_map(|row| Some(row[0].split_once(label)?.1.trim()))
    }
}

/// Whether row `index` has a time in a column that goes on holding times. A date in a title does not count.
fn data_begin(rows: &[Vec<String>], index: usize) -> bool {
    let (row, above) = (&rows[index], index.checked_sub(1).map(|above| &rows[above]));
    let is_header = |next: &Vec<String>| filled(next) >= filled(row) && is_words(next);
    let starts_column = |column: usize| {
        let heading = above.and_then(|above| above.get(column)).map_or("", String::as_str);
        let has_time =
            |row: &Vec<String>| row.get(column).is_some_and(|it| is_time(it) || is_counted_time(heading, it));
        let following = rows[index..].iter().take(20).take_while(|row| !is_comment(&row[0]));
        has_time(row) && following.clone().filter(|row| has_time(row)).count() * 2 >= following.count()
    };
    let is_under_header =
        above.is_some_and(|above| above.iter().any(|it| names_time(it)) && filled(above) >= filled(row));
    let mut later = rows[index + 1..].iter().filter(|later| !is_comment(&later[0])).take(8);
    let heads_table = |later: &Vec<String>| later.iter().any(|it| names_time(it)) || filled(later) > filled(row);
    let stands_alone = rows.get(index + 1).is_some_and(|next| !next.iter().any(|cell| is_time(cell)));
    let is_title =
        !is_under_header && stands_alone && later.any(|later| is_header(later) && (heads_table(later) || index > 0));
    !is_comment(&row[0]) && (0..row.len()).any(starts_column) && !is_title
}
