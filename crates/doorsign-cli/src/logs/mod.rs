//! `doorsign logs`.

mod report;

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use doorsign::date::Date;
use doorsign_logs::{Analysis, IpList, Settings, Verdicts, Verifier};

use crate::options::{CatalogueOption, NetworkOptions, as_url};
use crate::output::{self, FormatOption, Progress};
use crate::{Outcome, html, robots_source};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign logs access.log access.log.1.gz --robots robots.txt\n  \
    doorsign logs access.log --verify --html robots.html"
)]
pub struct Arguments {
    /// Access or error logs, in any order, plain or compressed
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Judge each robot's requests by this robots.txt, or by a draft
    #[arg(long, short, value_name = "FILE|URL")]
    robots: Option<String>,
    /// Count this site only, in a log of several
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// Count from this day or moment on; UTC unless it has a zone
    #[arg(long, value_name = "DATE", value_parser = since)]
    since: Option<i64>,
    /// Count up to this day or moment, inclusive
    #[arg(long, value_name = "DATE", value_parser = until)]
    until: Option<i64>,
    /// Tell genuine robots from impostors, by DNS or by IP lists
    #[arg(long)]
    verify: bool,
    /// With --verify, use a saved IP list for a robot instead of DNS. Repeats
    #[arg(long, value_name = "ROBOT=FILE", requires = "verify")]
    ip_list: Vec<String>,
    /// With --verify, fetch the lists that operators publish
    #[arg(long, requires = "verify")]
    fetch_ip_lists: bool,
    /// With --verify, ask this DNS server instead of the system's
    #[arg(long, value_name = "ADDRESS:PORT", requires = "verify")]
    dns: Option<SocketAddr>,
    /// Also write a report with charts as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    catalogue: CatalogueOption,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    network: NetworkOptions,
}

const DATE_ADVICE: &str = "give a date such as 2027-01-31 or 2027-01-31T08:30:00Z";

fn since(text: &str) -> Result<i64, &'static str> {
    Ok(Date::parse(text)
        .filter(|date| date.last_moment().is_some())
        .ok_or(DATE_ADVICE)?
        .timestamp()
        .as_second())
}

fn until(text: &str) -> Result<i64, &'static str> {
    Ok(Date::parse(text)
        .and_then(|date| date.last_moment())
        .ok_or(DATE_ADVICE)?
        .as_second())
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    ensure!(
        arguments
            .since
            .zip(arguments.until)
            .is_none_or(|(since, until)| since <= until),
        "--since is later than --until"
    );
    let page = arguments.html.as_deref().map(html::create).transpose()?;
    let mut settings = Settings::default();
    settings.catalogue = arguments.catalogue.load()?;
    (settings.since, settings.until, settings.by_address) =
        (arguments.since, arguments.until, arguments.verify);
    settings.host.clone_from(&arguments.host);
    if let Some(source) = &arguments.robots {
        ensure!(
            source != "-" || arguments.files.iter().all(|file| file.as_os_str() != "-"),
            "standard input can hold the robots.txt or a log, not both"
        );
        settings.robots = Some(
            robots_source::load_known(source, &arguments.network)?
                .file()
                .clone(),
        );
        settings.host = settings
            .host
            .or(as_url(source)?.and_then(|url| url.domain().map(str::to_owned)));
    }
    let mut verifier = saved_lists(arguments, &settings)?;
    let (progress, lines_read) = Progress::counting("{spinner} {human_pos} lines", u64::MAX);
    let analysis = Analysis::read(&arguments.files, &settings, &lines_read)?;
    let verdicts = if arguments.verify {
        verify(arguments, &analysis, &mut verifier)?
    } else {
        Verdicts::new()
    };
    drop(progress);
    let report = analysis.report(&verdicts);
    report.remarks.iter().for_each(output::warning);
    let asked = report::Asked {
        rules: settings.robots.is_some(),
        verify: arguments.verify,
    };
    page.map(|page| html::write(page, html::LOGS, &(&report, asked.rules, asked.verify)))
        .transpose()?;
    report::print(arguments.output.format, &report, asked)?;
    Ok(Outcome::Fine)
}

fn saved_lists(arguments: &Arguments, settings: &Settings) -> Result<Verifier> {
    let mut verifier = Verifier::default();
    verifier.dns = arguments.dns;
    for pair in &arguments.ip_list {
        let (name, file) = pair
            .split_once('=')
            .context("--ip-list takes a robot, = and a file, such as Googlebot=ranges.json")?;
        let robot = settings
            .catalogue
            .find(name)
            .with_context(|| format!("{name} is not in the catalogue; add it with --catalogue"))?;
        let list = IpList::parse(&doorsign_files::read_text(file.as_ref())?)
            .with_context(|| format!("{file} holds no IP ranges"))?;
        let shares_list = |other: &&doorsign::agent::Robot| {
            other.name == robot.name || robot.ip_list.is_some() && other.ip_list == robot.ip_list
        };
        verifier.lists.extend(
            settings
                .catalogue
                .robots()
                .iter()
                .filter(shares_list)
                .map(|other| (other.name.clone(), list.clone())),
        );
    }
    Ok(verifier)
}

fn verify(arguments: &Arguments, analysis: &Analysis, verifier: &mut Verifier) -> Result<Verdicts> {
    let (network, claims) = (arguments.network.connect([])?, analysis.claims());
    let mut fetched = std::collections::HashMap::new();
    for (robot, address) in claims
        .iter()
        .filter_map(|(robot, _)| Some((robot, robot.ip_list.as_ref()?)))
    {
        if verifier.lists.contains_key(&robot.name) {
            continue;
        }
        if !arguments.fetch_ip_lists {
            robot.hosts.is_empty().then(|| {
                output::note(format_args!(
                    "{} can be verified only by its IP list; --fetch-ip-lists fetches that",
                    robot.name
                ))
            });
            continue;
        }
        let fetch = || {
            IpList::parse(&String::from_utf8_lossy(
                &network.download(&address.parse()?, 16 << 20)?,
            ))
            .with_context(|| format!("{address} holds no IP ranges"))
        };
        let list = fetched
            .entry(address)
            .or_insert_with(|| fetch().map_err(output::warning).ok());
        verifier
            .lists
            .extend(list.clone().map(|list| (robot.name.clone(), list)));
    }
    Ok(network.wait(verifier.verify(&claims)))
}
