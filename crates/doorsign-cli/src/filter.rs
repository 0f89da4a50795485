//! `doorsign filter`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use doorsign::usage::Use;
use doorsign_bulk::{
    Archive, Filter, FilterError, FilterSummary, Judge, Question, Timestamp, warc,
};
use doorsign_files::table::Table;

use crate::Outcome;
use crate::options::{AgentOptions, TableOptions};
use crate::output::{self, Level, Notes, ProgressBar, count};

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

/// The files that the command reads.
struct Inputs<'a> {
    urls: &'a PathBuf,
    warcs: &'a [PathBuf],
}

impl Arguments {
    /// `--robots` takes all the words that follow it, so the table of URLs may have ended up as its last value.
    fn inputs(&self) -> Result<Inputs<'_>> {
        if let Some(urls) = &self.urls {
            let warcs = &self.robots;
            return Ok(Inputs { urls, warcs });
        }
        if let Some((urls, warcs)) = self.robots.split_last()
            && !warcs.is_empty()
            && !urls.to_string_lossy().contains(".warc")
        {
            return Ok(Inputs { urls, warcs });
        }
        bail!("there are no URLs to filter; give a list or table of them too")
    }

    /// `None` means standard output.
    fn output_file(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| *path != Path::new("-"))
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let inputs = arguments.inputs()?;
    let output_file = arguments.output_file();
    output::refuse_overwriting(output_file, inputs.warcs.iter().chain([inputs.urls]))?;
    let table = open_table(arguments, inputs.urls)?;
    let judge = load_judge(arguments, inputs.warcs)?;

    let progress = doorsign::Progress::default();
    let filter = Filter::new(&judge)
        .with_unknown_kept(arguments.keep_unknown)
        .with_annotation(arguments.annotate)
        .with_progress(progress.clone());
    let summary = match output_file {
        Some(path) => {
            let _bar = ProgressBar::watching("{human_pos} rows", progress);
            doorsign_files::write_as_named(path, |out| write_rows(&filter, table, out))?
        }
        // A progress bar would get between the rows on a terminal.
        None => write_rows(&filter, table, &mut output::stdout())?,
    };
    print_summary(&summary);
    Ok(Outcome::Fine)
}

/// Opens the table, and makes every check that can come before the slow loading of the captures.
fn open_table(arguments: &Arguments, path: &Path) -> Result<Table> {
    Filter::check_not_parquet(path)?;
    let table = arguments.table.open(path)?;
    Filter::check_table(&table)?;
    if let Some(output_file) = arguments.output_file() {
        Filter::check_not_parquet(output_file)?;
        Filter::check_output_name(output_file, &table)?;
    }
    if arguments.table.column.is_none()
        && let Some(name) = table.layout().guessed_key_name()
    {
        let number = table.layout().key + 1;
        output::note(format_args!(
            "judging column {number} {name:?}; --column chooses another"
        ));
    }
    Ok(table)
}

fn load_judge(arguments: &Arguments, warcs: &[PathBuf]) -> Result<Judge> {
    let named_agents = arguments.agents.or_named(["*"])?;
    let agents = named_agents.into_iter().map(|named| named.agent).collect();
    let mut question = Question::new(agents, arguments.uses.clone());
    let mut records = Vec::new();
    let mut skipped = Notes::default();
    for path in warcs {
        warc::read(
            path,
            arguments.as_of,
            |record: warc::Record<&[u8]>| records.push(record.map(|body| question.parse(body))),
            |problem| skipped.print(Level::Warning, problem),
        )?;
    }
    if skipped.count > 0 {
        output::warning(format_args!("skipped {}", count(skipped.count, "record")));
    }
    Ok(Judge::new(question, Archive::new(records).captures()))
}

fn write_rows(filter: &Filter, table: Table, out: &mut dyn Write) -> Result<FilterSummary> {
    let name = table.name().to_owned();
    let mut warnings = Notes::default();
    let outcome = filter.run(table, out, |row| {
        warnings.print(
            Level::Warning,
            format_args!("{name}, line {}: {}", row.line, row.error),
        );
    });
    match outcome {
        Ok(summary) => Ok(summary),
        // A closed pipe gets its own exit status only if it arrives as a bare I/O error.
        Err(FilterError::Io(error)) => Err(error.into()),
        Err(error) => Err(error.into()),
    }
}

fn print_summary(summary: &FilterSummary) {
    output::note(format_args!(
        "{} of {} allowed, by the captures of {}",
        summary.kept,
        count(summary.rows, "row"),
        count(summary.origins, "origin")
    ));
    for group in &summary.reasons {
        let verdict = if group.kept { "allowed" } else { "denied" };
        let code = group.reason.name();
        output::note(format_args!(
            "{:>10} {verdict:<7}  {code}: {}",
            group.rows, group.reason
        ));
    }
}
