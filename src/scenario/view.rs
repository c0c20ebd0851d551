//! How a link shows its scenario: the `&key=value` parts after the payload or the short name.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::link::{fragment_of, unpunctuated};
use crate::choices;
use crate::units::Time;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-');

choices! {
    pub enum Panel {
        Verdict = "verdict" => "The answer in a sentence",
        Table = "table" => "The options side by side",
        Why = "why" => "Traffic and instances",
        Latency = "latency" => "Latency",
        Bill = "bill" => "The bill",
        Notes = "notes" => "Notes",
    }
}

choices! {
    pub enum Theme {
        Auto = "auto" => "The reader's",
        Light = "light" => "Light",
        Dark = "dark" => "Dark",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Embed {
    pub panels: Vec<Panel>,
    /// The paths that readers may change. One in an option starts with `options.POSITION.`.
    pub knobs: Vec<String>,
    pub theme: Theme,
}

impl Default for Embed {
    fn default() -> Self {
        Self { panels: vec![Panel::Verdict, Panel::Table], knobs: Vec::new(), theme: Theme::Auto }
    }
}

choices! {
    /// What was picked or typed on a tab.
    pub enum Input {
        Chart = "chart" => "What to chart",
        SavingsOption = "savings" => "Look at",
        Knob = "explore" => "Knob",
        From = "from" => "From",
        To = "to" => "To",
        SecondKnob = "against" => "Second knob",
        Platforms = "platforms" => "On every platform",
        Budget = "budget" => "Budget",
        MatchedOption = "ran" => "It was running",
        Hours = "hours" => "Instance-hours a day",
        Cost = "cost" => "Cost a month",
        ColdShare = "cold" => "Cold requests",
        ConfigOption = "config" => "Option to set up",
    }
}

/// The text of each [`Input`], by its position. One that is left alone is empty.
pub type Inputs = [String; Input::ALL.len()];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Zoom {
    /// The stretch that an example opens on, and otherwise all.
    #[default]
    Usual,
    All,
    /// In whole milliseconds.
    Window(Time, Time),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub tab: Option<String>,
    pub zoom: Zoom,
    pub inputs: Inputs,
    pub embed: Option<Embed>,
    /// Every request of the span is played.
    pub exact: bool,
}

impl View {
    /// Takes a whole link or its fragment. A part that is not understood is skipped.
    pub fn of_link(link: &str) -> Self {
        let decoded = |(key, value)| (key, percent_decode_str(value).decode_utf8_lossy().into_owned());
        let parts = fragment_of(link).split('&').skip(1);
        let mut parts: Vec<(&str, String)> =
            parts.map(|part| part.split_once('=').unwrap_or((part, ""))).map(decoded).collect();
        if let Some((_, last)) = parts.last_mut() {
            last.truncate(unpunctuated(last).len());
        }
        let all =
            |key: &'static str| parts.iter().filter(move |(name, _)| *name == key).map(|(_, value)| value.clone());
        let embed = all("embed").next().map(|names| {
            let named = |panel: &Panel| names.split(',').any(|name| name == panel.name());
            let panels: Vec<_> = Panel::ALL.iter().copied().filter(named).collect();
            let theme = all("theme").find_map(|name| Theme::ALL.iter().copied().find(|it| it.name() == name));
            Embed {
                panels: if panels.is_empty() { Embed::default().panels } else { panels },
                knobs: all("knob").collect(),
                theme: theme.unwrap_or(Theme::Auto),
            }
        });
        let (zoom, exact) = (all("zoom").find_map(|text| read_zoom(&text)), all("exact").any(|text| text == "1"));
        let inputs = std::array::from_fn(|index| all(Input::ALL[index].name()).next().unwrap_or_default());
        Self { tab: all("tab").next(), zoom: zoom.unwrap_or_default(), inputs, embed, exact }
    }
}

/// The unit comes last, so that a range that is cut short is not taken for another.
fn read_zoom(text: &str) -> Option<Zoom> {
    if text == "all" {
        return Some(Zoom::All);
    }
    let (from, to) = text.strip_suffix("ms")?.split_once('-')?;
    let time = |millis: &str| Some(Time::MILLISECOND.scaled(millis.parse::<u64>().ok()? as f64));
    time(from).zip(time(to)).filter(|(from, to)| from < to).map(|(from, to)| Zoom::Window(from, to))
}

/// What follows the payload: nothing, or parts that each start with `&`.
impl fmt::Display for View {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let inputs = Input::ALL.iter().zip(&self.inputs).filter(|(_, text)| !text.is_empty());
        for (input, text) in inputs {
            // An empty part keeps the text's own punctuation from being taken for a sentence's.
            let guard = if unpunctuated(text) == text { "" } else { "&" };
            write!(out, "&{}={}{guard}", input.name(), utf8_percent_encode(text, ESCAPED))?;
        }
        if let Some(tab) = &self.tab {
            write!(out, "&tab={}", utf8_percent_encode(tab, ESCAPED))?;
        }
        match self.zoom {
            Zoom::Usual => {}
            Zoom::All => write!(out, "&zoom=all")?,
            Zoom::Window(from, to) => {
                write!(out, "&zoom={}-{}ms", from.0 / Time::MILLISECOND.0, to.0 / Time::MILLISECOND.0)?;
            }
        }
        if self.exact {
            write!(out, "&exact=1")?;
        }
        let Some(Embed { panels, knobs, theme }) = &self.embed else { return Ok(()) };
        write!(out, "&embed={}", panels.iter().map(|panel| panel.name()).collect::<Vec<_>>().join(","))?;
        for knob in knobs {
            write!(out, "&knob={}", utf8_percent_encode(knob, ESCAPED))?;
        }
        if *theme != Theme::Auto {
            write!(out, "&theme={}", theme.name())?;
        }
        Ok(())
    }
}
