//! `doorsign check`: may this robot fetch this URL?

mod questions;
mod report;
mod site;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use doorsign_files::table::Table;
use doorsign_gate::{Url, parse_url};
use futures_util::{StreamExt, stream};

use self::questions::{Question, Reader};
use self::report::Report;
use self::site::Site;
use crate::options::{AgentOptions, Network, NetworkOptions, TableOptions};
use crate::output::{FormatOption, Notes};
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

enum Sites {
    Given(Box<Site>),
    Live(Network, Notes, hashlink::LruCache<String, ()>),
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
    let mut sites = match &arguments.robots {
        Some(source) => {
            let robots = robots_source::load(source, &arguments.network)?;
            robots_source::caveat(source, &robots)
                .into_iter()
                .for_each(|(tell, caveat)| tell(caveat));
            Sites::Given(Box::new(Site::new(robots)))
        }
        None => {
            let named: Vec<Url> = targets
                .iter()
                .filter_map(|target| parse_url(target).ok())
                .collect();
            Sites::Live(
                arguments.network.connect(&named)?,
                Notes::default(),
                hashlink::LruCache::new(10_000),
            )
        }
    };
    let is_test = tables
        .iter()
        .any(|table| questions::is_test(table.layout()));
    tables
        .iter()
        .for_each(|table| questions::tell_surprises(table, &arguments.agents));
    let tdm = usage::load_tdm_file(arguments.tdmrep.as_deref(), &arguments.network)?;
    let mut report = Report::new(
        arguments.output.format,
        reader.default_agents(),
        is_test,
        tdm,
    )?;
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
            Self::Given(site) => questions
                .iter()
                .try_for_each(|question| report.add(question, site))?,
            Self::Live(network, notes, told) => {
                for questions in questions.chunks(8 * SITES_AT_ONCE) {
                    let origins: HashMap<&str, &Url> = questions
                        .iter()
                        .filter_map(|question| question.site.as_deref())
                        .map(|url| (url.as_str(), url))
                        .collect();
                    let gate = &network.gate;
                    let fetches = stream::iter(origins)
                        .map(|(origin, url)| async move { (origin, gate.robots(url).await) });
                    let mut sites = HashMap::new();
                    for (origin, robots) in
                        network.wait(fetches.buffer_unordered(SITES_AT_ONCE).collect::<Vec<_>>())
                    {
                        if let Some((how, caveat)) =
                            robots_source::caveat(robots.url.as_str(), &robots)
                            && told.insert(caveat.clone(), ()).is_none()
                        {
                            notes.tell(how, caveat);
                        }
                        if robots.has_failed_locally() {
                            report.mark_incomplete();
                        }
                        sites.insert(Some(origin), Site::new(robots));
                    }
                    for question in questions {
                        let origin = question.site.as_deref().map(Url::as_str);
                        report.add(
                            question,
                            sites.entry(origin).or_insert_with(Site::without_rules),
                        )?;
                    }
                }
            }
        }
        Ok(report.flush()?)
    }
}
