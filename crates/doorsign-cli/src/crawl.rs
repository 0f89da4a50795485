//! `doorsign crawl`.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::Result;
use doorsign_crawl::{Crawl, Event, Stop, Summary, Visit};

use crate::Outcome;
use crate::options::{CrawlOptions, one_agent};
use crate::output::{
    self, BAD, DIM, FormatOption, GOOD, Paint, Progress, Rows, Safe, WARN, beside_progress, count,
};

const COLUMNS: &[&str] = &[
    "url", "outcome", "status", "index", "follow", "reason", "code", "allowed", "depth",
    "found_by", "found_on", "title",
];

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign crawl https://example.com/ --db site.db --max-pages 500\n  \
    doorsign crawl public --base https://example.com/ --format csv"
)]
pub struct Arguments {
    /// URLs to start from, or one built site's folder
    #[arg(value_name = "SEED", required = true)]
    seeds: Vec<String>,
    /// Your crawler's own name or User-Agent header, which is sent and whose rules are obeyed
    #[arg(long, short, value_name = "ROBOT", value_parser = one_agent)]
    agent: Option<String>,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    crawling: CrawlOptions,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (source, seeds) = arguments
        .crawling
        .source(&arguments.seeds, arguments.agent.as_deref())?;
    let (options, started) = (arguments.crawling.options(), Instant::now());
    let is_stored = options.database.is_some();
    let mut crawl = Crawl::start(source, seeds, options)?;
    let (progress, mut rows, mut summary) = (
        Progress::of_crawl(crawl.control()),
        Rows::new(arguments.output.format, COLUMNS)?,
        None,
    );
    while let Some(event) = crawl.blocking_next().transpose()? {
        match event {
            Event::Visit(visit) => print(&mut rows, &visit)?,
            Event::Note(note) => output::note(note),
            Event::Finished(finished) => summary = Some(finished),
            _ => {}
        }
        if !crawl.has_event_ready() {
            beside_progress(|| rows.out.flush())?;
        }
    }
    drop((progress, crawl));
    let summary = summary.ok_or_else(|| anyhow::anyhow!("the crawl ended without finishing"))?;
    tell_summary(&summary, started, is_stored);
    if let Some(cause) = &summary.local_failure {
        anyhow::bail!("some requests failed on our side, so the crawl is incomplete: {cause}");
    }
    anyhow::ensure!(
        summary.has_connected || summary.stop.is_some(),
        "no seed could be reached; check its address"
    );
    Ok(Outcome::Fine)
}

fn print(rows: &mut Rows, visit: &Visit) -> io::Result<()> {
    let may = visit.permissions.as_deref();
    if !rows.is_text() {
        let (index, follow) = (may.map(|may| may.index), may.map(|may| may.follow));
        let title = visit.page.as_ref().and_then(|page| page.title.as_ref());
        let Visit {
            url,
            outcome,
            status,
            reason,
            code,
            allowed,
            depth,
            found_by,
            found_on,
            ..
        } = visit;
        return rows.write(&[
            &&**url,
            &outcome.name(),
            status,
            &index,
            &follow,
            reason,
            code,
            allowed,
            depth,
            &found_by.name(),
            &found_on.as_deref(),
            &title,
        ]);
    }
    // These can outnumber the pages, and the summary counts them.
    if matches!(
        visit.code,
        "off-site" | "max-pages" | "max-time" | "max-depth" | "parked" | "not-due"
    ) {
        return Ok(());
    }
    let outcome = Paint(
        [GOOD, DIM, WARN, BAD, DIM][visit.outcome as usize],
        visit.outcome.name(),
    );
    let (status, gap) = (
        visit
            .status
            .map_or(String::new(), |status| status.to_string()),
        if visit.reason.is_empty() { "" } else { "  " },
    );
    writeln!(
        rows.out,
        "{outcome:<11}{status:<4}{}{gap}{}",
        Safe(&visit.url),
        Paint(DIM, Safe(&visit.reason))
    )
}

fn tell_summary(summary: &Summary, started: Instant, is_stored: bool) {
    let counts: Vec<_> = summary.counts.iter().collect();
    for group in counts.chunk_by(|(one, _), (other, _)| one.0 == other.0) {
        let codes: Vec<String> = group
            .iter()
            .map(|((_, code), urls)| format!("{urls} {code}"))
            .collect();
        let total: u64 = group.iter().map(|(_, urls)| **urls).sum();
        output::note(format_args!(
            "{total} {} ({})",
            group[0].0.0.name(),
            codes.join(", ")
        ));
    }
    let Some(stop) = summary.stop else {
        return output::note(format_args!(
            "finished in {:.1} s",
            started.elapsed().as_secs_f64()
        ));
    };
    let next = if is_stored {
        "the same command resumes it"
    } else {
        "with --db it could be resumed"
    };
    let or_wait = if stop == Stop::Parked {
        " later, and --max-wait allows longer waits"
    } else {
        ""
    };
    let left = if summary.waiting == 0 {
        "its sitemaps".to_owned()
    } else {
        count(summary.waiting, "URL")
    };
    output::note(format_args!(
        "{}, with {left} left; {next}{or_wait}",
        stop.describe().1
    ));
}
