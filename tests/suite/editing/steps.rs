//! Sequences that people follow.

use std::process::Command;

use serde_json::{Value, json};
use tepid::platform::PlatformKind::{self, AppEngine, CloudRun, Lambda, Server};
use tepid::scenario::Scope::{self, Base};
use tepid::scenario::{Document, Scenario, Variant, gallery, link, yaml};
use tepid::study::answer;
use tepid::traffic::ShapeKind;
use tepid::workspace::{Entry, Workspace};

use super::{example, names, shown, written};
use crate::input::command_line::tepid;
use crate::support::assert_says;

const CRON: Scope = Scope::Option(2);

fn opening() -> Workspace {
    example("resident-or-cron")
}

fn enter(work: &mut Workspace, scope: Scope, path: &str, text: &str) {
    work.type_in(scope, path, Entry::Value, text);
}

fn refusals(work: &Workspace) -> Vec<String> {
    let document = work.document();
    document.runnable().unwrap().refusals.iter().map(|problem| document.explain(problem)).collect()
}

#[test]
fn every_example_comes_back_whole_from_any_two_platforms_and_any_two_shapes() {
    for (name, original) in gallery::all() {
        for (&first, &second) in PlatformKind::ALL.iter().flat_map(|a| PlatformKind::ALL.iter().map(move |b| (a, b))) {
            let mut work = example(name);
            [first, second, original.platform_kind().unwrap()].into_iter().for_each(|kind| work.move_to(Base, kind));
            assert_eq!(work.document(), original, "{name} by {first:?} and {second:?}");
        }
        let layer = &original.layer_names()[0];
        for (&first, &second) in ShapeKind::ALL.iter().flat_map(|a| ShapeKind::ALL.iter().map(move |b| (a, b))) {
            let mut work = example(name);
            [first, second, original.shape_of(layer).unwrap()].into_iter().for_each(|kind| work.reshape(layer, kind));
            assert_eq!(work.document(), original, "{name} by {first:?} and {second:?}");
        }
    }
}

#[test]
fn a_look_at_one_platform_does_not_change_the_size_on_the_next() {
    let (mut direct, mut roundabout) = (opening(), opening());
    direct.move_to(Base, Lambda);
    [CloudRun, Server, Lambda].into_iter().for_each(|kind| roundabout.move_to(Base, kind));
    assert_eq!(roundabout.document(), direct.document());
}

#[test]
fn what_is_changed_on_another_platform_comes_back_too() {
    let mut work = opening();
    work.move_to(Base, Lambda);
    enter(&mut work, Base, "traffic.users.rate", "20/d");
    enter(&mut work, Base, "platform.memory", "2GiB");
    work.remove_option(1);
    work.rename_option(1, "Mine");
    work.move_to(Base, AppEngine);
    assert_eq!(names(work.document()), ["Do nothing", "Mine", "Min instance"]);
    assert_eq!([written(&work, "traffic.users.rate"), written(&work, "platform.instance_class")], ["20/d", "F1"]);
    work.move_to(Base, Lambda);
    assert_eq!(written(&work, "platform.memory"), "2GiB");
}

#[test]
fn a_time_that_is_typed_after_a_change_of_size_is_the_time_on_that_size() {
    let resize: [fn(&mut Workspace); 2] =
        [|work| work.move_to(Base, CloudRun), |work| work.set(Base, "platform.instance_class", json!("F4"))];
    for resize in resize {
        let mut work = opening();
        resize(&mut work);
        assert_eq!(written(&work, "app.measured_on"), 0.25);
        enter(&mut work, Base, "app.duration", "1.2 s");
        assert_says(&work.take_notice().unwrap(), "measured on this setup");
        let setup = &Scenario::read(work.document()).unwrap().options[0];
        assert_eq!(setup.workload.measured_on, setup.platform.size().cpu);
    }
    let mut work = opening();
    enter(&mut work, Base, "app.measured_on", "2");
    enter(&mut work, Base, "app.duration", "1.2 s");
    work.move_to(Base, CloudRun);
    assert_eq!(written(&work, "app.measured_on"), "2vCPU");
}

#[test]
fn an_examples_story_goes_with_its_settings_and_the_users_own_stays() {
    let mut work = example("syyncc");
    enter(&mut work, Base, "duration", "2d");
    assert!(written(&work, "notes").is_string());
    enter(&mut work, Base, "traffic.users.rate", "5 rps");
    assert_eq!(["notes", "source", "published"].map(|key| written(&work, key)), [&Value::Null; 3]);
    enter(&mut work, Base, "traffic.users.rate", "0.5");
    assert!(written(&work, "published").is_array());
    enter(&mut work, Base, "notes", "My words");
    work.move_to(Base, Lambda);
    assert_eq!([written(&work, "title"), written(&work, "notes")], [&Value::Null, &json!("My words")]);
}

#[test]
fn only_an_unchanged_example_is_called_one() {
    let headline = |work: &Workspace| answer(&Scenario::read(work.document()).unwrap()).unwrap().verdict.headline;
    let mut work = example("side-project");
    assert_says(&headline(&work), "In this example “Keep-alive cron” wins: it meets a 1 s target");
    enter(&mut work, Base, "traffic.users.rate", "150 a day");
    assert_says(&headline(&work), "Choose “Keep-alive cron”: it meets your 1 s target");
    enter(&mut work, Base, "target.p99", "automatic");
    assert_says(&headline(&work), "an 800 ms target");
}

#[test]
fn a_typo_stays_in_its_field_and_other_edits_go_as_without_it() {
    let others: [fn(&mut Workspace); 3] = [
        |work| work.change(|document| document.compare_strategies().unwrap()),
        |work| work.move_to(Base, CloudRun),
        |work| work.reshape("users", ShapeKind::Visits),
    ];
    for (other, (path, right)) in
        others.into_iter().zip([("app.startup", "6"), ("app.duration", "200"), ("target.p99", "2")])
    {
        let (mut careful, mut hasty) = (opening(), opening());
        enter(&mut hasty, Base, path, "6 parsecs");
        [&mut careful, &mut hasty].into_iter().for_each(other);
        assert_eq!(hasty.typo(Base, path, Entry::Value).unwrap().text, "6 parsecs");
        [&mut careful, &mut hasty].into_iter().for_each(|work| enter(work, Base, path, right));
        assert_eq!(hasty, careful);
    }
}

#[test]
fn a_setting_that_the_platform_refuses_does_not_cost_the_options() {
    let mut work = opening();
    work.set(Base, "platform.instance_class", json!("B2"));
    work.change(|document| document.compare_strategies().unwrap());
    work.set(Base, "platform.instance_class", json!("F1"));
    assert_eq!(work.document(), &gallery::opening());
}

#[test]
fn an_option_of_the_users_own_outlasts_any_platform_or_shape() {
    let mut work = opening();
    work.rename_option(2, "My cron");
    enter(&mut work, CRON, "warm.cron.every", "7");
    work.set(CRON, "traffic.users.size", json!(50));
    let mine = work.document().variant(CRON).unwrap();
    work.move_to(Base, Server);
    assert_says(&work.take_notice().unwrap(), "“Resident” and “Min instance”");
    work.reshape("users", ShapeKind::Poisson);
    assert_eq!(refusals(&work), ["the shape “Steady” has no setting “Requests in a burst”"]);
    work.move_to(Base, AppEngine);
    work.reshape("users", ShapeKind::Bursts);
    assert_eq!(work.document().variant(CRON).unwrap(), mine);
    assert_eq!(mine.set["warm.cron.every"], "7min");
}

#[test]
fn a_setting_that_stops_applying_comes_back() {
    let mut work = opening();
    enter(&mut work, Base, "platform.max_idle_instances", "3");
    let before = work.document().clone();
    for scope in [Base, Scope::Option(3)] {
        work.set(scope, "platform.scaling", json!("basic"));
        assert_says(&work.take_notice().unwrap(), "Set aside");
        work.set(scope, "platform.scaling", if scope == Base { json!("automatic") } else { Value::Null });
        assert_eq!(work.document(), &before);
    }
}

#[test]
fn an_emptied_field_and_a_taken_name_get_a_message_and_change_nothing() {
    let mut work = opening();
    enter(&mut work, CRON, "warm.cron.every", " ");
    work.type_rate("app-engine-frontend", "Instances", "abc");
    work.rename_option(0, "Resident");
    work.rename_layer("users", "a.b");
    work.type_in(Base, "app.duration", Entry::SlowEnd, "5");
    let messages: Vec<_> = work.typos().map(|typo| format!("{}: {}", typo.label, typo.message)).collect();
    assert_eq!(
        messages,
        [
            "Ping every in “Keep-alive cron”: this needs a value; “never” also works",
            "The rate of Instances: “abc” is not a number",
            "The name in “Do nothing”: another option is named “Resident”",
            "The name of a layer: a layer needs a name without a dot",
            "Typical request: p99 cannot be shorter than the median (p50)",
        ]
    );
    assert_eq!(work.document(), &gallery::opening());
    work.remove_option(1);
    assert!(work.typo(Scope::Option(1), "warm.cron.every", Entry::Value).is_some());
}

#[test]
fn a_ping_schedule_takes_the_place_of_the_interval_until_it_goes() {
    let mut work = opening();
    enter(&mut work, CRON, "warm.cron.schedule", "*/5 8-18 * * *");
    assert_says(&work.take_notice().unwrap(), "takes the place of “Ping every”");
    assert_eq!(work.document().variant(CRON).unwrap().set.keys().collect::<Vec<_>>(), ["warm.cron.schedule"]);
    work.set(CRON, "warm.cron.schedule", Value::Null);
    assert_eq!(work.document(), &gallery::opening());
}

#[test]
fn an_option_that_cannot_run_leaves_the_others_an_answer_on_the_command_line_too() {
    let mut work = example("side-project");
    work.set(Scope::Option(1), "platform.billing", json!("instance"));
    enter(&mut work, Base, "platform.cpu", "0.5");
    assert_says(&refusals(&work)[0], "billing by instance needs 1 vCPU");
    let link = link::encode(work.document()).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_tepid")).args(["run", &link, "--json"]).output().unwrap();
    assert_says(&String::from_utf8_lossy(&output.stderr), "cannot run: option “Resident”");
    let run: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&run["options"][0]["name"], &run["options"][1]["name"]], ["Do nothing", "Keep-alive cron"]);
    assert_says(&tepid(&["show", &link], "").unwrap(), "name: Resident");
}

#[test]
fn a_bare_number_is_in_the_unit_that_its_field_shows() {
    for (scope, path, typed, understood) in [
        (Base, "app.startup", "6", "6 s"),
        (Base, "app.duration", "240", "240 ms, p99 800 ms"),
        (Base, "app.startup", "800", "800 ms"),
        (Base, "target.p95", "500", "500 ms"),
        (Base, "target.p95", "2", "2 s"),
        (Base, "app.cpu_share", "80", "80%"),
        (Base, "app.cpu_share", "0.5", "0.5%"),
        (Base, "app.memory", "300", "300 MiB"),
        (Base, "app.memory", "1.7GB", "1.7 GiB"),
        (Base, "traffic.users.rate", "1.2k", "1,200/d"),
        (Base, "traffic.users.rate", "6000/mo", "6,000/month"),
        (Base, "traffic.users.size", "10k", "10,000"),
        (Base, "warm.cron.every", "5", "5 min"),
        (Base, "duration", "1 month", "30 d"),
        (CRON, "warm.cron.every", "Never", "never"),
    ] {
        let mut work = opening();
        enter(&mut work, scope, path, typed);
        assert_eq!(shown(&work, scope, path).unwrap(), understood);
    }
}

#[test]
fn files_and_flags_take_the_same_spellings_and_refuse_a_number_whose_unit_is_unclear() {
    let file =
        "{duration: 1 month, start: Tue 2pm, traffic: [{shape: daily, rate: 1.5 million a month, peak_at: 2pm}]}";
    let plain = "{duration: 30d, start: Tue 14:00, traffic: [{shape: daily, rate: 1500000/30d, peak_at: 14h}]}";
    assert_eq!(tepid(&["run", "-", "--json"], file), tepid(&["run", "-", "--json"], plain));
    let sweep = tepid(&["sweep", "#side-project", "traffic.users.rate", "--from", "100", "--to", "6k a month"], "");
    assert_says(&sweep.unwrap(), "from 100/d to 6,000/month");
    assert_says(&tepid(&["calibrate", "#side-project", "--cold-share", "2"], "").unwrap_err(), "write 2%");
    assert_says(&yaml::read(b"{app: {cpu_share: 80}}").unwrap_err().message, "write 80%");
}

#[test]
fn a_slider_that_is_dragged_away_and_back_leaves_the_spread_as_it_was() {
    let mut work = opening();
    ["7ms", "0s", "9ms", "25s", "120ms"].into_iter().for_each(|stop| work.slide(Base, "app.duration", stop));
    assert_eq!(work.document(), &gallery::opening());
}

#[test]
fn a_slow_end_that_was_typed_stays_and_any_other_moves_with_a_notice() {
    let mut work = opening();
    enter(&mut work, Base, "app.duration", "60");
    assert_eq!(work.take_notice().unwrap(), "The slow end of “Typical request” moves with it, to 200 ms.");
    work.type_in(Base, "app.duration", Entry::SlowEnd, "2 s");
    ["20ms", "5s", "30ms"].into_iter().for_each(|stop| work.slide(Base, "app.duration", stop));
    enter(&mut work, Base, "app.duration", "40");
    assert_eq!((shown(&work, Base, "app.duration").unwrap().as_str(), work.take_notice()), ("40 ms, p99 2 s", None));
}

#[test]
fn a_typo_does_not_move_into_a_field_that_means_something_else() {
    let mut work = opening();
    enter(&mut work, Base, "traffic.users.rate", "7oo");
    work.reshape("users", ShapeKind::Poisson);
    assert_eq!(work.typos().count(), 0);
}

#[test]
fn an_option_that_is_named_after_its_platform_takes_the_next_ones_name() {
    let mut work = opening();
    work.add_option(Variant::new("Cloud Run", json!({"platform": {"kind": "cloud-run", "memory": "2GiB"}})));
    let before = work.document().clone();
    work.move_to(Scope::Option(4), Lambda);
    assert_eq!(names(work.document())[4], "AWS Lambda");
    assert_says(&work.take_notice().unwrap(), "AWS Lambda starts at the nearest size");
    work.move_to(Scope::Option(4), CloudRun);
    assert_eq!(work.document(), &before);
}

#[test]
fn options_that_share_a_name_in_a_file_are_numbered() {
    let document = Document::from(json!({"options": [{"name": "A"}, {"name": "A"}, {"name": "A 2"}]}));
    assert_eq!(names(&document), ["A", "A 3", "A 2"]);
}

#[test]
fn an_option_whose_run_fails_leaves_the_others() {
    let document = gallery::opening();
    let failure = (Scenario::read(&document).unwrap().options[1].fingerprint.clone(), "too many instances".into());
    let runnable = document.runnable_but_for(&[failure]).unwrap();
    assert_eq!(names(&runnable.document), ["Do nothing", "Keep-alive cron", "Min instance"]);
    assert_eq!(runnable.refusals[0].to_string(), "option “Resident”: too many instances");
}

#[test]
fn a_newcomers_three_answers_run_on_every_platform() {
    for (&kind, rate) in
        PlatformKind::ALL.iter().flat_map(|kind| ["20/d", "1000000/month", "20/s"].map(|it| (kind, it)))
    {
        let document = gallery::own_app(kind, ShapeKind::Daily, rate, "3s");
        assert_eq!(Scenario::read(&document).unwrap().options.len(), document.usual_options().unwrap().len());
    }
}
