//! `doorsign sitemap write`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use doorsign::Agent;
use doorsign::date::Date;
use doorsign::sitemap::{ChangeFrequency, Entry};
use doorsign_crawl::Folder;
use doorsign_crawl::sitemaps::SitemapSet;
use doorsign_files::table::Row;
use doorsign_gate::Url;

use crate::options::TableOptions;
use crate::output::{self, Notes, Safe, count};
use crate::{Outcome, options};

const FIELD_COLUMNS: [&[&str]; 3] = [
    &[
        "lastmod",
        "last modified",
        "modified",
        "updated",
        "last updated",
        "date modified",
    ],
    &["changefreq", "change frequency"],
    &["priority"],
];

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  doorsign sitemap write public --out public --base https://example.com/"
)]
pub struct Arguments {
    /// A list of URLs or paths; a table with url, lastmod, changefreq and priority columns; or a built site's folder
    source: PathBuf,
    /// The folder to write into
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// The address at which the sitemaps, and a source folder, will be served
    #[arg(long, value_name = "URL", value_parser = options::url)]
    base: Url,
    /// Compress the files
    #[arg(long)]
    gzip: bool,
    #[command(flatten)]
    table: TableOptions,
    /// Whose rules decide which of a folder's pages are left out
    #[arg(long, short, value_name = "ROBOT", default_value = "*", value_parser = options::one_agent)]
    agent: String,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    anyhow::ensure!(
        arguments.out.is_dir()
            || arguments
                .out
                .extension()
                .is_none_or(|extension| extension != "xml"),
        "--out is the folder to write into, since there may be several files; the first is called sitemap.xml"
    );
    let (mut set, mut errors) = (
        SitemapSet::new(&arguments.out, &arguments.base, arguments.gzip),
        Notes::default(),
    );
    if arguments.source.is_dir() {
        add_folder(arguments, &mut set, &mut errors)?;
    } else {
        add_table(arguments, &mut set, &mut errors)?;
    }
    let (written, mut out) = (set.commit()?, output::stdout());
    written
        .files
        .iter()
        .try_for_each(|file| writeln!(out, "{}", Safe(file.display())))?;
    out.flush()?;
    output::note(format_args!(
        "wrote {}; robots.txt should say Sitemap: {}",
        count(written.urls, "URL"),
        written.address
    ));
    written.stale.iter().for_each(|file| {
        output::note(format_args!(
            "{} is no longer used, and can be deleted",
            file.display()
        ))
    });
    Ok(errors.outcome())
}

fn add_folder(arguments: &Arguments, set: &mut SitemapSet, errors: &mut Notes) -> Result<()> {
    let mut left_out = BTreeMap::<_, Vec<Url>>::new();
    for (url, exclusion) in Folder::open(
        &arguments.source,
        Some(&arguments.base),
        Agent::new(&arguments.agent),
    )?
    .sitemap_candidates()?
    {
        if let Some(exclusion) = exclusion {
            left_out.entry(exclusion).or_default().push(url);
        } else if let Err(cause) = set.add(&Entry::new(url.as_str()))? {
            errors.tell(output::error, format_args!("{url} is {cause}"));
        }
    }
    for (why, pages) in left_out {
        let paths = output::names(pages.iter().map(Url::path));
        output::note(format_args!(
            "left out {}: {} ({paths})",
            count(pages.len(), "page"),
            why.describe()
        ));
    }
    Ok(())
}

fn add_table(arguments: &Arguments, set: &mut SitemapSet, errors: &mut Notes) -> Result<()> {
    let mut table = arguments.table.open(&arguments.source)?;
    let (name, columns) = (
        table.name().to_owned(),
        FIELD_COLUMNS.map(|names| table.layout().column(names)),
    );
    let mut foreign = 0;
    table.for_each_row(|row| {
        let mut complain = |cause| errors.bad_row(&name, row.line, cause);
        let Ok(mut entry) = row.key().map(Entry::new).map_err(&mut complain) else {
            return Ok(());
        };
        let date = "a date that can be read in only one way, such as 2027-01-31";
        entry.lastmod = field(row, columns[0], Date::parse, date)
            .map_err(&mut complain)
            .ok()
            .flatten();
        entry.changefreq = field(row, columns[1], ChangeFrequency::parse, "a changefreq")
            .map_err(&mut complain)
            .ok()
            .flatten();
        entry.priority = field(row, columns[2], priority, "a priority from 0 to 1")
            .map_err(&mut complain)
            .ok()
            .flatten();
        match set.add(&entry)? {
            Ok(url) => {
                foreign += u64::from(
                    url.host() != arguments.base.host() || url.scheme() != arguments.base.scheme(),
                )
            }
            Err(cause) => complain(format!(
                "{:?} is {cause}",
                entry.loc.chars().take(200).collect::<String>()
            )),
        }
        anyhow::Ok(())
    })?;
    if foreign > 0 {
        output::warning(format_args!(
            "{} on another origin than --base; that origin's robots.txt must name the sitemap",
            count(foreign, "URL")
        ));
    }
    Ok(())
}

fn field<T>(
    row: Row,
    column: Option<usize>,
    parse: fn(&str) -> Option<T>,
    wanted: &str,
) -> Result<Option<T>, String> {
    let Ok(Some(cell)) = row.optional(column) else {
        return Ok(None);
    };
    parse(&cell)
        .map(Some)
        .ok_or_else(|| format!("{cell:?} is not {wanted}; the URL is written without it"))
}

/// A priority is at most 1, so a comma in it can only be a decimal one.
fn priority(cell: &str) -> Option<f64> {
    cell.replace(',', ".")
        .parse()
        .ok()
        .filter(|priority| (0.0..=1.0).contains(priority))
}
