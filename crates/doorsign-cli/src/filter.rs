//! `doorsign filter`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, ensure};
use doorsign::Reason;
use doorsign::usage::Use;
use doorsign_bulk::{Archive, Filter, Judge, Question, Tally, Timestamp, warc};
use doorsign_files::table::Table;

use crate::Outcome;
use crate::options::AgentOptions;
use crate::output::{self, Notes, Progress, count};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  doorsign filter urls.csv.gz --robots robots.warc.gz --agent @ai-training -o kept.csv.gz"
)]
pub struct Arguments {
    /// A list or table of URLs: lines, CSV or JSON lines, plain, gzip or zstd. - is standard input
    urls: PathBuf,
    /// WARC files of robots.txt, from `doorsign fetch` or Common Crawl
    #[arg(long, short, value_name = "WARC", required = true, num_args = 1..)]
    robots: Vec<PathBuf>,
    #[command(flatten)]
    agents: AgentOptions,
    /// The column of URLs, if its header is not a usual one
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Also drop rows for which robots.txt refuses this use: search, ai-input or ai-training. Repeats
    #[arg(long = "use", value_name = "USE")]
    uses: Vec<Use>,
    /// Ignore what was captured after this date
    #[arg(long, value_name = "DATE", value_parser = warc::parse_as_of)]
    as_of: Option<Timestamp>,
    /// Keep rows whose URL is invalid or whose origin has no capture
    #[arg(long)]
    keep_unknown: bool,
    /// Keep all rows, and add the columns allowed, reason, rule, captured and agent
    #[arg(long)]
    annotate: bool,
    /// Write here instead of to standard output; compressed if the name ends in .gz or .zst
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let out = arguments.out.as_deref().filter(|path| *path != Path::new("-"));
    let existing = out.and_then(|path| path.canonicalize().ok());
    let is_output = |path: &PathBuf| existing.is_some() && path.canonicalize().ok() == existing;
    ensure!(
        !arguments.robots.iter().chain([&arguments.urls]).any(is_output),
        "--out names one of the inputs; give another file"
    );

    let is_parquet = |path: &Path| path.extension().is_some_and(|extension| extension == "parquet");
    ensure!(
        !out.into_iter().chain([&*arguments.urls]).any(is_parquet),
        "for Parquet, use doorsign.arrow in Python"
    );

    let table = Table::of_urls(&arguments.urls, arguments.column.as_deref())?;
    let layout = table.layout();
    if arguments.column.is_none() && layout.columns.len() > 1 && layout.column(&["url"]).is_none() {
        let name = &layout.columns[layout.key];
        output::note(format_args!("judging column {} {name:?}; --column chooses another", layout.key + 1));
    }
    let judge = load(arguments)?;
    let filter = Filter { judge: &judge, keep_unknown: arguments.keep_unknown, annotate: arguments.annotate };
    let done = Arc::new(AtomicU64::new(0));
    let shown = done.clone();
    let progress = out.map(|_| Progress::show("{human_pos} rows", move || (shown.load(Relaxed), 0)));
    let write = |out: &mut dyn Write| {
        let tally = filter.run(table, out, |rows| done.store(rows, Relaxed))?;
        if tally.keys().eq([&Reason::InvalidUrl]) {
            return Err(io::Error::other(
                "no row holds an http or https URL; name their column with --column",
            ));
        }
        out.flush().map(|()| tally)
    };
    let tally = match out {
        Some(path) => doorsign_files::write_as_named(path, write)?,
        None => write(&mut output::stdout())?,
    };
    drop(progress);
    summarise(&filter, &tally);
    Ok(Outcome::Fine)
}

fn load(arguments: &Arguments) -> Result<Judge> {
    let agents = arguments.agents.or_named(["*"])?.into_iter().map(|named| named.agent).collect();
    let mut question = Question::new(agents, arguments.uses.clone());
    let (mut records, mut damage) = (Vec::new(), Notes::default());
    for path in &arguments.robots {
        let keep = |record: warc::Record<&[u8]>| records.push(record.map(|body| question.parse(body)));
        warc::read(path, arguments.as_of, keep, |message| damage.tell(output::warning, message))?;
    }
    if damage.count > 0 {
        output::warning(format_args!("skipped {}", count(damage.count, "damaged record")));
    }
    Ok(Judge::new(question, Archive::new(records).captures()))
}

fn summarise(filter: &Filter, tally: &Tally) {
    let kept: u64 = tally.iter().filter(|(reason, _)| filter.keeps(**reason)).map(|(_, rows)| rows).sum();
    let (rows, origins) =
        (count(tally.values().sum::<u64>(), "row"), count(filter.judge.origins(), "origin"));
    output::note(format_args!("{kept} of {rows} allowed, by the captures of {origins}"));
    for (&reason, rows) in tally {
        let verdict = if filter.keeps(reason) { "allowed" } else { "denied" };
        output::note(format_args!("{rows:>10} {verdict:<7}  {}: {reason}", reason.name()));
    }
}
