//! The ways in which platforms write a schedule.

use serde_json::json;

use crate::export::config::{MONTHS, WEEKDAYS};
use crate::knob::{Setting, knob};
use crate::traffic::{Calendar, Schedule};
use crate::units::{Quantity, Time};

const DAY: u16 = 24 * 60;
const LONGEST_INTERVAL: Time = Time(400 * Time::DAY.0);
const ORDINALS: [[&str; 2]; 5] =
    [["1st", "first"], ["2nd", "second"], ["3rd", "third"], ["4th", "fourth"], ["5th", "fifth"]];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum When {
    Minutes(u32),
    /// Minutes from midnight, in order, on the days of a calendar whose own hours and minutes are empty.
    At(Vec<u16>, Calendar),
    /// A cron expression that a calendar cannot hold.
    Special(String),
}

pub(super) type Dialect = fn(&str) -> Result<When, String>;

pub(super) fn unix(text: &str) -> Result<When, String> {
    Ok(match Schedule::from_value(&json!(text), &knob(""))?.calendar() {
        Some(calendar) => When::At(calendar.times_of_day(), Calendar { minutes: vec![], hours: vec![], ..calendar }),
        None => When::Special(text.into()),
    })
}

fn interval(text: &str) -> Result<u32, String> {
    let time = Time::parse(text)?;
    let fits = (Time::MINUTE..=LONGEST_INTERVAL).contains(&time) && time == time.round_down_to(Time::MINUTE);
    fits.then_some(time.per(Time::MINUTE) as u32).ok_or(format!("“{text}” is not whole minutes from 1 min to 400 d"))
}

/// The cron expression inside `cron(...)`, in which Sunday is 1.
pub(super) fn aws_cron(text: &str) -> Result<String, String> {
    let inside = text.trim().strip_prefix("cron(").and_then(|rest| rest.strip_suffix(')')).unwrap_or_default();
    let fields: Vec<&str> = inside.split_whitespace().map(|field| if field == "?" { "*" } else { field }).collect();
    let ([minute, hour, day, month, weekday] | [minute, hour, day, month, weekday, "*"]) = fields[..] else {
        return Err(format!("“{text}” is neither rate(...) nor a cron(...) for every year"));
    };
    let ranged = |field: &str, last: u16| {
        let part = |part: &str| match part.split_once('/') {
            Some((first, step)) if first.parse::<u16>().is_ok() => format!("{first}-{last}/{step}"),
            _ => part.into(),
        };
        field.split(',').map(part).collect::<Vec<_>>().join(",")
    };
    let shifted = |(before, digit): (char, char)| match digit {
        '1'..='7' if !matches!(before, '#' | '/') => char::from(digit as u8 - 1),
        other => other,
    };
    let weekday: String = " ".chars().chain(weekday.chars()).zip(weekday.chars()).map(shifted).collect();
    Ok([ranged(minute, 59), ranged(hour, 23), ranged(day, 31), ranged(month, 12), ranged(&weekday, 6)].join(" "))
}

pub(super) fn aws(text: &str) -> Result<When, String> {
    match text.trim().strip_prefix("rate(").and_then(|rest| rest.strip_suffix(')')) {
        Some(rate) => interval(rate).map(When::Minutes),
        None => unix(&aws_cron(text)?),
    }
}

/// Cloud Scheduler takes both. Only cron has five fields without a time of day.
pub(super) fn scheduler(text: &str) -> Result<When, String> {
    if text.contains(':') || text.trim().to_lowercase().starts_with("every") { english(text) } else { unix(text) }
}

fn clock(text: &str) -> Option<u16> {
    Time::of_day(text)
        .filter(|time| *time == time.round_down_to(Time::MINUTE))
        .map(|time| time.per(Time::MINUTE) as u16)
}

/// The positions in `names` of a list of names, which may be written in full.
fn positions(list: &str, names: &[&str], first: usize) -> Option<Vec<String>> {
    list.split(',')
        .map(|word| Some((first + names.iter().position(|name| word.starts_with(name))?).to_string()))
        .collect()
}

/// The last three fields of a cron expression.
fn english_days(words: &[&str]) -> Option<String> {
    let (words, months) = match words {
        [words @ .., "of", "month"] => (words, "*".into()),
        [words @ .., "of", months] => (words, positions(months, &MONTHS, 1)?.join(",")),
        words => (words, "*".to_owned()),
    };
    let (days, weekdays) = match *words {
        ["every", "day"] => ("*", "*".into()),
        ["every", weekdays] => ("*", positions(weekdays, &WEEKDAYS, 0)?.join(",")),
        [days] if days.split(',').all(|day| day.parse::<u8>().is_ok()) => (days, "*".into()),
        [ordinals, weekdays] => {
            let mut terms = Vec::new();
            for ordinal in ordinals.split(',') {
                let nth = 1 + ORDINALS.iter().position(|names| names.contains(&ordinal))?;
                terms.extend(positions(weekdays, &WEEKDAYS, 0)?.iter().map(|day| format!("{day}#{nth}")));
            }
            ("*", terms.join(","))
        }
        _ => return None,
    };
    Some(format!("{days} {months} {weekdays}"))
}

/// The schedules of `cron.yaml`.
pub(super) fn english(text: &str) -> Result<When, String> {
    let tidy = text.to_lowercase().replace(", ", ",");
    let unclear = || format!("“{text}” is not a schedule such as every 5 minutes or every monday 09:00");
    match tidy.split_whitespace().collect::<Vec<_>>()[..] {
        ["every", count, unit, ref range @ ..] if count.parse::<u32>().is_ok() => {
            let gap = interval(&format!("{count} {unit}"))?;
            let (from, to) = match *range {
                [] | ["synchronized"] => return Ok(When::Minutes(gap)),
                ["from", from, "to", to] => clock(from).zip(clock(to)).ok_or_else(unclear)?,
                _ => return Err(unclear()),
            };
            let last = if to < from { to + DAY } else { to };
            let mut times: Vec<u16> = (from..=last).step_by(gap as usize).map(|time| time % DAY).collect();
            times.sort_unstable();
            Ok(When::At(times, Calendar::default()))
        }
        [ref days @ .., time] => {
            let (time, days) = clock(time).zip(english_days(days)).ok_or_else(unclear)?;
            unix(&format!("{} {} {days}", time % 60, time / 60))
        }
        [] => Err(unclear()),
    }
}
