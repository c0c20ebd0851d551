//! The verbs that make many runs.

use clap::{Args, Subcommand};
use serde::Serialize;
use serde_json::json;
use tepid::scenario::{Document, Scope};
use tepid::study::advice::{Advice, advise};
use tepid::study::calibration::{Observed, calibrate};
use tepid::study::search::{Goal, search};
use tepid::study::sureness::{Sureness, sureness};
use tepid::study::sweep::{Bounds, Point, Sweep, sweep};
use tepid::study::{Table, at_once};
use tepid::units::{Money, Quantity, Share, spelled_ms};

use crate::threads::Threads;
use crate::{Input, Result, print};

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    input: Input,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
    /// Play every request of the span, with the scenario's own seed
    #[arg(long)]
    exact: bool,
}

#[derive(Subcommand)]
pub enum Study {
    /// Run every option along one knob, or map which wins over two
    Sweep {
        #[command(flatten)]
        common: Common,
        /// The path of a numeric knob, such as traffic.users.rate; or two
        #[arg(value_name = "KNOB", required = true, num_args = 1..=2)]
        knobs: Vec<String>,
        /// The first knob's lowest value, such as 5/s [default: its slider's]
        #[arg(long, value_name = "VALUE")]
        from: Option<String>,
        /// The first knob's highest value [default: its slider's]
        #[arg(long, value_name = "VALUE")]
        to: Option<String>,
    },
    /// Find the cheapest setup that meets the target, or the fastest within a budget
    Optimize {
        #[command(flatten)]
        common: Common,
        /// Search every platform on sale, and not only the scenario's
        #[arg(long)]
        all_platforms: bool,
        /// The most dollars a month, or for the span of one-off traffic
        #[arg(long, value_name = "DOLLARS", value_parser = Money::parse)]
        budget: Option<Money>,
        #[command(flatten)]
        target: Target,
    },
    /// Say how sure the verdict is: by its margins, and over each assumption's range
    Sure {
        #[command(flatten)]
        common: Common,
    },
    /// Fit the assumed values to what a real bill or dashboard showed
    Calibrate {
        #[command(flatten)]
        common: Common,
        /// The option that was running [default: the first]
        #[arg(long, value_name = "NAME")]
        option: Option<String>,
        /// Billed instance-hours a day
        #[arg(long, value_name = "HOURS", value_parser = f64::parse)]
        instance_hours: Option<f64>,
        /// Dollars a month, or for the span of one-off traffic
        #[arg(long, value_name = "DOLLARS", value_parser = Money::parse)]
        cost: Option<Money>,
        /// The share of requests that were cold, such as 2%
        #[arg(long, value_name = "SHARE", value_parser = Share::parse_part)]
        cold_share: Option<Share>,
    },
    /// Say why an option costs what it does, with the measured saving of each fix
    Why {
        #[command(flatten)]
        common: Common,
        /// The option to look at [default: the first]
        #[arg(long, value_name = "NAME")]
        option: Option<String>,
    },
}

/// Any of these replaces the scenario's whole target.
#[derive(Args)]
pub struct Target {
    /// 99% of requests within this time; like the other targets, it replaces the scenario's
    #[arg(long, value_name = "TIME")]
    p99: Option<String>,
    /// 95% of requests within this time
    #[arg(long, value_name = "TIME")]
    p95: Option<String>,
    /// Half of requests within this time
    #[arg(long, value_name = "TIME")]
    p50: Option<String>,
    /// The share of requests that may be cold
    #[arg(long, value_name = "SHARE")]
    cold: Option<String>,
    /// The share of requests that may be rejected or fail
    #[arg(long, value_name = "SHARE")]
    errors: Option<String>,
}

impl Target {
    fn write_into(&self, document: &mut Document) {
        let mut target =
            json!({"p99": self.p99, "p95": self.p95, "p50": self.p50, "cold": self.cold, "errors": self.errors});
        target.as_object_mut().into_iter().for_each(|members| members.retain(|_, value| !value.is_null()));
        if target != json!({}) {
            document.edit(Scope::Base, "target", target);
        }
    }
}

impl Common {
    fn print<T: Serialize>(&self, result: &T, text: impl FnOnce(&T) -> Vec<String>) -> Result<String> {
        Ok(if self.json { serde_json::to_string_pretty(result)? } else { print::lines(&text(result)) })
    }
}

impl Study {
    pub fn execute(&self) -> Result<String> {
        let (Self::Sweep { common, .. }
        | Self::Optimize { common, .. }
        | Self::Sure { common }
        | Self::Calibrate { common, .. }
        | Self::Why { common, .. }) = self;
        let (mut document, mut scenario) = common.input.read()?;
        let lab = Threads::for_scenario(&scenario, common.input.is_exact(common.exact));
        match self {
            Self::Sweep { knobs, from, to, .. } => {
                let bounds = Bounds { from: from.clone(), to: to.clone() };
                common.print(&at_once(sweep(&lab, &document, knobs, &bounds, |_| {}))?, sweep_lines)
            }
            Self::Optimize { all_platforms, budget, target, .. } => {
                target.write_into(&mut document);
                scenario.published.clear();
                let found =
                    at_once(search(&lab, &document, Goal { all_platforms: *all_platforms, budget: *budget }, |_| {}))?;
                common.print(&found, |found| {
                    print::answer(&scenario, &found.answer, false).lines().map(String::from).collect()
                })
            }
            Self::Sure { .. } => common.print(&at_once(sureness(&lab, &document, |_| {}))?, sureness_lines),
            &Self::Calibrate { ref option, instance_hours, cost, cold_share, .. } => {
                let observed = Observed { instance_hours_a_day: instance_hours, cost, cold_share };
                let fit = at_once(calibrate(&lab, &document, option.as_deref(), observed))?;
                common
                    .print(&fit, |fit| [vec![fit.headline.clone(), String::new()], print::table(fit.table())].concat())
            }
            Self::Why { option, .. } => {
                common.print(&at_once(advise(&lab, &document, option.as_deref()))?, advice_lines)
            }
        }
    }
}

fn sweep_lines(sweep: &Sweep) -> Vec<String> {
    let winner = |point: &Point| match point.winner {
        Some(winner) => sweep.options[winner].clone(),
        None => if point.can_run() { "–" } else { "refused" }.into(),
    };
    let rows: Vec<Vec<String>> = if let [across, up] = &sweep.axes[..] {
        let heading = [format!("{} \\ {}", up.label, across.label)]
            .into_iter()
            .chain(across.stops.iter().map(|it| it.label.clone()));
        let row =
            |points: &[Point]| [points[0].at[1].label.clone()].into_iter().chain(points.iter().map(winner)).collect();
        [heading.collect()].into_iter().chain(sweep.points.chunks(across.stops.len()).map(row)).collect()
    } else {
        let row = |point: &Point| {
            let cell = |figures: &Option<tepid::study::sweep::Figures>| match figures {
                Some(it) => {
                    format!(
                        "{}, {}{}",
                        Money::from(it.cost),
                        spelled_ms(it.latency_ms),
                        if it.met { "" } else { ", misses" }
                    )
                }
                None => "refused".into(),
            };
            [point.at[0].label.clone()]
                .into_iter()
                .chain(point.options.iter().map(cell))
                .chain([winner(point)])
                .collect()
        };
        let heading = [&[sweep.axes[0].label.clone()], &sweep.options[..], &["Winner".into()]].concat();
        [heading].into_iter().chain(sweep.points.iter().map(row)).collect()
    };
    let sentences = sweep.sentences.iter().cloned();
    print::aligned(&rows, &[0]).into_iter().chain([String::new()]).chain(sentences).collect()
}

fn sureness_lines(sureness: &Sureness) -> Vec<String> {
    let verdict = &sureness.answer.verdict;
    let row = |it: &tepid::study::sureness::Sensitivity| {
        vec![it.label.clone(), it.assumed.clone(), if it.flips.is_empty() { "no" } else { "yes" }.into()]
    };
    let assumptions = Table {
        caption: "Assumption".into(),
        headings: vec!["Assumed", "Changes the verdict"],
        rows: sureness.assumptions.iter().map(row).collect(),
    };
    let flips = sureness.assumptions.iter().flat_map(|it| [&it.flips[..], &it.effects].concat()).collect();
    let parts = [
        vec![verdict.headline.clone(), verdict.detail.clone()],
        print::table(sureness.ranges()),
        print::table(assumptions),
        flips,
        print::footnotes(&sureness.answer),
    ];
    parts.join(&String::new())
}

fn advice_lines(advice: &Advice) -> Vec<String> {
    if advice.findings.is_empty() {
        return vec![advice.all_clear()];
    }
    let describe = |(tip, place): (&tepid::study::advice::Tip, u32)| {
        let set = serde_json::Value::from(tip.fix.set.clone());
        [
            format!("{place}. {}", tip.title),
            format!("   {}", tip.explanation),
            format!("   {}: {set}", tip.fix.name),
            format!("   {}", tip.effect),
            String::new(),
        ]
    };
    advice.findings.iter().zip(1..).flat_map(describe).collect()
}
