//! The shapes that a traffic layer can take, and their knobs.

use serde_json::Value;

use super::profile::{Points, Profile};
use super::recorded::Recorded;
use super::schedule::{Schedule, Ticks};
use super::start::SpanStart;
use crate::knob::{Kind, Knob, Problem, Section, Setting, Settings, knob};
use crate::sort::sort_by;
use crate::units::{Distribution, Quantity, Rate, Share, Time, TimeOfDay};
use crate::{choices, settings};

choices! {
    pub enum ShapeKind {
        Poisson = "poisson" => "Steady",
        Daily = "daily" => "Daily",
        Visits = "visits" => "Visits",
        Bursts = "bursts" => "Bursts",
        Spike = "spike" => "Spike",
        Ramp = "ramp" => "Ramp",
        FanOut = "fan-out" => "Cron fan-out",
        Backlog = "backlog" => "Backlog",
        Curve = "curve" => "Draw",
        Even = "even" => "Even",
        Times = "times" => "Exact times",
        Recorded = "recorded" => "Imported",
    }
}

const fn rate(label: &'static str) -> Knob {
    knob(label).range("0/s", "100000/s").slider("1/d", "1000/s").main()
}

const fn moment(label: &'static str) -> Knob {
    knob(label).range("0s", "400d").slider("0s", "1d")
}

settings! {
    pub struct Steady {
        /// The average rate of requests.
        rate: Rate = rate("Requests"),
        /// How many requests come at the same moment, as those of one page or one client do. The rate stays the same.
        together: u32 = knob("Requests at once").range("1", "1000").slider("1", "50"),
    }
}

settings! {
    pub struct Cycle {
        /// How far the rate rises above and falls below its daily average. At 100% it touches zero.
        swing: Share = knob("Day and night swing").range("0", "1").main(),
        /// The busiest time of day, such as 14:00 or 2pm.
        peak_at: TimeOfDay = knob("Busiest hour").range("0h", "24h").slider("1h", "23h"),
        /// Saturday and Sunday against a weekday. The rate stays the average of the whole week.
        weekend: Share = knob("Weekend traffic").range("0", "10").slider("0", "1"),
    }
}

settings! {
    pub struct Visits {
        /// How often a visit begins, on average.
        rate: Rate = rate("Visits").slider("1/d", "100/s"),
        /// The pages in each visit.
        pages: u32 = knob("Pages a visit").range("1", "100").slider("1", "20").main(),
        /// The requests that a page sends at the same moment.
        parallel: u32 = knob("Requests a page").range("1", "100").slider("1", "30").main(),
        /// From one page to the next.
        think: Distribution = knob("Time on a page").range("0s", "1h").slider("1s", "10m"),
    }
}

settings! {
    pub struct Bursts {
        /// How often a burst begins, on average. Bursts come at random times and may overlap.
        rate: Rate = rate("Bursts").slider("1/d", "1/m"),
        /// The average number of requests in a burst.
        size: u32 = knob("Requests in a burst").range("1", "100000000").slider("2", "100000").main(),
        /// A burst starts at its peak and fades to nothing over this time.
        length: Time = knob("Burst length").range("1ms", "7d").slider("1s", "2h").main(),
    }
}

settings! {
    pub struct Spike {
        /// The rate at the top of the spike.
        peak: Rate = rate("Peak").slider("1/m", "10000/s"),
        /// When the spike begins, counted from the start of the span.
        at: Time = moment("Begins at"),
        /// From nothing to the peak.
        rise: Time = moment("Rises over").slider("0s", "1h").main(),
        /// How long the peak lasts.
        hold: Time = moment("Holds for").slider("0s", "6h").main(),
        /// From the peak back to nothing.
        fall: Time = moment("Falls over").slider("0s", "12h"),
    }
}

impl Spike {
    /// A spike is priced only as far as the span goes.
    pub fn warning(&self, layer: &str, span: Time) -> Option<String> {
        let end = self.at + self.rise + self.hold + self.fall;
        let left_out = if self.at >= span { "it" } else { "the rest of it" };
        let (span, ends) = (end > span).then(|| (span.spelled(), end.spelled()))?;
        Some(format!("“{layer}” lasts until {ends}, but the time shown ends at {span}, so {left_out} is not priced."))
    }
}

settings! {
    pub struct Ramp {
        /// The rate at the start of the span.
        from: Rate = rate("Starting rate"),
        /// The rate at the end of the ramp, which then holds.
        to: Rate = rate("Final rate"),
        /// How long the ramp takes.
        over: Option<Time> = knob("Ramp length").range("0s", "400d").slider("1m", "7d").or("the span"),
    }
}

settings! {
    pub struct Curve {
        /// Pairs of a time and a rate, joined by straight lines. Two points at one time make a step.
        points: Points = knob("Curve").range("0/s", "100000/s").main(),
        /// Start again after the last point. Otherwise the traffic happens once and ends there.
        repeat: bool = knob("Repeat"),
    }
}

settings! {
    pub struct Times {
        /// The moment of each request, counted from the start of the span.
        at: Moments = knob("Requests at").main(),
    }
}

settings! {
    pub struct FanOut {
        /// The time between runs of the cron job that adds the tasks. The first run is at time zero. A schedule,
        /// if there is one, takes its place.
        every: Time = knob("Cron job runs every").range("1m", "400d").slider("1m", "1d").main(),
        /// A cron expression, such as 0 3 * * * for three each morning. It takes the place of the interval.
        schedule: Option<Schedule> = knob("Or on a schedule").or("none"),
        /// The tasks that each run adds to the queue. Each task is one request.
        tasks: u32 = knob("Tasks a run").range("1", "100000000").slider("1", "100000").main(),
        /// Delay the tasks of a run so that they fall due evenly over this time.
        spread: Time = knob("Spread over").range("0s", "30d").slider("0s", "30m").main(),
        /// The queue that sends the tasks.
        queue: TaskQueue = knob("Task queue"),
    }
}

settings! {
    pub struct TaskQueue {
        /// The rate at which the bucket gains tokens. Sending a task, or retrying one, spends a token.
        rate: Rate = knob("Queue rate").range("1/d", "500/s").slider("1/m", "500/s"),
        /// The most tokens that the bucket holds, and so the most tasks sent at once after a pause.
        bucket_size: u32 = knob("Bucket size").range("1", "500"),
        /// The most tasks in flight.
        max_concurrent_requests: u32 = knob("Tasks in flight").range("1", "5000"),
        /// Give up on a task that has been retried this often.
        task_retry_limit: Option<u32> = knob("Retry limit").range("0", "1000000").slider("0", "100").or("none"),
        /// The wait before the first retry.
        min_backoff: Time = knob("First retry after").range("1ms", "1d").slider("100ms", "10m"),
        /// The longest wait between retries.
        max_backoff: Time = knob("Longest wait to retry").range("1ms", "30d").slider("1s", "1d"),
        /// The wait doubles this often, then grows in equal steps.
        max_doublings: u32 = knob("Doublings of the wait").range("0", "100").slider("0", "20"),
    }
}

settings! {
    pub struct Backlog {
        /// The items waiting at time zero. The request time, and any backend calls, are those of one item.
        items: u32 = knob("Items").range("1", "4000000000").slider("100", "100000000").main(),
        /// How many batches are worked on at once. “Every slot” is as many as the instances at time zero take.
        workers: Option<u32> = knob("Workers").range("1", "1000000").slider("1", "1000").or("every slot").main(),
        /// The items that a worker claims at a time. Each batch is one request.
        batch: u32 = knob("Items a batch").range("1", "1000000").slider("1", "1000").main(),
    }
}

impl Steady {
    /// Of the moments at which requests come.
    pub(super) fn moments(&self) -> Rate {
        Rate { count: self.rate.count / f64::from(self.together), ..self.rate }
    }
}

impl Bursts {
    /// The share of a burst's requests that come in the first share `done` of its length.
    pub(super) fn sent_by(done: f64) -> f64 {
        1.0 - (1.0 - done) * (1.0 - done)
    }
}

impl FanOut {
    pub fn runs(&self) -> Ticks {
        self.schedule.clone().map_or(Ticks::every(self.every), Ticks::scheduled)
    }

    /// The most tasks a second that the queue's own limits let through, if each takes `work`.
    pub fn pace(&self, work: Time) -> f64 {
        self.queue.rate.per_second().min(f64::from(self.queue.max_concurrent_requests) / work.as_seconds())
    }

    /// How long the queue takes to send the tasks of one run.
    pub fn drain_time(&self, work: Time) -> Time {
        Time::from_seconds(f64::from(self.tasks) / self.pace(work)).max(self.spread)
    }
}

/// Times in rising order.
#[derive(Clone, Debug)]
pub struct Moments(pub std::rc::Rc<[Time]>);

impl Setting for Moments {
    const KIND: Kind = Kind::Times;

    fn from_value(value: &Value, knob: &Knob) -> Result<Self, String> {
        let list = value.as_array().ok_or("expected a list of times, such as [0s, 1s, 10m]")?;
        let mut times = list.iter().map(|time| Time::from_value(time, knob)).collect::<Result<Vec<_>, _>>()?;
        sort_by(&mut times, Time::cmp);
        Ok(Self(times.into()))
    }
}

#[derive(Clone, Debug)]
pub enum Shape {
    Poisson(Steady),
    Daily(Steady, Cycle, SpanStart),
    Visits(Visits, Cycle, SpanStart),
    Bursts(Bursts),
    Spike(Spike),
    Ramp(Ramp),
    FanOut(FanOut),
    Backlog(Backlog),
    Curve(Curve),
    Even(Steady),
    Times(Times),
    Recorded(Recorded),
}

impl ShapeKind {
    pub fn knobs(self) -> &'static [&'static [Knob]] {
        match self {
            Self::Poisson | Self::Even => &[Steady::KNOBS],
            Self::Daily => &[Steady::KNOBS, Cycle::KNOBS],
            Self::Visits => &[Visits::KNOBS, Cycle::KNOBS],
            Self::Bursts => &[Bursts::KNOBS],
            Self::Spike => &[Spike::KNOBS],
            Self::Ramp => &[Ramp::KNOBS],
            Self::FanOut => &[FanOut::KNOBS],
            Self::Backlog => &[Backlog::KNOBS],
            Self::Curve => &[Curve::KNOBS],
            Self::Times => &[Times::KNOBS],
            Self::Recorded => &[Recorded::KNOBS],
        }
    }

    pub fn about(self) -> &'static str {
        match self {
            Self::Poisson => "Requests at random moments, at a steady average rate.",
            Self::Daily => "Random requests that follow the day and the week.",
            Self::Visits => "People who load a few pages, each of several requests at once.",
            Self::Bursts => "Bursts at random times, with silence between them.",
            Self::Spike => "One spike, such as a launch. It is priced once, not by the month.",
            Self::Ramp => "Traffic that grows or shrinks. It is priced once, not by the month.",
            Self::FanOut => "A cron job that adds tasks to a queue. Add a layer for the job's own request.",
            Self::Backlog => "Items that workers drain as fast as they can. It is priced once, not by the month.",
            Self::Curve => "Random requests that follow a curve of your own.",
            Self::Even => "Evenly spaced requests, the first at time zero.",
            Self::Recorded => "Your own traffic, from a log or a table of counts.",
            Self::Times => "Requests at the moments that you list. They are priced once, not by the month.",
        }
    }

    pub fn read(self, layer: &Section) -> Result<Shape, Problem> {
        let start = SpanStart(layer.start);
        Ok(match self {
            Self::Poisson => Shape::Poisson(Settings::read_knobs(layer)?),
            Self::Daily => Shape::Daily(Settings::read_knobs(layer)?, Settings::read_knobs(layer)?, start),
            Self::Visits => Shape::Visits(Settings::read_knobs(layer)?, Settings::read_knobs(layer)?, start),
            Self::Bursts => Shape::Bursts(Settings::read_knobs(layer)?),
            Self::Spike => Shape::Spike(Settings::read_knobs(layer)?),
            Self::Ramp => Shape::Ramp(Settings::read_knobs(layer)?),
            Self::FanOut => Shape::FanOut(Settings::read_knobs(layer)?),
            Self::Backlog => Shape::Backlog(Settings::read_knobs(layer)?),
            Self::Curve => Shape::Curve(Settings::read_knobs(layer)?),
            Self::Even => Shape::Even(Settings::read_knobs(layer)?),
            Self::Recorded => Shape::Recorded(Settings::read_knobs(layer)?),
            Self::Times => Shape::Times(Settings::read_knobs(layer)?),
        })
    }
}

impl Shape {
    /// The rate over time of what the shape starts: requests, visits, bursts or cron runs.
    pub(super) fn profile(&self, span: Time) -> Profile {
        match self {
            Self::Poisson(steady) | Self::Even(steady) => Profile::steady(steady.moments().per_second()),
            Self::Bursts(bursts) => Profile::steady(bursts.rate.per_second()),
            Self::Daily(steady, cycle, start) => Profile::weekly(steady.moments().per_second(), cycle, *start),
            Self::Visits(visits, cycle, start) => Profile::weekly(visits.rate.per_second(), cycle, *start),
            &Self::Spike(Spike { peak, at, rise, hold, fall }) => {
                let (peak, top) = (peak.per_second(), at + rise);
                Profile::once(&[(at, 0.0), (top, peak), (top + hold, peak), (top + hold + fall, 0.0)])
            }
            Self::Ramp(Ramp { from, to, over }) => {
                let (end, to) = (over.unwrap_or(span), to.per_second());
                Profile::once(&[(Time::ZERO, from.per_second()), (end, to), (end.max(span), to)])
            }
            Self::Curve(Curve { points, repeat: true }) => Profile::repeating(&points.0),
            Self::Curve(Curve { points, repeat: false }) => Profile::once(&points.0),
            Self::FanOut(fan_out) => Profile::steady(fan_out.runs().count_within(span) / span.as_seconds()),
            Self::Recorded(recorded) => recorded.rates(),
            Self::Backlog(backlog) => {
                Profile::steady(f64::from(backlog.items.div_ceil(backlog.batch)) / span.as_seconds())
            }
            Self::Times(Times { at }) => Profile::steady(at.0.len() as f64 / span.as_seconds()),
        }
    }

    /// The requests of each visit, burst or cron run.
    pub fn requests_a_start(&self) -> f64 {
        match self {
            Self::Poisson(steady) | Self::Daily(steady, ..) | Self::Even(steady) => steady.together.into(),
            Self::Visits(visits, ..) => (visits.pages * visits.parallel).into(),
            Self::Bursts(bursts) => bursts.size.into(),
            Self::FanOut(fan_out) => fan_out.tasks.into(),
            _ => 1.0,
        }
    }

    pub fn expected_requests(&self, span: Time) -> f64 {
        let requests = self.profile(span).expected_by(span) * self.requests_a_start();
        if matches!(self, Self::FanOut(_)) {
            requests.min(self.peak_per_second(span) * span.as_seconds())
        } else {
            requests
        }
    }

    /// The highest expected rate of requests, taken over a second at least.
    pub fn peak_per_second(&self, span: Time) -> f64 {
        let steady = self.profile(span).peak_per_second() * self.requests_a_start();
        match self {
            Self::Bursts(bursts) => steady.max(f64::from(bursts.size) * (2.0 / bursts.length.as_seconds()).min(1.0)),
            Self::FanOut(fan_out) => fan_out.queue.rate.per_second(),
            Self::Backlog(_) => 0.0,
            _ => steady,
        }
    }

    /// When the rate first peaks, if requests come one by one at a rate that nothing else holds back.
    pub fn plain_peak_at(&self, span: Time) -> Option<Time> {
        use Shape::{Curve, Daily, Even, Poisson, Ramp, Spike};
        matches!(self, Poisson(_) | Even(_) | Daily(..) | Spike(_) | Ramp(_) | Curve(_))
            .then(|| self.profile(span).peak_at().min(span))
    }

    pub fn expected_between(&self, from: Time, to: Time, span: Time) -> f64 {
        let profile = self.profile(span);
        (profile.expected_by(to) - profile.expected_by(from)) * self.requests_a_start()
    }

    /// How many visits or bursts are under way at the busiest time. Each takes memory.
    pub fn expected_open(&self, span: Time) -> f64 {
        let length = match self {
            Self::Visits(visits, ..) => visits.think.mean() * (visits.pages - 1),
            Self::Bursts(bursts) => bursts.length,
            _ => return 0.0,
        };
        self.profile(span).peak_per_second() * length.min(span).as_seconds()
    }

    /// A shape with no requests.
    pub fn silent() -> Self {
        Self::Poisson(Steady { rate: Rate { count: 0.0, period: Time::DAY }, together: 1 })
    }

    /// Whether another seed gives other arrivals.
    pub fn is_random(&self) -> bool {
        !matches!(self, Self::Even(_) | Self::Times(_) | Self::FanOut(_) | Self::Backlog(_) | Self::Recorded(_))
    }

    /// The requests a second of recurring traffic, in the long run. Those of a task queue are the tasks added.
    pub fn mean_per_second(&self) -> f64 {
        let period = self.period().unwrap_or(Time::DAY);
        match self {
            Self::FanOut(fan_out) => fan_out.runs().counter()(period) * f64::from(fan_out.tasks) / period.as_seconds(),
            _ => self.expected_requests(period) / period.as_seconds(),
        }
    }

    /// Traffic that happens once must not be multiplied into a month.
    pub fn is_one_off(&self) -> bool {
        matches!(
            self,
            Self::Spike(_)
                | Self::Ramp(_)
                | Self::Backlog(_)
                | Self::Times(_)
                | Self::Curve(Curve { repeat: false, .. })
        ) || matches!(self, Self::Recorded(Recorded { repeat: false, .. }))
    }

    /// The time after which the shape repeats itself.
    pub fn period(&self) -> Option<Time> {
        match self {
            Self::Daily(_, cycle, _) | Self::Visits(_, cycle, _) if cycle.weekend != Share(1.0) => Some(Time::WEEK),
            Self::Daily(_, cycle, _) | Self::Visits(_, cycle, _) if cycle.swing != Share(0.0) => Some(Time::DAY),
            Self::Curve(Curve { points, repeat: true }) => points.0.last().map(|(time, _)| *time),
            Self::Recorded(recorded) if recorded.repeat => Some(recorded.profile.length()),
            Self::Even(steady) => Ticks::at_rate(steady.moments()).map(|ticks| ticks.period()),
            Self::FanOut(fan_out) => Some(fan_out.runs().period()),
            _ => None,
        }
    }
}
