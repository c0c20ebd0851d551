//! Turns a file's schedules into keep-alive pings and background jobs.

use serde_json::json;

use super::dialects::{Dialect, When};
use super::sheet::Sheet;
use crate::export::config::slug;
use crate::import::config::{Job, Status, Timing};
use crate::traffic::Calendar;

const PING_WORDS: [&str; 9] =
    ["ping", "warm", "warmup", "warmer", "keepwarm", "keepalive", "alive", "health", "healthz"];

const MOST_ENTRIES: usize = 1000;

/// One schedule as a file has it.
pub(super) struct Entry {
    pub key: String,
    pub text: String,
    pub when: Result<When, String>,
    /// Entries with the same name and target are one job.
    pub name: String,
    pub target: Option<String>,
    pub zone: String,
    pub is_ping: bool,
    pub at_once: u32,
}

pub(super) fn sounds_like_ping(text: &str) -> bool {
    slug(text).split('-').any(|word| PING_WORDS.contains(&word))
}

impl Entry {
    pub fn new(key: String, schedule: &str, dialect: Dialect) -> Self {
        let (name, zone) = Default::default();
        Self {
            key,
            text: schedule.into(),
            when: dialect(schedule),
            name,
            target: None,
            zone,
            is_ping: false,
            at_once: 1,
        }
    }

    pub fn http(key: String, schedule: &str, url: &str, description: &str, dialect: Dialect) -> Self {
        let address = url.split('?').next().unwrap_or_default();
        let address = address.split_once("://").map_or(address, |(_, rest)| rest);
        let path = address.split_once('/').map_or("", |(_, path)| path).trim_end_matches('/');
        let is_named_so = sounds_like_ping(path) || sounds_like_ping(description);
        let is_ping = path.is_empty() || (is_named_so && !path.starts_with("tasks/"));
        Self { name: slug(path.rsplit('/').next().unwrap_or(path)), is_ping, ..Self::new(key, schedule, dialect) }
    }

    fn is_part_of(&self, other: &Self) -> bool {
        (&self.name, &self.target, self.is_ping) == (&other.name, &other.target, other.is_ping)
    }
}

/// The calendar nearest to `times`: the minutes of the busiest hour, in each hour that is over half as busy.
fn nearest(times: &[u16], days: &Calendar) -> Calendar {
    let minutes_in =
        |hour: u16| times.iter().filter(|time| *time / 60 == hour).map(|time| time % 60).collect::<Vec<_>>();
    let minutes = (0..24).rev().map(minutes_in).max_by_key(Vec::len).unwrap_or_default();
    let hours = (0..24).filter(|hour| 2 * minutes_in(*hour).len() > minutes.len()).collect();
    Calendar { minutes, hours, ..days.clone() }
}

/// Joins the entries that are one cron expression between them, as `cron.yaml` needs several for some.
fn joined(parts: Vec<(When, u32)>) -> Vec<(When, u32)> {
    let Some((When::At(_, days), at_once)) = parts.first().cloned() else { return parts };
    let times = parts.iter().map(|part| match part {
        (When::At(times, on), count) if *on == days && *count == at_once => Some(times.clone()),
        _ => None,
    });
    let mut times = times.collect::<Option<Vec<_>>>().unwrap_or_default().concat();
    times.sort_unstable();
    let is_one = !times.is_empty() && nearest(&times, &days).times_of_day() == times;
    if is_one { vec![(When::At(times, days), at_once)] } else { parts }
}

/// With a note if it is not exact.
fn timing(when: When) -> (Timing, String) {
    let (times, days) = match when {
        When::Minutes(minutes) => return (Timing::Minutes(minutes), String::new()),
        When::Special(expression) => return (Timing::Cron(expression), String::new()),
        When::At(times, days) => (times, days),
    };
    let gap = 1440 / times.len().max(1);
    if days.is_daily() && 1440 % gap == 0 && times.iter().copied().eq((0..1440).step_by(gap)) {
        return (Timing::Minutes(gap as u32), String::new());
    }
    let calendar = nearest(&times, &days);
    let (expression, taken) = (calendar.unix(), calendar.times_of_day());
    let note = format!(" The nearest cron expression is {expression}: {} runs a day for {}.", taken.len(), times.len());
    (Timing::Cron(expression), if taken == times { String::new() } else { note })
}

/// `entries` are all the schedules that there are, so without a ping among them there is none.
pub(super) fn read(entries: impl IntoIterator<Item = Entry>, sheet: &mut Sheet) {
    let mut entries: Vec<_> = entries.into_iter().take(MOST_ENTRIES + 1).collect();
    for Entry { key, text, .. } in entries.split_off(entries.len().min(MOST_ENTRIES)) {
        sheet.list(&key, text, Status::Unresolved, "Left out, with all that follow: the limit is 1,000 schedules.");
    }
    if !entries.iter().any(|entry| entry.is_ping && entry.when.is_err()) {
        ["every", "schedule", "width"].iter().for_each(|knob| sheet.change(&format!("warm.cron.{knob}"), None));
    }
    if !entries.iter().any(|entry| entry.is_ping || entry.when.is_err()) {
        sheet.list("keep-alive ping", "none", Status::Defaulted, "No schedule in this file looks like one.");
    }
    while !entries.is_empty() {
        let first = entries.remove(0);
        let others: Vec<Entry> = entries.extract_if(.., |entry| entry.is_part_of(&first)).collect();
        read_job(&[first].into_iter().chain(others).collect::<Vec<_>>(), sheet);
    }
}

fn read_job(entries: &[Entry], sheet: &mut Sheet) {
    let Entry { name, target, is_ping, .. } = &entries[0];
    let mut parts: Vec<(When, u32)> = Vec::new();
    for entry in entries {
        let Ok(when) = &entry.when else { continue };
        match parts.iter_mut().find(|(known, _)| known == when) {
            Some((_, at_once)) => *at_once = at_once.saturating_add(entry.at_once),
            None => parts.push((when.clone(), entry.at_once)),
        }
    }
    let has_ping = sheet.file.jobs.iter().any(|job| job.is_ping && job.target == *target);
    let mut note = String::from(match (is_ping, has_ping) {
        (true, false) => "Taken as the keep-alive ping.",
        (true, true) => "A further ping, taken as a background request.",
        (false, _) => "Taken as one background request a run. If it adds tasks, set their number in its layer.",
    });
    note.extend(target.as_ref().map(|target| format!(" It counts only for the service “{target}”.")));
    for (when, at_once) in joined(parts) {
        let (timing, inexact) = timing(when);
        note += &inexact;
        sheet.file.jobs.push(Job { name: name.clone(), target: target.clone(), is_ping: *is_ping, timing, at_once });
    }
    for Entry { key, text, when, zone, .. } in entries {
        let path = if *is_ping { "warm.cron.every" } else { "traffic.fan-out.every" };
        let zone =
            if zone.is_empty() { zone.clone() } else { format!(" Its zone, {zone}, is taken as the scenario's.") };
        match when {
            Ok(_) => sheet.list(key, text, Status::Read, format!("{note}{zone}")),
            Err(why) => sheet.unresolved(key, &json!(text), path, why),
        }
    }
}
