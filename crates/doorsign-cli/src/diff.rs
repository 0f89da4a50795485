//! `doorsign diff`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use doorsign::{Agent, RobotsTxt, Rules};
use doorsign_files::table::Table;
use doorsign_lint::{Change, Decision, Diff, robots_to_compare};

use crate::options::{AgentOptions, NamedAgent, NetworkOptions, TableOptions, as_url};
use crate::output::differences::UrlSource;
use crate::output::{self, FormatOption, Notes, Rows, count, differences};
use crate::{Outcome, robots_source};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign diff https://example.com/robots.txt robots.txt\n  \
    doorsign diff old.txt new.txt --urls pages.csv --agent Googlebot"
)]
pub struct Arguments {
    /// The file as it is
    #[arg(value_name = "OLD")]
    old: String,
    /// The file as it would be
    #[arg(value_name = "NEW")]
    new: String,
    /// List which of these URLs change, in place of made-up examples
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
    let piped = [Path::new(&arguments.old), Path::new(&arguments.new)]
        .into_iter()
        .chain(arguments.urls.as_deref());
    ensure!(
        piped.filter(|path| *path == Path::new("-")).count() < 2,
        "standard input can hold only one of the files"
    );
    let old = robots_source::load_known(&arguments.old, &arguments.network)?;
    let new = robots_source::load_known(&arguments.new, &arguments.network)?;
    let files = [old.file(), new.file()];
    let robots = arguments
        .agents
        .or_named(robots_to_compare(old.file(), new.file()))?;
    let agents: Vec<Agent> = robots.iter().map(|named| named.agent.clone()).collect();
    let diff = doorsign_lint::diff(files[0], files[1], &agents);
    if diff.is_empty() && old.file().body() != new.file().body() {
        refuse_other_text(&arguments.old, old.file())?;
        refuse_other_text(&arguments.new, new.file())?;
    }
    let mut rows = Rows::new(arguments.output.format, differences::COLUMNS)?;
    let typed: Vec<String> = robots.iter().map(|named| named.typed.clone()).collect();
    let outcome = match &arguments.urls {
        Some(list) => real_urls(
            &mut rows,
            arguments.table.open(list)?,
            files,
            &robots,
            &diff,
        )?,
        None if rows.is_text() => {
            differences::text(&mut rows.out, &diff, &typed).map(|()| Outcome::Fine)?
        }
        None => differences::rows(&mut rows, &diff, &typed).map(|()| Outcome::Fine)?,
    };
    rows.finish()?;
    Ok(outcome.max(Outcome::found_if(!diff.is_empty())))
}

/// A table or a sitemap holds no rules, so it would be proved the same as any other file that has none.
fn refuse_other_text(source: &str, file: &RobotsTxt) -> Result<()> {
    let is_local = as_url(source)?.is_none();
    ensure!(
        !(is_local && file.is_other_text()),
        "{source} holds no robots.txt record; give two robots.txt files"
    );
    Ok(())
}

fn real_urls(
    rows: &mut Rows,
    mut table: Table,
    files: [&RobotsTxt; 2],
    robots: &[NamedAgent],
    diff: &Diff,
) -> Result<Outcome> {
    // For every other robot it is proved that no URL changes.
    let affected = diff
        .differences
        .iter()
        .flat_map(|difference| &difference.robots);
    let affected: Vec<(&NamedAgent, [Rules; 2])> = affected
        .map(|&at| (&robots[at], files.map(|file| file.rules(&robots[at].agent))))
        .collect();
    let (name, mut errors, mut listed, mut changed) =
        (table.name().to_owned(), Notes::default(), 0u64, 0u64);
    table.for_each_row(|row| {
        let is_url = |url: &str| url.starts_with('/') || url.contains("://");
        let url = row.key().and_then(|url| {
            if is_url(&url) {
                Ok(url)
            } else {
                Err(format!("{url:?} is not a URL or a path"))
            }
        });
        let Ok(url) = url.map_err(|cause| errors.bad_row(&name, row.line, cause)) else {
            return Ok(());
        };
        let mut changes: Vec<(Change, Vec<&str>)> = Vec::new();
        for (robot, rules) in affected
            .iter()
            .filter(|(_, [old, new])| old.allows(&*url) != new.allows(&*url))
        {
            let [old, new] = rules
                .each_ref()
                .map(|rules| Decision::from(rules.check(&*url)));
            let change = Change::Verdict {
                path: url.to_string(),
                old,
                new,
            };
            match changes.iter_mut().find(|(known, _)| *known == change) {
                Some((_, names)) => names.push(&robot.typed),
                None => changes.push((change, vec![&robot.typed])),
            }
        }
        (listed, changed) = (listed + 1, changed + u64::from(!changes.is_empty()));
        changes
            .iter()
            .try_for_each(|(change, names)| match rows.is_text() {
                true => differences::listed_url(&mut rows.out, change, names),
                false => names.iter().try_for_each(|name| {
                    differences::row(rows, Some(name), change, UrlSource::UsersList)
                }),
            })
    })?;
    rows.out.flush()?;
    let rest = if diff.is_empty() {
        "the files mean the same"
    } else {
        "without --urls, diff shows all that differs"
    };
    output::note(format_args!(
        "{changed} of {} changed; {rest}",
        count(listed, "URL")
    ));
    Ok(errors.outcome())
}
