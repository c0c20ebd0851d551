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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub tab: Option<String>,
    /// In whole milliseconds.
    pub zoom: Option<(Time, Time)>,
    pub embed: Option<Embed>,
    /// Every request of the span is played.
    pub exact: bool,
}

impl View {
    /// Takes a whole link or its fragment. A part that is not understood is skipped.
    pub fn of_link(link: &str) -> Self {
        let parts = fragment_of(link).split('&').skip(1);
        let parts: Vec<_> = parts.map(|part| part.split_once('=').unwrap_or((part, ""))).collect();
        let all = |key: &'static str| {
            parts
                .iter()
                .filter(move |(name, _)| *name == key)
                .map(|(_, value)| unpunctuated(&percent_decode_str(value).decode_utf8_lossy()).to_owned())
        };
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
        Self { tab: all("tab").next(), zoom, embed, exact }
    }
}

/// The unit comes last, so that a range that is cut short is not taken for another.
fn read_zoom(text: &str) -> Option<(Time, Time)> {
    let (from, to) = text.strip_suffix("ms")?.split_once('-')?;
    let time = |millis: &str| Some(Time::MILLISECOND.scaled(millis.parse::<u64>().ok()? as f64));
    time(from).zip(time(to)).filter(|(from, to)| from < to)
}

/// What follows the payload: nothing, or parts that each start with `&`.
impl fmt::Display for View {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(tab) = &self.tab {
            write!(out, "&tab={}", utf8_percent_encode(tab, ESCAPED))?;
        }
        if let Some((from, to)) = self.zoom {
            write!(out, "&zoom={}-{}ms", from.0 / Time::MILLISECOND.0, to.0 / Time::MILLISECOND.0)?;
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
