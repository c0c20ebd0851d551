//! A file's comments and layout outlast edits in the form.

use serde_json::json;
use tepid::platform::PlatformKind;
use tepid::scenario::{Scope, yaml};
use tepid::workspace::Workspace;

use crate::support::assert_says;

pub const FILE: &str = "# Our shop
traffic:
  - name: users  # people
    shape: visits
    # From the dashboard
    rate: 200/d  # in March
app: {duration: 80ms, startup: 3s}  # é, measured

# Where it runs
platform:
  kind: cloud-run
  memory: 1GiB  # for images
options:
  - {name: 'No. #1'}
  # The boss's idea
  - {name: Warm, set: {warm.resident: 1}}
# The end
";

fn rewritten(text: &str, edit: impl FnOnce(&mut Workspace)) -> String {
    let mut work = Workspace::new(yaml::read(text.as_bytes()).unwrap().0);
    edit(&mut work);
    yaml::rewrite(text, work.document()).unwrap()
}

#[test]
fn an_edit_changes_only_its_own_line() {
    for file in [FILE.to_owned(), format!("\u{feff}{}", FILE.replace('\n', "\r\n"))] {
        let slide = |path: &'static str, stop: &'static str| rewritten(&file, |it| it.slide(Scope::Base, path, stop));
        assert_eq!(slide("traffic.users.rate", "5/h"), FILE.replace("200/d", "5/h"));
        assert_eq!(slide("app.startup", "9s"), FILE.replace("3s", "9s"));
        assert_eq!(slide("platform.concurrency", "8"), FILE.replace("images\n", "images\n  concurrency: 8\n"));
    }
}

#[test]
fn a_comment_outlasts_what_it_was_about() {
    let moved = rewritten(FILE, |work| work.move_to(Scope::Base, PlatformKind::AppEngine));
    assert_says(&moved, "# Where it runs\nplatform:\n  kind: app-engine\n  # for images\n");
    assert_says(&rewritten(FILE, |work| work.remove_option(1)), "  # The boss's idea\n# The end\n");
    let in_one_line = "{traffic: [{shape: even}], seed: 2}  # all of it";
    assert!(rewritten(in_one_line, |work| work.set(Scope::Base, "seed", json!(3))).starts_with("# all of it\n"));
}

#[test]
fn a_mistake_of_syntax_names_its_line_and_a_bare_schedule_gets_a_hint() {
    let problem = yaml::read(b"seed: 1\nwarm:\n  cron:\n    schedule: */4 * * * *\n").unwrap_err();
    assert_eq!(problem.line, Some(4));
    assert_says(&problem.message, "in quotes");
    let problem = yaml::read(b"seed: 1\ntitle: a: b\n").unwrap_err();
    assert_eq!((problem.line, problem.message.contains("quotes")), (Some(2), false));
}
