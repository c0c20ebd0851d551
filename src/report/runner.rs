//! The one rule for how much to play: rounds of growing size, until the figures are sure enough or the work is too much.

use serde::{Deserialize, Serialize};

use super::round::{Playing, Round};
use super::{Report, costing};
use crate::knob::Problem;
use crate::pricing::Coverage;
use crate::scenario::{Setup, Target};
use crate::sim::{EVENTS_A_REQUEST, Layer};
use crate::units::Time;

/// The events that each round may spend. The last is only for a bill that is still [`WIDE`].
const BUDGETS: [f64; 4] = [40e3, 400e3, 3e6, 20e6];
/// A bill is sure enough when its margin is within this share of it, or these dollars.
const SURE_SHARE: f64 = 0.01;
const SURE_DOLLARS: f64 = 0.02;
/// As a share of the bill without the free tier.
const WIDE: f64 = 0.03;
/// The same where whole days are played, as the round before the last has then seen hundreds of them.
const WIDE_IN_DAYS: f64 = 0.1;
/// Fewer requests than this can meet a target by luck, whatever their margins say.
const LEAST_JUDGED: u64 = 3000;

/// How far to go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Precision {
    /// The first round, which takes milliseconds unless the traffic is heavy.
    First,
    Rough,
    #[default]
    Settled,
    /// Every request of the span, with the scenario's own seed.
    Exact,
}

/// About how many events a study's trial of a setup takes, judged without planning it.
pub fn likely_events(setup: &Setup, is_exact: bool) -> f64 {
    /// About what the fewest windows come to, with their lead-ins.
    const LEAST_PLAYED: Time = Time::minutes(5 * 60);
    let (events, span) = (setup.workload.expected_requests() * EVENTS_A_REQUEST, setup.workload.span);
    let sampled = match setup.terms.coverage {
        _ if is_exact => events,
        Coverage::Month => events * LEAST_PLAYED.per(span),
        _ => events * LEAST_PLAYED.per(span).min(1.0),
    };
    sampled.max(BUDGETS[1])
}

/// What has been played for one setup. It holds whatever the prices and the target are.
#[derive(Default)]
pub struct History {
    rounds: Vec<Round>,
    playing: Option<Playing>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Working,
    /// A round has ended, and a larger one may follow.
    Provisional,
    Settled,
}

pub struct Runner {
    pub setup: Setup,
    target: Target,
    precision: Precision,
    /// Any other than zero gives draws that the answer itself never sees.
    draws: u32,
    history: History,
    /// The rounds of the history that have been looked at.
    seen: usize,
}

impl Runner {
    pub fn new(setup: &Setup, target: &Target, precision: Precision, draws: u32) -> Self {
        let mut setup = setup.clone();
        setup.workload.seed += u64::from(draws) << 48;
        Self { setup, target: target.clone(), precision, draws, history: History::default(), seen: 0 }
    }

    /// Runners with the same key can share a history.
    pub fn key(&self) -> String {
        let (setup, is_exact) = (&self.setup, self.precision == Precision::Exact);
        let is_long_run = setup.terms.coverage == Coverage::Month && !is_exact;
        let fingerprint = if is_long_run { &setup.long_run_fingerprint } else { &setup.fingerprint };
        format!("{fingerprint};{:?};{is_exact};{}", setup.terms.coverage, self.draws)
    }

    pub fn with_history(self, history: History) -> Self {
        Self { history, ..self }
    }

    pub fn into_history(self) -> History {
        self.history
    }

    /// The events that the round under way, or else the first, is expected to take, and those spent on it so far.
    pub fn work(&mut self) -> [f64; 2] {
        if self.history.rounds.is_empty() && self.history.playing.is_none() {
            self.history.playing = Some(self.plan(0));
        }
        self.history.playing.as_ref().filter(|_| self.must_play()).map_or([0.0; 2], Playing::work)
    }

    /// Whether the next step takes simulation, and is not in the history already.
    pub fn must_play(&self) -> bool {
        self.seen == self.history.rounds.len()
    }

    fn plan(&self, level: usize) -> Playing {
        let overrun = self.history.rounds.last().map_or(1.0, Round::overrun);
        Playing::new(&self.setup, level, BUDGETS[level] / overrun, self.precision == Precision::Exact, self.draws)
    }

    /// Plays up to `events` events.
    pub fn advance(&mut self, events: u32) -> Result<Stage, Problem> {
        self.work();
        let was_played = self.must_play();
        if was_played {
            let Some(playing) = self.history.playing.take() else { return self.stage() };
            match playing.advance(&self.setup, events)? {
                Ok(round) => self.history.rounds.push(round),
                Err(rest) => {
                    self.history.playing = Some(*rest);
                    return Ok(Stage::Working);
                }
            }
        }
        self.seen += 1;
        // First figures do not wait for the next round to be planned.
        let is_new_first = self.seen == 1 && was_played && self.precision == Precision::Settled;
        if is_new_first { Ok(Stage::Provisional) } else { self.stage() }
    }

    fn stage(&mut self) -> Result<Stage, Problem> {
        Ok(if self.goes_on()? { Stage::Provisional } else { Stage::Settled })
    }

    /// Whether a larger round is needed, and lines it up. A level whose plan is no larger is passed over.
    fn goes_on(&mut self) -> Result<bool, Problem> {
        let last_level = self.last_level_needed()?;
        let History { rounds, playing } = &self.history;
        if let Some(level) = rounds.get(self.seen).map(|it| it.level).or(playing.as_ref().map(|it| it.level)) {
            return Ok(level <= last_level);
        }
        let round = self.round();
        let mut plans = (round.level + 1..=last_level).map(|level| self.plan(level));
        self.history.playing = plans.find(|next| next.improves_on(round));
        Ok(self.history.playing.is_some())
    }

    fn last_level_needed(&self) -> Result<usize, Problem> {
        let round = self.round();
        if self.precision == Precision::First || round.is_exact {
            return Ok(0);
        }
        if self.precision == Precision::Rough {
            return Ok(1);
        }
        // List prices decide, with the free tier and without, so that changing a price never plays anything again.
        let [with_free_tier, without] = costing::list_price_errors(&self.setup, round)?;
        let is_within = |share: f64, (total, error): (f64, f64)| error <= (share * total).max(SURE_DOLLARS);
        if !is_within(if round.main.plan.is_in_windows() { WIDE } else { WIDE_IN_DAYS }, without) {
            return Ok(3);
        }
        // The first round has so few events that all can miss what is rare, and then agree with each other.
        let is_sure = round.level > 0 && is_within(SURE_SHARE, with_free_tier) && is_within(SURE_SHARE, without);
        if !is_sure || !round.main.plan.is_settled {
            return Ok(2);
        }
        let (report, has_users) = (self.report()?, self.setup.workload.layers.iter().any(Layer::is_users));
        Ok(if report.target.is_clear && (report.runs.requests >= LEAST_JUDGED || !has_users) { 0 } else { 2 })
    }

    /// The latest. Call once the stage has been other than [`Stage::Working`].
    pub fn round(&self) -> &Round {
        &self.history.rounds[self.seen - 1]
    }

    pub fn report(&self) -> Result<Report, Problem> {
        Report::new(&self.setup, &self.target, self.round())
    }

    /// Runs to the end. `watch` gets the share of the round under way that is done.
    pub fn complete(&mut self, watch: &dyn Fn(f64)) -> Result<Report, Problem> {
        while self.advance(1 << 20)? != Stage::Settled {
            watch(self.progress());
        }
        self.report()
    }

    /// Of the round under way, from 0 to 1.
    pub fn progress(&mut self) -> f64 {
        let [expected, spent] = self.work();
        (spent / expected.max(1.0)).min(1.0)
    }
}
