//! `doorsign filter`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail, ensure};
use doorsign::Reason;
use doorsign::usage::Use;
use doorsign_bulk::{Archive, Filter, Judge, Question, Tally, Timestamp, warc};
use doorsign_files::table::Form;

use crate::Outcome;
use crate::options::{AgentOptions, TableOptions};
use crate::output::{self, Notes, Progress, count};

#[derive(clap::Args)]
#[command(
    override_usage = "doorsign filter [OPTIONS] <URLS> --robots <WARC>...",
    after_help = "Example:\n  doorsign filter urls.csv.gz --robots robots.warc.gz --agent @ai-training -o kept.csv.gz"
)]
pub struct Arguments {
    /// A list or table of URLs: lines, CSV or JSON lines, plain, gzip or zstd. - is standard input
    urls: Option<PathBuf>,
    /// WARC files of robots.txt, from `doorsign fetch` or Common Crawl
    #[arg(long, short, value_name = "WARC", required = true, num_args = 1..)]
    robots: Vec<PathBuf>,
    #[command(flatten)]
    agents: AgentOptions,
    #[command(flatten)]
    table: TableOptions,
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
    let out = arguments
        .out
        .as_deref()
        .filter(|path| *path != Path::new("-"));
    // `--robots` takes all the words that follow it.
    let (urls, warcs) = match (&arguments.urls, arguments.robots.split_last()) {
        (Some(urls), _) => (urls, &arguments.robots[..]),
        (None, Some((last, others @ [_, ..]))) if !last.to_string_lossy().contains(".warc") => {
            (last, others)
        }
        (None, _) => bail!("give the list or table of URLs too"),
    };
    output::refuse_overwriting(out, warcs.iter().chain([urls]))?;
    let name = out.map_or(Default::default(), Path::to_string_lossy);
    let is_called = |extension: &str| {
        name.trim_end_matches(".gz")
            .trim_end_matches(".zst")
            .ends_with(&format!(".{extension}"))
    };
    ensure!(
        !is_called("parquet")
            && urls
                .extension()
                .is_none_or(|extension| extension != "parquet"),
        "for Parquet, use doorsign.arrow in Python"
    );

    let table = arguments.table.open(urls)?;
    let layout = table.layout();
    ensure!(
        !layout.may_be_table,
        "every row of {} has as many commas or semicolons, which may divide columns or belong to the URLs; \
        add a header line such as \"url,caption\", or \"url\" alone",
        table.name()
    );
    let other_form = if layout.form == Form::Json {
        "csv"
    } else {
        "jsonl"
    };
    ensure!(
        !is_called(other_form),
        "rows keep their form, so --out cannot be a .{other_form} file"
    );
    if arguments.table.column.is_none()
        && layout.columns.len() > 1
        && !layout.columns[layout.key].is_empty()
        && layout.column(&["url"]).is_none()
    {
        let name = &layout.columns[layout.key];
        output::note(format_args!(
            "judging column {} {name:?}; --column chooses another",
            layout.key + 1
        ));
    }
    let judge = load(arguments, warcs)?;
    let filter = Filter {
        judge: &judge,
        keep_unknown: arguments.keep_unknown,
        annotate: arguments.annotate,
    };
    let progress = out.map(|_| Progress::counting("{human_pos} rows", 0));
    let (name, mut malformed) = (table.name().to_owned(), Notes::default());
    let write = |out: &mut dyn Write| {
        let tally = filter.run(
            table,
            out,
            |rows| {
                progress
                    .iter()
                    .for_each(|(_, done)| done.store(rows, Relaxed))
            },
            |line, cause| {
                malformed.tell(
                    output::warning,
                    format_args!("{name}, line {line}: {cause}"),
                )
            },
        )?;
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

fn load(arguments: &Arguments, warcs: &[PathBuf]) -> Result<Judge> {
    let agents = arguments
        .agents
        .or_named(["*"])?
        .into_iter()
        .map(|named| named.agent)
        .collect();
    let mut question = Question::new(agents, arguments.uses.clone());
    let (mut records, mut damage) = (Vec::new(), Notes::default());
    for path in warcs {
        let keep =
            |record: warc::Record<&[u8]>| records.push(record.map(|body| question.parse(body)));
        warc::read(path, arguments.as_of, keep, |message| {
            damage.tell(output::warning, message)
        })?;
    }
    if damage.count > 0 {
        output::warning(format_args!("skipped {}", count(damage.count, "record")));
    }
    Ok(Judge::new(question, Archive::new(records).captures()))
}

fn summarise(filter: &Filter, tally: &Tally) {
    let kept: u64 = tally
        .iter()
        .filter(|(reason, _)| filter.keeps(**reason))
        .map(|(_, rows)| rows)
        .sum();
    let (rows, origins) = (
        count(tally.values().sum::<u64>(), "row"),
        count(filter.judge.origins(), "origin"),
    );
    output::note(format_args!(
        "{kept} of {rows} allowed, by the captures of {origins}"
    ));
    for (&reason, rows) in tally {
        let verdict = if filter.keeps(reason) {
            "allowed"
        } else {
            "denied"
        };
        output::note(format_args!(
            "{rows:>10} {verdict:<7}  {}: {reason}",
            reason.name()
        ));
    }
}
