//! `doorsign generate`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use doorsign::robots::MAX_FILE_BYTES;
use doorsign_lint::{Policy, generate, update_block};

use crate::{Outcome, options, output};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign generate --disallow /cart/ --refuse @ai-training --out robots.txt\n  \
    doorsign generate policy.toml --update robots.txt"
)]
pub struct Arguments {
    /// A TOML policy. Flags add to it
    policy: Option<PathBuf>,
    /// Close a path to all robots. Repeats
    #[arg(long, value_name = "PATH")]
    disallow: Vec<String>,
    /// Open a path within a closed one. Repeats
    #[arg(long, value_name = "PATH")]
    allow: Vec<String>,
    /// Close the whole site to a robot, or to a purpose such as @ai-training. Repeats
    #[arg(long, value_name = "ROBOT")]
    refuse: Vec<String>,
    /// Ask for this many seconds between requests
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds)]
    crawl_delay: Option<std::time::Duration>,
    /// Name a sitemap. Repeats
    #[arg(long = "sitemap", value_name = "URL")]
    sitemaps: Vec<String>,
    /// State an AI-use signal for search, ai-input or ai-training. Repeats
    #[arg(long = "signal", value_name = "USE=yes|no")]
    signals: Vec<String>,
    /// Name an RSL licence. Repeats
    #[arg(long = "license", value_name = "URL")]
    licenses: Vec<String>,
    /// Write this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Keep the result as a marked block in this file, and leave the rest of it alone
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    update: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    output::refuse_overwriting(
        arguments.out.as_deref().or(arguments.update.as_deref()),
        &arguments.policy,
    )?;
    let mut policy = match &arguments.policy {
        Some(path) => Policy::from_toml(&doorsign_files::read_text(path)?)
            .map_err(|cause| anyhow!("{}, {cause}", path.display()))?,
        None => Policy::default(),
    };
    policy.disallow.extend_from_slice(&arguments.disallow);
    policy.allow.extend_from_slice(&arguments.allow);
    policy.refuse.extend_from_slice(&arguments.refuse);
    policy.sitemaps.extend_from_slice(&arguments.sitemaps);
    policy.signals.extend_from_slice(&arguments.signals);
    policy.licenses.extend_from_slice(&arguments.licenses);
    policy.crawl_delay = arguments
        .crawl_delay
        .map(|delay| delay.as_secs_f64())
        .or(policy.crawl_delay);
    let written = match &arguments.update {
        Some(path) if path.exists() => {
            let existing = doorsign_files::read_raw_limited(path, MAX_FILE_BYTES)?;
            doorsign_files::check_robots_txt(&existing)
                .with_context(|| format!("cannot update {}", path.display()))?;
            update_block(&existing, &policy)
        }
        Some(_) => update_block(b"", &policy),
        None => generate(&policy),
    };
    output::deliver(
        &written.map_err(anyhow::Error::msg)?,
        arguments.update.as_deref().or(arguments.out.as_deref()),
    )?;
    Ok(Outcome::Fine)
}
