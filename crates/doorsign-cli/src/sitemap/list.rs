//! `doorsign sitemap list`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use doorsign::urls::Url;
use doorsign_crawl::Source;
use doorsign_crawl::sitemaps::{
    EntryKind, ListedEntry, ListingEvent, SkipReason, list_file, list_site,
};

use crate::Outcome;
use crate::options::{self, Network, NetworkOptions, as_url};
use crate::output::{self, Format, FormatOption, Level, Notes, Rows, Safe, count};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign sitemap list https://example.com/\n  doorsign sitemap list sitemap.xml.gz --format csv"
)]
pub struct Arguments {
    /// A sitemap, or a site whose sitemaps are to be found. A local index is listed, not followed
    #[arg(value_name = "FILE|URL")]
    sitemap: String,
    /// The address at which a file is served, for its scope and its relative entries
    #[arg(long, value_parser = options::url)]
    url: Option<Url>,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    network: NetworkOptions,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let mut printer;
    let summary = match as_url(&arguments.sitemap)? {
        Some(url) => {
            let network = arguments.network.connect([&url])?;
            let source = Source::Web(network.gate.clone());
            printer = Printer::new(arguments.output.format)?;
            network.wait(list_site(source, &url, |event| printer.print(event)))?
        }
        None => {
            let path = Path::new(&arguments.sitemap);
            let file = doorsign_files::open_raw(path)?;
            let name = doorsign_files::display_name(path);
            printer = Printer::new(arguments.output.format)?;
            list_file(name, file, arguments.url.as_ref(), |event| {
                printer.print(event)
            })?
        }
    };
    printer.rows.finish()?;

    if summary.has_only_failures() {
        output::error(
            "no sitemap with URLs could be read; give a sitemap's own address, or a saved copy",
        );
    }
    if summary.out_of_scope > 0 {
        output::warning(format_args!(
            "{} outside the sitemap's scope, which search engines may ignore",
            count(summary.out_of_scope, "URL")
        ));
    }
    if summary.is_complete() {
        Ok(Outcome::Fine)
    } else {
        Ok(Outcome::Incomplete)
    }
}

/// Prints entries on standard output, and problems on standard error.
struct Printer {
    rows: Rows,
    problems: Notes,
}

impl Printer {
    fn new(format: Format) -> io::Result<Self> {
        Ok(Self {
            rows: Rows::of(format, &ListedEntry::default())?,
            problems: Notes::default(),
        })
    }

    fn print(&mut self, event: ListingEvent) -> io::Result<()> {
        match event {
            ListingEvent::Entry(entry) if self.rows.is_text() => {
                print_entry(&mut self.rows.out, &entry)?
            }
            ListingEvent::Entry(entry) => self.rows.push(&entry)?,
            ListingEvent::Fault { sitemap, fault } if fault.kind.is_fatal() => {
                output::error(format_args!("{sitemap}, {fault}"));
            }
            ListingEvent::Fault { sitemap, fault } => {
                self.problems
                    .print(Level::Warning, format_args!("{sitemap}, {fault}"));
            }
            ListingEvent::Skipped { url, reason } => self.print_skipped(url, reason),
        }
        Ok(())
    }

    fn print_skipped(&mut self, url: &Url, reason: &SkipReason) {
        if let Some(failure) = reason.local_failure() {
            self.problems.print(
                Level::Error,
                format_args!("cannot ask for {url}: {failure}"),
            );
            return;
        }
        let cause = match reason {
            SkipReason::Fetch(error) => Network::advice(error),
            _ => reason.to_string(),
        };
        self.problems
            .print(Level::Warning, format_args!("{url} is skipped: {cause}"));
    }
}

/// The details follow the URL as a comment, so that the other commands can take the output as a list of URLs.
///
/// A site can list millions of URLs, so the details are written as bytes, which is faster than formatting them.
fn print_entry(out: &mut impl Write, entry: &ListedEntry) -> io::Result<()> {
    write!(out, "{}", Safe(entry.url))?;
    let mut comment = Comment {
        out,
        is_open: false,
    };
    if let Some(lastmod) = entry.lastmod {
        comment.add(lastmod.as_str())?;
    }
    if let Some(changefreq) = entry.changefreq {
        comment.add(changefreq.name())?;
    }
    if let Some(priority) = entry.priority {
        comment.start_word()?;
        serde_json::to_writer(&mut *comment.out, &priority)?;
    }
    if entry.kind == EntryKind::Sitemap {
        comment.add("(a sitemap)")?;
    }
    if entry.in_scope == Some(false) {
        comment.add("(out of scope)")?;
    }
    out.write_all(b"\n")
}

/// A comment at the end of a line. Its `#` is written with the first word.
struct Comment<'a, W> {
    out: &'a mut W,
    is_open: bool,
}

impl<W: Write> Comment<'_, W> {
    fn add(&mut self, word: &str) -> io::Result<()> {
        self.start_word()?;
        self.out.write_all(word.as_bytes())
    }

    fn start_word(&mut self) -> io::Result<()> {
        if !self.is_open {
            self.is_open = true;
            self.out.write_all(b"  #")?;
        }
        self.out.write_all(b" ")
    }
}
