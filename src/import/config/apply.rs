//! Writes what was read into a scenario.
//!
//! The size and the scheduler's settings go in the base, which every option shares. The ways of staying warm go in
//! the first option, so that the others remain alternatives to it.

use serde_json::{Value, json};

use super::jobs::{Job, likeliest_ping};
use super::{Change, ConfigFile, Queue, Timing};
use crate::export::config::slug;
use crate::import::facts::{self, Facts};
use crate::import::{clock, options};
use crate::knob::Problem;
use crate::scenario::{Document, MAX_LAYERS, Scope};
use crate::traffic::ShapeKind;

pub const JOB_LAYER: &str = "cron-job-";
const UNKNOWN_NOTE: &str = "Not known from the config, so check these in the current setup: ";
const UNPRICED_NOTE: &str = "In the config, but not in these figures: ";

/// Numbers and flags lose their quotes.
pub fn value_of(text: Option<&str>) -> Value {
    text.map_or(Value::Null, |text| serde_json::from_str(text).unwrap_or_else(|_| text.into()))
}

/// Makes the setup that `files` describe the first option. On a problem, `document` stays as it was.
pub fn apply(files: &[ConfigFile], document: &mut Document) -> Result<(), Problem> {
    if files.is_empty() {
        return Ok(());
    }
    let (service, mut edited) = (only_service(files)?, document.clone());
    let mut changes: Vec<Change> = files.iter().flat_map(|file| file.changes.clone()).collect();
    let mut jobs: Vec<&Job> = files.iter().flat_map(|file| &file.jobs).filter(|job| job.reaches(files)).collect();
    let ping = likeliest_ping(&jobs).map(|index| jobs.remove(index));

    let by_the_clock = ping.iter().chain(&jobs).filter(|job| matches!(job.timing, Timing::Cron(_)));
    let hours_zone = service.and_then(|file| file.hours_zone);
    if let Some(zone) = hours_zone.or(by_the_clock.map(|job| job.zone).next()) {
        clock::set_zone(&mut edited, zone);
    }
    let in_own_zone =
        |job: &Job| Job { timing: job.timing.shifted(clock::lead_over(&edited, job.zone)), ..job.clone() };
    let jobs: Vec<Job> = jobs.into_iter().map(in_own_zone).collect();
    if let Some(ping) = ping.map(in_own_zone) {
        changes.extend(ping.timing.changes("warm.cron"));
        changes.push(("warm.cron.width".into(), Some(ping.at_once.to_string())));
    }
    let queues: Vec<&Queue> = files.iter().flat_map(|file| &file.queues).collect();

    let mut current = options::take_current(&mut edited)?;
    if let Some(kind) = service.and_then(|file| file.platform) {
        current.set.retain(|path, _| path.starts_with("warm."));
        if edited.platform_kind()? != kind {
            edited.move_to(kind);
        }
    }
    let (own, shared): (Vec<_>, Vec<_>) = changes.iter().partition(|(path, _)| options::keeps_warm(path));
    write(&mut edited, shared);
    // The app's times belong to it as it runs today, not to the settings that the scenario had.
    if !Facts::of(&edited).is_from_another_platform(&edited) {
        edited.measure_here();
        edited.edit(Scope::Base, "app.measured_on", document.get("app.measured_on").cloned().unwrap_or_default());
    }
    write_jobs(&mut edited, &jobs, &queues)?;
    let unused = service.is_none() && !queues.is_empty() && changes.is_empty() && fan_outs(&edited).is_empty();
    Problem::refuse_if(unused, "", "a queue needs tasks: add its cron.yaml, or a cron fan-out layer")?;

    let fields = edited.all_fields();
    for (path, text) in own {
        let Some(field) = fields.iter().find(|field| field.path == *path) else { continue };
        let value = field.value(Some(&value_of(text.as_deref())).filter(|value| !value.is_null()));
        if value == field.value(edited.get(path)) {
            current.set.shift_remove(path);
        } else {
            current.set.insert(path.clone(), value);
        }
    }
    options::put_current(current, &mut edited);
    options::mend(&mut edited, document)?;
    edited.mark_deployed(service.is_some());
    let unknown = files.iter().flat_map(|file| &file.unknown).map(String::as_str);
    note(&mut edited, UNKNOWN_NOTE, &unknown.collect::<Vec<_>>(), service.is_some());
    let unpriced = files.iter().flat_map(|file| file.unpriced.clone());
    note(&mut edited, UNPRICED_NOTE, &unpriced.collect::<Vec<_>>(), service.is_some());
    options::check(&edited)?;
    *document = edited;
    Ok(())
}

fn only_service(files: &[ConfigFile]) -> Result<Option<&ConfigFile>, Problem> {
    match files.iter().filter(|file| file.platform.is_some()).collect::<Vec<_>>()[..] {
        [one, other, ..] => {
            let (one, other) = (&one.listing.name, &other.listing.name);
            Err(Problem::new("", format!("{one} and {other} each describe a service; import one at a time")))
        }
        ref one => Ok(one.first().copied()),
    }
}

fn write<'a>(document: &mut Document, changes: impl IntoIterator<Item = &'a Change>) {
    changes.into_iter().for_each(|(path, text)| document.edit(Scope::Base, path, value_of(text.as_deref())));
}

/// But for those that a log added, which follow from the log.
pub fn fan_outs(document: &Document) -> Vec<String> {
    let is_job = |name: &String| document.shape_of(name) == Some(ShapeKind::FanOut) && !name.starts_with(facts::LAYERS);
    document.layer_names().into_iter().filter(is_job).collect()
}

/// A job sets the timing of the fan-out layer that has its name. Others become layers, one for each timing and queue.
fn write_jobs(document: &mut Document, jobs: &[Job], queues: &[&Queue]) -> Result<(), Problem> {
    let named = |name: &str| queues.iter().copied().find(|queue| queue.name == name);
    let queue_of =
        |name: &str| named(name).or(named("default")).or(queues.first().copied().filter(|_| queues.len() == 1));
    let write_queue = |document: &mut Document, layer: &str, queue: Option<&Queue>| {
        for (path, text) in queue.into_iter().flat_map(|queue| &queue.changes) {
            write(document, [&(format!("traffic.{layer}.{path}"), text.clone())]);
        }
    };
    for layer in fan_outs(document).iter().filter(|layer| !jobs.is_empty() && layer.starts_with(JOB_LAYER)) {
        if !jobs.iter().any(|job| job.name == *layer) {
            document.remove_layer(layer);
        }
    }
    let mut layers = fan_outs(document);
    layers.iter().for_each(|layer| write_queue(document, layer, queue_of(&slug(layer))));
    let mut new: Vec<(&Timing, Option<&Queue>, u32)> = Vec::new();
    for job in jobs {
        let queue = queue_of(&job.name);
        if let Some(index) = layers.iter().position(|layer| slug(layer) == job.name) {
            write(document, &job.timing.changes(&format!("traffic.{}", layers.remove(index))));
        } else if let Some((.., tasks)) = new.iter_mut().find(|it| (it.0, it.1) == (&job.timing, queue)) {
            *tasks = tasks.saturating_add(job.at_once);
        } else {
            new.push((&job.timing, queue, job.at_once));
        }
    }
    let message = format!("the jobs need {} layers, which is over the limit of {MAX_LAYERS}", new.len());
    Problem::refuse_if(new.len() > MAX_LAYERS, "", message)?;
    let taken = document.layer_names();
    let names = (1..).map(|number| format!("{JOB_LAYER}{number}")).filter(|name| !taken.contains(name));
    for ((timing, queue, tasks), layer) in new.into_iter().zip(names) {
        if document.get("traffic").is_none() {
            document.edit(Scope::Base, "traffic", json!([]));
        }
        let path = format!("traffic.{layer}");
        document.edit(Scope::Base, &path, json!({"shape": ShapeKind::FanOut.name(), "tasks": tasks}));
        write(document, &timing.changes(&path));
        write_queue(document, &layer, queue);
    }
    Ok(())
}

/// The scenario outlives the preview, and must not pass a default off as the user's setting.
fn note(document: &mut Document, heading: &str, labels: &[&str], replaces: bool) {
    let is_stale = |line: &str| line.starts_with(heading) && replaces;
    let notes = document.get("notes").and_then(Value::as_str).unwrap_or_default().to_owned();
    let note = format!("{heading}{}.", labels.join(", "));
    if labels.is_empty() && !notes.lines().any(is_stale) {
        return;
    }
    let kept = notes.lines().filter(|line| !is_stale(line) && *line != note);
    let lines: Vec<&str> = kept.chain((!labels.is_empty()).then_some(note.as_str())).collect();
    document.edit(Scope::Base, "notes", if lines.is_empty() { Value::Null } else { json!(lines.join("\n")) });
}
