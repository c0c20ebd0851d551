//! Results in forms that other tools take.

use clap::{Args, ValueEnum};
use tepid::export::{csv, markdown};
use tepid::report::{Precision, simulate_to};
use tepid::scenario::{Document, Scenario, link};
use tepid::study::answer_to;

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
    pub fn print(
        &self,
        source: &str,
        (document, scenario): (Document, Scenario),
        precision: Precision,
    ) -> Result<String> {
        let title = &scenario.general.title;
        Ok(match self.csv {
            Some(Table::Options) => csv::options(title, &answer_to(&scenario, precision)?.options),
            Some(Table::Bill) => csv::bill(title, &answer_to(&scenario, precision)?.options),
            Some(Table::Series) => {
                let outcomes = scenario
                    .options
                    .iter()
                    .map(|setup| Ok(simulate_to(setup, precision)?))
                    .collect::<Result<Vec<_>>>()?;
                csv::series(scenario.options.iter().zip(&outcomes).map(|(setup, it)| (setup.name.as_str(), &it.series)))
            }
            None => {
                let page = self.base.as_deref().or(source.contains("://").then_some(source)).unwrap_or_default();
                let link = format!("{}{}", link::page_of(page), link::encode(&document)?);
                let answer = answer_to(&scenario, precision)?;
                markdown::answer(title, &answer.verdict, &answer.options, &link)
            }
        })
    }
}
