//! Thousands of random edits, with typos, switches and undo among them.

use serde_json::{Value, json};
use tepid::backend::BackendKind;
use tepid::knob::Kind;
use tepid::platform::PlatformKind;
use tepid::scenario::{Document, Field, MAX_LAYERS, Part, Scope, Variant, gallery, link, yaml};
use tepid::traffic::ShapeKind;
use tepid::workspace::{Entry, Workspace};

use super::{comments, names};
use crate::support::dice::{Dice, cases};

const WALKS: u64 = 60;
const STEPS: usize = 60;
const TYPOS: [&str; 7] = ["abc", "", "4 parsecs", "1,5", "-3", "5 /", "99999999999999999999"];
const NAMES: [&str; 6] = ["Mine", "Resident", "Keep-alive cron", "B", "", "a.b"];

fn any_scope(dice: &mut Dice, document: &Document) -> Scope {
    let count = names(document).len();
    if count == 0 || dice.one_in(2) { Scope::Base } else { Scope::Option(dice.below(count)) }
}

/// One that the form would offer.
fn any_field(dice: &mut Dice, document: &Document, scope: Scope, wanted: fn(&Field) -> bool) -> Option<Field> {
    let seen = document.seen_by(scope);
    let is_offered = |part: &Part| scope == Scope::Base || !matches!(part, Part::Target | Part::General);
    let fields = seen.parts().into_iter().filter(is_offered).flat_map(|part| seen.fields(&part));
    let fields: Vec<Field> = fields.filter(|field| field.applies && wanted(field)).collect();
    (!fields.is_empty()).then(|| dice.pick(&fields))
}

fn is_numeric(field: &Field) -> bool {
    !field.knob.stops().is_empty()
}

fn is_picked(field: &Field) -> bool {
    matches!(field.knob.kind, Kind::Choice(_) | Kind::Flag)
}

fn any_choice(dice: &mut Dice, field: &Field) -> Value {
    match field.knob.kind {
        Kind::Choice(choices) => json!(dice.pick(choices).0),
        _ => json!(dice.one_in(2)),
    }
}

/// Everything that the form shows, for the base and for each option.
fn form(document: &Document) -> Vec<String> {
    let of_scope = |scope| {
        let seen = document.seen_by(scope);
        let show = |it: Field| format!("{scope:?} {}: {}", it.path, it.knob.spelled(&it.value(seen.get(&it.path))));
        seen.all_fields().into_iter().filter(|field| field.applies).map(show).collect::<Vec<_>>()
    };
    let scopes = [Scope::Base].into_iter().chain((0..names(document).len()).map(Scope::Option));
    scopes.flat_map(of_scope).chain(names(document)).collect()
}

fn assert_same_form(after: &Document, before: &Document, what: &str) {
    let [after, before] = [after, before].map(form);
    let only_in = |a: &[String], b: &[String]| a.iter().filter(|it| !b.contains(it)).cloned().collect::<Vec<_>>();
    assert!(after == before, "{what}: {:?} became {:?}", only_in(&before, &after), only_in(&after, &before));
}

/// Makes one edit, and gives the name of an option that it was asked to take away.
fn edit(dice: &mut Dice, work: &mut Workspace) -> Option<String> {
    let before = work.document().clone();
    let (scope, layer) = (any_scope(dice, &before), dice.pick(&before.layer_names()));
    match (dice.below(16), scope) {
        (0..3, _) => {
            let field = any_field(dice, &before, scope, is_numeric)?;
            let (_, stop) = dice.pick(&field.knob.stops());
            match dice.one_in(2) {
                true => work.slide(scope, &field.path, &stop),
                false => work.type_in(scope, &field.path, Entry::Value, &field.knob.spelled(&json!(stop))),
            }
        }
        (3..5, _) => {
            let (field, typo) = (any_field(dice, &before, scope, is_numeric)?, dice.pick(&TYPOS));
            work.type_in(scope, &field.path, Entry::Value, typo);
            assert_eq!(work.document(), &before, "“{typo}” at {}", field.path);
            assert_eq!(work.typo(scope, &field.path, Entry::Value).unwrap().text, typo);
        }
        (5..7, _) => {
            let field = any_field(dice, &before, scope, is_picked)?;
            work.set(scope, &field.path, any_choice(dice, &field));
        }
        (7..9, _) => work.move_to(scope, dice.pick(PlatformKind::ALL)),
        (9, _) => work.reshape(&layer, dice.pick(&ShapeKind::ALL[..ShapeKind::ALL.len() - 1])),
        (10, Scope::Base) => work.add_option(Variant::new("New option", Value::Null)),
        (10, Scope::Option(index)) => work.remove_option(index),
        (11, Scope::Base) => work.rename_layer(&layer, dice.pick(&NAMES)),
        (11, Scope::Option(index)) => {
            work.rename_option(index, dice.pick(&NAMES));
            return Some(names(&before).remove(index));
        }
        (12, _) if before.layer_names().len() > 1 => work.remove_layer(&layer),
        (12, _) if before.layer_names().len() < MAX_LAYERS => work.change(Document::add_layer),
        (13, _) => match dice.pick(BackendKind::ALL) {
            kind if before.backend_kinds().contains(&kind) => work.remove_backend(kind),
            kind => work.change(|document| document.add_backend(kind)),
        },
        (14, Scope::Base) => work.change(|document| document.compare_strategies().unwrap()),
        _ => work.type_in(scope, "warm.cron.schedule", Entry::Value, dice.pick(&["*/5 * * * *", "none", "often"])),
    }
    None
}

/// Leaves for up to three other platforms, shapes or choices, and returns.
fn go_there_and_back(dice: &mut Dice, mut work: Workspace) {
    let before = work.document().clone();
    let (scope, hops) = (any_scope(dice, &before), 1 + dice.below(3));
    let what = match dice.below(3) {
        0 => {
            let kinds: Vec<_> = (0..hops).map(|_| dice.pick(PlatformKind::ALL)).collect();
            let home = before.seen_by(scope).platform_kind().unwrap();
            kinds.iter().chain([&home]).for_each(|kind| work.move_to(scope, *kind));
            format!("{scope:?} by {kinds:?}")
        }
        1 => {
            let (layer, shapes) = (dice.pick(&before.layer_names()), (0..hops).map(|_| dice.pick(ShapeKind::ALL)));
            let shapes: Vec<_> = shapes.collect();
            shapes.iter().chain([&before.shape_of(&layer).unwrap()]).for_each(|shape| work.reshape(&layer, *shape));
            format!("{layer} by {shapes:?}")
        }
        _ => {
            let Some(field) = any_field(dice, &before, Scope::Base, is_picked) else { return };
            let own = before.get(&field.path).cloned().unwrap_or_default();
            let values: Vec<_> = (0..hops).map(|_| any_choice(dice, &field)).collect();
            values.iter().chain([&own]).for_each(|value| work.set(Scope::Base, &field.path, value.clone()));
            format!("{} by {values:?}", field.path)
        }
    };
    assert_same_form(work.document(), &before, &what);
}

/// The link and the state that an entry of the browser's history holds.
fn history_entry(work: &Workspace) -> (String, String) {
    (link::shortest(work.document()).unwrap(), work.saved())
}

#[test]
fn random_edits_can_be_undone_lose_no_option_and_always_reopen() {
    let commented = yaml::read(comments::FILE.as_bytes()).unwrap().0;
    let starts: Vec<&Document> = gallery::all().values().chain([&commented]).collect();
    for case in cases(WALKS) {
        println!("case {case}");
        let (mut dice, start) = (Dice::for_case(case), starts[case as usize % starts.len()]);
        let (mut work, mut history) = (Workspace::new(start.clone()), Vec::new());
        for _ in 0..STEPS {
            let before = work.clone();
            history.push((history_entry(&work), before.clone()));
            let renamed = edit(&mut dice, &mut work);
            let (notice, document) = (work.take_notice().unwrap_or_default(), work.document().clone());

            let (old, new) = (names(before.document()), names(&document));
            for name in old.iter().filter(|name| !new.contains(name) && renamed.as_ref() != Some(name)) {
                assert!(notice.contains(&format!("“{name}”")), "“{name}” went without a word: {notice}");
            }
            let as_written = document.get("options").and_then(Value::as_array).into_iter().flatten();
            assert!(as_written.map(|option| &option["name"]).eq(&new), "two options share a name: {new:?}");

            let (link, _) = history_entry(&work);
            assert_eq!(link::decode(&link).unwrap().pinned(), document.pinned());
            if *start == commented {
                let text = yaml::rewrite(comments::FILE, &document).unwrap();
                assert_eq!(yaml::read_unchecked(text.as_bytes()).unwrap(), document, "{text}");
                assert_eq!(text.matches("# ").count(), comments::FILE.matches("# ").count(), "{text}");
            }
            go_there_and_back(&mut dice, work.clone());
            if dice.one_in(10) {
                let ((link, saved), then) =
                    history.drain(history.len().saturating_sub(1 + dice.below(3))..).next().unwrap();
                work = Workspace::restore(link::decode(&link).unwrap(), &saved);
                assert_eq!(work, then);
            }
        }
    }
}
