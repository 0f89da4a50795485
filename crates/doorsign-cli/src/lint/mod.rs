//! `doorsign lint`.

mod excerpt;
mod report;
mod sarif;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use doorsign::RobotsTxt;
use doorsign::date::Timestamp;
use doorsign::robots::MAX_FILE_BYTES;
use doorsign::sitemap::MAX_BYTES;
use doorsign::urls::is_site_address;
use doorsign_crawl::Source;
use doorsign_crawl::sitemaps::{Linting, SkipReason, Step, Walk, lint_served_robots};
use doorsign_files::{read_limited, read_raw_limited, write_atomically};
use doorsign_gate::{Error, Url};
use doorsign_lint::{
    Finding, Options, Safety, SitemapContext, is_sitemap, lint_robots, lint_sitemap,
};

use self::report::{Format, Report};
use crate::Outcome;
use crate::options::{self, NetworkOptions, as_url};
use crate::output::{self, count, differences};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign lint robots.txt sitemap.xml\n  doorsign lint https://example.com/\n  \
    doorsign lint --explain merged-groups"
)]
pub struct Arguments {
    /// robots.txt files and sitemaps. A site's address stands for its robots.txt
    #[arg(value_name = "FILE|URL", required_unless_present = "explain")]
    sources: Vec<String>,
    /// Make the changes that keep every verdict for every robot
    #[arg(long)]
    fix: bool,
    /// Also make the changes that follow the likely intent, and show what they change
    #[arg(long)]
    unsafe_fixes: bool,
    /// Turn these lints off
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Print what a lint means; `all` prints every one
    #[arg(long, value_name = "CODE", conflicts_with = "sources")]
    explain: Option<String>,
    /// The address at which a sitemap file is served, for its scope
    #[arg(long, value_parser = options::url)]
    url: Option<Url>,
    /// How to print the findings
    #[arg(long, short, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    network: NetworkOptions,
}

/// One file's findings, and its text for excerpts, if that is at hand.
struct Linted {
    name: String,
    text: Vec<u8>,
    findings: Vec<Finding>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    if let Some(code) = &arguments.explain {
        let text = if code == "all" {
            doorsign_lint::manual()
        } else {
            Options::find(code).map_err(anyhow::Error::msg)?.page()
        };
        output::print(text.as_bytes())?;
        return Ok(Outcome::Fine);
    }
    let options = Options::ignoring(&arguments.ignore).map_err(anyhow::Error::msg)?;
    let (mut report, mut outcome) = (Report::new(arguments.format)?, Outcome::Fine);
    for source in &arguments.sources {
        let linted = as_url(source).and_then(|url| match url {
            Some(url) => lint_url(&url, arguments, &options),
            None => lint_file(Path::new(source), arguments, &options).map(|linted| vec![linted]),
        });
        match linted {
            Ok(files) => files.iter().try_for_each(|file| report.add(file))?,
            Err(error) => {
                output::error(format_args!("{error:#}"));
                outcome = Outcome::Incomplete;
            }
        }
    }
    Ok(report.finish()?.max(outcome))
}

/// A name settles it where it can, since a broken file may look like anything.
fn is_robots_txt(name: &str, body: &[u8]) -> bool {
    let name = name
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(name)
        .to_ascii_lowercase();
    name.starts_with("robots")
        || !(is_sitemap(body) || name.contains("sitemap") || name.contains(".xml"))
}

fn lint_body(name: String, body: Vec<u8>, url: Option<Url>, options: &Options) -> Linted {
    if is_robots_txt(&name, &body) {
        return Linted {
            name,
            findings: lint_robots(&body, options),
            text: RobotsTxt::parse(&body).text().to_vec(),
        };
    }
    let mut context = SitemapContext::default();
    (context.url, context.now) = (url, Some(Timestamp::now()));
    let findings = lint_sitemap(&body, &context, options);
    Linted {
        name,
        findings,
        text: if body.contains(&0) { Vec::new() } else { body },
    }
}

fn lint_file(path: &Path, arguments: &Arguments, options: &Options) -> Result<Linted> {
    let name = doorsign_files::display_name(path);
    let mut body = match read_limited(path, MAX_BYTES) {
        Ok(body) => body,
        // The sitemap reader keeps what it can of a damaged gzip, and says where it broke.
        Err(_) if !is_robots_txt(&name, b"") && path.is_file() => {
            read_raw_limited(path, MAX_BYTES)?
        }
        Err(error) => return Err(error.into()),
    };
    if is_robots_txt(&name, &body) {
        doorsign_files::check_robots_txt(&body).with_context(|| format!("cannot read {name}"))?;
    }
    if (arguments.fix || arguments.unsafe_fixes) && is_robots_txt(&name, &body) {
        ensure!(
            path != Path::new("-") && read_raw_limited(path, MAX_BYTES)? == body,
            "{name} cannot be fixed in place; save it as a plain file first"
        );
        ensure!(
            body.len() <= MAX_FILE_BYTES,
            "{name} is longer than the limit of 4 MiB, so it is left as it is"
        );
        let fixed = doorsign_lint::fix(
            &body,
            if arguments.unsafe_fixes {
                Safety::Unsafe
            } else {
                Safety::Safe
            },
            options,
        );
        if fixed.body != body {
            write_atomically(path, &fixed.body)?;
            let made: Vec<_> = fixed
                .counts
                .iter()
                .map(|(code, made)| format!("{code} ({made})"))
                .collect();
            output::note(format_args!(
                "{name}: made {}: {}",
                count(fixed.counts.values().sum::<usize>(), "change"),
                made.join(", ")
            ));
            if arguments.unsafe_fixes {
                differences::of_fix(
                    &mut anstream::stderr(),
                    &RobotsTxt::parse(&body),
                    &RobotsTxt::parse(&fixed.body),
                )?;
            }
        }
        if fixed.left > 0 {
            output::warning(format_args!(
                "{name}: {} could not be made safely, or within the limit of work; see the findings below",
                count(fixed.left, "change")
            ));
        }
        body = fixed.body;
    }
    Ok(lint_body(name, body, arguments.url.clone(), options))
}

fn lint_url(url: &Url, arguments: &Arguments, options: &Options) -> Result<Vec<Linted>> {
    ensure!(
        !arguments.fix && !arguments.unsafe_fixes,
        "{url} cannot be fixed from here; save the file and fix that"
    );
    let network = arguments.network.connect([url])?;
    if is_site_address(url) {
        let robots = network.wait(network.gate.robots(url));
        if let Err(error) = &robots.status {
            return Err(options::Network::failure(&robots.url)(error.clone()));
        }
        let mut linted = lint_body(
            robots.url.to_string(),
            robots.file().body().to_vec(),
            None,
            options,
        );
        linted
            .findings
            .splice(..0, lint_served_robots(&robots, options));
        return Ok(vec![linted]);
    }
    if url.path().ends_with(".txt") {
        return Ok(vec![lint_body(
            url.to_string(),
            network.download(url, MAX_BYTES)?,
            Some(url.clone()),
            options,
        )]);
    }
    let source = Source::Web(network.gate.clone());
    let (mut walk, mut linting) = (Walk::new(source.clone()), Linting::new(options.clone()));
    network.wait(async {
        walk.add(url).await;
        while let Some(step) = walk.next().await {
            if let Step::Skipped(sitemap, SkipReason::Fetch(failure @ Error::Local(_))) = step {
                return Err(options::Network::failure(&sitemap)(failure));
            }
            linting.add(step, &source).await;
        }
        Ok(())
    })?;
    Ok(linting
        .finish()
        .into_iter()
        .map(|(url, findings)| Linted {
            name: url.into(),
            text: Vec::new(),
            findings,
        })
        .collect())
}
