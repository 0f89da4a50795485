//! `doorsign check`: may this robot fetch this URL?

mod questions;
mod report;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, bail};
use doorsign::RobotsOutcome;
use doorsign::assess::{RulesCache, SiteSigns};
use doorsign::usage::TdmFile;
use doorsign_files::table::Table;
use doorsign_gate::{Url, parse_url};
use futures_util::{StreamExt, stream};

use self::questions::{Question, Reader};
use self::report::Report;
use crate::options::{AgentOptions, Network, NetworkOptions, TableOptions};
use crate::output::{FormatOption, Notes};
use crate::robots_source::Caveat;
use crate::{Outcome, robots_source, usage};

const SITES_AT_ONCE: usize = 32;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign check https://example.com/shop/ --agent Googlebot --agent GPTBot\n  \
    doorsign check --robots robots.txt --urls expectations.csv"
)]
pub struct Arguments {
    /// URLs; with --robots, bare paths too. `-` reads a list from standard input
    #[arg(value_name = "URL|PATH", required_unless_present = "urls")]
    targets: Vec<String>,
    /// A list of URLs: plain lines, CSV or JSON lines. With `agent` and `expect` columns it is a test
    #[arg(long, value_name = "FILE")]
    urls: Option<PathBuf>,
    #[command(flatten)]
    table: TableOptions,
    /// Judge by this robots.txt instead of each site's live one
    #[arg(long, short, value_name = "FILE|URL")]
    robots: Option<String>,
    /// Also apply this TDMRep file to the AI-use answers
    #[arg(long, value_name = "FILE|URL")]
    tdmrep: Option<String>,
    #[command(flatten)]
    agents: AgentOptions,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    network: NetworkOptions,
}

/// Where the signs come from.
enum Sites {
    /// One robots.txt that the user named, for every URL.
    Given(RulesCache),
    Live(Box<LiveSites>),
}

/// Each URL's own site.
struct LiveSites {
    network: Network,
    tdm_file: Option<TdmFile>,
    notes: Notes,
    /// A long list comes back to a site many times, and its caveat is printed once.
    printed_caveats: hashlink::LruCache<String, ()>,
}

fn site(robots_txt: RobotsOutcome, tdm_file: Option<&TdmFile>) -> RulesCache {
    let signs = SiteSigns::new(robots_txt);
    RulesCache::new(match tdm_file {
        Some(tdm_file) => signs.with_tdm_file(tdm_file.clone()),
        None => signs,
    })
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (piped, targets): (Vec<_>, Vec<_>) =
        arguments.targets.iter().partition(|target| *target == "-");
    let lists: Vec<PathBuf> = piped
        .into_iter()
        .map(PathBuf::from)
        .take(1)
        .chain(arguments.urls.clone())
        .collect();
    if arguments.robots.as_deref() == Some("-") && lists.iter().any(|list| list.as_os_str() == "-")
    {
        bail!("standard input can hold the robots.txt or the URLs, not both");
    }
    let tables: Result<Vec<Table>, _> = lists
        .iter()
        .map(|list| arguments.table.open(list))
        .collect();
    let (tables, mut reader) = (
        tables?,
        Reader::new(&arguments.agents, arguments.robots.is_some())?,
    );
    let tdm_file = usage::load_tdm_file(arguments.tdmrep.as_deref(), &arguments.network)?;
    let mut sites = match &arguments.robots {
        Some(source) => Sites::Given(site(
            robots_source::load(source, &arguments.network)?,
            tdm_file.as_ref(),
        )),
        None => {
            let named: Vec<Url> = targets
                .iter()
                .filter_map(|target| parse_url(target).ok())
                .collect();
            Sites::Live(Box::new(LiveSites {
                network: arguments.network.connect(&named)?,
                tdm_file,
                notes: Notes::default(),
                printed_caveats: hashlink::LruCache::new(10_000),
            }))
        }
    };
    let is_test = tables
        .iter()
        .any(|table| questions::is_test(table.layout()));
    tables
        .iter()
        .for_each(|table| questions::tell_surprises(table, &arguments.agents));
    let mut report = Report::new(arguments.output.format, reader.default_agents(), is_test)?;
    sites.answer(&reader.of_arguments(&targets), &mut report)?;
    for mut table in tables {
        let rows_before = report.answers() + reader.bad_rows.count;
        while let Some(block) = table.next_block()? {
            sites.answer(&reader.of_block(&block, &table), &mut report)?;
        }
        // A release test whose file came out empty has no header to show that it is one, and must not pass.
        if report.answers() + reader.bad_rows.count == rows_before {
            bail!(
                "{} has no rows, so nothing in it was checked; give at least one URL",
                table.name()
            );
        }
    }
    Ok(report.finish()?.max(reader.bad_rows.outcome()))
}

impl Sites {
    fn answer(&mut self, questions: &[Question], report: &mut Report) -> Result<()> {
        match self {
            Self::Given(site) => {
                for question in questions {
                    report.add(question, site)?;
                }
            }
            Self::Live(sites) => {
                for batch in questions.chunks(8 * SITES_AT_ONCE) {
                    sites.answer(batch, report)?;
                }
            }
        }
        Ok(report.flush()?)
    }
}

impl LiveSites {
    fn answer(&mut self, questions: &[Question], report: &mut Report) -> Result<()> {
        let roots: HashSet<&Url> = questions
            .iter()
            .filter_map(|question| question.site.as_deref())
            .collect();
        let gate = &self.network.gate;
        let fetches = stream::iter(roots).map(async |root| (root, gate.robots(root).await));
        let fetched: Vec<_> = self
            .network
            .wait(fetches.buffer_unordered(SITES_AT_ONCE).collect());

        let mut sites = HashMap::new();
        for (root, robots) in fetched {
            if let Some(caveat) = Caveat::of_fetched(robots.url.as_str(), &robots)
                && self
                    .printed_caveats
                    .insert(caveat.message.clone(), ())
                    .is_none()
            {
                self.notes.tell(caveat.tell, caveat.message);
            }
            if robots.has_failed_locally() {
                report.mark_incomplete();
            }
            sites.insert(root, site(robots.outcome.clone(), self.tdm_file.as_ref()));
        }
        // A URL past the length limit is refused before its site is asked.
        let mut not_asked = site(RobotsOutcome::NoAnswer, None);
        for question in questions {
            let site = question
                .site
                .as_deref()
                .and_then(|root| sites.get_mut(root));
            report.add(question, site.unwrap_or(&mut not_asked))?;
        }
        Ok(())
    }
}
