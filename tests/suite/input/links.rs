//! What links promise: frozen ones keep opening, short names keep their meaning, and the view travels with them.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};
use tepid::edition::Edition;
use tepid::scenario::view::{Embed, Inputs, Panel, Theme, View, Zoom};
use tepid::scenario::{Document, Scenario, Scope, gallery, link};
use tepid::units::Time;

use super::command_line::tepid;
use crate::support::{assert_says, on};

#[test]
fn frozen_links_open_as_the_scenarios_that_they_were_made_from() {
    let frozen: Vec<Value> = serde_json::from_str(include_str!("../../links/v1.json")).unwrap();
    assert!(frozen.len() >= 3);
    for fixture in frozen {
        let document = link::decode(fixture["link"].as_str().unwrap()).unwrap();
        assert_eq!(document.as_value(), &fixture["scenario"]);
        assert_eq!(Scenario::read(&document).unwrap().edition.id, fixture["scenario"]["edition"]);
    }
}

#[test]
fn a_frozen_view_reads_as_it_did() {
    let view =
        View::of_link("#x&tab=bill&zoom=60000-120500ms&embed=table,why&knob=traffic.a%20%26%20b.rate&theme=dark");
    let knobs = vec!["traffic.a & b.rate".into()];
    let embed = Some(Embed { panels: vec![Panel::Table, Panel::Why], knobs, theme: Theme::Dark });
    assert_eq!(
        view,
        View {
            tab: Some("bill".into()),
            zoom: Zoom::Window(Time::MINUTE, Time(120_500_000)),
            embed,
            ..View::default()
        }
    );
}

#[test]
fn a_short_name_keeps_its_scenario_and_edition() {
    let meaning = |link: &str| {
        let mut document = link::decode(link).expect(link).pinned();
        ["title", "notes"].into_iter().for_each(|words| document.edit(Scope::Base, words, Value::Null));
        document
    };
    let frozen: Vec<_> =
        include_str!("../../links/short-names.txt").lines().map(|it| it.split_once(' ').unwrap()).collect();
    assert!(!frozen.is_empty());
    for (name, link) in frozen {
        assert_eq!(meaning(&format!("#{name}")), meaning(link), "#{name} has changed: see docs/sharing.md#short-names");
    }
}

#[test]
fn every_example_has_a_link_under_1500_characters_and_a_short_name_while_unchanged() {
    for (name, example) in gallery::all() {
        let whole = format!("https://someone.github.io/tepid/{}&tab=latency", link::encode(example).unwrap());
        assert!(whole.len() < 1500, "{name}: {}", whole.len());
        assert_eq!(link::shortest(&link::decode(&whole).unwrap()).unwrap(), format!("#{name}"));
        assert_eq!(&link::decode(&format!("https://example.org/#{name}&tab=bill")).unwrap(), example);
        let mut changed = example.clone();
        changed.edit(Scope::Base, "seed", json!(987));
        assert!(link::shortest(&changed).unwrap().starts_with("#v1."));
    }
}

#[test]
fn an_unknown_short_name_is_refused_and_gets_the_nearest() {
    assert_says(&link::decode("#resident-or-cro").unwrap_err().message, "the nearest is “resident-or-cron”");
}

#[test]
fn a_short_name_that_is_cut_does_not_open_another_example() {
    assert_says(&link::decode("#thinkthanks-").unwrap_err().message, "cut short");
    assert_says(&link::decode("#thinkthanks-ch").unwrap_err().message, "the nearest is “thinkthanks-churn”");
    assert_eq!(link::decode("#thinkthanks."), Ok(gallery::all()["thinkthanks"].clone()));
}

#[test]
fn punctuation_after_a_link_is_harmless_even_when_the_browser_escapes_it() {
    // Titles of three lengths give each length of the last base64 group.
    let documents = ["a", "ab", "abc", "abcd"].map(|title| on("lambda").put("title", title.into()).document().pinned());
    for document in documents.into_iter().chain([gallery::opening()]) {
        let link = link::shortest(&document).unwrap();
        for ending in [".", ").", "!?", ",", "_", "-", "__", "**", "”", "%22", "%3E", "%E2%80%9D.", "%20"] {
            assert_eq!(link::decode(&format!("{link}{ending}")).as_ref(), Ok(&document), "{ending}");
            assert_eq!(View::of_link(&format!("{link}&tab=bill{ending}")).tab.as_deref(), Some("bill"));
        }
    }
}

#[test]
fn a_view_that_is_cut_short_or_from_a_later_release_is_skipped() {
    for parts in ["&zoom=60000-120", "&zoom=9-1ms", "&zoom=", "&colour=red", "&"] {
        assert_eq!(View::of_link(&format!("#resident-or-cron{parts}")), View::default(), "{parts}");
    }
    assert_eq!(View::of_link("#resident-or-cron&embed=later&theme=sepia").embed, Some(Embed::default()));
}

#[test]
fn a_link_with_a_later_edition_says_that_it_is_from_a_newer_tepid() {
    let link = link::encode(&json!({"edition": "2999-01"}).into()).unwrap();
    assert_says(&link::decode(&link).unwrap_err().message, "from a newer Tepid (edition 2999-01)");
}

#[test]
fn only_a_scenario_that_names_an_older_edition_can_be_updated() {
    let mut next = Edition::default();
    next.id = "2999-01".into();
    let old = Document::from(json!({"edition": "2027-01", "seed": 5}));
    assert_eq!(old.updated_to(&next), Some(json!({"edition": "2999-01", "seed": 5}).into()));
    assert_eq!(old.updated_to(Edition::named("2027-01").unwrap()), None);
    assert_eq!(Document::from(json!({"seed": 5})).updated_to(&next), None);
}

#[test]
fn the_command_line_takes_short_names_and_views() {
    let whole = format!("https://example.org/{}", link::encode(&gallery::opening()).unwrap());
    let shown = tepid(&["show", &whole], "").unwrap();
    for link in ["#resident-or-cron", "https://example.org/#resident-or-cron&tab=bill", &format!("{whole}&embed=why")] {
        assert_eq!(tepid(&["show", link], "").unwrap(), shown);
    }
}

fn views() -> impl Strategy<Value = View> {
    let knobs = prop::collection::vec("traffic\\.\\PC{1,8}\\.rate", 0..3);
    let embed = (subsequence(Panel::ALL, 1..=Panel::ALL.len()), knobs, select(Theme::ALL))
        .prop_map(|(panels, knobs, theme)| Embed { panels, knobs, theme });
    let zoom = (0..30_000_000_000i64, 1..1_000_000_000i64)
        .prop_map(|(from, length)| Zoom::Window(Time(from * 1000), Time((from + length) * 1000)));
    let zoom = prop_oneof![Just(Zoom::Usual), Just(Zoom::All), zoom];
    let inputs = prop::array::uniform("(\\PC{1,6}[%)?]?)?");
    (prop::option::of("[a-z]{1,8}"), zoom, inputs, prop::option::of(embed), any::<bool>())
        .prop_map(|(tab, zoom, inputs, embed, exact): (_, _, Inputs, _, _)| View { tab, zoom, inputs, embed, exact })
}

proptest! {
    #[test]
    fn any_view_round_trips_beside_its_scenario(view in views(), notes in any::<String>()) {
        let document = on("lambda").put("notes", notes.into()).document().pinned();
        let link = format!("https://example.org/?a=1&tab=x{}{view}", link::encode(&document).unwrap());
        prop_assert_eq!(View::of_link(&link), view);
        prop_assert_eq!(link::decode(&link).unwrap(), document);
    }
}
