//! `doorsign search`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use doorsign_crawl::Index;

use crate::Outcome;
use crate::output::{self, BOLD, DIM, FormatOption, Paint, Rows, Safe};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign search site.db '\"opening hours\" sunday'\n  doorsign search site.db --cached https://example.com/about"
)]
pub struct Arguments {
    /// A file that `crawl --db` wrote
    db: PathBuf,
    /// Words that must all be on the page. "Quotes" make a phrase
    #[arg(required_unless_present = "cached", allow_hyphen_values = true)]
    query: Option<String>,
    /// More words
    #[arg(hide = true)]
    more: Vec<String>,
    /// Show this page's stored text instead, unless the page forbids it
    #[arg(long, value_name = "URL", conflicts_with = "query")]
    cached: Option<String>,
    /// The most pages to list
    #[arg(long, value_name = "N", default_value = "20")]
    limit: usize,
    #[command(flatten)]
    output: FormatOption,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let index = Index::open(&arguments.db)?;
    if let Some(url) = &arguments.cached {
        let text = index
            .cached(url)?
            .map_err(|cause| anyhow!("{url}: {cause}"))?;
        let mut rows = Rows::new(arguments.output.format, &["url", "text"])?;
        match rows.is_text() {
            true => text
                .lines()
                .try_for_each(|line| writeln!(rows.out, "{}", Safe(line)))?,
            false => rows.write(&[url, &text])?,
        }
        return Ok(rows.finish().map(|()| Outcome::Fine)?);
    }
    let query = arguments
        .query
        .iter()
        .chain(&arguments.more)
        .cloned()
        .collect::<Vec<_>>()
        .join(" ");
    let hits = index.search(&query, arguments.limit.saturating_add(1))?;
    let mut rows = Rows::new(arguments.output.format, &["url", "title", "snippet"])?;
    for hit in hits.iter().take(arguments.limit) {
        if !rows.is_text() {
            rows.write(&[&hit.url, &hit.title, &hit.snippet])?;
            continue;
        }
        writeln!(
            rows.out,
            "{}  {}",
            Paint(BOLD, Safe(hit.title.as_deref().unwrap_or("(no title)"))),
            Paint(DIM, Safe(&hit.url))
        )?;
        if !hit.snippet.is_empty() {
            writeln!(rows.out, "  {}", Safe(&hit.snippet))?;
        }
    }
    rows.finish()?;
    match hits.len() {
        0 => output::note("no page matches"),
        found if found > arguments.limit => output::note("more pages match; --limit lists more"),
        _ => {}
    }
    Ok(Outcome::Fine)
}
