//! `doorsign sitemap list`.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use doorsign::sitemap::{Entry, Fault, Item, Reader, Scope};
use doorsign_crawl::Source;
use doorsign_crawl::sitemaps::{SkipReason, Step, Walk};
use doorsign_gate::{Error, Url};

use crate::Outcome;
use crate::options::{self, Network, NetworkOptions, as_url};
use crate::output::{self, FormatOption, Notes, Rows, Safe, count};

const COLUMNS: &[&str] = &[
    "url",
    "lastmod",
    "changefreq",
    "priority",
    "kind",
    "in_scope",
    "sitemap",
    "images",
    "videos",
    "news",
    "hreflang",
];

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign sitemap list https://example.com/\n  doorsign sitemap list sitemap.xml.gz --format csv"
)]
pub struct Arguments {
    /// A sitemap, or a site whose sitemaps are to be found. A local index is listed, not followed
    #[arg(value_name = "FILE|URL")]
    sitemap: String,
    /// The address at which a file is served, for its scope and its relative entries
    #[arg(long, value_parser = options::url)]
    url: Option<Url>,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    network: NetworkOptions,
}

struct Listing {
    rows: Rows,
    sitemap: String,
    scope: Option<Arc<Scope>>,
    notes: Notes,
    out_of_scope: u64,
    entries: u64,
    outcome: Outcome,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let path = Path::new(&arguments.sitemap);
    let url = as_url(&arguments.sitemap)?;
    let file = url
        .is_none()
        .then(|| doorsign_files::open_raw(path))
        .transpose()?;
    let mut listing = Listing {
        rows: Rows::new(arguments.output.format, COLUMNS)?,
        sitemap: doorsign_files::display_name(path),
        scope: arguments
            .url
            .as_ref()
            .map(|url| Arc::new(Scope::of_sitemap(url))),
        notes: Notes::default(),
        out_of_scope: 0,
        entries: 0,
        outcome: Outcome::Fine,
    };
    for item in file
        .into_iter()
        .flat_map(|file| Reader::new(file, arguments.url.clone()))
    {
        match item {
            Item::Url(entry) => listing.entry(&entry, "url")?,
            Item::Sitemap(entry) => listing.entry(&entry, "sitemap")?,
            Item::Fault(fault) => listing.fault(&fault),
        }
    }
    if let Some(url) = url {
        let network = arguments.network.connect([&url])?;
        network.wait(listing.walk(Walk::new(Source::Web(network.gate.clone())), &url))?;
    }
    listing.rows.finish()?;
    if listing.out_of_scope > 0 {
        output::warning(format_args!(
            "{} outside the sitemap's scope, which search engines may ignore",
            count(listing.out_of_scope, "URL")
        ));
    }
    Ok(listing.outcome)
}

impl Listing {
    async fn walk(&mut self, mut walk: Walk, url: &Url) -> io::Result<()> {
        walk.add(url).await;
        let mut failed = false;
        while let Some(step) = walk.next().await {
            match step {
                Step::Opened { url, scope, .. } => {
                    (self.sitemap, self.scope) = (url.into(), Some(scope))
                }
                Step::Url(entry) => self.entry(&entry, "url")?,
                Step::Sitemap(_) => {}
                Step::Fault(fault) => self.fault(&fault),
                Step::Skipped(url, SkipReason::Fetch(Error::Local(cause))) => {
                    self.outcome = Outcome::Incomplete;
                    self.notes
                        .tell(output::error, format_args!("cannot ask for {url}: {cause}"));
                }
                Step::Skipped(url, trouble) => {
                    failed |= !matches!(trouble, SkipReason::Repeated);
                    let cause = if let SkipReason::Fetch(error) = &trouble {
                        Network::advice(error)
                    } else {
                        trouble.to_string()
                    };
                    self.notes
                        .tell(output::warning, format_args!("{url} is skipped: {cause}"));
                }
            }
        }
        if failed && self.entries == 0 {
            output::error(
                "no sitemap with URLs could be read; give a sitemap's own address, or a saved copy",
            );
            self.outcome = Outcome::Incomplete;
        }
        Ok(())
    }

    fn fault(&mut self, fault: &Fault) {
        if fault.kind.is_fatal() {
            self.outcome = Outcome::Incomplete;
            return output::error(format_args!("{}, {fault}", self.sitemap));
        }
        self.notes
            .tell(output::warning, format_args!("{}, {fault}", self.sitemap));
    }

    fn entry(&mut self, entry: &Entry, kind: &str) -> io::Result<()> {
        let in_scope = self.scope.as_ref().map(|scope| scope.contains(&entry.loc));
        self.entries += 1;
        self.out_of_scope += u64::from(in_scope == Some(false));
        if !self.rows.is_text() {
            let Entry {
                loc,
                lastmod,
                changefreq,
                priority,
                images,
                videos,
                news,
                alternates,
                ..
            } = entry;
            return self.rows.write(&[
                loc,
                lastmod,
                changefreq,
                priority,
                &kind,
                &in_scope,
                &self.sitemap,
                images,
                videos,
                news,
                alternates,
            ]);
        }
        let out = &mut self.rows.out;
        write!(out, "{}", Safe(&entry.loc))?;
        let words = [
            entry.lastmod.as_ref().map(|date| date.as_str()),
            entry.changefreq.map(|frequency| frequency.name()),
            (kind == "sitemap").then_some("(a sitemap)"),
            (in_scope == Some(false)).then_some("(out of scope)"),
        ];
        // As a comment, so that the other commands can take the output as a list.
        if entry.priority.is_some() || words.iter().any(Option::is_some) {
            out.write_all(b"  #")?;
        }
        words[..2].iter().flatten().try_for_each(|word| {
            out.write_all(b" ")
                .and_then(|()| out.write_all(word.as_bytes()))
        })?;
        if let Some(priority) = entry.priority {
            out.write_all(b" ")?;
            serde_json::to_writer(&mut *out, &priority)?;
        }
        words[2..]
            .iter()
            .flatten()
            .try_for_each(|word| write!(out, " {word}"))?;
        out.write_all(b"\n")
    }
}
