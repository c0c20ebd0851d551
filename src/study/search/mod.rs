//! Finds the best setup: size, concurrency, scheduler knobs, residents and pings.

mod guide;
mod judge;
mod space;

pub use judge::{Candidate, Judge};
use serde::Serialize;
use serde_json::json;
pub use space::Space;

use self::guide::{Known, Score, next_points};
use self::space::Point;
use super::lab::Lab;
use super::{Answer, Finding, Verdict};
use crate::knob::Problem;
use crate::platform::PlatformKind;
use crate::scenario::{Document, MAX_OPTIONS, Variant};
use crate::units::{Money, spelled_ms};

/// The runs that a search may spend on one platform, and on each of several.
const RUNS_ON_ONE: usize = 180;
const RUNS_ON_EACH: usize = 70;
/// A small space gets fewer: this share of its setups, but no fewer than it takes to draw a frontier.
const SHARE_OF_THE_SPACE: f64 = 0.07;
const LEAST_RUNS: usize = 40;
/// Fixed, so that the result does not depend on the number of workers.
const BATCH: usize = 4;
/// A setup must be better by this much to replace a simpler one found before it.
const NEGLIGIBLE: f64 = 0.001;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Goal {
    pub all_platforms: bool,
    /// Find the fastest setup that costs this much at most, in place of the cheapest that meets the target.
    pub budget: Option<Money>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Search {
    /// The frontier of cost against latency, with the winner first.
    #[serde(flatten)]
    pub answer: Answer,
    /// Each of the answer's options, as a scenario would hold it.
    pub setups: Vec<Variant>,
    /// The cost and latency of every setup tried.
    pub tried: Vec<(f64, f64)>,
}

struct Searcher<'a, L> {
    lab: &'a L,
    judge: Judge,
    goal: Goal,
    candidates: Vec<Candidate>,
    /// Its position among the candidates.
    winner: Option<usize>,
    runs: usize,
}

impl Judge {
    /// The setups on a platform, sized by what the traffic needs there with nothing kept warm.
    pub async fn space(&self, lab: &impl Lab, kind: PlatformKind) -> Result<Option<Space>, Problem> {
        let (document, today) = (&self.subject.document, &self.subject.scenario.options[0]);
        let Some(plain) = Some(Space::new(document, today, kind, 1)).filter(Space::has_room) else { return Ok(None) };
        let probe = self.measure(lab, vec![plain.variant(&plain.origin)]).await?.pop().flatten();
        Ok(Some(Space::new(document, today, kind, probe.map_or(2, |it| it.report.instances.peak))))
    }
}

impl<L: Lab> Searcher<'_, L> {
    fn best(&self) -> Option<f64> {
        self.winner.map(|winner| self.candidates[winner].objective)
    }

    /// Measures the variants, and confirms each that would be a new winner.
    async fn try_out(&mut self, variants: Vec<Variant>) -> Result<Vec<Option<Score>>, Problem> {
        let mut measured = self.judge.measure(self.lab, variants).await?;
        self.runs += measured.iter().flatten().count();
        let mut best_first: Vec<&mut Candidate> = measured.iter_mut().flatten().collect();
        best_first.sort_by(|a, b| a.objective.total_cmp(&b.objective));
        for candidate in best_first {
            if candidate.strain <= 1.0
                && self.best().is_none_or(|best| candidate.objective < best * (1.0 - NEGLIGIBLE) - NEGLIGIBLE)
            {
                self.judge.confirm(self.lab, candidate).await?;
                self.runs += 1 + usize::from(candidate.is_confirmed);
                self.winner = candidate.is_confirmed.then_some(self.candidates.len()).or(self.winner);
            }
            self.candidates.push(candidate.clone());
        }
        Ok(measured.iter().map(|it| it.as_ref().map(|it| Score::new(it.objective, it.strain))).collect())
    }

    /// `show` gets the share of `runs` spent.
    async fn explore(&mut self, space: &Space, runs: usize, show: &dyn Fn(&Self, f64)) -> Result<(), Problem> {
        let (start, mut known, mut home) = (self.runs, Known::new(), None::<Point>);
        let mut points = vec![space.origin.clone()];
        // Setups that are refused cost no run, but must not keep the search going for ever.
        while !points.is_empty() && self.runs - start < runs && known.len() < 2 * runs {
            let variants: Vec<Variant> = points.iter().map(|point| space.variant(point)).collect();
            let scores = self.try_out(variants.clone()).await?;
            let is_winner =
                |variant: &Variant| self.winner.is_some_and(|winner| self.candidates[winner].variant == *variant);
            home = variants.iter().position(is_winner).map(|index| points[index].clone()).or(home);
            known.extend(points.into_iter().zip(scores));
            show(self, (self.runs - start) as f64 / runs as f64);
            // Nothing beats a bill of nothing.
            let is_free = self.goal.budget.is_none()
                && self.best().is_some_and(|best| best < NEGLIGIBLE)
                && self.runs - start >= LEAST_RUNS;
            points = if is_free { Vec::new() } else { next_points(space, &known, self.best(), BATCH) };
        }
        match home {
            Some(point) => self.trim_residents(space, &point).await,
            None => Ok(()),
        }
    }

    /// The search steps over large counts of residents, so the fewest that will do may lie below the winner's.
    async fn trim_residents(&mut self, space: &Space, point: &Point) -> Result<(), Problem> {
        let Some((mut enough, mut too_few)) = space.residents_at(point) else { return Ok(()) };
        while enough - too_few > (enough / 50).max(1) {
            let (middle, before) = (enough.midpoint(too_few), self.winner);
            self.try_out(vec![space.variant(point).and("warm.resident", json!(middle))]).await?;
            *if self.winner == before { &mut too_few } else { &mut enough } = middle;
        }
        Ok(())
    }

    /// The winner, and then the setups that no other beats in both cost and latency, cheapest first.
    fn frontier(&self) -> Vec<&Candidate> {
        let closest = self
            .candidates
            .iter()
            .min_by(|a, b| a.strain.total_cmp(&b.strain).then(a.objective.total_cmp(&b.objective)));
        let Some(first) = self.winner.map(|winner| &self.candidates[winner]).or(closest) else { return Vec::new() };
        let keeps_its_work = |it: &&Candidate| it.report.target.misses.iter().all(|miss| !miss.drops_work);
        let mut by_cost: Vec<&Candidate> = self.candidates.iter().filter(keeps_its_work).collect();
        by_cost.sort_by(|a, b| a.report.runs.cost().total_cmp(&b.report.runs.cost()));
        let mut fastest = f64::INFINITY;
        by_cost.retain(|it| {
            let runs = &it.report.runs;
            let is_a_twin = runs.cost() >= first.report.runs.cost() * (1.0 - NEGLIGIBLE) - NEGLIGIBLE
                && runs.latency_ms > first.report.runs.latency_ms * 0.95;
            let is_faster = runs.latency_ms < fastest * 0.95 && !is_a_twin;
            fastest = if is_faster { runs.latency_ms } else { fastest };
            is_faster
        });
        let stride = by_cost.len().div_ceil(MAX_OPTIONS - 1).max(1);
        [first].into_iter().chain(by_cost.into_iter().step_by(stride)).collect()
    }

    fn result(&self) -> Option<Search> {
        let (mut options, mut setups) = (Vec::new(), Vec::new());
        for (place, candidate) in self.frontier().into_iter().enumerate() {
            let name = match (place, self.winner) {
                (0, Some(_)) => "Best setup".into(),
                (0, None) => "Closest setup".into(),
                _ => format!("Setup {}", place + 1),
            };
            let changes =
                Some(candidate.report.changes.clone()).filter(|it| !it.is_empty()).unwrap_or("Nothing changed".into());
            options.push(crate::report::Report { name: name.clone(), changes, ..candidate.report.clone() });
            setups.push(Variant { name, ..candidate.variant.clone() });
        }
        let (first, target) = (options.first()?, &self.judge.subject.scenario.target);
        let mut verdict = Verdict::new(target, &options[..1]);
        let (cost, latency) = (super::verdict::cost(first), spelled_ms(first.runs.latency_ms));
        let with_latency = format!("{cost}, with a {} of {latency}", target.latency[0].name());
        let summary = if first.runs.requests > 0 { with_latency } else { cost };
        if self.winner.is_none() {
            let goal = self.goal.budget.map_or("meets the target".into(), |budget| format!("fits in {budget}"));
            let reason = first.target.misses.first().map(|miss| format!(" It misses because {}.", miss.reason));
            verdict.headline = format!("No setup that was tried {goal}. The closest costs {summary}.");
            verdict.detail = format!("{}.{}", first.changes, reason.unwrap_or_default());
            (verdict.finding, verdict.winner) = (Finding::NoneMeets, None);
        } else if verdict.finding != Finding::TooFewRequests {
            verdict.headline = format!("The best setup costs {summary}.");
            verdict.detail =
                format!("{}. It holds on fresh seeds and at the pessimistic end of each assumption.", first.changes);
            (verdict.finding, verdict.winner) = (Finding::Met, Some(0));
        }
        let tried = self.candidates.iter().map(|it| (it.report.runs.cost(), it.report.runs.latency_ms)).collect();
        Some(Search { answer: Answer { verdict, options }, setups, tried })
    }
}

/// Starts from the scenario's base; its options play no part. `show` gets the best so far.
pub async fn search(
    lab: &impl Lab,
    document: &Document,
    goal: Goal,
    show: impl Fn(&Search),
) -> Result<Search, Problem> {
    let judge = Judge::new(document, goal.budget)?;
    let own = document.platform_kind()?;
    let others =
        PlatformKind::ALL.iter().copied().filter(|kind| goal.all_platforms && *kind != own && !kind.about().historical);
    let kinds: Vec<PlatformKind> =
        Some(own).filter(|own| !(goal.all_platforms && own.about().historical)).into_iter().chain(others).collect();
    let mut searcher = Searcher { lab, judge, goal, candidates: Vec::new(), winner: None, runs: 0 };
    for (index, kind) in kinds.iter().enumerate() {
        let Some(space) = searcher.judge.space(lab, *kind).await? else { continue };
        let report = |searcher: &Searcher<_>, done: f64| {
            lab.progress((index as f64 + done.min(1.0)) / kinds.len() as f64);
            searcher.result().inspect(&show);
        };
        let most = if kinds.len() == 1 { RUNS_ON_ONE } else { RUNS_ON_EACH };
        let runs = ((space.count() as f64 * SHARE_OF_THE_SPACE) as usize).clamp(LEAST_RUNS, most);
        searcher.explore(&space, runs, &report).await?;
    }
    searcher.result().ok_or_else(|| Problem::new("", "no platform has a setup that can run this app"))
}
