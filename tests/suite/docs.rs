//! The README and the pages in `docs/`.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::write::GzEncoder;
use tepid::scenario::yaml;
use tepid::study::answer;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What stands in a command for each word in capitals.
const PLACEHOLDERS: [(&str, &str); 10] = [
    ("import FILE", "import access.log"),
    ("KNOB KNOB", "app.startup warm.cron.every"),
    ("FILE", "scenario.yaml"),
    ("SCENARIO", "scenario.yaml"),
    ("KNOB", "app.startup"),
    ("NAME", "Resident"),
    ("URL", "https://example.org/tepid/"),
    ("DOLLARS", "20"),
    ("-hours H", "-hours 20"),
    ("-share S", "-share 0.1"),
];

/// Each with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(ROOT);
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|it| it == "md")).chain([root.join("README.md")]);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(text: &'a str, language: &str) -> Vec<&'a str> {
    text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

fn prose(text: &str) -> String {
    text.split("```").step_by(2).collect()
}

/// The lines of shell blocks, and whatever is in backticks, that start with `program` and have arguments.
fn commands(program: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for (_, text) in pages() {
        let (lines, prose) = (blocks(&text, "sh").into_iter().flat_map(str::lines), prose(&text).replace('\n', " "));
        let all = lines.chain(prose.split('`').skip(1).step_by(2)).filter_map(|line| line.split("  #").next());
        found.extend(all.filter(|line| line.starts_with(&format!("{program} "))).map(|line| line.trim().to_owned()));
    }
    found
}

/// A folder with the files that the commands name. The scenario is the README's.
fn readers_folder() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("docs");
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(folder.join("alb")).unwrap();
    let read = |path: &str| fs::read_to_string(Path::new(ROOT).join(path)).unwrap();
    let scenario = blocks(&read("README.md"), "yaml")[0].to_owned();
    let [log, alb, app, cron] =
        ["apache.log", "alb.log", "config/app.yaml", "config/cron.yaml"].map(|it| read(&format!("tests/samples/{it}")));
    let scenarios = ["api.yaml", "scenario.yaml", "old.yaml"].map(|name| (name, &scenario));
    let others =
        [("access.log", &log), ("access.log.gz", &log), ("alb/1.gz", &alb), ("app.yaml", &app), ("cron.yaml", &cron)];
    for (name, text) in scenarios.into_iter().chain(others) {
        let file = fs::File::create(folder.join(name)).unwrap();
        let mut file: Box<dyn Write> =
            if name.ends_with(".gz") { Box::new(GzEncoder::new(file, Default::default())) } else { Box::new(file) };
        file.write_all(text.as_bytes()).unwrap();
    }
    folder
}

/// A command that names no input, such as `tepid run --json`, gets the scenario. What is in brackets is given.
#[test]
fn every_tepid_command_in_the_docs_runs() {
    let (folder, mut commands) = (readers_folder(), commands("tepid"));
    // The first line of a trace file only looks like a command.
    commands.remove("tepid trace 1");
    let programs = Path::new(env!("CARGO_BIN_EXE_tepid")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let fails = |command: &String| {
        let mut words: Vec<_> = command.split(' ').collect();
        if words[1] != "help" && words.get(2).is_none_or(|word| word.starts_with("--")) {
            words.insert(2, "FILE");
        }
        let fill = |line: String, (word, value): &(&str, &str)| line.replace(word, value);
        let line = PLACEHOLDERS.iter().fold(words.join(" ").replace(['[', ']'], ""), fill);
        let ran = Command::new("bash").args(["-c", &line]).env("PATH", &path).current_dir(&folder).output().unwrap();
        (!ran.status.success()).then(|| format!("{line}: {}", String::from_utf8_lossy(&ran.stderr)))
    };
    assert!(commands.len() > 20);
    assert_eq!(commands.iter().filter_map(fails).collect::<Vec<_>>(), [""; 0]);
}

/// These build, serve and test the project, so a test cannot run them.
#[test]
fn every_dev_command_example_and_script_that_the_docs_name_exists() {
    let help = Command::new(Path::new(ROOT).join("dev")).arg("help").output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    assert!(!commands("./dev").is_empty());
    for command in ["./dev", "cargo", "node"].into_iter().flat_map(commands) {
        let exists = |path: String| Path::new(ROOT).join(path).exists();
        for pair in command.split(' ').collect::<Vec<_>>().windows(2) {
            let is_there = match *pair {
                ["./dev", name] => name == "help" || help.contains(&format!("\n  {name} ")),
                ["--example", name] => exists(format!("examples/{name}")) || exists(format!("examples/{name}.rs")),
                ["node", script] => exists(script.into()),
                _ => true,
            };
            assert!(is_there, "{command}");
        }
    }
}

#[test]
fn every_link_between_the_pages_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        words.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
    };
    for (path, text) in pages() {
        let text = prose(&text);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                let text = prose(&fs::read_to_string(&file).unwrap());
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(file.exists() && (heading.is_empty() || has_heading()), "{}: {link}", path.display());
        }
    }
}

/// A YAML block is a whole scenario if it has a top-level `traffic` key.
#[test]
fn every_whole_scenario_in_the_docs_runs() {
    let mut count = 0;
    for (path, text) in pages() {
        for block in
            blocks(&text, "yaml").into_iter().filter(|block| block.lines().any(|line| line.starts_with("traffic:")))
        {
            let ran = yaml::read(block.as_bytes()).and_then(|(_, scenario)| answer(&scenario));
            let options = ran.unwrap_or_else(|problem| panic!("{}: {problem}\n{block}", path.display())).options;
            assert!(options.iter().all(|option| option.requests.served > 0), "{}:\n{block}", path.display());
            count += 1;
        }
    }
    assert!(count > 0);
}
