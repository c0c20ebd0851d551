//! Links and files with their characters or their structure damaged.

use serde_json::{Value, json};
use tepid::backend::BackendKind;
use tepid::platform::PlatformKind;
use tepid::scenario::view::View;
use tepid::scenario::{Document, Scope, Variant, gallery, link, yaml};
use tepid::traffic::ShapeKind;

use super::scenarios::random_document;
use super::{Dice, Fate, fuzz, play, refused};

/// Some damage must leave a valid scenario.
const ANSWERED: f64 = 0.02;

fn whole_document(dice: &mut Dice) -> Document {
    let examples: Vec<_> = gallery::all().values().collect();
    if dice.one_in(4) {
        let mut example = dice.pick(&examples).clone();
        example.edit(Scope::Base, "duration", json!("10m"));
        example
    } else {
        random_document(dice)
    }
}

fn damage_bytes(dice: &mut Dice, text: String) -> Vec<u8> {
    let seeds = [text.into_bytes()];
    let mut bytes = seeds[0].clone();
    (0..=dice.below(2)).for_each(|_| dice.damage(&mut bytes, &seeds));
    bytes
}

/// Replaces one value, or gives one key another name.
fn damage_structure(dice: &mut Dice, value: &mut Value) {
    let odd = json!([
        null, true, 0, -1, 0.5, 1e-300, 1e300, 4294967296u64, "", " ", "none", "0s", "0/s", "0.0001ms", "1/0.001ms",
        "99999999999999999999TiB", "0.000000000000000000001/d", "é.“", [], [[]], [null], [0, 0], {}, {"": {}},
        {"shape": "even"}, {"kind": "server"}, {"between": []}, {"set": {"traffic": 1}}, {"traffic..": null}
    ]);
    match value {
        Value::Object(members) if !members.is_empty() && !dice.one_in(10) => {
            let key = dice.pick(&members.keys().cloned().collect::<Vec<_>>());
            if dice.one_in(10) {
                let moved = members[&key].take();
                members
                    .insert(dice.pick(&["", "name", "set", "trace", "traffic", "a.b", "platform.kind"]).into(), moved);
            } else {
                damage_structure(dice, &mut members[&key]);
            }
        }
        Value::Array(items) if !items.is_empty() && !dice.one_in(10) => {
            let index = dice.below(items.len());
            damage_structure(dice, &mut items[index]);
        }
        Value::String(text) if dice.one_in(3) => {
            *text = String::from_utf8_lossy(&damage_bytes(dice, text.clone())).into();
        }
        _ => *value = dice.pick(odd.as_array().unwrap()),
    }
}

/// The page shows a scenario that is not valid too, so that it can be mended there.
fn show_and_edit(document: &Document) {
    for scope in [Scope::Base, Scope::Option(0), Scope::Option(1)] {
        let seen = document.seen_by(scope);
        for field in seen.all_fields() {
            let value = field.value(seen.get(&field.path));
            drop((field.knob.spelled(&value), field.knob.magnitude(&value)));
        }
    }
    drop((document.traces(), link::shortest(document), yaml::write(document)));
    let layer = document.layer_names().pop().unwrap_or_default();
    let edits: [&dyn Fn(&mut Document); 10] = [
        &|it| it.edit(Scope::Base, "app.startup", json!("1s")),
        &|it| it.edit(Scope::Option(1), "warm.resident", json!(1)),
        &|it| it.move_to(PlatformKind::Server),
        &|it| drop(it.compare_strategies()),
        &|it| it.add_option(Variant::default()),
        &|it| it.remove_backend(BackendKind::Datastore),
        &Document::add_layer,
        &|it| it.remove_layer(&layer),
        &|it| drop(it.rename_layer(&layer, "other")),
        &|it| it.reshape(&layer, ShapeKind::Visits),
    ];
    edits.iter().for_each(|edit| edit(&mut document.clone()));
}

#[test]
fn a_link_with_damaged_characters_is_refused_or_opens_unchanged() {
    let make = |dice: &mut Dice| {
        let whole = link::encode(&whole_document(dice)).unwrap();
        let damaged = damage_bytes(dice, format!("{whole}&tab=bill&zoom=1-2ms&embed=why&knob=seed"));
        (whole, String::from_utf8_lossy(&damaged).into_owned())
    };
    fuzz(ANSWERED, make, |(whole, damaged)| {
        drop(View::of_link(damaged).to_string());
        match link::decode(damaged) {
            Ok(document) => {
                assert_eq!(Ok(&document), link::decode(whole).as_ref());
                play(&document)
            }
            Err(problem) => refused(&problem.message),
        }
    });
}

#[test]
fn a_link_with_a_damaged_structure_can_be_edited_and_is_refused_or_sound() {
    let make = |dice: &mut Dice| {
        let mut value = whole_document(dice).as_value().clone();
        (0..=dice.below(2)).for_each(|_| damage_structure(dice, &mut value));
        value.to_string()
    };
    fuzz(ANSWERED, make, |json| match link::decode(&link::encode(&serde_json::from_str(json).unwrap()).unwrap()) {
        Ok(document) => {
            show_and_edit(&document);
            play(&document)
        }
        Err(problem) => refused(&problem.message),
    });
}

#[test]
fn a_damaged_file_is_refused_or_sound() {
    let make = |dice: &mut Dice| {
        let document = whole_document(dice);
        let text = if dice.one_in(4) { document.as_value().to_string() } else { yaml::write(&document).unwrap() };
        damage_bytes(dice, text)
    };
    fuzz(ANSWERED, make, |bytes| -> Fate {
        yaml::read(bytes).map_or_else(|problem| refused(&problem.message), |(document, _)| play(&document))
    });
}
