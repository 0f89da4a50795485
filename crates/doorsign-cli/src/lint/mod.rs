//! `doorsign lint`.

mod excerpt;
mod github;
mod live;
mod local;
mod printer;
mod sarif;

use std::path::Path;

use anyhow::Result;
use doorsign::RobotsTxt;
use doorsign::date::Timestamp;
use doorsign_gate::Url;
use doorsign_lint::{
    FileKind, Finding, Lint, Options, Safety, SitemapContext, lint_robots, lint_sitemap,
};

use self::printer::{FindingPrinter, Format};
use crate::options::{self, NetworkOptions, as_url};
use crate::{Outcome, output};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign lint robots.txt sitemap.xml\n  doorsign lint https://example.com/\n  \
    doorsign lint --explain merged-groups"
)]
pub struct Arguments {
    /// The robots.txt files and sitemaps to check. A site's address means its robots.txt
    #[arg(value_name = "FILE|URL", required_unless_present = "explain")]
    sources: Vec<String>,
    /// Make the fixes that change no verdict for any robot
    #[arg(long)]
    fix: bool,
    /// Also make the fixes that guess what was meant, and show which verdicts they change
    #[arg(long)]
    unsafe_fixes: bool,
    /// Turn these lints off
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Explain a lint; `all` explains every one
    #[arg(long, value_name = "CODE", conflicts_with = "sources")]
    explain: Option<String>,
    /// The address at which a sitemap file is served, which decides the URLs that it may list
    #[arg(long, value_parser = options::url)]
    url: Option<Url>,
    /// How to print the findings
    #[arg(long, short, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    network: NetworkOptions,
}

impl Arguments {
    /// The riskiest kind of fix that the user has asked for.
    fn riskiest_fix(&self) -> Option<Safety> {
        if self.unsafe_fixes {
            Some(Safety::Unsafe)
        } else if self.fix {
            Some(Safety::Safe)
        } else {
            None
        }
    }
}

struct FileFindings {
    /// The file's path or URL.
    name: String,
    /// The text to quote in excerpts. It is empty if the text is not available.
    text: Vec<u8>,
    findings: Vec<Finding>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    if let Some(code) = &arguments.explain {
        explain(code)?;
        return Ok(Outcome::Fine);
    }
    let options = Options::ignoring(&arguments.ignore)?;
    let mut printer = FindingPrinter::new(arguments.format)?;
    let mut outcome = Outcome::Fine;
    for source in &arguments.sources {
        match lint_source(source, arguments, &options) {
            Ok(files) => {
                for file in &files {
                    printer.print(file)?;
                }
            }
            // One unreadable file does not hide the findings on the others.
            Err(error) => {
                output::error(format_args!("{error:#}"));
                outcome = Outcome::Incomplete;
            }
        }
    }
    let counts = printer.finish()?;
    Ok(outcome.max(Outcome::found_if(counts.has_failures())))
}

fn explain(code: &str) -> Result<()> {
    let text = if code == "all" {
        doorsign_lint::manual()
    } else {
        Lint::find(code)?.page()
    };
    Ok(output::print(text.as_bytes())?)
}

/// One source can give several files, because a sitemap index leads to others.
fn lint_source(
    source: &str,
    arguments: &Arguments,
    options: &Options,
) -> Result<Vec<FileFindings>> {
    match as_url(source)? {
        Some(url) => live::lint_url(&url, arguments, options),
        None => Ok(vec![local::lint_file(
            Path::new(source),
            arguments,
            options,
        )?]),
    }
}

/// `url` is the address at which the file is served, if that is known.
fn lint_body(name: String, body: Vec<u8>, url: Option<Url>, options: &Options) -> FileFindings {
    match FileKind::of(&name, &body) {
        FileKind::RobotsTxt => FileFindings {
            name,
            text: RobotsTxt::parse(&body).text().to_vec(),
            findings: lint_robots(&body, options),
        },
        FileKind::Sitemap => {
            let mut context = SitemapContext::default().with_now(Timestamp::now());
            context.url = url;
            let findings = lint_sitemap(&body, &context, options);
            // A zero byte means UTF-16 or compressed data, which cannot be quoted as it is.
            let text = if body.contains(&0) { Vec::new() } else { body };
            FileFindings {
                name,
                text,
                findings,
            }
        }
    }
}
