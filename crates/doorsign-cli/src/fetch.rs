//! `doorsign fetch`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail, ensure};
use doorsign::urls::{origin_of, root_of};
use doorsign_bulk::{Fetch, Fetched};
use hashlink::LinkedHashSet;

use crate::Outcome;
use crate::options::{Network, NetworkOptions, TableOptions};
use crate::output::{self, Notes, Progress, count};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  doorsign fetch urls.csv.gz --out robots.warc.gz")]
pub struct Arguments {
    /// A list or table of URLs: lines, CSV or JSON lines, plain, gzip or zstd. - is standard input
    urls: PathBuf,
    /// The WARC file to write, or to add to. After an interruption, the same command resumes
    #[arg(long, short, value_name = "FILE.warc.gz")]
    out: PathBuf,
    #[command(flatten)]
    table: TableOptions,
    /// The most requests under way at once
    #[arg(long, value_name = "N", default_value = "200", value_parser = clap::value_parser!(u16).range(1..))]
    concurrency: u16,
    /// The most requests under way on any one IP address
    #[arg(long, value_name = "N", default_value = "4", value_parser = clap::value_parser!(u16).range(1..))]
    per_address: u16,
    #[command(flatten)]
    network: NetworkOptions,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (origins, mut notes) = (origins(arguments)?, Notes::default());
    let gate = arguments
        .network
        .gate([])
        .limit_robots_txt_requests(arguments.concurrency.into(), arguments.per_address.into());
    let network = Network::new(gate)?;
    let fetch = Fetch::open(&arguments.out, |damage| notes.tell(output::warning, damage))?;
    let (known, due): (Vec<_>, Vec<_>) = origins.into_iter().partition(|origin| fetch.has(origin));

    let (progress, done) = Progress::counting("{bar:30} {pos}/{len} origins", due.len() as u64);
    let mut tally = BTreeMap::<Fetched, u64>::new();
    network.wait(fetch.run(&network.gate, &due, |robots, fetched| {
        done.fetch_add(1, Relaxed);
        *tally.entry(fetched).or_default() += 1;
        if let Some(error) = robots.failure() {
            notes.tell(
                output::warning,
                format_args!("{}: {}", robots.url, Network::advice(&error)),
            );
        }
    }))?;
    drop(progress);

    let mut parts: Vec<_> = tally
        .iter()
        .map(|(&fetched, origins)| format!("{origins} {}", phrase(fetched)))
        .collect();
    parts.extend((!known.is_empty()).then(|| format!("{} recorded already", known.len())));
    let origins = count(known.len() + due.len(), "origin");
    output::note(format_args!(
        "wrote {}; {origins}: {}",
        arguments.out.display(),
        parts.join(", ")
    ));
    if let Some(&origins) = tally.get(&Fetched::NotAsked) {
        bail!(
            "{} could not be asked, and nothing is recorded of that; the warnings give the causes, and the same command asks again",
            count(origins, "origin")
        );
    }
    Ok(Outcome::Fine)
}

fn origins(arguments: &Arguments) -> Result<LinkedHashSet<String>> {
    let mut table = arguments.table.open(&arguments.urls)?;
    let (name, mut origins, mut bad_rows) = (
        table.name().to_owned(),
        LinkedHashSet::new(),
        Notes::default(),
    );
    table.for_each_row(|row| {
        let url = row.key();
        if !url
            .as_deref()
            .is_ok_and(|url| root_of(url).is_some_and(|root| origins.contains(root)))
        {
            match url.and_then(|url| {
                origin_of(&url).ok_or_else(|| "not an http or https URL".to_owned())
            }) {
                Ok(origin) => drop(origins.replace(origin)),
                Err(cause) => bad_rows.tell(
                    output::warning,
                    format_args!("{name}, line {}: {cause}", row.line),
                ),
            }
        }
        anyhow::Ok(())
    })?;
    ensure!(!origins.is_empty(), "{name} holds no http or https URL");
    Ok(origins)
}

fn phrase(fetched: Fetched) -> &'static str {
    match fetched {
        Fetched::File => "with a robots.txt",
        Fetched::NoFile => "without one",
        Fetched::Unreachable => "unreachable",
        Fetched::NotAsked => "not asked",
        Fetched::Private => "private and not asked (see --allow-private)",
    }
}
