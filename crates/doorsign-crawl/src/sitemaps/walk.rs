//! Finds a site's sitemaps and walks their indexes, with loops and depth bounded.

use std::collections::{HashSet, VecDeque};
use std::fmt;
use std::sync::Arc;

use doorsign::sitemap::{Entry, Fault, Item, Reader, Scope};
use doorsign::urls::is_site_address;
use doorsign_gate::{Error, Url, parse_url};

use crate::Source;

const DEEPEST_INDEX: usize = 5;
const MOST_RETRIES: usize = 2;
const MOST_SITEMAPS: usize = 500_000;

/// Why a sitemap was not read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SkipReason {
    /// The gate refused it, or the request failed.
    Fetch(Error),
    /// The server answered with this status.
    Status(u16),
    /// It had been listed before.
    Repeated,
    /// It lies below more than five indexes.
    TooDeep,
    /// Half a million sitemaps were listed before it.
    TooMany,
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fetch(error) => error.fmt(f),
            Self::Status(status) => write!(f, "HTTP {status}"),
            Self::Repeated => f.write_str("listed again, in a loop or twice; it is read once"),
            Self::TooDeep => write!(f, "past the limit of {DEEPEST_INDEX} nested indexes"),
            Self::TooMany => write!(f, "past the limit of {MOST_SITEMAPS} sitemaps"),
        }
    }
}

/// What a [`Walk`] finds. Entries and faults belong to the sitemap last opened.
#[derive(Clone, Debug)]
pub enum Step {
    /// A sitemap is about to be read.
    Opened {
        /// Its address, after redirects.
        url: Url,
        /// The URLs that it may list.
        scope: Arc<Scope>,
        /// How many indexes lie above it.
        depth: usize,
    },
    /// A page.
    Url(Entry),
    /// A sitemap that an index lists. It will be opened in its turn.
    Sitemap(Entry),
    /// Something wrong in the file.
    Fault(Fault),
    /// A sitemap that is not read.
    Skipped(Url, SkipReason),
}

struct Pending {
    url: Url,
    /// Set for those that a robots.txt vouches for.
    scope: Option<Arc<Scope>>,
    depth: usize,
}

/// Reads sitemaps one after another, each once.
pub struct Walk {
    source: Source,
    lifted: Option<url::Origin>,
    queue: VecDeque<Pending>,
    seen: HashSet<Url>,
    open: Option<(Pending, Reader<'static>)>,
    skipped: Option<Step>,
}

impl Walk {
    /// A walk with nothing to read yet.
    pub fn new(source: Source) -> Self {
        Self {
            source,
            lifted: None,
            queue: VecDeque::new(),
            seen: HashSet::new(),
            open: None,
            skipped: None,
        }
    }

    /// For one's own site: reads the sitemaps on this URL's origin even if robots.txt forbids it.
    pub fn ignore_robots_on(&mut self, site: &Url) {
        self.lifted = Some(site.origin());
    }

    /// Adds the sitemaps that a site's robots.txt names, and says whether it names any.
    pub async fn add_named(&mut self, site: &Url) -> bool {
        let robots = self.source.robots(site).await;
        // When robots.txt redirects to the site's https or www twin, that is where the pages are.
        let home = robots
            .exchanges
            .last()
            .map(|last| &last.url)
            .filter(|home| doorsign::urls::are_same_site(home, site));
        let scope = Arc::new(Scope::of_site(home.unwrap_or(site)));
        for url in robots
            .file()
            .sitemaps()
            .iter()
            .filter_map(|named| parse_url(robots.url.join(named).ok()?.as_str()).ok())
        {
            self.enqueue(Pending {
                url,
                scope: Some(scope.clone()),
                depth: 0,
            });
        }
        !self.queue.is_empty()
    }

    /// Adds a sitemap or, for a site's own address, those that its robots.txt names, or else /sitemap.xml.
    pub async fn add(&mut self, url: &Url) {
        let is_site = is_site_address(url);
        if !is_site || !self.add_named(url).await {
            let url = url
                .join("/sitemap.xml")
                .ok()
                .filter(|_| is_site)
                .unwrap_or_else(|| url.clone());
            self.enqueue(Pending {
                url,
                scope: None,
                depth: 0,
            });
        }
    }

    fn enqueue(&mut self, pending: Pending) -> Option<Step> {
        let trouble = match () {
            () if self.seen.contains(&pending.url) => SkipReason::Repeated,
            () if pending.depth > DEEPEST_INDEX => SkipReason::TooDeep,
            () if self.seen.len() >= MOST_SITEMAPS => SkipReason::TooMany,
            () => {
                self.seen.insert(pending.url.clone());
                self.queue.push_back(pending);
                return None;
            }
        };
        Some(Step::Skipped(pending.url, trouble))
    }

    /// The next thing found.
    pub async fn next(&mut self) -> Option<Step> {
        match self.next_in_file() {
            Some(step) => Some(step),
            None => Box::pin(self.open_next()).await,
        }
    }

    /// As [`next`](Self::next), but `None` where a request would be needed.
    pub fn next_in_file(&mut self) -> Option<Step> {
        if self.skipped.is_some() {
            return self.skipped.take();
        }
        let (open, reader) = self.open.as_mut()?;
        Some(match reader.next()? {
            Item::Url(entry) => Step::Url(entry),
            Item::Fault(fault) => Step::Fault(fault),
            Item::Sitemap(entry) => {
                let (scope, depth) = (open.scope.clone(), open.depth + 1);
                self.skipped = parse_url(&entry.loc)
                    .ok()
                    .and_then(|url| self.enqueue(Pending { url, scope, depth }));
                Step::Sitemap(entry)
            }
        })
    }

    async fn open_next(&mut self) -> Option<Step> {
        self.open = None;
        let pending = self.queue.pop_front()?;
        let (source, is_lifted) = (&self.source, self.lifted == Some(pending.url.origin()));
        let fetch = || source.sitemap(&pending.url, is_lifted);
        let mut fetched = fetch().await;
        // The gate holds each new try back for as long as the site asked.
        for _ in 0..MOST_RETRIES {
            if matches!(fetched, Ok((_, 429 | 503, _))) {
                fetched = fetch().await;
            }
        }
        let (url, body) = match fetched {
            Ok((url, 200..300, _)) if url != pending.url && !self.seen.insert(url.clone()) => {
                return Some(Step::Skipped(url, SkipReason::Repeated));
            }
            Ok((url, 200..300, body)) => (url, body),
            Ok((_, status, _)) => {
                return Some(Step::Skipped(pending.url, SkipReason::Status(status)));
            }
            Err(error) => return Some(Step::Skipped(pending.url, SkipReason::Fetch(error))),
        };

        let scope = match &pending.scope {
            Some(scope) => Some(scope.clone()),
            None => {
                let named = self
                    .source
                    .robots(&url)
                    .await
                    .file()
                    .sitemaps()
                    .contains(&url.to_string());
                named.then(|| Arc::new(Scope::of_site(&url)))
            }
        };
        let own_scope = scope
            .clone()
            .unwrap_or_else(|| Arc::new(Scope::of_sitemap(&url)));
        let (step, pending) = (
            Step::Opened {
                url: url.clone(),
                scope: own_scope,
                depth: pending.depth,
            },
            Pending { scope, ..pending },
        );
        self.open = Some((pending, Reader::new(body, Some(url))));
        Some(step)
    }
}
