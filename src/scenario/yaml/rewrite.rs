//! Brings a file up to date with a scenario that has been edited. Its comments stay, and so do the lines that hold.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser};
use serde_saphyr::{FlowMap, FlowSeq};

use super::{Outline, parse, read_unchecked, write};
use crate::knob::Problem;
use crate::scenario::Document;

/// A longer value is written over several lines.
const LONGEST_LINE: usize = 110;

struct Text<'a> {
    lines: Vec<&'a str>,
    /// By line, from 0, each with its `#`.
    comments: BTreeMap<usize, String>,
}

/// The members of a mapping by key, or the items of a list by name or else by position.
fn members(value: &Value) -> Vec<(String, &Value)> {
    let id = |index: usize, item: &Value| item["name"].as_str().map_or(index.to_string(), String::from);
    match value {
        Value::Object(members) => members.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (id(index, item), item)).collect(),
        _ => Vec::new(),
    }
}

/// `key: value`, or without a key a list's item, after `prefix`.
fn member_lines(prefix: &str, key: Option<&str>, value: &Value) -> Option<Vec<String>> {
    fn spell(key: Option<&str>, value: impl serde::Serialize) -> Option<String> {
        match key {
            Some(key) => serde_saphyr::to_string(&BTreeMap::from([(key, value)])).ok(),
            None => serde_saphyr::to_string(&value).ok(),
        }
    }
    let in_a_line = match value {
        Value::Object(_) => spell(key, FlowMap(value)),
        Value::Array(_) => spell(key, FlowSeq(value)),
        _ => None,
    };
    let text = in_a_line.filter(|line| line.len() <= LONGEST_LINE).or_else(|| spell(key, value))?;
    let indent = " ".repeat(prefix.len());
    Some(
        text.lines()
            .enumerate()
            .map(|(index, line)| format!("{}{line}", if index == 0 { prefix } else { &indent }))
            .collect(),
    )
}

impl Text<'_> {
    fn is_only_comment(&self, line: usize) -> bool {
        self.lines[line].trim() == self.comments.get(&line).map_or("", |comment| comment.trim())
    }

    fn copy(&self, from: usize, to: usize) -> impl Iterator<Item = String> {
        self.lines[from..to].iter().map(|line| (*line).to_owned())
    }

    /// The lines of `outline`, which end before `end`, with `new` in place of `old`. It gives nothing unless each
    /// member begins a line.
    fn block(&self, outline: &Outline, old: &Value, new: &Value, end: usize) -> Option<Vec<String>> {
        let start_of = |(_, place, _): &(String, serde_saphyr::Location, Outline)| {
            let line = place.line().checked_sub(1)? as usize;
            let prefix = self.lines.get(line)?.get(..place.column().checked_sub(1)? as usize)?;
            prefix.chars().all(|it| it == ' ' || it == '-').then_some((line, prefix))
        };
        let starts: Vec<(usize, &str)> = outline.0.iter().map(start_of).collect::<Option<_>>()?;
        let (is_list, old, mut added) = (old.is_array(), members(old), members(new));
        let ends: Vec<usize> = starts.iter().skip(1).map(|(line, _)| *line).chain([end]).collect();
        let is_in_order = starts.iter().zip(&ends).all(|((from, _), to)| from < to);
        if !is_in_order || starts.len() != old.len() || added.is_empty() || is_list != new.is_array() {
            return None;
        }
        let indent = if is_list { starts.last()?.1.to_owned() } else { " ".repeat(starts.last()?.1.len()) };
        let add = |(id, value): (String, &Value)| member_lines(&indent, Some(id.as_str()).filter(|_| !is_list), value);
        let mut lines = Vec::new();
        for (index, (id, old)) in old.iter().enumerate() {
            let ((from, prefix), to) = (starts[index], ends[index]);
            let body_end = (from + 1..to).rfind(|line| !self.is_only_comment(*line)).unwrap_or(from) + 1;
            let position = added.iter().position(|(new_id, _)| new_id == id);
            let new = position.map(|position| added.remove(position).1);
            for earlier in added.drain(..position.filter(|_| is_list).unwrap_or(0)) {
                lines.extend(add(earlier)?);
            }
            let mut comments = self.comments.range(from..body_end).map(|(_, comment)| comment);
            let inner = &outline.0[index].2;
            match new {
                Some(new) if new == *old => lines.extend(self.copy(from, body_end)),
                Some(new) if let Some(block) = self.block(inner, old, new, body_end) => {
                    lines.extend(self.copy(from, (inner.0[0].1.line() as usize - 1).max(from)).chain(block));
                }
                // The first key of an item carries its dash.
                None if !is_list && prefix.contains('-') => return None,
                _ => {
                    let key = Some(id.as_str()).filter(|_| !is_list);
                    let mut body = new.map_or(Some(Vec::new()), |new| member_lines(prefix, key, new))?;
                    if let Some(first) = body.first_mut().filter(|_| self.comments.contains_key(&from)) {
                        *first += &format!("  {}", comments.next()?);
                    }
                    lines.extend(comments.map(|comment| format!("{}{comment}", " ".repeat(prefix.len()))).chain(body));
                }
            }
            if index + 1 == starts.len() {
                lines.extend(added.drain(..).map(add).collect::<Option<Vec<_>>>()?.concat());
            }
            lines.extend(self.copy(body_end, to));
        }
        Some(lines)
    }
}

/// `text`, changed so that it holds `document`. Where its layout cannot be kept, its comments go to the top.
pub fn rewrite(text: &str, document: &Document) -> Result<String, Problem> {
    let (text, old) = (text.trim_start_matches('\u{feff}'), read_unchecked(text.as_bytes())?);
    if old == *document {
        return Ok(text.into());
    }
    let comment = |(event, span): (Event, serde_saphyr::granit_parser::Span)| match event {
        Event::Comment { value, .. } => Some((span.start.line() - 1, format!("#{value}"))),
        _ => None,
    };
    let comments = Parser::new_from_str(text).map_while(Result::ok).filter_map(comment).collect();
    let file = Text { lines: text.lines().collect(), comments };
    let in_place = || {
        let outline: Outline = parse(text.as_bytes()).ok()?;
        let block = file.block(&outline, old.as_value(), document.as_value(), file.lines.len())?;
        let lines = file.copy(0, outline.0[0].1.line() as usize - 1).chain(block);
        let changed: String = lines.map(|line| line + "\n").collect();
        Some(changed).filter(|changed| read_unchecked(changed.as_bytes()).as_ref() == Ok(document))
    };
    let at_the_top = || {
        let comments: String = file.comments.values().map(|comment| format!("{comment}\n")).collect();
        Ok(comments + &write(document)?)
    };
    in_place().map_or_else(at_the_top, Ok)
}
