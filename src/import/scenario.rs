//! Writes a recording into a scenario, and sees how it fares there.

use serde_json::{Value, json};

use super::config::{self, ConfigFile};
use super::decisions::Decisions;
use super::facts::{Facts, LAYER};
use super::logs::Recording;
use super::{Comparison, Figures, Gaps, Preview, clock, fit, measure, takes};
use crate::knob::{Problem, Setting};
use crate::platform::PlatformKind;
use crate::report::{Report, Round};
use crate::scenario::{Document, Part, Scenario, Scope, VERSION, gallery};
use crate::traffic::{Sketch, Stretch, Trace};
use crate::units::{Distribution, Quantity, Time, Unit};

const TITLE: &str = "My app";
const CHART_BARS: i64 = 120;
/// The preview simulates no more than this, twice, so that it stays quick.
const MOST_COMPARED: u64 = 2_000_000;

/// As a file would hold it, with every digit.
pub fn written(time: Time) -> Value {
    time.spelled().replace([' ', ','], "").into()
}

pub fn has_recording(document: &Document) -> bool {
    document.layer_names().iter().any(|name| name == LAYER)
}

/// Puts a recording and config into `base`, or into a new scenario.
pub fn assemble(
    base: Option<Document>,
    recording: &mut Recording,
    configs: &[ConfigFile],
    decisions: &mut Decisions,
) -> Result<Document, super::Stop> {
    let is_new = base.is_none();
    let mut document = base.unwrap_or_else(|| {
        json!({"version": VERSION, "title": TITLE, "traffic": [{"name": "users", "shape": "poisson"}]}).into()
    });
    let has_log = recording.preview.rows > 0;
    let mut facts = match (has_log, &recording.traffic) {
        (true, Some(_)) => Facts::from_log(recording),
        (true, None) => Facts::from_log(recording).with_traffic_of(Facts::of(&document)),
        (false, _) => Facts::of(&document),
    };
    put_traffic(recording, &facts, &mut document);
    let (logged, chosen) = (recording.source.platform(), decisions.choices.platform);
    let wanted = configs.iter().find_map(|file| file.platform).or(chosen);
    if let Some(kind) = logged.or(chosen) {
        put_platform(kind, is_new, &mut document);
    }
    if is_new {
        document.compare_strategies()?;
    }
    // A log is measured on the platform that it came from, and only then moved.
    let moves_to = wanted.filter(|wanted| logged.is_some_and(|logged| logged != *wanted));
    if moves_to.is_none() {
        config::apply(configs, &mut document)?;
    }
    let startup = measure::put_given_startup(decisions, &mut document)?;
    if has_log {
        facts.impose(&mut document)?;
        let knows_platform = logged.or(wanted).is_some() || !is_new;
        measure::measure(recording, &mut facts, knows_platform, startup, &mut document)?;
        facts.lacks_startup = recording.preview.startup_ms.is_none() && document.get("app.startup").is_none();
        if facts.lacks_startup {
            decisions.note(measure::ask_for_startup(&document)?);
        }
    }
    facts.store(&mut document);
    put_profile(recording, &mut document);
    if let Some(kind) = moves_to {
        put_platform(kind, false, &mut document);
        config::apply(configs, &mut document)?;
    }
    if has_log || !configs.is_empty() {
        recording.preview.notes.extend(facts.impose(&mut document)?);
    }
    Scenario::read(&document)?;
    Ok(document)
}

/// Replaces all the traffic but the config's jobs: a log holds every request that the app got.
///
/// The profile is a steady rate until [`put_profile`].
fn put_traffic(recording: &Recording, facts: &Facts, document: &mut Document) {
    let Some((trace, length)) = &recording.traffic else { return };
    let deployed = document.deployed().unwrap_or_default();
    let is_of_config =
        |name: &String| name.starts_with(config::JOB_LAYER) || deployed.set.contains_key(&format!("traffic.{name}"));
    let jobs: Vec<String> = config::fan_outs(document).into_iter().filter(is_of_config).collect();
    let others = document.layer_names().into_iter().filter(|name| name != LAYER && !jobs.contains(name));
    others.for_each(|name| document.remove_layer(&name));
    let (id, mut layer) = (trace.clone().load(), json!({"name": LAYER, "shape": "recorded"}));
    layer["trace"] = json!({"file": format!("traffic-{}.trace", &id[..8]), "id": id});
    let steady = [Stretch { requests: trace.requests, length: *length }];
    layer["profile"] =
        Sketch { stretches: steady.into(), takes: [0].into(), curves: Default::default() }.encode().into();
    let jobs = jobs.iter().filter_map(|name| document.get(&format!("traffic.{name}")).cloned());
    document.edit(Scope::Base, "traffic", [layer].into_iter().chain(jobs).collect());
    document.edit(Scope::Base, "duration", written(*length));
    document.edit(Scope::Base, "start", Value::Null);
    facts.store(document);
    clock::set_start(document);
    // An example's story no longer holds.
    if gallery::all().values().any(|example| example.get("title") == document.get("title")) {
        document.edit(Scope::Base, "title", json!(TITLE));
        ["notes", "source", "published"].into_iter().for_each(|key| document.edit(Scope::Base, key, Value::Null));
    }
}

/// It takes as much memory as the sample, so that goes first.
fn put_profile(recording: &mut Recording, document: &mut Document) {
    recording.sample = Default::default();
    let Some((trace, length)) = &recording.traffic else { return };
    let sketch = takes::chosen(fit::sketch(trace, *length), fit::gaps(trace, *length), &trace.id());
    document.edit(Scope::Base, &format!("traffic.{LAYER}.profile"), sketch.encode().into());
}

fn put_platform(kind: PlatformKind, is_new: bool, document: &mut Document) {
    if is_new {
        document.edit(Scope::Base, "platform", json!({"kind": kind.name()}));
        document.measure_here();
    } else if document.platform_kind() != Ok(kind) {
        document.move_to(kind);
    }
}

fn idle_life(document: &Document) -> Option<Time> {
    let fields = document.fields(&Part::Platform).into_iter();
    let field = fields.filter(|it| it.applies).find(|it| ["idle_life", "idle_timeout"].contains(&it.knob.key))?;
    Some(Distribution::from_value(&field.value(document.get(&field.path)), field.knob).ok()?.mean())
}

fn gaps(trace: &Trace, length: Time, idle_life: Option<Time>) -> Gaps {
    let (mut longest, mut over_idle_life) = (Time::ZERO, 0);
    let mut note = |gap: Time| {
        longest = longest.max(gap);
        over_idle_life += u64::from(idle_life.is_some_and(|life| gap > life));
    };
    if trace.step <= Time::SECOND {
        trace.counts().zip(trace.counts().skip(1)).for_each(|(earlier, later)| note(later.0 - earlier.0));
    } else {
        fit::gaps(trace, length).for_each(|stretch| note(Time::from_micros(stretch.mean_gap())));
    }
    Gaps { longest_s: longest.as_seconds(), idle_life_s: idle_life.map(Time::as_seconds), over_idle_life }
}

fn chart(trace: &Trace, length: Time) -> (Vec<u64>, f64) {
    let round = Unit::Time.round_values().into_iter().filter_map(|text| Time::parse(&text).ok());
    let width =
        round.into_iter().find(|width| width.0 * CHART_BARS >= length.0).unwrap_or(length).round_up_to(trace.step);
    let mut bars = vec![0; (length.round_up_to(width).0 / width.0) as usize];
    trace.counts().for_each(|(at, count)| bars[(at.0 / width.0) as usize] += count);
    (bars, width.as_seconds())
}

/// When [`MOST_COMPARED`] requests have come, if there are more.
fn end_of_comparison(trace: &Trace) -> Option<Time> {
    let mut left = MOST_COMPARED;
    trace.counts().find_map(|(at, count)| {
        let before = left;
        left = left.saturating_sub(count);
        (count > before).then(|| at + trace.step.scaled(before as f64 / count as f64))
    })
}

fn compare(document: &Document, trace: &Trace, length: Time) -> Result<Comparison, Problem> {
    let span = end_of_comparison(trace).unwrap_or(length).round_up_to(Time::SECOND);
    let run = |exact: bool| {
        let mut document = document.clone();
        document.edit(Scope::Base, "duration", written(span));
        document.edit(Scope::Base, "free_tier", json!(false));
        document.edit(Scope::Base, &format!("traffic.{LAYER}.exact"), json!(exact));
        let Scenario { options, target, .. } = Scenario::read(&document)?;
        let Report { name, bill, requests, .. } = Report::new(&options[0], &target, &Round::from_rest(&options[0])?)?;
        Ok::<_, Problem>((name, Figures { monthly: bill.total().into(), cold_share: requests.cold_share }))
    };
    let ((option, exact), (_, link)) = (run(true)?, run(false)?);
    Ok(Comparison { option, span_s: span.as_seconds(), exact, link })
}

pub fn preview(recording: &Recording, document: &Document) -> Result<Preview, Problem> {
    let mut preview = recording.preview.clone();
    let Some((trace, length)) = &recording.traffic else {
        return Ok(preview);
    };
    (preview.chart, preview.chart_step_s) = chart(trace, *length);
    preview.gaps = Some(gaps(trace, *length, idle_life(&document.seen_by(Scope::Option(0)))));
    preview.comparison = Some(compare(document, trace, *length)?);
    let spread = format!(
        "The files do not say when in each {} the requests came, so they are spread at random. Real ones bunch more.",
        trace.step.spelled()
    );
    let clock = clock::note(document);
    let notes = [
        (trace.step > Time::SECOND, spread.as_str()),
        (
            preview.rows == 10_000 && preview.cold_share.is_some(),
            "Console downloads stop at 10,000 rows, so check the span.",
        ),
        (document.as_value().to_string().contains("schedule"), &clock),
        (*length < Time::DAY, "Less than a day stands for the whole month here, nights and weekends included."),
        (
            recording.source.memories.len() > 1,
            "The log has several memory sizes. The commonest is taken for all of it.",
        ),
        (
            recording.regular.iter().any(|it| it.every > Time::ZERO && it.every < Time::seconds(50)),
            "Health checks that come more often than once a minute are simulated as one a minute.",
        ),
        (preview.duration_ms.is_none(), "The files give no request times, so set the typical request yourself."),
    ];
    preview.notes.extend(notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.into()));
    Ok(preview)
}
