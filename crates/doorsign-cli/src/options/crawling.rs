//! The options that `crawl` and `audit` share, and the source that they describe.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use doorsign::Agent;
use doorsign_crawl::{Folder, Options, Source};
use doorsign_gate::Url;

use super::{NetworkOptions, as_url};

#[derive(clap::Args)]
#[command(next_help_heading = "Crawling")]
pub struct CrawlOptions {
    /// Store the crawl in this SQLite file. The same command resumes it or, once it is finished, revisits it
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// The address at which a folder will be served [default: the origin of the sitemap in its robots.txt]
    #[arg(long, value_name = "URL", value_parser = super::url)]
    base: Option<Url>,
    /// The pause between requests to a host; never less than the site asks [default: 0.25, more if the site is slow]
    #[arg(long, value_name = "SECONDS", value_parser = super::seconds)]
    delay: Option<Duration>,
    /// How many requests to a host may be under way at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..))]
    per_host: u16,
    /// Stop after asking for this many URLs
    #[arg(long, value_name = "N")]
    max_pages: Option<u64>,
    /// Go at most this many links from a seed
    #[arg(long, value_name = "N")]
    max_depth: Option<u32>,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = super::seconds)]
    max_time: Option<Duration>,
    /// Park a host that asks for a longer wait than this
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = super::seconds)]
    max_wait: Duration,
    /// Also follow links to this origin. Repeats
    #[arg(long, value_name = "URL", value_parser = super::url)]
    also: Vec<Url>,
    /// Follow links to any origin
    #[arg(long)]
    all_origins: bool,
    /// For your own site: lift robots.txt and nofollow on the seeds' origins. 429 and 503 still pause the crawl
    #[arg(long)]
    ignore_robots: bool,
    /// Keep following links that look like a trap
    #[arg(long)]
    follow_traps: bool,
    #[command(flatten)]
    pub network: NetworkOptions,
}

impl CrawlOptions {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.database, options.other_origins) = (self.db.clone(), self.also.clone());
        (options.max_pages, options.max_depth, options.max_time) =
            (self.max_pages, self.max_depth, self.max_time);
        (
            options.all_origins,
            options.ignore_robots,
            options.follow_traps,
        ) = (self.all_origins, self.ignore_robots, self.follow_traps);
        options
    }

    /// `own_name` is the robot that crawls, if it is not the one that the User-Agent names.
    pub fn source(&self, seeds: &[String], own_name: Option<&str>) -> Result<(Source, Vec<Url>)> {
        let mut network = self.network.clone();
        network.user_agent = network.user_agent.or(own_name.map(str::to_owned));
        let sent = network
            .user_agent
            .as_deref()
            .unwrap_or(doorsign_gate::USER_AGENT);
        let agent = Agent::new(own_name.unwrap_or(sent));
        ensure!(
            sent.to_lowercase().contains(&agent.name().to_lowercase()) || Agent::new(sent) == agent,
            "the crawl would obey the rules for {agent} under another robot's name; put {agent} in --user-agent, or drop one of the two"
        );
        let mut urls = Vec::new();
        for seed in seeds {
            match as_url(seed)? {
                Some(url) => urls.push(url),
                None if seeds.len() == 1 && Path::new(seed).is_dir() => {
                    let folder = Folder::open(Path::new(seed), self.base.as_ref(), agent)?;
                    let base = folder.base().clone();
                    return Ok((Source::Folder(Arc::new(folder)), vec![base]));
                }
                None => bail!(
                    "{seed} is not a URL that starts with http:// or https://, nor a folder given on its own"
                ),
            }
        }
        ensure!(self.base.is_none(), "--base is for a folder");
        let gate = network
            .gate(urls.iter().chain(&self.also))
            .agent(agent)
            .per_host(self.per_host.into())
            .max_wait(self.max_wait);
        Ok((
            Source::Web(
                self.delay
                    .into_iter()
                    .fold(gate, |gate, delay| gate.delay(delay))
                    .build()?,
            ),
            urls,
        ))
    }
}
