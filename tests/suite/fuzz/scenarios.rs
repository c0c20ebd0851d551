//! Scenarios over every platform, shape and backend, with knobs drawn from their own descriptions.

use serde_json::{Value, json};
use tepid::backend::BackendKind;
use tepid::edition::Edition;
use tepid::knob::{Kind, Knob};
use tepid::platform::PlatformKind;
use tepid::scenario::{Document, Scenario, Scope, Variant};
use tepid::traffic::ShapeKind;

use super::{Dice, fuzz, play};

/// The span is shortened until it holds no more than this.
const MOST_REQUESTS: f64 = 20_000.0;
const SPANS: [&str; 9] = ["400d", "30d", "7d", "25h", "3h", "20m", "90s", "7s", "1s"];
const SCHEDULES: [&str; 5] = ["* * * * *", "*/7 8-18 * * 1-5", "0 0 1 1 *", "59 23 L * *", "0 3 * * *"];
const PROFILES: [&str; 2] = ["AQADZAA", "AQABZAACyAEA"];

/// An end of the range, or a stop of the slider.
fn quantity(dice: &mut Dice, knob: &Knob) -> String {
    match knob.range {
        Some(ends) if dice.one_in(3) => dice.pick(&ends).into(),
        _ => dice.pick(&knob.stops()).1,
    }
}

fn value(dice: &mut Dice, knob: &Knob) -> Value {
    if let Some(word) = knob.word.filter(|_| dice.one_in(6)) {
        return word.into();
    }
    match knob.kind {
        Kind::Quantity(_) => quantity(dice, knob).into(),
        Kind::Distribution => {
            let (first, second) = (quantity(dice, knob), quantity(dice, knob));
            let varying = [json!({"p50": first, "p99": second}), json!({"between": [first, second]})];
            dice.pick(&[&varying[..], &[json!({"exponential": first}), json!(first)]].concat())
        }
        Kind::Flag => dice.one_in(2).into(),
        Kind::Choice(choices) => dice.pick(choices).0.into(),
        Kind::Schedule => dice.pick(&SCHEDULES).into(),
        Kind::Points => {
            let times = ["0s", "1ms", "1m", "1m", "1d", "400d"].into_iter().filter(|_| !dice.one_in(3));
            let rates = ["0/s", "1/d", "1/m", "30/s", "100000/s"];
            times.collect::<Vec<_>>().into_iter().map(|time| json!([time, dice.pick(&rates)])).collect()
        }
        Kind::Times => (0..dice.below(20)).map(|_| dice.pick(&["0s", "1ms", "1s", "90s", "1d", "400d"])).collect(),
        Kind::Data if knob.key == "profile" => dice.pick(&PROFILES).into(),
        Kind::Text | Kind::Data | Kind::Group(_) => Value::Null,
    }
}

/// Makes one edit as the form would, unless the scenario would then be refused.
fn turn_a_knob(dice: &mut Dice, document: &mut Document, scope: Scope) {
    let seen = document.seen_by(scope);
    let fields: Vec<_> = seen.all_fields().into_iter().filter(|field| field.applies).collect();
    let (field, mut edited) = (dice.pick(&fields), document.clone());
    edited.edit(scope, &field.path, value(dice, field.knob));
    if Scenario::read(&edited).is_ok() {
        *document = edited;
    }
}

pub fn random_document(dice: &mut Dice) -> Document {
    let layer = |_| match dice.pick(ShapeKind::ALL) {
        ShapeKind::Recorded => json!({"shape": "recorded", "profile": dice.pick(&PROFILES)}),
        shape => json!({"shape": shape.name()}),
    };
    let traffic: Vec<_> = (0..3).map(layer).collect();
    let mut document = json!({
        "duration": dice.pick(&SPANS),
        "seed": dice.below(1000),
        "traffic": traffic[..=dice.below(3)],
        "platform": {"kind": dice.pick(PlatformKind::ALL).name()},
    });
    for kind in BackendKind::ALL.iter().filter(|_| dice.one_in(3)) {
        document[kind.name()] = json!({});
    }
    if dice.one_in(10) {
        let rate = dice.pick(&[0, 1000]);
        document["prices"] = Edition::latest().list.prices.keys().map(|id| (id, rate)).collect();
    }
    let mut document = Document::from(document);
    (0..dice.below(30)).for_each(|_| turn_a_knob(dice, &mut document, Scope::Base));
    if dice.one_in(4) {
        document.add_option(Variant::new("Other", Value::Null));
        (0..4).for_each(|_| turn_a_knob(dice, &mut document, Scope::Option(1)));
    }
    for span in SPANS {
        if Scenario::read(&document).is_ok_and(|scenario| scenario.expected_requests() > MOST_REQUESTS) {
            document.edit(Scope::Base, "duration", span.into());
        }
    }
    document
}

#[test]
fn random_scenarios_give_sound_answers() {
    let text = |dice: &mut Dice| random_document(dice).as_value().to_string();
    fuzz(0.9, text, |text| play(&serde_json::from_str(text).unwrap()));
}
