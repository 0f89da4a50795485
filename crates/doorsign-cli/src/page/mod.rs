//! `doorsign page`: may this page be indexed, followed and used?

mod report;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use doorsign::RobotsOutcome;
use doorsign::assess::{PageReport, SiteSigns};
use doorsign::date::Timestamp;
use doorsign::page::{MAX_PAGE_BYTES, Page, Parts};
use doorsign::usage::TdmFile;
use doorsign_gate::{Error, Url};

use crate::options::{self, AgentOptions, Network, NetworkOptions, as_url};
use crate::output::{self, FormatOption, Rows};
use crate::{Outcome, robots_source, usage};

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
    #[arg(long = "header", value_name = "'NAME: VALUE'", value_parser = header)]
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

fn header(text: &str) -> Result<(String, String), &'static str> {
    text.split_once(':')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("give a name, a colon and a value")
}

/// Everything that was read.
struct Signs {
    url: Url,
    /// `None` if the gate refused it.
    page: Option<Page>,
    robots: Option<RobotsOutcome>,
    tdm: TdmFile,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let agents = arguments.agents.or_named(["*"])?;
    let mut signs = match as_url(&arguments.page)? {
        Some(url) => fetch(arguments, &url)?,
        None => read(arguments)?,
    };
    if let Some(source) = &arguments.robots {
        signs.robots = Some(robots_source::load(source, &arguments.network)?);
    }
    if let Some(tdm_file) = usage::load_tdm_file(arguments.tdmrep.as_deref(), &arguments.network)? {
        signs.tdm = tdm_file;
    }
    if signs.page.as_ref().is_some_and(|page| page.cut) {
        output::warning("the page is longer than the limit of 16 MiB; the rest is not read");
    }
    let site = signs
        .robots
        .map(SiteSigns::new)
        .unwrap_or_default()
        .with_tdm_file(signs.tdm);
    let url = signs.url.as_str();
    let page = signs.page.as_ref();
    let mut rows = Rows::of(arguments.output.format, &PageReport::default())?;
    let mut outcome = Outcome::Fine;
    for named in &agents {
        let rules = site.for_robot(&named.agent);
        let assessment = rules.assess(url, page.map(|page| &page.signs), Some(Timestamp::now()));
        outcome = outcome.max(Outcome::found_if(!assessment.is_open()));
        let report = PageReport::new(url, &named.typed, page, &assessment);
        if rows.is_text() {
            report::text(
                &mut rows.out,
                &report,
                &assessment,
                page,
                named,
                arguments.links,
            )?;
        } else {
            rows.push(&report)?;
        }
    }
    rows.finish()?;
    Ok(outcome)
}

fn read(arguments: &Arguments) -> Result<Signs> {
    let path = Path::new(&arguments.page);
    let body = doorsign_files::read_limited(path, MAX_PAGE_BYTES)?;
    // A robots.txt stands at its site's root, which tells a page below it its path.
    let root = arguments
        .robots
        .as_ref()
        .and_then(|robots| Some(std::path::absolute(robots).ok()?.parent()?.to_owned()));
    let whole = std::path::absolute(path)?;
    let within = root.as_ref().and_then(|root| whole.strip_prefix(root).ok());
    if arguments.robots.is_some() && arguments.url.is_none() && within.is_none() {
        output::warning(
            "robots.txt is applied to the file's own path; give the page's address with --url",
        );
    }
    let as_file = || {
        Url::from_file_path(within.map_or(whole.clone(), |within| Path::new("/").join(within))).ok()
    };
    let url = arguments
        .url
        .clone()
        .or_else(as_file)
        .context("give the page's address with --url")?;
    ensure!(
        !matches!(body[..], [b'<', 0, ..] | [0, b'<', ..]),
        "{} is UTF-16 with no byte order mark, which robots cannot read; save it as UTF-8",
        arguments.page
    );
    // A server would choose the markup's syntax by the file's name. A header from the user comes later, and wins.
    let mut headers = Vec::new();
    let media_type = doorsign_files::media_type(path);
    if matches!(media_type, "text/html" | "application/xhtml+xml") {
        headers.push(("Content-Type".to_owned(), media_type.to_owned()));
    }
    headers.extend_from_slice(&arguments.headers);
    let page = Page::read(&url, headers, &body, Parts::LINKS);
    Ok(Signs {
        url,
        page: Some(page),
        robots: None,
        tdm: TdmFile::default(),
    })
}

fn fetch(arguments: &Arguments, url: &Url) -> Result<Signs> {
    ensure!(
        arguments.url.is_none(),
        "--url is for a page that is read from a file"
    );
    let network = arguments.network.connect([url])?;
    let robots = |url| Some(network.wait(network.gate.robots(url)).outcome.clone());
    let mut last = url.clone();
    let response = match network.wait(
        network
            .gate
            .get(url)
            .follow_redirects_noting(|target| last = target.clone()),
    ) {
        Err(refusal @ (Error::Disallowed(_) | Error::Unreachable(_))) => {
            output::warning(format_args!(
                "{last} was not fetched as {}: {refusal}",
                network.gate.agent()
            ));
            return Ok(Signs {
                robots: robots(&last),
                url: last.clone(),
                page: None,
                tdm: TdmFile::default(),
            });
        }
        result => result.map_err(Network::failure(url))?,
    };
    let (url, mut headers) = (response.url().clone(), response.header_pairs());
    ensure!(
        (200..300).contains(&response.status()),
        "cannot fetch {url}: HTTP {}",
        response.status()
    );
    headers.extend(arguments.headers.iter().cloned());
    let mut page = Page::read(&url, headers.clone(), b"", Parts::LINKS);
    if page.is_html {
        let body = network
            .wait(response.body(MAX_PAGE_BYTES + 1))
            .map_err(Network::failure(&url))?;
        page = Page::read(&url, headers, &body.bytes, Parts::LINKS);
    } else {
        drop(response);
    }
    // Most sites have no such file, and many answer any address with a page.
    let own_file = || {
        TdmFile::parse(&network.download(&url.join(TdmFile::PATH)?, TdmFile::MAX_BYTES)?)
            .map_err(|cause| anyhow!(cause))
    };
    let tdm = arguments
        .tdmrep
        .is_none()
        .then(own_file)
        .and_then(Result::ok)
        .unwrap_or_default();
    Ok(Signs {
        robots: robots(&page.url),
        url,
        page: Some(page),
        tdm,
    })
}
