//! `doorsign page`: may this page be indexed, followed and used?

mod load;
mod report;

use anyhow::{Context, Result};
use doorsign::assess::PageReport;
use doorsign::date::Timestamp;
use doorsign::urls::Url;

use crate::Outcome;
use crate::options::{self, AgentOptions, NetworkOptions};
use crate::output::{self, FormatOption, Rows};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign page https://example.com/shop/ --agent Googlebot\n  \
    doorsign page index.html --url https://example.com/ --header 'X-Robots-Tag: noarchive'"
)]
pub struct Arguments {
    /// The page. Reading a file makes no request
    #[arg(value_name = "FILE|URL")]
    page: String,
    /// The address at which a file will be served, against which its links are resolved
    #[arg(long, value_parser = options::url)]
    url: Option<Url>,
    /// A response header to judge the page with. Repeats
    #[arg(long = "header", value_name = "'NAME: VALUE'", value_parser = parse_header)]
    headers: Vec<(String, String)>,
    /// Also judge by this robots.txt; for a URL, instead of the live one
    #[arg(long, short, value_name = "FILE|URL")]
    robots: Option<String>,
    /// Apply this TDMRep file; for a URL, instead of the site's own
    #[arg(long, value_name = "FILE|URL")]
    tdmrep: Option<String>,
    /// In text, list the links that may be followed instead of counting them
    #[arg(long)]
    links: bool,
    #[command(flatten)]
    agents: AgentOptions,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    network: NetworkOptions,
}

fn parse_header(text: &str) -> Result<(String, String)> {
    let (name, value) = text
        .split_once(':')
        .context("it has no colon; give a name, a colon and a value")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let robots = arguments.agents.or_named(["*"])?;
    let loaded = load::load(arguments)?;
    let url = loaded.url.as_str();
    let page = loaded.page.as_ref();
    if page.is_some_and(|page| page.cut) {
        output::warning("the page is longer than the limit of 16 MiB; the rest is not read");
    }
    let site = loaded.site_signs();
    let page_signs = page.map(|page| &page.signs);

    let mut rows = Rows::of(arguments.output.format, &PageReport::default())?;
    let mut is_restricted = false;
    for robot in &robots {
        let rules = site.for_robot(&robot.agent);
        let assessment = rules.assess(url, page_signs, Some(Timestamp::now()));
        is_restricted |= !assessment.is_open();
        let report = PageReport::new(url, &robot.typed, page, &assessment);
        if rows.is_text() {
            let text = report::TextReport {
                robot: &robot.agent,
                assessment: &assessment,
                report: &report,
                page,
                lists_links: arguments.links,
            };
            text.print(&mut rows.out)?;
        } else {
            rows.push(&report)?;
        }
    }
    rows.finish()?;
    Ok(Outcome::found_if(is_restricted))
}
