//! Finds the best setup: size, concurrency, scheduler knobs, residents and pings.

mod guide;
mod judge;
mod platforms;
mod searcher;
mod space;

pub use judge::{Candidate, Judge};
pub use platforms::compare_platforms;
use serde::Serialize;
pub use space::Space;

use self::judge::is_less;
use self::searcher::Searcher;
use super::lab::Lab;
use super::{Answer, Finding, Verdict};
use crate::knob::Problem;
use crate::platform::PlatformKind;
use crate::report::{Precision, Report};
use crate::scenario::{Document, MAX_OPTIONS, Variant};
use crate::units::{Money, spelled_ms};

/// The runs that a search may spend on one platform, and on each of several.
const RUNS_ON_ONE: usize = 180;
const RUNS_ON_EACH: usize = 70;
/// A setup on the frontier has at most this share of the latency of every cheaper one.
const FASTER: f64 = 0.95;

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

impl<L: Lab> Searcher<'_, L> {
    fn frontier(&self) -> Vec<usize> {
        self.leader().map_or(Vec::new(), |leader| self.frontier_among(leader, (0..self.candidates.len()).collect()))
    }

    /// The leader, and then the setups that no other beats in both cost and latency, cheapest first.
    fn frontier_among(&self, leader: usize, mut by_cost: Vec<usize>) -> Vec<usize> {
        let report = |index: &usize| &self.candidates[*index].report;
        let keeps_its_work = |it: &usize| report(it).target.misses.iter().all(|miss| !miss.drops_work);
        by_cost.retain(keeps_its_work);
        by_cost.sort_by(|a, b| report(a).cost().total_cmp(&report(b).cost()));
        let (first, mut fastest) = (report(&leader), f64::INFINITY);
        by_cost.retain(|it| {
            let (cost, latency) = (report(it).cost(), report(it).runs.latency_ms);
            let is_a_twin = !is_less(cost, first.cost()) && latency > first.runs.latency_ms * FASTER;
            let is_faster = latency < fastest * FASTER && !is_a_twin;
            fastest = if is_faster { latency } else { fastest };
            is_faster
        });
        let stride = by_cost.len().div_ceil(MAX_OPTIONS - 1).max(1);
        [leader].into_iter().chain(by_cost.into_iter().step_by(stride)).collect()
    }

    /// The frontier, once each of its rows has figures that can be quoted and has had its chance to win.
    async fn checked_frontier(&mut self) -> Result<Vec<usize>, Problem> {
        let (judge, rows) = (self.judge, self.frontier());
        let on_frontier = self.candidates.iter_mut().enumerate().filter(|(index, _)| rows.contains(index));
        judge.refine(self.lab, on_frontier.map(|(_, it)| it).collect(), Precision::Settled).await?;
        for &index in &rows {
            let objective = |index: usize| judge.objective(&self.candidates[index].report);
            let looks_better = self.winner.is_none_or(|winner| is_less(objective(index), objective(winner)));
            if looks_better && judge.strain_of(&self.candidates[index]) <= 1.0 {
                self.contend(index).await?;
            }
        }
        self.settle_winner().await?;
        let Some(leader) = self.winner.or(rows.first().copied()) else { return Ok(rows) };
        judge.refine(self.lab, vec![&mut self.candidates[leader]], Precision::Settled).await?;
        Ok(self.frontier_among(leader, rows))
    }

    /// Why a row is not the first.
    fn why_lost(&self, row: &Candidate, first: &Candidate) -> String {
        let (total, percentile) = (row.report.bill.shown_total(), self.judge.subject.scenario.target.latency[0].name());
        match (self.judge.budget, row.miss()) {
            (Some(budget), _) if total > budget => format!("{} over the budget", total - budget),
            (_, Some(miss)) => format!("Misses: {miss}"),
            (Some(_), None) if row.worst_latency_ms() > row.report.runs.latency_ms / FASTER => {
                format!("Its {percentile} is {} if the assumptions are wrong", spelled_ms(row.worst_latency_ms()))
            }
            (Some(_), None) => "No faster".into(),
            (None, None) if total > first.report.bill.shown_total() => {
                format!("Costs {} more", total - first.report.bill.shown_total())
            }
            (None, None) => "Costs the same within the margin".into(),
        }
    }

    /// The headline, and what follows the first setup's changes.
    fn conclusion(&self, first: &Candidate) -> (String, String) {
        let (report, percentile) = (&first.report, self.judge.subject.scenario.target.latency[0].name());
        let (cost, latency) = (super::verdict::cost(report), spelled_ms(report.runs.latency_ms));
        let summary = if report.has_latency() { format!("{cost}, with a {percentile} of {latency}") } else { cost };
        let headline = match (self.winner, self.judge.budget) {
            (Some(_), None) => format!("The best setup costs {summary}."),
            (Some(_), Some(budget)) => format!("The fastest setup within {budget} costs {summary}."),
            (None, None) => format!("No setup that was tried meets the target. The closest costs {summary}."),
            (None, Some(budget)) => {
                format!("No setup that was tried does all its work within {budget}. The closest costs {summary}.")
            }
        };
        let checked = match first.miss() {
            Some(miss) => format!("It misses the target because {miss}."),
            None if first.checks.as_ref().is_some_and(|checks| checks.len() == 2) => {
                "It meets the target on other random traffic too, and at the pessimistic end of each assumption.".into()
            }
            None => String::new(),
        };
        (headline, [&[checked], &report.caveats[..]].concat().join(" "))
    }

    fn result(&self, rows: &[usize]) -> Option<Search> {
        let rows: Vec<&Candidate> = rows.iter().map(|index| &self.candidates[*index]).collect();
        let (first, target) = (*rows.first()?, &self.judge.subject.scenario.target);
        let is_met = self.winner.is_some() && first.report.target.met;
        let name = |place: usize| match place {
            0 if is_met => "Best setup".into(),
            0 => "Closest setup".into(),
            _ => format!("Setup {}", place + 1),
        };
        let option = |(place, row): (usize, &&Candidate)| {
            let changes =
                Some(row.report.changes.clone()).filter(|it| !it.is_empty()).unwrap_or("Nothing changed".into());
            Report { name: name(place), changes, ..row.report.clone() }
        };
        let options: Vec<Report> = rows.iter().enumerate().map(option).collect();
        let mut verdict = Verdict::new(target, &options[..1]);
        verdict.reasons.extend(rows[1..].iter().map(|row| Some(self.why_lost(row, first))));
        if verdict.finding != Finding::TooFewRequests {
            let (headline, checked) = self.conclusion(first);
            (verdict.headline, verdict.detail) = (headline, format!("{}. {checked}", options[0].changes).trim().into());
            (verdict.finding, verdict.winner) =
                if is_met { (Finding::Met, Some(0)) } else { (Finding::NoneMeets, None) };
        }
        Some(Search {
            answer: Answer { verdict, options },
            setups: rows
                .iter()
                .enumerate()
                .map(|(place, row)| Variant { name: name(place), ..row.variant.clone() })
                .collect(),
            tried: self.candidates.iter().map(|it| (it.report.cost(), it.report.runs.latency_ms)).collect(),
        })
    }
}

/// Starts from the scenario's base; its options play no part. `show` gets the best so far.
pub async fn search(
    lab: &impl Lab,
    document: &Document,
    goal: Goal,
    show: impl Fn(&Search),
) -> Result<Search, Problem> {
    let own = document.platform_kind()?;
    let others =
        PlatformKind::ALL.iter().copied().filter(|kind| goal.all_platforms && *kind != own && !kind.about().historical);
    let kinds = Some(own).filter(|own| !(goal.all_platforms && own.about().historical)).into_iter().chain(others);
    // A search within a budget begins with the plain one, so that it cannot miss what that finds.
    let budgets = [None].into_iter().chain(goal.budget.map(Some));
    let judges = budgets.map(|budget| Judge::new(document, budget)).collect::<Result<Vec<_>, _>>()?;
    let mut spaces = Vec::new();
    for kind in kinds {
        spaces.extend(judges[0].space(lab, kind).await?);
    }
    let most = if goal.all_platforms { RUNS_ON_EACH } else { RUNS_ON_ONE };
    let (mut searcher, mut rows) = (Searcher::new(lab, &judges[0], Vec::new(), true), Vec::new());
    for (pass, judge) in judges.iter().enumerate() {
        let cheapest = searcher.winner;
        searcher = Searcher::new(lab, judge, searcher.candidates, true);
        if let Some(cheapest) = cheapest {
            searcher.contend(cheapest).await?;
        }
        for (index, space) in spaces.iter().enumerate() {
            let report = |searcher: &Searcher<_>, done: f64| {
                lab.progress(
                    ((pass * spaces.len() + index) as f64 + done.min(1.0)) / (judges.len() * spaces.len()) as f64,
                );
                searcher.result(&searcher.frontier()).filter(|_| judge.budget == goal.budget).inspect(&show);
            };
            searcher.explore(space, most, &report).await?;
        }
        rows = searcher.checked_frontier().await?;
    }
    searcher.result(&rows).ok_or_else(|| Problem::new("", "no platform has a setup that can run this app"))
}
