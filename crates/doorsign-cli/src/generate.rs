//! `doorsign generate`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use doorsign::robots::MAX_FILE_BYTES;
use doorsign_lint::{Policy, Written, generate, update_block};

use crate::{Outcome, options, output};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign generate --disallow /cart/ --refuse @ai-training --out robots.txt\n  \
    doorsign generate policy.toml --update robots.txt"
)]
pub struct Arguments {
    /// A policy file in TOML. The options add to it
    policy: Option<PathBuf>,
    /// Block a path for all robots. Can be repeated
    #[arg(long, value_name = "PATH")]
    disallow: Vec<String>,
    /// Allow a path inside a blocked one. Can be repeated
    #[arg(long, value_name = "PATH")]
    allow: Vec<String>,
    /// Block the whole site for a robot, or for a purpose such as @ai-training. Can be repeated
    #[arg(long, value_name = "ROBOT")]
    refuse: Vec<String>,
    /// Ask for this many seconds between requests
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds)]
    crawl_delay: Option<Duration>,
    /// List a sitemap. Can be repeated
    #[arg(long = "sitemap", value_name = "URL")]
    sitemaps: Vec<String>,
    /// Say whether content may be used for search, ai-input or ai-training. Can be repeated
    #[arg(long = "signal", value_name = "USE=yes|no")]
    signals: Vec<String>,
    /// Link to an RSL licence. Can be repeated
    #[arg(long = "license", value_name = "URL")]
    licenses: Vec<String>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Keep the result as a marked block in this file, and leave the rest of it alone
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    update: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let destination = arguments.update.as_deref().or(arguments.out.as_deref());
    output::refuse_overwriting(destination, &arguments.policy)?;
    let policy = policy(arguments)?;
    // The library's messages are complete, so the errors that caused them are not printed as well.
    let written = match &arguments.update {
        Some(path) => update_file(path, &policy)?,
        None => generate(&policy).map_err(|error| anyhow!("{error}"))?,
    };
    output::deliver(&written, destination)?;
    Ok(Outcome::Fine)
}

/// The policy file, if there is one, with the options added to it.
fn policy(arguments: &Arguments) -> Result<Policy> {
    let from_file = match &arguments.policy {
        Some(path) => read_policy(path)?,
        None => Policy::default(),
    };
    let mut policy = from_file
        .with_disallowed(&arguments.disallow)
        .with_allowed(&arguments.allow)
        .with_refused(&arguments.refuse)
        .with_sitemaps(&arguments.sitemaps)
        .with_signals(&arguments.signals)
        .with_licenses(&arguments.licenses);
    if let Some(delay) = arguments.crawl_delay {
        policy = policy.with_crawl_delay(delay.as_secs_f64());
    }
    Ok(policy)
}

fn read_policy(path: &Path) -> Result<Policy> {
    let text = doorsign_files::read_text(path)?;
    Policy::from_toml(&text).map_err(|error| anyhow!("{}, {error}", path.display()))
}

fn update_file(path: &Path, policy: &Policy) -> Result<Written> {
    let mut existing = Vec::new();
    if path.exists() {
        existing = doorsign_files::read_raw_limited(path, MAX_FILE_BYTES)?;
        doorsign_files::check_robots_txt(&existing)
            .with_context(|| format!("cannot update {}", path.display()))?;
    }
    update_block(&existing, policy).map_err(|error| anyhow!("{error}"))
}
