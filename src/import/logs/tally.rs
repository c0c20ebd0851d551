//! Everything that is kept of the rows of an import.

use std::collections::{BTreeMap, BTreeSet};

use super::decisions::Decisions;
use super::request::{Request, Start};
use super::sorter::{LONGEST_SPAN, Sorter};
use super::stamp::{self, Stamp};
use super::timings::Timings;
use crate::import::{Choices, Preview, Stop, Topic};
use crate::platform::PlatformKind;
use crate::traffic::{SpanStart, Trace};
use crate::units::{Quantity, Time};

pub(super) const NOT_A_REQUEST: &str = "not a request";
pub(super) const NO_TIME: &str = "without a readable time";
const STEPS: [Time; 4] = [Time::MINUTE, Time::SECOND, Time::MILLISECOND, Time(1)];

/// What the files held.
#[derive(Default)]
pub struct Recording {
    /// The arrivals and the time that they cover. A log without times has none.
    pub traffic: Option<(Trace, Time)>,
    /// What a clock in UTC showed at the first arrival, if the files have dates.
    pub start: Option<SpanStart>,
    pub platform: Option<PlatformKind>,
    pub memory_mib: Option<u32>,
    pub preview: Preview,
}

pub struct Tally<'a> {
    pub(super) decisions: Decisions<'a>,
    pub(super) rows: u64,
    preview: Preview,
    skipped: BTreeMap<&'static str, u64>,
    formats: BTreeSet<&'static str>,
    latest_format: &'static str,
    platforms: Vec<PlatformKind>,
    memories: BTreeMap<u32, u64>,
    sorter: Sorter,
    timings: Timings,
    /// The coarsest of [`STEPS`] that all the times of this file fall on, and how many it has had.
    file: (usize, u64),
    step_of_counts: Option<Time>,
    has_requests: bool,
    /// The offset taken for times that name no zone, once one has been met.
    zone: Option<Time>,
    /// The unit of bare durations, once one has been met. Zero leaves them out.
    duration_unit: Option<Time>,
}

impl<'a> Tally<'a> {
    pub fn new(choices: &'a Choices) -> Self {
        Self {
            decisions: Decisions { choices, made: Vec::new() },
            rows: 0,
            preview: Preview::default(),
            skipped: BTreeMap::new(),
            formats: BTreeSet::new(),
            latest_format: "",
            platforms: Vec::new(),
            memories: BTreeMap::new(),
            sorter: Sorter::default(),
            timings: Timings::default(),
            file: (0, 0),
            step_of_counts: None,
            has_requests: false,
            zone: None,
            duration_unit: None,
        }
    }

    pub(super) fn skip(&mut self, reason: &'static str) {
        self.rows += 1;
        *self.skipped.entry(reason).or_default() += 1;
    }

    pub(super) fn in_utc(&mut self, stamp: Stamp) -> Result<Time, Stop> {
        if !stamp.is_utc && self.zone.is_none() {
            let text = "What is the offset from UTC, such as +01:00?";
            self.zone = Some(self.decisions.typed(Topic::Zone, text, Some("UTC"), stamp::offset)?);
        }
        Ok(stamp.at - self.zone.filter(|_| !stamp.is_utc).unwrap_or_default())
    }

    fn duration_of(&mut self, request: &Request) -> Result<Option<Time>, Stop> {
        let Some(number) = request.bare_duration else { return Ok(request.duration) };
        if self.duration_unit.is_none() {
            let units = [
                ("us", "microseconds, as Apache's %D"),
                ("ms", "milliseconds"),
                ("s", "seconds"),
                ("none", "not durations"),
            ];
            let text = format!("Requests seem to have durations, such as {number}, with no unit. What are they?");
            let chosen = self.decisions.choose(Topic::DurationUnit, &text, &units, None)?;
            self.duration_unit = Some([Time(1), Time::MILLISECOND, Time::SECOND, Time::ZERO][chosen]);
        }
        Ok(self.duration_unit.filter(|unit| *unit > Time::ZERO).map(|unit| unit.scaled(number)))
    }

    fn reason_to_skip(&mut self, request: &Request) -> Option<&'static str> {
        let (choices, (is_static, is_ping)) = (self.decisions.choices, request.is_static_and_is_ping());
        self.preview.static_files += u64::from(is_static);
        self.preview.pings += u64::from(is_ping);
        let matches = |text: &String| request.path.contains(text) || request.agent.contains(text);
        let reasons = [
            (request.is_the_platforms_own(), "the platform's own requests"),
            (is_static && choices.skip_static, "static files"),
            (is_ping && choices.skip_pings, "pings and health checks"),
            (choices.skip_matching.iter().any(matches), "matching the text to leave out"),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }

    pub(super) fn add(&mut self, request: Request) -> Result<(), Stop> {
        let duration = self.duration_of(&request)?;
        // Comparing addresses spares most rows a search by text.
        if !std::ptr::eq(self.latest_format, request.format) {
            self.latest_format = request.format;
            self.formats.insert(request.format);
        }
        self.platforms.extend(request.platform.filter(|kind| !self.platforms.contains(kind)));
        if let Some(reason) = self.reason_to_skip(&request) {
            self.timings.add_boot(duration.filter(|_| request.start == Start::Loading));
            self.skip(reason);
            return Ok(());
        }
        request.memory_mib.into_iter().for_each(|size| *self.memories.entry(size).or_default() += 1);
        let Some(stamp) = request.stamp else {
            self.timings.add(Time::ZERO, duration, request.start);
            self.skip("without a time (their durations are used)");
            return Ok(());
        };
        let stamped = self.in_utc(stamp)?;
        while stamped.0 % STEPS[self.file.0].0 != 0 {
            self.file.0 += 1;
        }
        let boot = if let Start::Booted(boot) = request.start { boot } else { Time::ZERO };
        let at = if request.stamped_at_end { stamped - boot - duration.unwrap_or_default() } else { stamped };
        (self.rows, self.file.1, self.has_requests) = (self.rows + 1, self.file.1 + 1, true);
        self.timings.add(at, duration, request.start);
        self.sorter.push(at)
    }

    pub(super) fn add_counts(&mut self, step: Time, rows: &[(Time, u64)]) -> Result<(), Stop> {
        let known = *self.step_of_counts.get_or_insert(step);
        if known != step {
            let (step, known) = (step.spelled(), known.spelled());
            return Err(Stop::because(format!(
                "its rows cover {step} each and an earlier file's {known}; import them apart"
            )));
        }
        self.formats.insert("Table of counts");
        self.sorter.push_counts(step, rows)
    }

    pub(super) fn end_file(&mut self) {
        let (step, requests) = std::mem::take(&mut self.file);
        // Whole minutes mean that the seconds were cut off only if requests share them; a cron job's do not.
        let minutes = self.sorter.ends.map_or(0.0, |(first, last)| (last - first).per(Time::MINUTE));
        self.sorter.end_file(STEPS[step.max(usize::from(requests as f64 <= minutes + 1.0))]);
    }

    /// `None` if no file had any rows.
    pub fn finish(self) -> Result<Option<Recording>, Stop> {
        let Self { mut preview, sorter, step_of_counts, .. } = self;
        if self.rows == 0 {
            return Ok(None);
        }
        if self.has_requests && step_of_counts.is_some() {
            return Err(Stop::because(
                "these files mix requests and counts, which would count traffic twice; import one kind",
            ));
        }
        preview.formats = self.formats.into_iter().map(String::from).collect();
        (preview.rows, preview.skipped) = (self.rows, self.skipped.values().sum());
        preview.skipped_because = self.skipped.into_iter().map(|(reason, rows)| (reason.into(), rows)).collect();
        preview.decisions = self.decisions.made;
        self.timings.report(&mut preview);
        let mut start = None;
        let traffic = sorter.merge(step_of_counts.is_some()).map(|(trace, [first, origin, last])| {
            // Times that count from the start of a file land in 1970, and show no clock.
            start = (origin > LONGEST_SPAN).then(|| SpanStart::of_unix(origin));
            (preview.first, preview.last) = (Some(stamp::spelled(first)), Some(stamp::spelled(last)));
            preview.zone = match self.zone {
                None => "as the file gives it".into(),
                Some(Time::ZERO) => "not named; taken as UTC".into(),
                Some(offset) => format!("not named; taken as {:+} h from UTC", offset.per(Time::HOUR)),
            };
            // The last request is followed by a typical gap, before the recording starts again.
            let tail =
                step_of_counts.map_or(Time((last - first).0 / (trace.requests as i64 - 1).max(1)), |_| Time::ZERO);
            let length = (last - first + tail.max(trace.step)).round_up_to(Time::SECOND);
            (preview.requests, preview.span_s) = (trace.requests, length.as_seconds());
            (trace, length)
        });
        if traffic.is_none() && preview.duration_ms.is_none() {
            let reasons: Vec<_> = preview.skipped_because.iter().map(|(why, rows)| format!("{rows} {why}")).collect();
            let cause = if reasons.is_empty() { "every count is zero".into() } else { reasons.join("; ") };
            return Err(Stop::because(format!("there is no request in these {} rows: {cause}", preview.rows)));
        }
        let platform = if let [only] = self.platforms[..] { Some(only) } else { None };
        let memory_mib = self.memories.into_iter().max_by_key(|(_, count)| *count).map(|(size, _)| size);
        Ok(Some(Recording { traffic, start, platform, memory_mib, preview }))
    }
}
