//! Results in forms that other tools take.

use clap::{Args, ValueEnum};
use tepid::export::{csv, markdown};
use tepid::report::{Charts, MOST_CHARTED_EVENTS, Precision, Runner, chart_plan, play};
use tepid::scenario::view::View;
use tepid::scenario::{Document, Scenario, Setup, link};
use tepid::sim::Series;

use crate::Result;

#[derive(Args)]
pub struct Formats {
    /// Print the verdict and the table as Markdown, with a link
    #[arg(long, conflicts_with_all = ["json", "bill", "csv"])]
    markdown: bool,
    /// The page's address, for the link in the Markdown
    #[arg(long, value_name = "URL", requires = "markdown")]
    base: Option<String>,
    /// Print one table as CSV
    #[arg(long, value_name = "TABLE", conflicts_with_all = ["json", "bill"])]
    csv: Option<Table>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// A row for each option
    Options,
    /// A row for each option and stretch of time
    Series,
    /// A row for each line of each bill
    Bill,
}

impl Formats {
    pub fn any(&self) -> bool {
        self.markdown || self.csv.is_some()
    }

    /// `source` is the file or link that the scenario came from.
    pub fn print(&self, source: &str, (document, scenario): (Document, Scenario), is_exact: bool) -> Result<String> {
        let title = &scenario.general.title;
        let answer = || crate::answer(&document, &scenario, is_exact);
        Ok(match self.csv {
            Some(Table::Options) => csv::options(title, &answer()?.options),
            Some(Table::Bill) => csv::bill(title, &answer()?.options),
            Some(Table::Series) => {
                let all = scenario.options.iter().map(|setup| series(setup, &scenario, is_exact));
                let all = all.collect::<Result<Vec<_>>>()?;
                csv::series(scenario.options.iter().map(|setup| setup.name.as_str()).zip(&all))
            }
            None => {
                let page = self.base.as_deref().or(source.contains("://").then_some(source)).unwrap_or_default();
                let view = View { exact: is_exact, ..View::default() };
                let link = format!("{}{}{view}", link::page_of(page), link::encode(&document)?);
                markdown::answer(title, &answer()?, &link)
            }
        })
    }
}

/// As the page's charts show it.
fn series(setup: &Setup, scenario: &Scenario, is_exact: bool) -> Result<Series> {
    let plan = chart_plan(setup);
    if !is_exact && plan.cost > MOST_CHARTED_EVENTS {
        let mut runner = Runner::new(setup, &scenario.target, Precision::Settled, 0);
        let report = runner.complete(&|_| {})?;
        if let Some(charts) = Charts::new(setup, runner.round(), &report, None) {
            return Ok(charts.series);
        }
    }
    let progress = crate::progress::Progress::new();
    Ok(play(setup, plan, &|done| progress.show(done))?.series)
}
