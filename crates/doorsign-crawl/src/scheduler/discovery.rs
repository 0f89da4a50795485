//! Takes in URLs from links and sitemaps, and decides whether each is queued or held back.

use std::sync::Arc;

use doorsign::page::{Page, ResourceKind};
use doorsign::sitemap::Entry;
use doorsign::urls::{self, Url, parse_url, without_credentials, without_fragment};
use url::Position::AfterPort;

use super::Scheduler;
use super::frontier::{Hold, UrlState};
use super::origin::OriginId;
use super::traps::differ_only_in_numbers;
use crate::FoundBy;
use crate::store::{Change, PageLinks, Route, UrlId};

/// Most pages have fewer links than this, so their list never has to grow.
const TYPICAL_LINKS_PER_PAGE: usize = 64;

/// The form in which the crawl knows a URL. Credentials would be stored and printed, and a fragment is never sent.
pub(super) fn crawlable(url: Url) -> Url {
    without_credentials(without_fragment(url))
}

/// One place where a URL turned up.
struct Reference {
    route: Route,
    /// The URL that links or redirects to it.
    parent: Option<UrlId>,
    may_follow: bool,
}

impl Scheduler {
    /// Takes in a URL that no nofollow applies to, such as a seed or the target of a redirect.
    pub(super) fn discover(&mut self, url: Url, route: Route, parent: Option<UrlId>) -> UrlId {
        let reference = Reference {
            route,
            parent,
            may_follow: true,
        };
        self.queue_or_hold(url, reference)
    }

    /// Takes in every URL that a page refers to, and returns the targets of its links.
    pub(super) fn discover_links(
        &mut self,
        origin_id: OriginId,
        page_id: UrlId,
        page: &Page,
        page_allows_following: bool,
    ) -> PageLinks {
        let ignore_nofollow = self.ignores_robots_on(origin_id);
        let mut links = PageLinks::default();
        links.followed.reserve(TYPICAL_LINKS_PER_PAGE);
        let mut expander = LinkExpander::new(&page.base);
        for link in page.links() {
            let is_followable = page_allows_following && link.qualifiers.is_empty();
            let may_follow = is_followable || ignore_nofollow;
            // Most links lead to a known URL, and finding it by its text saves parsing the link.
            if let Some(id) = self.find_unaffected(expander.expand(link.href), may_follow) {
                links.push(id, is_followable);
            } else if let Some(url) = page.resolve(link.href) {
                let id = self.discover_on_page(url, page_id, FoundBy::Link, may_follow);
                links.push(id, is_followable);
            }
        }

        let may_follow = page_allows_following || ignore_nofollow;
        for resource in &page.resources {
            if resource.kind == ResourceKind::Frame {
                let id =
                    self.discover_on_page(resource.url.clone(), page_id, FoundBy::Link, may_follow);
                links.push(id, page_allows_following);
            }
        }
        if let Some(refresh) = &page.refresh {
            let id = self.discover_on_page(refresh.url.clone(), page_id, FoundBy::Link, may_follow);
            links.push(id, page_allows_following);
        }

        // These are fetched too, but they are not links that a visitor could follow.
        let canonicals = page.canonicals.iter().map(|canonical| &canonical.url);
        let alternates = page.alternates.iter().map(|alternate| &alternate.url);
        for url in canonicals.chain(alternates) {
            self.discover_on_page(url.clone(), page_id, FoundBy::Canonical, may_follow);
        }
        links
    }

    fn discover_on_page(
        &mut self,
        url: Url,
        page_id: UrlId,
        found_by: FoundBy,
        may_follow: bool,
    ) -> UrlId {
        let page = &self.frontier[page_id];
        let reference = Reference {
            route: Route {
                found_by,
                found_on: Some(page.url.clone()),
                depth: page.route.depth + 1,
            },
            parent: Some(page_id),
            may_follow,
        };
        self.queue_or_hold(url, reference)
    }

    /// Takes in a sitemap's entry.
    pub(super) fn discover_listed(&mut self, sitemap: &Arc<str>, entry: Entry) {
        let id = match self.find_unaffected(&entry.loc, true) {
            Some(id) => id,
            None => {
                let Ok(url) = parse_url(&entry.loc) else {
                    return;
                };
                let route = Route {
                    found_by: FoundBy::Sitemap,
                    found_on: Some(sitemap.clone()),
                    depth: 1,
                };
                self.discover(url, route, None)
            }
        };
        if let Some(revisit) = self.revisits.get_mut(&id) {
            revisit.lastmod.clone_from(&entry.lastmod);
            revisit.changefreq = entry.changefreq;
        }
        self.outbox.save(Change::Listed {
            id,
            sitemap: sitemap.clone(),
            lastmod: entry.lastmod,
            changefreq: entry.changefreq,
        });
    }

    /// The number of a known URL, if one more reference to it changes nothing.
    fn find_unaffected(&self, url: &str, may_follow: bool) -> Option<UrlId> {
        let id = self.frontier.find(url)?;
        (!self.is_reconsidered(id, may_follow)).then_some(id)
    }

    /// A held URL gets another chance each time that a followable reference to it turns up.
    fn is_reconsidered(&self, id: UrlId, may_follow: bool) -> bool {
        may_follow && self.frontier[id].is_held()
    }

    fn queue_or_hold(&mut self, url: Url, reference: Reference) -> UrlId {
        let url = crawlable(url);
        let id = match self.frontier.find(url.as_str()) {
            Some(id) if self.is_reconsidered(id, reference.may_follow) => id,
            Some(id) => return id,
            // The state is a placeholder until the decision below.
            None => self.frontier.insert(
                url.as_str().into(),
                reference.route.clone(),
                UrlState::Settled,
            ),
        };

        let mut chain_length = 0;
        let mut redirects = 0;
        if let Some(parent_id) = reference.parent {
            let parent = &self.frontier[parent_id];
            if differ_only_in_numbers(&parent.url, url.as_str()) {
                chain_length = parent.chain_length + 1;
            }
            if reference.route.found_by == FoundBy::Redirect {
                redirects = parent.redirects.saturating_add(1);
            }
        }

        match self.choose_queue(id, &url, &reference, chain_length) {
            Ok(origin_id) => {
                let known = &mut self.frontier[id];
                known.route = reference.route;
                known.chain_length = chain_length;
                known.redirects = redirects;
                self.enqueue(id, origin_id);
            }
            Err(hold) => self.hold(id, &url, reference.route, hold),
        }
        id
    }

    /// The origin on which to queue a URL, or the reason to hold it back.
    fn choose_queue(
        &mut self,
        id: UrlId,
        url: &Url,
        reference: &Reference,
        chain_length: u32,
    ) -> Result<OriginId, Hold> {
        let origin_id = self.origin_in_crawl(url).ok_or(Hold::OffSite)?;
        if !reference.may_follow {
            return Err(Hold::Nofollow);
        }
        if self.is_too_deep(&reference.route) {
            return Err(Hold::TooDeep);
        }
        // A URL that the user or the site's owner has named is wanted, whatever it looks like.
        let is_named = matches!(
            reference.route.found_by,
            FoundBy::Seed | FoundBy::Sitemap | FoundBy::VisitLine
        );
        if is_named || self.options.follow_traps {
            return Ok(origin_id);
        }
        // The detector counts the URLs that it is shown, so one that it has caught is not shown again.
        if let UrlState::Held(hold @ Hold::Trap(_)) = self.frontier[id].state {
            return Err(hold);
        }
        match self.traps.check(url, chain_length) {
            Some(trap) => Err(Hold::Trap(trap)),
            None => Ok(origin_id),
        }
    }

    pub(super) fn is_too_deep(&self, route: &Route) -> bool {
        let limit = self.options.max_depth;
        limit.is_some_and(|limit| route.depth > limit)
    }

    pub(super) fn enqueue(&mut self, id: UrlId, origin_id: OriginId) {
        self.frontier[id].state = UrlState::Queued;
        self.summary.waiting += 1;
        self.origins[origin_id].queue.push_back(id);
        self.save_as_queued(id);
        self.wake(origin_id);
    }

    pub(super) fn save_as_queued(&mut self, id: UrlId) {
        let known = &self.frontier[id];
        self.outbox.save(Change::Queued {
            id,
            url: known.url.clone(),
            route: known.route.clone(),
        });
    }

    fn hold(&mut self, id: UrlId, url: &Url, route: Route, hold: Hold) {
        let known = &mut self.frontier[id];
        if known.state == UrlState::Held(hold) {
            return;
        }
        known.state = UrlState::Held(hold);
        known.route = route.clone();
        self.outbox.save(Change::Held {
            id,
            url: known.url.clone(),
            route,
            code: hold.code(),
            reason: hold.reason(),
        });
        if let Hold::Trap(trap) = hold {
            // The note names only the top folder, so that one trap gives one note.
            let top_folder = url.path().split('/').nth(1).unwrap_or_default();
            self.note(format!(
                "{}/{top_folder} looks like a trap ({trap}), so its links are no longer followed",
                urls::origin(url)
            ));
        }
    }
}

/// Puts a page's origin in front of links that start with a slash, without parsing or allocating for each.
struct LinkExpander {
    buffer: String,
    origin_length: usize,
}

impl LinkExpander {
    fn new(base: &Url) -> Self {
        let origin = &base[..AfterPort];
        Self {
            buffer: origin.to_owned(),
            origin_length: origin.len(),
        }
    }

    /// Any other link is returned as it is. If it is relative, it simply matches no known URL.
    fn expand<'a>(&'a mut self, href: &'a str) -> &'a str {
        if !href.starts_with('/') || href.starts_with("//") {
            return href;
        }
        self.buffer.truncate(self.origin_length);
        self.buffer.push_str(href);
        &self.buffer
    }
}
