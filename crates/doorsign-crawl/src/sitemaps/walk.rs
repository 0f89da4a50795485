//! Finds a site's sitemaps and walks their indexes, with loops and depth bounded.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use doorsign::sitemap::{Item, Reader, Scope};
use doorsign::urls::{Url, are_same_site, is_site_address, parse_url};

use super::{OpenedSitemap, SkipReason, Step};
use crate::Source;
use crate::source::{SitemapResponse, resolve};

pub(super) const MAX_INDEX_DEPTH: usize = 5;
pub(super) const MAX_SITEMAPS: usize = 500_000;
const MAX_RETRIES: usize = 2;

/// Reads sitemaps one after another, each once.
pub struct Walk {
    source: Source,
    /// The origin whose robots.txt is disregarded.
    own_origin: Option<url::Origin>,
    queue: VecDeque<QueuedSitemap>,
    seen: HashSet<Url>,
    current: Option<CurrentSitemap>,
    /// The step for a sitemap that an index has just listed, but that will not be read.
    pending_skip: Option<Step>,
}

struct QueuedSitemap {
    url: Url,
    /// A sitemap that a robots.txt names may list that whole site, and so may the sitemaps below it.
    site_scope: Option<Arc<Scope>>,
    depth: usize,
}

struct CurrentSitemap {
    reader: Reader<'static>,
    site_scope: Option<Arc<Scope>>,
    depth: usize,
}

impl Walk {
    /// A walk with nothing to read yet.
    pub fn new(source: Source) -> Self {
        Self {
            source,
            own_origin: None,
            queue: VecDeque::new(),
            seen: HashSet::new(),
            current: None,
            pending_skip: None,
        }
    }

    /// Reads the sitemaps on this URL's origin even if robots.txt forbids it. This is for one's own site.
    pub fn ignore_robots_on(&mut self, site: &Url) {
        self.own_origin = Some(site.origin());
    }

    /// Adds the sitemaps that a site's robots.txt names, and says whether it names any.
    pub async fn add_named(&mut self, site: &Url) -> bool {
        let robots = self.source.robots(site).await;
        // When robots.txt redirects to the site's https or www address, that is where the pages are.
        let home = match robots.exchanges.last() {
            Some(last) if are_same_site(&last.url, site) => &last.url,
            _ => site,
        };
        let scope = Arc::new(Scope::of_site(home));
        for named in robots.file().sitemaps() {
            if let Some(url) = resolve(&robots.url, &named) {
                self.enqueue(QueuedSitemap {
                    url,
                    site_scope: Some(scope.clone()),
                    depth: 0,
                });
            }
        }
        !self.queue.is_empty()
    }

    /// Adds a sitemap. A site's own address stands for those that its robots.txt names, or else for /sitemap.xml.
    pub async fn add(&mut self, url: &Url) {
        let mut url = url.clone();
        if is_site_address(&url) {
            if self.add_named(&url).await {
                return;
            }
            url.set_path("/sitemap.xml");
            url.set_fragment(None);
        }
        self.enqueue(QueuedSitemap {
            url,
            site_scope: None,
            depth: 0,
        });
    }

    /// Queues a sitemap, or returns the step that says why it is skipped.
    fn enqueue(&mut self, sitemap: QueuedSitemap) -> Option<Step> {
        if let Some(reason) = self.reason_to_skip(&sitemap) {
            let url = sitemap.url;
            return Some(Step::Skipped { url, reason });
        }
        self.seen.insert(sitemap.url.clone());
        self.queue.push_back(sitemap);
        None
    }

    fn reason_to_skip(&self, sitemap: &QueuedSitemap) -> Option<SkipReason> {
        if self.seen.contains(&sitemap.url) {
            Some(SkipReason::Repeated)
        } else if sitemap.depth > MAX_INDEX_DEPTH {
            Some(SkipReason::TooDeep)
        } else if self.seen.len() >= MAX_SITEMAPS {
            Some(SkipReason::TooMany)
        } else {
            None
        }
    }

    /// The next step, or `None` at the end of the walk.
    pub async fn next(&mut self) -> Option<Step> {
        match self.next_in_file() {
            Some(step) => Some(step),
            // Boxing keeps the large state of a request out of the future that is made for every entry.
            None => Box::pin(self.open_next()).await,
        }
    }

    /// As [`next`](Self::next), but `None` where a request would be needed.
    pub fn next_in_file(&mut self) -> Option<Step> {
        if self.pending_skip.is_some() {
            return self.pending_skip.take();
        }
        let current = self.current.as_mut()?;
        let item = current.reader.next()?;
        if let Item::Sitemap(entry) = &item
            && let Ok(url) = parse_url(&entry.loc)
        {
            let listed = QueuedSitemap {
                url,
                site_scope: current.site_scope.clone(),
                depth: current.depth + 1,
            };
            self.pending_skip = self.enqueue(listed);
        }
        Some(Step::Item(item))
    }

    async fn open_next(&mut self) -> Option<Step> {
        self.current = None;
        let queued = self.queue.pop_front()?;
        let own_origin = self.own_origin.as_ref();
        let ignore_robots = own_origin.is_some_and(|origin| *origin == queued.url.origin());
        let response = match fetch(&self.source, &queued.url, ignore_robots).await {
            Ok(response) => response,
            Err(reason) => {
                let url = queued.url;
                return Some(Step::Skipped { url, reason });
            }
        };
        let url = response.url;
        let was_redirected = url != queued.url;
        if was_redirected && !self.seen.insert(url.clone()) {
            let reason = SkipReason::Repeated;
            return Some(Step::Skipped { url, reason });
        }
        tracing::debug!(host = url.host_str(), path = ?url.path(), depth = queued.depth, "reading a sitemap");

        let site_scope = match queued.site_scope {
            Some(scope) => Some(scope),
            None => site_scope_if_named(&self.source, &url).await,
        };
        let scope = match &site_scope {
            Some(scope) => scope.clone(),
            None => Arc::new(Scope::of_sitemap(&url)),
        };
        let robots = if scope.contains(url.as_str()) {
            Some(self.source.robots(&url).await)
        } else {
            None
        };
        self.current = Some(CurrentSitemap {
            reader: Reader::new(response.body, Some(url.clone())),
            site_scope,
            depth: queued.depth,
        });
        Some(Step::Opened(OpenedSitemap {
            url,
            scope,
            depth: queued.depth,
            robots,
        }))
    }
}

/// Fetches a sitemap, and tries again if the server is busy. The gate delays each try as long as the server asked.
async fn fetch(
    source: &Source,
    url: &Url,
    ignore_robots: bool,
) -> Result<SitemapResponse, SkipReason> {
    let mut retries = 0;
    loop {
        let result = source.fetch_sitemap(url, ignore_robots).await;
        let response = result.map_err(SkipReason::Fetch)?;
        match response.status {
            200..300 => return Ok(response),
            429 | 503 if retries < MAX_RETRIES => retries += 1,
            status => return Err(SkipReason::Status(status)),
        }
    }
}

/// The whole site, if its own robots.txt names this sitemap.
async fn site_scope_if_named(source: &Source, sitemap: &Url) -> Option<Arc<Scope>> {
    let robots = source.robots(sitemap).await;
    let is_named = robots.file().sitemaps().contains(&sitemap.to_string());
    is_named.then(|| Arc::new(Scope::of_site(sitemap)))
}
