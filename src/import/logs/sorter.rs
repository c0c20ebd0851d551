//! Sorts any number of times in little memory: sorted runs are packed as traces, and merged at the end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::stamp::spelled;
use crate::import::Stop;
use crate::traffic::{Spread, Trace};
use crate::units::Time;

const RUN_LENGTH: usize = 1 << 20;
pub const LONGEST_SPAN: Time = Time(400 * Time::DAY.0);
const MOST_BYTES: usize = 128 << 20;

struct Run {
    origin: Time,
    trace: Trace,
    /// The finest time that its file tells apart; unknown until the file ends.
    step: Option<Time>,
}

#[derive(Default)]
pub struct Sorter {
    unsorted: Vec<Time>,
    runs: Vec<Run>,
    /// The earliest and the latest time.
    pub ends: Option<(Time, Time)>,
}

impl Sorter {
    #[inline]
    fn cover(&mut self, at: Time) -> Result<(), Stop> {
        let (first, last) =
            *self.ends.insert(self.ends.map_or((at, at), |(first, last)| (first.min(at), last.max(at))));
        if last - first < LONGEST_SPAN {
            return Ok(());
        }
        Err(Stop::because(format!("from {} to {} is over the limit of 400 days", spelled(first), spelled(last))))
    }

    pub fn push(&mut self, at: Time) -> Result<(), Stop> {
        self.cover(at)?;
        self.unsorted.push(at);
        if self.unsorted.len() == RUN_LENGTH {
            self.close_run();
            if self.runs.iter().map(|run| run.trace.bytes().len()).sum::<usize>() > MOST_BYTES {
                return Err(Stop::because(
                    "the exact times are over the limit of 128 MB; import a shorter period, or counts",
                ));
            }
        }
        Ok(())
    }

    fn close_run(&mut self) {
        self.unsorted.sort_unstable();
        if let Some(&origin) = self.unsorted.first() {
            let trace = Trace::new(Time(1), self.unsorted.drain(..).map(|at| (at - origin, 1)));
            self.runs.push(Run { origin, trace, step: None });
        }
    }

    pub fn end_file(&mut self, step: Time) {
        self.close_run();
        self.runs.iter_mut().rev().take_while(|run| run.step.is_none()).for_each(|run| run.step = Some(step));
    }

    /// `rows` are in order of time, and there is at least one.
    pub fn push_counts(&mut self, step: Time, rows: &[(Time, u64)]) -> Result<(), Stop> {
        rows.iter().try_for_each(|(at, _)| self.cover(*at))?;
        let origin = rows[0].0;
        let trace = Trace::new(step, rows.iter().map(|(at, count)| (*at - origin, *count)));
        self.runs.push(Run { origin, trace, step: Some(step) });
        Ok(())
    }

    /// Everything in one trace at the finest step, which starts with the first request; and the first time, that
    /// request's and the last time.
    pub fn merge(self, is_counts: bool) -> Option<(Trace, [Time; 3])> {
        let (step, (first, last)) = (self.runs.iter().filter_map(|run| run.step).min()?, self.ends?);
        let phase = if is_counts { first } else { Time::ZERO };
        let nearest = move |at: Time, step: Time| phase + (at - phase).round_to(step);
        let stream = |Run { origin, trace, step: own }: Run| -> Box<dyn Iterator<Item = (Time, u64)>> {
            let own = own.unwrap_or(step);
            let counts = trace.counts().map(move |(at, count)| (nearest(origin + at, own), count));
            if own == step {
                return Box::new(counts);
            }
            let mut counts = counts.peekable();
            let by_step = std::iter::from_fn(move || {
                let (at, count) = counts.next()?;
                Some((at, count + std::iter::from_fn(|| counts.next_if(|it| it.0 == at)).map(|it| it.1).sum::<u64>()))
            });
            Box::new(Spread::new(by_step, own).map(move |at| (nearest(at, step), 1)))
        };
        let mut streams: Vec<_> = self.runs.into_iter().map(stream).collect();
        let heads = streams.iter_mut().enumerate().filter_map(|(index, it)| Some(Reverse((it.next()?, index))));
        let mut heads: BinaryHeap<_> = heads.collect();
        let (Reverse(((origin, _), _)), mut last) = (*heads.peek()?, nearest(last, step));
        let merged = std::iter::from_fn(|| {
            let Reverse(((at, count), index)) = heads.pop()?;
            heads.extend(streams[index].next().map(|next| Reverse((next, index))));
            last = last.max(at);
            Some((at - origin, count))
        });
        let trace = Trace::new(step, merged);
        Some((trace, [nearest(first, step).min(origin), origin, last]))
    }
}
