//! One import, from its files to its scenario.

use std::io::{self, Read};
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use serde_json::json;

use super::config::{self, ConfigFile};
use super::logs::{self, Meter, Recording, Tally, Watched};
use super::{Choices, Preview, Question, Stop, scenario};
use crate::knob::Problem;
use crate::scenario::{Document, MAX_BYTES, Scenario, VERSION, yaml};
use crate::traffic::Trace;

pub struct Input<'a> {
    pub name: String,
    /// In bytes, or zero if it is not known.
    pub size: u64,
    pub bytes: Box<dyn Read + 'a>,
}

pub struct Imported {
    /// It is valid, and names `trace` if there is one.
    pub document: Document,
    pub trace: Option<Trace>,
    pub preview: Preview,
}

fn in_file(name: &str, stop: Stop) -> Stop {
    match stop {
        Stop::Failed(problem) => Stop::because(format!("in {name}, {problem}")),
        Stop::Unclear(question) => Stop::Unclear(Question { text: format!("{name}: {}", question.text), ..question }),
    }
}

/// The files of an import that are not logs or tables.
#[derive(Default)]
struct Others {
    configs: Vec<ConfigFile>,
    scenario: Option<Document>,
    trace: Option<Trace>,
}

impl Others {
    /// Gives the file back if it is none of them.
    fn take<'a>(&mut self, name: &str, mut file: impl Read + 'a) -> Result<Option<impl Read + 'a>, Stop> {
        let mut start = Vec::new();
        file.by_ref().take(MAX_BYTES as u64 + 1).read_to_end(&mut start)?;
        let has_key = |key: &[u8]| start.split(|it| *it == b'\n').any(|line| line.starts_with(key));
        if Trace::is_file(&start) {
            file.take(Meter::LIMIT).read_to_end(&mut start)?;
            self.trace = Some(Trace::from_bytes(start).map_err(Stop::because)?);
        } else if has_key(b"traffic:") {
            self.scenario = Some(yaml::read(&start)?.0);
        } else if let Some(config) = config::recognise(name, &start) {
            self.configs.push(config?);
        } else {
            return Ok(Some(io::Cursor::new(start).chain(file)));
        }
        Ok(None)
    }
}

/// Puts what the files hold into `base`, or into a new scenario. A scenario among the files takes the place of `base`.
///
/// `progress` takes the share of the bytes read.
pub fn import(
    inputs: Vec<Input>,
    base: Option<Document>,
    choices: &Choices,
    progress: &dyn Fn(f64),
) -> Result<Imported, Stop> {
    let work = pin!(import_with_pauses(inputs, base, choices, progress, async |_| {}));
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("only a pause can wait"),
    }
}

/// As [`import`], but awaits `pause` between rows, with the position of the input being read. A browser reads ahead then.
pub async fn import_with_pauses(
    inputs: Vec<Input<'_>>,
    base: Option<Document>,
    choices: &Choices,
    progress: &dyn Fn(f64),
    pause: impl AsyncFn(usize),
) -> Result<Imported, Stop> {
    let total: u64 = inputs.iter().map(|input| input.size).sum();
    Problem::refuse_if(total > Meter::LIMIT, "", Meter::OVER_LIMIT)?;
    let (meter, mut tally, mut others, mut done) = (Meter::default(), Tally::new(choices), Others::default(), 0);
    for (index, Input { name, bytes, .. }) in inputs.into_iter().enumerate() {
        let file = Watched(bytes, |count| {
            let hundredths = |bytes: u64| (100 * bytes / total.max(1)).min(100);
            done += count;
            if hundredths(done) > hundredths(done - count) {
                progress(hundredths(done) as f64 / 100.0);
            }
            Ok(())
        });
        let in_file = |stop| in_file(&name, stop);
        if let Some(log) = others.take(&name, file).map_err(in_file)? {
            logs::read(log, &meter, async || pause(index).await, &mut tally).await.map_err(in_file)?;
        }
    }
    let (recording, Others { configs, scenario, trace }) = (tally.finish()?, others);
    let is_empty = recording.is_none() && configs.is_empty() && scenario.is_none() && trace.is_none();
    Problem::refuse_if(is_empty, "", "there is nothing to import: no file has any rows")?;
    let (mut recording, has_scenario) = (recording.unwrap_or_default(), scenario.is_some());
    let document = assemble(scenario.or(base), &recording, &configs, choices)?;
    if let Some(id) = trace.clone().map(Trace::load) {
        let is_named = document.traces().iter().any(|named| named.id == id);
        Problem::refuse_if(!is_named, "", "this trace belongs to another scenario; add that scenario's file with it")?;
    }
    let (has_traffic, has_configs) = (recording.traffic.is_some(), !configs.is_empty());
    let formats = [(has_scenario, "Tepid scenario"), (trace.is_some(), "Exact times"), (has_configs, "Config")];
    let notes = [
        (
            !has_traffic && !has_scenario && trace.is_none(),
            "The files give no traffic. Add a log with times, or counts.",
        ),
        (
            has_traffic && document.layer_names().len() > 1,
            "If the log holds the cron jobs' requests too, leave those out.",
        ),
    ];
    for (list, texts) in [(&mut recording.preview.formats, &formats[..]), (&mut recording.preview.notes, &notes)] {
        list.extend(texts.iter().filter(|(holds, _)| *holds).map(|(_, text)| (*text).to_owned()));
    }
    let preview = Preview { configs, ..scenario::preview(&recording, &document)? };
    Ok(Imported { document, trace: recording.traffic.map(|(trace, _)| trace).or(trace), preview })
}

fn assemble(
    base: Option<Document>,
    recording: &Recording,
    configs: &[ConfigFile],
    choices: &Choices,
) -> Result<Document, Problem> {
    let is_new = base.is_none();
    let mut document = base.unwrap_or_else(|| {
        json!({"version": VERSION, "title": scenario::TITLE, "traffic": [{"name": "users", "shape": "poisson"}]}).into()
    });
    scenario::put_traffic(recording, &mut document);
    if let Some(kind) = choices.platform.or(recording.platform) {
        scenario::put_platform(kind, recording, is_new, &mut document);
    }
    if is_new {
        document.compare_strategies()?;
    }
    config::apply(configs, &mut document)?;
    if is_new {
        // Beside a current setup that stays warm, “Do nothing” would read as leaving it as it is.
        document.edit_variants(|variants| {
            let unchanged = variants.iter_mut().skip(1).filter(|variant| variant.set.is_empty());
            unchanged.for_each(|variant| variant.name = "Nothing kept warm".into());
        });
    }
    scenario::put_timings(&recording.preview, &mut document);
    Scenario::read(&document)?;
    Ok(document)
}
