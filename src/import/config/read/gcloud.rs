//! `gcloud` commands for Cloud Run and Cloud Scheduler, in a script or in a Cloud Build file.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::cloud_run::{BILLING, CPU, MEMORY, read_limits, read_region, refuse_manual_scaling, unless_default};
use super::dialects;
use super::jobs::{self, Entry};
use super::sheet::{AS_IS, SECONDS, Sheet, items, members, shown};
use crate::import::config::ConfigFile;
use crate::knob::Problem;
use crate::platform::PlatformKind;

const DEPLOYING: [&[&str]; 2] = [&["run", "deploy"], &["run", "services", "update"]];
const SCHEDULING: [&[&str]; 2] = [&["scheduler", "jobs", "create", "http"], &["scheduler", "jobs", "update", "http"]];
const SWITCHES: [&str; 2] = ["cpu-throttling", "cpu-boost"];
/// Flags that are pasted without their command are known by one of these.
const OWN_FLAGS: [&str; 5] = ["--min-instances", "--max-instances", "--cpu", "--memory", "--concurrency"];

#[derive(Default)]
struct Script {
    /// The words of each command.
    commands: Vec<Vec<String>>,
    /// None for a variable that is given several values.
    variables: BTreeMap<String, Option<String>>,
}

impl Script {
    fn define(&mut self, name: &str, value: &str) {
        let known = self.variables.entry(name.into()).or_insert_with(|| Some(value.into()));
        known.take_if(|known| known != value);
    }

    fn add_lines(&mut self, text: &str) -> Result<(), Problem> {
        let joined = text
            .lines()
            .flat_map(|line| line.split('\r'))
            .map(str::trim_end)
            .collect::<Vec<_>>()
            .join("\n")
            .replace("\\\n", " ");
        let mut lines: Vec<Vec<String>> = Vec::new();
        for line in joined.lines() {
            let Some(words) = shlex::split(line) else {
                let is_wanted = line.contains("gcloud run deploy") || line.contains("gcloud run services update");
                Problem::refuse_if(is_wanted, "", "a gcloud command has a quote that is not closed on its line")?;
                continue;
            };
            // Folded YAML, PowerShell and cmd carry a command on without a backslash.
            match lines.last_mut() {
                Some(last) if words.first().is_none_or(|word| word.starts_with("--")) => last.extend(words),
                _ => lines.push(words),
            }
        }
        for words in lines {
            if let [assignment] | [_, assignment] = &words[..]
                && let Some((name, value)) = assignment.split_once('=')
            {
                self.define(name, value);
            }
            for command in words.split(|word| ["&&", "||", ";", "|"].contains(&word.as_str())) {
                if command.iter().any(|word| word.ends_with("gcloud")) {
                    self.commands.push(command.to_vec());
                }
            }
        }
        Ok(())
    }

    fn expanded<'a>(&'a self, word: &'a str) -> &'a str {
        let word = word.trim_end_matches(';');
        let name = word.strip_prefix('$').map(|name| name.trim_start_matches(['$', '{']).trim_end_matches('}'));
        name.and_then(|name| self.variables.get(name)?.as_deref()).unwrap_or(word)
    }

    /// For each command with one of `verbs`, the name of what it acts on and its flags.
    fn find(&self, verbs: [&[&str]; 2]) -> Vec<(&str, Value)> {
        let after_verb = |words: &'_ [String]| {
            verbs.iter().find_map(|verb| Some(words.windows(verb.len()).position(|it| it == *verb)? + verb.len()))
        };
        let found = self.commands.iter().filter_map(|words| {
            let words = &words[after_verb(words)?..];
            let name = words.first().filter(|word| !word.starts_with('-')).map_or("", |word| self.expanded(word));
            Some((name, self.flags(words)))
        });
        found.collect()
    }

    fn flags(&self, words: &[String]) -> Value {
        let mut flags = json!({});
        for (index, word) in words.iter().enumerate() {
            let Some(flag) = word.trim_end_matches(';').strip_prefix("--") else { continue };
            let next = words.get(index + 1).filter(|next| !next.starts_with("--")).map_or("", String::as_str);
            let (name, value) = match flag.strip_prefix("no-") {
                Some(switch) => (switch, "false"),
                None if SWITCHES.contains(&flag) => (flag, "true"),
                None => flag.split_once('=').unwrap_or((flag, next)),
            };
            flags[format!("--{name}")] = json!(self.expanded(value));
        }
        flags
    }

    fn read(&self) -> Option<ConfigFile> {
        let (deployments, schedules) = (self.find(DEPLOYING), self.find(SCHEDULING));
        let mut sheet = match deployments.first() {
            Some((service, _)) => read_service(service, &deployments),
            None if schedules.is_empty() => return None,
            None => Sheet::without_service("Cloud Scheduler commands"),
        };
        // A script may create a job or else update it.
        let is_last = |index: usize, name: &str| schedules[index + 1..].iter().all(|(later, _)| *later != name);
        let entry = |(_, (name, flags)): (usize, &(&str, Value))| {
            let [schedule, uri, zone] = ["--schedule", "--uri", "--time-zone"].map(|flag| shown(&flags[flag]));
            Entry { zone, ..Entry::http("--schedule".into(), &schedule, &uri, name, dialects::scheduler) }
        };
        if !schedules.is_empty() {
            let jobs = schedules.iter().enumerate().filter(|(index, (name, _))| is_last(*index, name));
            jobs::read(jobs.map(entry), &mut sheet);
        }
        Some(sheet.file)
    }
}

fn read_service(service: &str, deployments: &[(&str, Value)]) -> Sheet {
    let (own, others): (Vec<_>, Vec<_>) = deployments.iter().partition(|(name, _)| *name == service);
    let flags: Value = own.iter().flat_map(|(_, flags)| members(flags)).map(|(key, it)| (key, it.clone())).collect();
    let mut sheet = Sheet::new("gcloud run flags", PlatformKind::CloudRun);
    for (flag, knob, convert) in [
        ("--cpu", "cpu", CPU),
        ("--memory", "memory", MEMORY),
        ("--concurrency", "concurrency", AS_IS),
        ("--timeout", "timeout", SECONDS),
        ("--cpu-throttling", "billing", BILLING),
        ("--cpu-boost", "startup_cpu_boost", AS_IS),
        ("--scaling-cpu-target", "cpu_target", AS_IS),
        ("--scaling-concurrency-target", "concurrency_target", AS_IS),
    ] {
        sheet.read(flag, unless_default(&flags[flag], false), &format!("platform.{knob}"), convert);
    }
    let flag = |name: &'static str| (name, &flags[name]);
    read_limits(&mut sheet, ["--min-instances", "--min"].map(flag), ["--max-instances", "--max"].map(flag));
    refuse_manual_scaling(&mut sheet, "--scaling", &flags["--scaling"]);
    read_region(&mut sheet, "--region", &flags["--region"]);
    others.iter().for_each(|(name, _)| sheet.pass_over("gcloud run deploy", name));
    sheet
}

pub(super) fn read_script(text: &str) -> Option<Result<ConfigFile, Problem>> {
    let are_flags = text.trim_start().starts_with("--") && OWN_FLAGS.iter().any(|flag| text.contains(flag));
    let mut script = Script::default();
    let added = match text {
        _ if text.contains("gcloud ") => script.add_lines(text),
        _ if are_flags => script.add_lines(&format!("gcloud run deploy {}", text.trim_start())),
        _ => return None,
    };
    added.map(|()| script.read()).transpose()
}

pub(super) fn read_build(root: &Value) -> Option<Result<ConfigFile, Problem>> {
    let mut script = Script::default();
    members(&root["substitutions"]).for_each(|(name, value)| script.define(name, &shown(value)));
    for step in root["steps"].as_array()? {
        let words: Vec<String> = items(&step["args"]).iter().chain(step.get("script")).map(shown).collect();
        if let Err(problem) = words.iter().try_for_each(|word| script.add_lines(word)) {
            return Some(Err(problem));
        }
        script.commands.push(words);
    }
    script.read().map(Ok)
}
