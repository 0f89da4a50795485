//! `doorsign diff`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use doorsign::Agent;
use doorsign_files::table::Table;
use doorsign_lint::{Diff, DiffRow, FileVersion, UrlChange, UrlComparison, robots_to_compare};

use crate::options::{AgentOptions, NetworkOptions, TableOptions, as_url};
use crate::output::{self, FormatOption, Notes, Rows, count, differences};
use crate::{Outcome, robots_source};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign diff https://example.com/robots.txt robots.txt\n  \
    doorsign diff old.txt new.txt --urls pages.csv --agent Googlebot"
)]
pub struct Arguments {
    /// The current robots.txt, as a file or a URL
    #[arg(value_name = "OLD")]
    old: String,
    /// The proposed robots.txt, as a file or a URL
    #[arg(value_name = "NEW")]
    new: String,
    /// List which of the URLs in this file change, instead of showing made-up examples
    #[arg(long, value_name = "FILE")]
    urls: Option<PathBuf>,
    #[command(flatten)]
    table: TableOptions,
    #[command(flatten)]
    agents: AgentOptions,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    network: NetworkOptions,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    refuse_two_readers_of_stdin(arguments)?;
    let old = robots_source::load_known(&arguments.old, &arguments.network)?;
    let new = robots_source::load_known(&arguments.new, &arguments.network)?;
    let robots = arguments
        .agents
        .or_named(robots_to_compare(old.file(), new.file()))?;
    let agents: Vec<Agent> = robots.iter().map(|robot| robot.agent.clone()).collect();
    let names: Vec<String> = robots.into_iter().map(|robot| robot.typed).collect();

    let diff = doorsign_lint::diff(old.file(), new.file(), &agents);
    refuse_local_files_without_records(&diff, arguments)?;

    let mut outcome = Outcome::found_if(!diff.is_empty());
    let mut rows = Rows::of(arguments.output.format, &DiffRow::default())?;
    if let Some(path) = &arguments.urls {
        let table = arguments.table.open(path)?;
        let comparison = UrlComparison::new(old.file(), new.file(), &agents, &diff);
        let summary = compare_listed_urls(&mut rows, table, &comparison, &names)?;
        summary.print(&diff);
        outcome = outcome.max(summary.bad_rows.outcome());
    } else if rows.is_text() {
        differences::write_diff(&mut rows.out, &diff, &names)?;
    } else {
        for row in diff.rows(&names) {
            rows.push(&row)?;
        }
    }
    rows.finish()?;
    Ok(outcome)
}

fn refuse_two_readers_of_stdin(arguments: &Arguments) -> Result<()> {
    let mut inputs = vec![Path::new(&arguments.old), Path::new(&arguments.new)];
    inputs.extend(arguments.urls.as_deref());
    let readers = inputs.into_iter().filter(|&path| path == "-").count();
    if readers > 1 {
        bail!("standard input can hold only one of the files; give the others by name");
    }
    Ok(())
}

/// A local file without records was probably given by mistake. A site's answer is what robots get, whatever it holds.
fn refuse_local_files_without_records(diff: &Diff, arguments: &Arguments) -> Result<()> {
    for version in &diff.files_without_records {
        let source = match version {
            FileVersion::Old => &arguments.old,
            FileVersion::New => &arguments.new,
        };
        if as_url(source)?.is_none() {
            bail!("{source} holds no robots.txt record; give two robots.txt files");
        }
    }
    Ok(())
}

#[derive(Default)]
struct ListSummary {
    urls: u64,
    changed_urls: u64,
    bad_rows: Notes,
}

impl ListSummary {
    fn print(&self, diff: &Diff) {
        let conclusion = if diff.is_empty() {
            "the files mean the same"
        } else {
            "run diff without --urls to see everything that differs"
        };
        output::note(format_args!(
            "{} of {} changed; {conclusion}",
            self.changed_urls,
            count(self.urls, "URL")
        ));
    }
}

fn compare_listed_urls(
    rows: &mut Rows,
    mut table: Table,
    comparison: &UrlComparison,
    names: &[String],
) -> Result<ListSummary> {
    let table_name = table.name().to_owned();
    let mut summary = ListSummary::default();
    table.for_each_row(|row| {
        let url = match row.key() {
            Ok(url) => url,
            Err(error) => {
                summary.bad_rows.bad_row(&table_name, row.line, error);
                return Ok(());
            }
        };
        match comparison.changes(&url) {
            Ok(changes) => {
                summary.urls += 1;
                if !changes.is_empty() {
                    summary.changed_urls += 1;
                }
                write_url_changes(rows, &changes, names)
            }
            Err(error) => {
                summary.bad_rows.bad_row(&table_name, row.line, error);
                Ok(())
            }
        }
    })?;
    // The summary goes to standard error, and should appear after the rows.
    rows.out.flush()?;
    Ok(summary)
}

fn write_url_changes(rows: &mut Rows, changes: &[UrlChange], names: &[String]) -> io::Result<()> {
    for change in changes {
        if rows.is_text() {
            differences::write_url_change(&mut rows.out, change, names)?;
        } else {
            for row in change.rows(names) {
                rows.push(&row)?;
            }
        }
    }
    Ok(())
}
