//! The example scenarios in `www/scenarios/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::view::View;
use super::{Document, Scope, VERSION};
use crate::platform::PlatformKind;
use crate::traffic::ShapeKind;

/// The example that the page opens on.
const OPENING: &str = "resident-or-cron";

/// The view of those examples whose point does not show in the instances over the whole span.
const VIEWS: [(&str, &str); 8] = [
    ("launch-spike", "&zoom=110000-210000ms"),
    ("nightly-batch", "&zoom=10500000-12900000ms"),
    ("office-hours-api", "&zoom=0-604800000ms"),
    ("side-project", "&zoom=0-86400000ms"),
    ("streaming-pipeline", "&chart=lag"),
    ("syyncc", "&zoom=0-900000ms"),
    ("thinkthanks", "&zoom=0-86400000ms"),
    ("thinkthanks-churn", "&zoom=0-14400000ms"),
];

/// The keys of a story.
pub const WORDS: [&str; 4] = ["title", "notes", "source", "published"];
/// Keys that can change without making a story untrue.
const INCIDENTAL: [&str; 6] = ["version", "edition", "duration", "seed", "start", "time_zone"];

static GALLERY: LazyLock<BTreeMap<String, Document>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/scenarios.json"))).expect("the build wrote valid JSON")
});

/// By short name.
pub fn all() -> &'static BTreeMap<String, Document> {
    &GALLERY
}

pub fn opening() -> Document {
    GALLERY[OPENING].clone()
}

/// The least that a newcomer must say of their own app, with the usual ways to stay warm as its options.
pub fn own_app(platform: PlatformKind, shape: ShapeKind, rate: &str, startup: &str) -> Document {
    let mut document = Document::from(json!({
        "version": VERSION,
        "title": "My app",
        "duration": "2d",
        "traffic": [{"name": "users", "shape": shape.name(), "rate": rate}],
        "app": {"startup": startup},
        "platform": {"kind": platform.name()},
    }));
    document.compare_strategies().ok();
    document
}

/// The short name and the example that has the title of `document`.
pub fn namesake(document: &Document) -> Option<(&'static String, &'static Document)> {
    GALLERY.iter().find(|(_, example)| example.get("title") == document.get("title"))
}

/// Whether the two have the same traffic, setups and terms.
pub fn have_the_same_settings(a: &Document, b: &Document) -> bool {
    let keys = [a, b].into_iter().filter_map(|it| it.as_value().as_object()).flat_map(|members| members.keys());
    keys.filter(|key| ![&WORDS[..], &INCIDENTAL].concat().contains(&key.as_str())).all(|key| a.get(key) == b.get(key))
}

pub fn without_words(document: &Document) -> Document {
    let mut bare = document.clone();
    WORDS.into_iter().for_each(|key| bare.write(Scope::Base, key, Value::Null));
    bare
}

pub fn is_example(document: &Document) -> bool {
    namesake(document).is_some_and(|(_, example)| have_the_same_settings(example, document))
}

/// The stretch and the chart that a scenario with an example's title opens on.
pub fn view_of(document: &Document) -> View {
    let name = namesake(document).map(|(name, _)| name.as_str());
    VIEWS.iter().find(|(example, _)| Some(*example) == name).map(|(_, view)| View::of_link(view)).unwrap_or_default()
}
