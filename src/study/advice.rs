//! Why an option costs what it does. Each suspicion comes with a fix, and counts only if simulating the fix helps.

use serde::Serialize;
use serde_json::{Value, json};

use super::choice::costs_more;
use super::lab::{Lab, Subject};
use crate::knob::Problem;
use crate::report::{Precision, Report};
use crate::scenario::{Document, Setup, Variant, sizes_of};
use crate::traffic::Shape;
use crate::units::{Distribution, Money, Quantity, Time, percent, significant, spelled_ms};

/// A fix must save this share of the bill, or cut latency by the second share.
const WORTHWHILE_SAVING: f64 = 0.01;
const WORTHWHILE_SPEEDUP: f64 = 0.2;
/// This finding is a mistake in itself, and is listed whatever its fix does.
const TOO_FEW_WORKERS: &str = "too-few-workers";
/// This one has no suspicion behind it, and is listed only for a saving of this share.
const OTHER_VALUE: &str = "other-value";
const LARGE_SAVING: f64 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tip {
    pub id: &'static str,
    pub title: String,
    pub explanation: String,
    /// What the fix was measured to do, in words.
    pub effect: String,
    /// Dollars off the bill. It is negative where a fix for latency costs more.
    pub saving: f64,
    /// The option with the fix made, ready to be added.
    pub fix: Variant,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Advice {
    pub option: String,
    /// The option's bill as it is, in dollars.
    pub cost: f64,
    /// The largest saving first.
    pub findings: Vec<Tip>,
    #[serde(skip)]
    meets_target: bool,
}

impl Advice {
    /// What to say if there are no findings.
    pub fn all_clear(&self) -> String {
        match self.meets_target {
            true => format!("“{}” meets the target, and none of the usual fixes makes it cheaper.", self.option),
            false => {
                format!("None of the usual fixes makes “{}” cheaper, or brings it much nearer the target.", self.option)
            }
        }
    }
}

/// What a rule looks at.
struct Case<'a> {
    document: Document,
    variant: &'a Variant,
    setup: &'a Setup,
    report: &'a Report,
}

impl Case<'_> {
    /// What counts at `path`, if the option has such a knob.
    fn value(&self, path: &str) -> Option<Value> {
        let field = self.document.all_fields().into_iter().find(|field| field.path == path && field.applies)?;
        Some(field.value(self.document.get(path)))
    }

    fn suspect(
        &self,
        id: &'static str,
        [title, fix]: [&str; 2],
        explanation: String,
        changes: Vec<(String, Value)>,
    ) -> Option<Tip> {
        let changed =
            changes.into_iter().fold(self.variant.clone(), |variant, (path, value)| variant.and(&path, value));
        let fix = Variant { name: fix.into(), ..changed };
        (fix.set != self.variant.set).then(|| Tip {
            id,
            title: title.into(),
            explanation,
            effect: String::new(),
            saving: 0.0,
            fix,
        })
    }

    fn without_residents(&self) -> Vec<(String, Value)> {
        let is_set = |path: &&str| self.value(path).is_some_and(|value| value != 0 && value != "0");
        ["warm.resident", "platform.min_instances"]
            .into_iter()
            .filter(is_set)
            .map(|path| (path.into(), json!(0)))
            .collect()
    }

    fn ping(&self, every: &str) -> Vec<(String, Value)> {
        let schedule =
            self.setup.workload.warm.cron.schedule.as_ref().map(|_| ("warm.cron.schedule".into(), json!("none")));
        schedule.into_iter().chain([("warm.cron.every".into(), json!(every))]).collect()
    }

    fn offset_paging(&self) -> Option<Tip> {
        let paths = self.document.layer_names().into_iter().map(|layer| format!("traffic.{layer}.paging"));
        let changes =
            paths.filter(|path| self.value(path).is_some_and(|it| it == "offset")).map(|path| (path, json!("cursor")));
        let reads = significant(self.report.backends.datastore?.reads / self.setup.workload.span.per(Time::DAY), 3);
        let why = format!(
            "An offset is billed for every entity that it skips, which helps to make {reads} reads a day. A cursor reads each entity once."
        );
        self.suspect("offset-paging", ["Paging by offset", "Page by cursor"], why, changes.collect())
    }

    fn billed_and_working(&self) -> String {
        let [billed, active] =
            [self.report.instances.mean_billed, self.report.instances.mean_active].map(|it| significant(it, 2));
        format!("On average {billed} instances are billed and {active} are working.")
    }

    fn idle_instances(&self) -> Option<Tip> {
        self.value("platform.max_idle_instances").filter(|value| value == "automatic")?;
        let cap = ("platform.max_idle_instances".into(), json!(self.setup.workload.warm.resident.max(1)));
        let why = self.billed_and_working()
            + " Each is billed for 15 minutes after its last request, unless max idle instances caps that.";
        self.suspect("idle-instances", ["Idle instances are billed", "Cap the idle instances"], why, vec![cap])
    }

    fn fan_out(&self) -> Option<Tip> {
        let spread = |layer: &crate::sim::Layer| match &layer.shape {
            Shape::FanOut(fan_out) => {
                let gap = if fan_out.schedule.is_some() { Time::HOUR } else { fan_out.every };
                let spread = gap.min(layer.requests.deadline.scaled(0.5)).min(Time::HOUR);
                (spread > fan_out.spread).then(|| (format!("traffic.{}.spread", layer.name), json!(spread.spelled())))
            }
            _ => None,
        };
        let spreads = self.setup.workload.layers.iter().filter_map(spread).collect();
        let why = self.billed_and_working()
            + " The tasks arrive together and start instances, which then sit idle until the next run keeps them alive.";
        self.suspect("fan-out", ["A fan-out keeps idle instances alive", "Spread the tasks"], why, spreads)
    }

    fn spare(&self) -> Option<Tip> {
        let every = self.setup.platform.kind().about().ping_every.filter(|_| !self.without_residents().is_empty())?;
        let is_spare = self.value("platform.max_idle_instances").is_some() && self.setup.workload.warm.resident > 0;
        let (title, why) = match is_spare {
            true => (
                "The resident runs an extra instance",
                "A resident is a spare, so even light traffic starts a second instance beside it. A ping keeps just one warm.",
            ),
            false => (
                "A ping would do the resident's job",
                "A resident is paid for all the time. A ping keeps an ordinary instance warm instead.",
            ),
        };
        self.suspect(
            "resident",
            [title, "Ping in place of the resident"],
            why.into(),
            [self.without_residents(), self.ping(every)].concat(),
        )
    }

    fn nothing_warm(&self) -> Option<Tip> {
        let every = self.setup.platform.kind().about().ping_every?;
        let is_cold = self.report.upkeep.ways_to_stay_warm == 0 && !self.report.target.met;
        let why = format!("{} of the requests wait for a boot.", percent(self.report.runs.cold_share));
        self.suspect("nothing-warm", ["Nothing is kept warm", "Keep-alive cron"], why, self.ping(every))
            .filter(|_| is_cold)
    }

    fn needless_minimum(&self) -> Option<Tip> {
        let why = "The traffic keeps enough instances warm by itself, or boots are too rare to matter to the target.";
        self.suspect(
            "needless-minimum",
            ["The minimum buys nothing", "No minimum"],
            why.into(),
            self.without_residents(),
        )
    }

    fn needless_ping(&self) -> Option<Tip> {
        let why = "The traffic keeps enough instances warm by itself, or boots are too rare to matter to the target.";
        self.setup.workload.warm.cron.ticks()?;
        self.suspect("needless-ping", ["The ping buys nothing", "No ping"], why.into(), self.ping("never"))
    }

    fn slow_ping(&self) -> Option<Tip> {
        let (every, quicker) = (self.setup.workload.warm.cron.every?, self.setup.platform.kind().about().ping_every?);
        let idle_life = self.value("platform.idle_life")?;
        let life = Distribution::parse(&idle_life, |time| Time::parse(&crate::knob::text_of(time)?)).ok()?;
        let why = format!(
            "Pings come every {}, but an idle instance lasts {}, so it is gone before the next.",
            every.spelled(),
            life.spelled()
        );
        let is_slow = every + self.setup.workload.warm.cron.jitter > life.percentile(0.5);
        self.suspect("slow-ping", ["The ping is slower than the idle life", "Ping more often"], why, self.ping(quicker))
            .filter(|_| is_slow)
    }

    fn concurrency_path(&self) -> Option<&'static str> {
        ["platform.max_concurrent_requests", "platform.concurrency"].into_iter().find(|path| self.value(path).is_some())
    }

    fn high_concurrency(&self) -> Option<Tip> {
        let latency = self.report.latency_ms;
        let share = Some(latency.causes.contention / latency.mean).filter(|share| *share > 0.2)?;
        let path = self.concurrency_path()?;
        // As many requests as keep the cores busy, and no more.
        let fitting =
            (self.setup.platform.size().cpu.0.max(1.0) / self.setup.workload.app.cpu_share.0.max(0.05)).ceil();
        let why = format!("Sharing an instance's CPU makes up {} of the mean latency.", percent(share));
        self.suspect(
            "high-concurrency",
            ["Too many requests share an instance", "Lower concurrency"],
            why,
            vec![(path.into(), json!(fitting as u32))],
        )
    }

    fn too_few_workers(&self) -> Option<Tip> {
        let (workers, path) = (self.setup.workload.app.workers?, self.concurrency_path()?);
        let accepted = self.setup.rules().concurrency;
        let why = format!(
            "An instance accepts {accepted} requests at once, but the app runs only {workers}. The rest wait inside it, \
             where the platform does not see a queue, so it starts other instances late."
        );
        let titles = ["An instance accepts more than the app can run", "Match concurrency to the workers"];
        self.suspect(TOO_FEW_WORKERS, titles, why, vec![(path.into(), json!(workers))])
            .filter(|_| accepted > 2 * workers)
    }

    /// Every other value of the platform's own knobs that the search would try.
    fn other_values(&self) -> Vec<Tip> {
        let fields = self.document.all_fields();
        let of_knob = |(key, values): &(&str, &str)| {
            let field = fields.iter().find(|field| field.path == format!("platform.{key}") && field.applies)?;
            let (knob, own) = (field.knob, field.knob.spelled(&self.value(&field.path)?));
            let suspect = |value: Value| {
                let title = format!("“{}” at {own} costs more than it needs to", knob.label);
                let (fix, why) = (format!("{} {}", knob.label, knob.spelled(&value)), knob.help().into());
                let is_another = knob.spelled(&value) != own;
                self.suspect(OTHER_VALUE, [&title, &fix], why, vec![(field.path.clone(), value)]).filter(|_| is_another)
            };
            Some(serde_json::from_str::<Vec<Value>>(values).ok()?.into_iter().filter_map(suspect).collect::<Vec<_>>())
        };
        self.setup.platform.kind().about().search.knobs.iter().filter_map(of_knob).flatten().collect()
    }

    /// Less memory is tried only where the app's need is written down.
    fn smaller_sizes(&self) -> Vec<Tip> {
        let (platform, need) =
            (&self.setup.platform, self.document.get("app.memory").and(self.setup.workload.app.memory));
        let Some(need) = need else { return Vec::new() };
        let why =
            format!("The app needs {}, and an instance has {}.", need.spelled(), platform.size().memory.spelled());
        let sizes = sizes_of(&self.document, platform.kind()).into_iter();
        let smaller = sizes.filter(|(size, _)| (need..platform.size().memory).contains(&size.memory));
        let suspect = |(_, settings): (_, Value)| {
            let settings = settings.as_object()?.iter().filter(|(key, _)| *key != "kind");
            let changes = settings.map(|(key, value)| (format!("platform.{key}"), value.clone())).collect();
            self.suspect(
                OTHER_VALUE,
                ["The instances are larger than they need to be", "Smaller instances"],
                why.clone(),
                changes,
            )
        };
        smaller.filter_map(suspect).collect()
    }

    fn slow_boot(&self) -> Option<Tip> {
        let boot =
            Some(self.setup.workload.app.startup.percentile(0.5)).filter(|boot| *boot >= Time::MILLISECOND * 500)?;
        let faster = Distribution::scaled_as_written(&self.value("app.startup")?, 0.1);
        let why = format!(
            "A boot takes {}. At a tenth of that, cold starts would hardly show, with nothing kept warm.",
            boot.rounded()
        );
        let changes = [self.without_residents(), vec![("app.startup".into(), faster)]].concat();
        self.suspect("slow-boot", ["The boot is worth making faster", "Faster boot"], why, changes)
    }
}

/// `None` if the fix does not help, or loses the target.
fn measured(tip: Tip, before: &Report, after: &Report, percentile: &str) -> Option<Tip> {
    let (cost, saving) = (before.cost(), f64::from(before.bill.shown_total() - after.bill.shown_total()));
    let least = if tip.id == OTHER_VALUE { LARGE_SAVING } else { WORTHWHILE_SAVING };
    let saves = saving >= cost * least && costs_more(before, after, 1.0);
    let change = after.runs.latency_ms / before.runs.latency_ms - 1.0;
    let (speeds_up, keeps_up) =
        (change < -WORTHWHILE_SPEEDUP, after.target.met || !before.target.met && change < WORTHWHILE_SPEEDUP);
    let money = match Money::from(saving.abs()) {
        amount if amount.to_cents() == Money::default() => "It costs the same".into(),
        amount if saving > 0.0 => format!("It saves {amount} {} ({})", before.bill.period(), percent(saving / cost)),
        amount => format!("It costs {amount} {} more", before.bill.period()),
    };
    let [from, to] = [before, after].map(|it| spelled_ms(it.runs.latency_ms));
    let latency =
        if change.abs() > 0.05 { format!(", and the {percentile} goes from {from} to {to}") } else { String::new() };
    let drops_more = after.runs.error_share > before.runs.error_share + after.margins.error_share && !after.target.met;
    let helps = saves && keeps_up && !drops_more || speeds_up && !before.target.met && tip.id != OTHER_VALUE;
    (helps || tip.id == TOO_FEW_WORKERS).then(|| Tip { effect: format!("{money}{latency}."), saving, ..tip })
}

pub async fn advise(lab: &impl Lab, document: &Document, option: Option<&str>) -> Result<Advice, Problem> {
    let subject = Subject::of(document)?;
    let position = subject.position_of(option)?;
    let (variant, setup) = (&subject.variants[position], &subject.scenario.options[position]);
    let report = subject.settle(lab, variant).await?;
    lab.progress(0.2);
    let case = Case { document: document.with(variant)?, variant, setup, report: &report };
    let rules = [
        Case::offset_paging,
        Case::fan_out,
        Case::idle_instances,
        Case::nothing_warm,
        Case::needless_minimum,
        Case::spare,
        Case::needless_ping,
        Case::slow_ping,
        Case::too_few_workers,
        Case::high_concurrency,
        Case::slow_boot,
    ];
    let suspicions = rules.iter().filter_map(|rule| rule(&case));
    let mut findings: Vec<Tip> = suspicions.chain(case.other_values()).chain(case.smaller_sizes()).collect();
    let percentile = subject.scenario.target.latency[0].name();
    // A rough run clears most suspicions. The rest get the figures that the table would show.
    for precision in [Precision::Rough, Precision::Settled] {
        let fixes: Vec<Variant> = findings.iter().map(|tip| tip.fix.clone()).collect();
        let tried = findings.into_iter().zip(subject.run(lab, &fixes, precision).await?);
        findings = tried.filter_map(|(tip, after)| measured(tip, &report, &after.ok()?, &percentile)).collect();
        lab.progress(0.6);
    }
    // These two also take the minimum away, so they say nothing new where that alone is enough.
    if findings.iter().any(|tip| tip.id == "needless-minimum") {
        findings.retain(|tip| !matches!(tip.id, "resident" | "slow-boot"));
    }
    findings.sort_by(|a, b| b.saving.total_cmp(&a.saving));
    // Of a knob's other values the best will do, and none if a suspicion already changes that knob.
    let changes = |tip: &Tip, path: &str| tip.fix.value_at(path) != variant.value_at(path);
    let paths: Vec<String> = case.document.all_fields().into_iter().map(|field| field.path).collect();
    let is_new = |(place, tip): &(usize, &Tip)| {
        let outranks = |(other_place, other): (usize, &Tip)| {
            let is_first = other.id != OTHER_VALUE || other_place < *place;
            is_first && paths.iter().any(|path| changes(tip, path) && changes(other, path))
        };
        tip.id != OTHER_VALUE || !findings.iter().enumerate().any(outranks)
    };
    let findings = findings.iter().enumerate().filter(is_new).map(|(_, tip)| tip.clone()).collect();
    Ok(Advice { option: variant.name.clone(), cost: report.cost(), findings, meets_target: report.target.met })
}
