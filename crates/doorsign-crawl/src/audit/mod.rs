//! Cross-checks a site's robots.txt, sitemaps, meta tags, headers and links.

mod checks;
mod inventory;
mod outline;

use std::path::Path;
use std::sync::Arc;

use doorsign::Agent;
use doorsign_gate::Url;
use doorsign_lint::{Lint, Severity};
pub use inventory::Standing;
pub use outline::{Grid, Section};
use serde::Serialize;

use self::inventory::Inventory;
use crate::store::Store;
use crate::{Control, Crawl, CrawlError, Event, Options, Source, Summary};

/// One contradiction or fault.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// The check's code, or a lint's.
    pub code: &'static str,
    /// The page or file that it is about.
    pub url: String,
    /// The line of that file, for a lint's finding.
    pub line: Option<u32>,
    /// The evidence.
    pub message: String,
    /// The mend.
    pub help: String,
}

/// What an audit found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The first URL of the crawl.
    pub site: String,
    /// The robot for which it was judged.
    pub agent: String,
    /// Why some pages that the robot may fetch were not seen, if so. No orphans are claimed then.
    pub incomplete: Option<String>,
    /// The worst first.
    pub findings: Vec<Finding>,
    /// The site's folders.
    pub sections: Section,
    /// The main robots against the main folders.
    pub grid: Grid,
}

/// The audit's own checks. It also reports every lint of robots.txt and sitemaps.
pub fn checks() -> impl Iterator<Item = &'static Lint> {
    checks::ALL.iter().map(|(lint, _)| *lint)
}

/// The crawl that an audit needs, under way.
#[derive(Debug)]
pub struct AuditCrawl(Crawl);

impl AuditCrawl {
    /// A folder is one's own site, so its disallowed pages are read too.
    pub fn start(
        source: Source,
        mut seeds: Vec<Url>,
        mut options: Options,
        judge: &Agent,
    ) -> Result<Self, CrawlError> {
        options.guess_sitemap = true;
        if let Source::Folder(folder) = &source {
            let rules = folder.robots.signs().for_robot(judge);
            options.ignore_robots = true;
            seeds.extend(
                folder
                    .pages()?
                    .into_iter()
                    .map(|(url, _)| url)
                    .filter(|url| !rules.allows(url.as_str())),
            );
        }
        let store = match &options.database {
            Some(path) => Store::for_crawl(path, source.agent())?,
            None => Store::in_memory(source.agent())?,
        };
        Crawl::with_store(source, seeds, options, Some(store)).map(Self)
    }

    /// A handle to watch or stop it.
    pub fn control(&self) -> Arc<Control> {
        self.0.control()
    }

    /// Waits for the crawl, passing on its notes, and judges it for a robot.
    pub fn finish(
        mut self,
        judge: &Agent,
        mut on_note: impl FnMut(String),
    ) -> Result<Audit, CrawlError> {
        while let Some(event) = self.0.blocking_next().transpose()? {
            match event {
                Event::Note(note) => on_note(note),
                Event::Finished(Summary {
                    local_failure: Some(cause),
                    ..
                }) => {
                    return Err(CrawlError::Refused(format!(
                        "the site cannot be audited: {cause}"
                    )));
                }
                _ => {}
            }
        }
        Audit::of(
            &self
                .0
                .close()
                .ok_or_else(|| CrawlError::Store("the crawl ended without its store".to_owned()))?,
            judge,
        )
    }
}

impl Audit {
    /// Judges a stored crawl for a robot.
    pub fn of_database(path: &Path, judge: &Agent) -> Result<Self, CrawlError> {
        Self::of(&Store::open(path)?, judge)
    }

    fn of(store: &Store, judge: &Agent) -> Result<Self, CrawlError> {
        let inventory = Inventory::read(store, judge)?;
        let mut findings = checks::lint_findings(store, &inventory)?;
        for (lint, check) in checks::ALL {
            let found = inventory
                .urls
                .iter()
                .filter_map(|entry| Some((entry, check(&inventory, entry)?)));
            findings.extend(found.map(|(entry, message)| Finding::new(lint, &entry.url, message)));
        }
        findings.sort();
        findings.dedup();
        let (sections, grid) = outline::of(&inventory);
        let site = inventory
            .urls
            .first()
            .map(|first| first.url.clone())
            .unwrap_or_default();
        Ok(Self {
            site,
            agent: judge.to_string(),
            incomplete: inventory.incomplete,
            findings,
            sections,
            grid,
        })
    }
}

impl Finding {
    fn new(lint: &Lint, url: &str, message: String) -> Self {
        Self {
            severity: lint.severity,
            code: lint.code,
            url: url.to_owned(),
            line: None,
            message,
            help: lint.remedy.to_owned(),
        }
    }
}
