//! `doorsign search`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use doorsign_store::{SearchHit, SearchIndex, SearchOptions};

use crate::Outcome;
use crate::output::{self, BOLD, DIM, Format, FormatOption, Paint, Rows, Safe};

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
    #[arg(hide = true, value_name = "MORE")]
    more_words: Vec<String>,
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
    let index = SearchIndex::open(&arguments.db)?;
    match &arguments.cached {
        Some(url) => print_cached(&index, url, arguments.output.format)?,
        None => search(&index, arguments)?,
    }
    Ok(Outcome::Fine)
}

fn print_cached(index: &SearchIndex, url: &str, format: Format) -> Result<()> {
    let page = index.cached(url).with_context(|| url.to_owned())?;
    let mut rows = Rows::of(format, &page)?;
    if rows.is_text() {
        for line in page.text.lines() {
            writeln!(rows.out, "{}", Safe(line))?;
        }
    } else {
        rows.push(&page)?;
    }
    Ok(rows.finish()?)
}

fn search(index: &SearchIndex, arguments: &Arguments) -> Result<()> {
    let mut query = arguments.query.clone().unwrap_or_default();
    for word in &arguments.more_words {
        query.push(' ');
        query.push_str(word);
    }
    let results = index.search(&query, &SearchOptions::default().limit(arguments.limit))?;

    let mut rows = Rows::of(arguments.output.format, &SearchHit::default())?;
    for hit in &results.hits {
        if rows.is_text() {
            print_hit(&mut rows.out, hit)?;
        } else {
            rows.push(hit)?;
        }
    }
    rows.finish()?;
    if results.has_more {
        output::note("more pages match; --limit lists more");
    } else if results.hits.is_empty() {
        output::note("no page matches");
    }
    Ok(())
}

fn print_hit(out: &mut impl Write, hit: &SearchHit) -> io::Result<()> {
    let title = hit.title.as_deref().unwrap_or("(no title)");
    writeln!(
        out,
        "{}  {}",
        Paint(BOLD, Safe(title)),
        Paint(DIM, Safe(&hit.url))
    )?;
    if !hit.snippet.is_empty() {
        writeln!(out, "  {}", Safe(&hit.snippet))?;
    }
    Ok(())
}
