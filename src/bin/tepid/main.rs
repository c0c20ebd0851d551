//! The command line.

mod config;
mod files;
mod formats;
mod import;
mod print;
mod progress;
mod studies;
mod threads;

use std::error::Error;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand, ValueEnum};
use tepid::scenario::view::View;
use tepid::scenario::{Document, MAX_BYTES, Runnable, Scenario, link, yaml};
use tepid::study::search::compare_platforms;
use tepid::study::{Answer, answer_in, at_once};

use crate::threads::Threads;

/// What does staying warm cost? Plays traffic through a platform's scheduler and prices the result.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scenario, and print the verdict and the options side by side
    Run {
        #[command(flatten)]
        input: Input,
        /// Print every figure as JSON
        #[arg(long)]
        json: bool,
        /// Also print each option's bill, line by line
        #[arg(long, conflicts_with = "json")]
        bill: bool,
        /// Play every request of the span, with the scenario's own seed
        #[arg(long)]
        exact: bool,
        #[command(flatten)]
        formats: formats::Formats,
    },
    #[command(flatten)]
    Study(studies::Study),
    /// Print the files and commands that set an option up on its platform
    Config {
        #[command(flatten)]
        input: Input,
        /// The option to set up [default: the winner]
        #[arg(long, value_name = "NAME")]
        option: Option<String>,
        /// Print the files and notes as JSON
        #[arg(long)]
        json: bool,
    },
    /// Make a scenario from logs, tables of counts or config files
    Import(Box<import::Import>),
    /// Print the link fragment that opens a scenario in the page
    Link {
        #[command(flatten)]
        input: Input,
        /// The page's address, to print a whole link
        #[arg(long, value_name = "URL")]
        base: Option<String>,
    },
    /// Print a scenario as a file, with its edition written down
    Show {
        #[command(flatten)]
        input: Input,
    },
}

#[derive(Args)]
struct Input {
    /// A scenario file, a link, #NAME for an example, or - for standard input
    #[arg(value_name = "FILE-OR-LINK")]
    source: String,
    /// Replace the scenario's options with a standard comparison
    #[arg(long, value_name = "WHAT")]
    compare: Option<Comparison>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Comparison {
    /// Doing nothing, a resident instance and a keep-alive cron
    Strategies,
    /// Every platform on sale, each in its cheapest setup that meets the target
    Platforms,
}

type Result<T> = std::result::Result<T, Box<dyn Error>>;

impl Input {
    fn is_link(&self) -> bool {
        let source = &self.source;
        (source.contains('#') || source.contains("://") || source.starts_with("v1.")) && !Path::new(source).exists()
    }

    /// A link can ask for an exact run, as the flag does.
    fn is_exact(&self, by_flag: bool) -> bool {
        by_flag || self.is_link() && View::of_link(&self.source).exact
    }

    fn read_document(&self) -> Result<Document> {
        let source = &self.source;
        if self.is_link() {
            return Ok(link::decode(source)?);
        }
        let open = || -> io::Result<Box<dyn Read>> {
            Ok(if source == "-" { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(source)?) })
        };
        let mut bytes = Vec::new();
        let read = open().and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|error| format!("cannot read {source}: {error}"))?;
        let (document, _) = yaml::read(&bytes).map_err(|problem| format!("{source}: {problem}"))?;
        import::load_traces(&document, Path::new(source))?;
        Ok(document)
    }

    /// A link's options that cannot run are named and left out, as the page shows them. A file's are errors.
    fn read(&self) -> Result<(Document, Scenario)> {
        let Runnable { document, scenario, refusals } = self.read_whole()?.runnable()?;
        for refusal in refusals {
            eprintln!("tepid: left out, as it cannot run: {}", print::plain(&refusal.to_string()));
        }
        Ok((document, scenario))
    }

    fn read_whole(&self) -> Result<Document> {
        let mut document = self.read_document()?;
        match self.compare {
            Some(Comparison::Strategies) => document.compare_strategies()?,
            Some(Comparison::Platforms) => {
                document.set_variants(&[]);
                let lab = Threads::for_scenario(&Scenario::read(&document)?, false);
                document.set_variants(&at_once(compare_platforms(&lab, &document))?);
            }
            None => {}
        }
        document.runnable()?;
        Ok(document)
    }
}

fn answer(document: &Document, scenario: &Scenario, is_exact: bool) -> Result<Answer> {
    Ok(at_once(answer_in(&Threads::for_scenario(scenario, is_exact), document))?)
}

fn execute(command: &Command) -> Result<String> {
    Ok(match command {
        Command::Run { input, json, bill, exact, formats } => {
            let (document, scenario) = input.read()?;
            if formats.any() {
                return formats.print(&input.source, (document, scenario), input.is_exact(*exact));
            }
            let answer = answer(&document, &scenario, input.is_exact(*exact))?;
            if *json { serde_json::to_string_pretty(&answer)? } else { print::answer(&scenario, &answer, *bill) }
        }
        Command::Study(study) => study.execute()?,
        Command::Config { input, option, json } => config::print(&input.read()?, option.as_deref(), *json)?,
        Command::Import(import) => {
            import.execute(|source| Input { source: source.into(), compare: None }.read_document())?
        }
        Command::Link { input, base } => {
            let page = link::page_of(base.as_deref().unwrap_or_default());
            format!("{page}{}", link::encode(&input.read_whole()?)?)
        }
        Command::Show { input } => yaml::write(&input.read_whole()?)?,
    })
}

fn main() -> ExitCode {
    let printed = execute(&Cli::parse().command).and_then(|text| match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    });
    if let Err(error) = &printed {
        eprintln!("tepid: {}", print::plain(&error.to_string()));
    }
    if printed.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
