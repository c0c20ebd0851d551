//! A scenario as written ([`Document`]) and as understood ([`Scenario`]): options, validation, files and links.

mod deployed;
mod document;
mod edit;
mod form;
pub mod gallery;
mod limits;
pub mod link;
mod runnable;
pub mod schema;
mod setup;
mod sizing;
mod story;
mod target;
mod traces;
pub mod view;
#[cfg(feature = "yaml")]
pub mod yaml;

pub use deployed::CURRENT_SETUP;
pub use document::{Document, Variant};
pub(crate) use document::{inside, unused_name};
pub use edit::Scope;
pub use form::{Field, Part};
pub use limits::{MAX_BYTES, MAX_LAYERS, MAX_OPTIONS};
pub use runnable::Runnable;
pub use setup::{AS_WRITTEN, Setup};
pub use sizing::{nearest_size, sizes_of};
pub use story::{Measure, Published};
pub use target::{LatencyLimit, Target};

use serde::{Deserialize, Serialize};

use crate::edition::Edition;
use crate::knob::{Problem, knob};
use crate::pricing::Coverage;
use crate::settings;
use crate::traffic::{SpanStart, ZoneName};
use crate::units::Time;

/// The format of files and links.
pub const VERSION: u64 = 1;

settings! {
    pub struct General {
        /// A name for the scenario.
        title: String = knob("Title").not_simulated(),
        /// Anything that a reader should know.
        notes: String = knob("Notes").not_simulated(),
        /// Where the scenario's facts come from.
        source: String = knob("Source").not_simulated(),
        /// How much time the charts show, and how long one-off traffic is priced for. It does not change the month.
        duration: Time = knob("Time shown").range("1s", "400d").slider("1h", "90d").main(),
        /// The weekday and time at which the span begins, such as Tue 14:30. Schedules, daily traffic and the charts
        /// go by this clock.
        start: SpanStart = knob("Starts on"),
        /// The zone of that clock, such as Europe/Oslo. Config to paste names it with each schedule.
        time_zone: ZoneName = knob("Time zone").not_simulated(),
        /// Another seed shows other random traffic of the same kind in the charts. It does not change the month.
        seed: u32 = knob("Random seed").range("0", "4294967295").slider("1", "10"),
    }
}

/// What each option's result depends on in the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Bills can be compared only if they cover the same period, so if one is for the span, all are.
    is_for_the_span: bool,
    /// Options add one-off traffic that the base does not have.
    adds_one_off: bool,
}

/// A checked scenario, with each option applied and every default filled in.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub general: General,
    pub edition: &'static Edition,
    pub target: Target,
    pub published: Vec<Published>,
    pub options: Vec<Setup>,
    pub comparison: Comparison,
}

impl Scenario {
    pub fn read(document: &Document) -> Result<Self, Problem> {
        Self::read_as_part_of(document, Comparison::default())
    }

    /// For a document that holds only some of the options of a `comparison`.
    pub fn read_as_part_of(document: &Document, mut comparison: Comparison) -> Result<Self, Problem> {
        let edition = document.edition()?;
        let base = Setup::read(document, edition, None)?;
        let variants = document.variants()?;
        limits::check_count(variants.len(), MAX_OPTIONS, "options", "options")?;
        let read_option = |(index, variant): (usize, &Variant)| {
            Setup::of_variant(document, edition, &base, variant)
                .map_err(|problem| Problem { option: Some((index, variant.name.clone())), ..problem })
        };
        let mut options = variants.iter().enumerate().map(read_option).collect::<Result<Vec<_>, _>>()?;
        if options.is_empty() {
            base.check()?;
            options.push(base.clone());
        }
        comparison.is_for_the_span |= options.iter().any(|option| option.terms.coverage == Coverage::Span);
        comparison.adds_one_off |= !base.workload.has_one_off() && options.iter().any(|it| it.workload.has_one_off());
        for option in &mut options {
            option.is_baseline = comparison.adds_one_off && !option.workload.has_one_off();
            option.terms.coverage = if comparison.is_for_the_span { Coverage::Span } else { option.terms.coverage };
        }
        let (general, target, published) = document.with_root(edition, |root| {
            Ok((
                crate::knob::Settings::read_knobs(root)?,
                Target {
                    is_an_examples: gallery::is_example(document),
                    ..Target::read(&root.child("target")?, &base)?
                },
                Published::read_all(root)?,
            ))
        })?;
        Ok(Self { general, edition, target, published, options, comparison })
    }

    /// Over all options, pings included.
    pub fn expected_requests(&self) -> f64 {
        self.options.iter().map(|option| option.workload.expected_requests()).sum()
    }
}
