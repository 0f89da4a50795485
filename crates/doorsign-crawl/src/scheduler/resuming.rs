//! Starts a run from its seeds and from what earlier runs left in the store.

use doorsign::urls::{Url, are_same_site, parse_url};

use super::Scheduler;
use super::discovery::crawlable;
use super::frontier::{Hold, UrlState};
use super::origin::{OriginId, SitemapState};
use crate::revisit::Revisit;
use crate::store::{Change, Route, StoredCrawl, StoredOrigin, StoredPage, StoredUrl, UrlId};
use crate::{FoundBy, VisitCode};

/// A stored URL that this run's options allow it to request.
struct RequestableUrl {
    id: UrlId,
    origin_id: OriginId,
    /// Whether it is still queued, or was held under options that no longer apply.
    is_unfinished: bool,
    page: Option<Box<StoredPage>>,
}

impl Scheduler {
    /// Resumes the stored crawl if anything is left to do, and otherwise revisits all that it knows.
    pub(super) fn begin(&mut self, seeds: Vec<Url>, stored: StoredCrawl) {
        let seeds: Vec<Url> = seeds.into_iter().map(crawlable).collect();
        for seed in &seeds {
            self.add_seed_origin(seed);
        }
        for url in self.options.other_origins.clone() {
            self.add_origin(&url);
        }
        for origin in &stored.origins {
            self.restore_origin(origin, &seeds);
        }
        let mut requestable = Vec::new();
        for url in stored.urls {
            if let Some(url) = self.restore_url(url) {
                requestable.push(url);
            }
        }

        if self.is_finished(&requestable, &seeds) {
            self.note("the stored crawl is finished, so its pages are revisited".to_owned());
            self.make_sitemaps_due();
        } else if !requestable.is_empty() {
            self.note("resuming the stored crawl".to_owned());
            requestable.retain(|url| url.is_unfinished);
        }
        for url in requestable {
            self.enqueue(url.id, url.origin_id);
            if let Some(page) = url.page {
                self.revisits.insert(url.id, Revisit::new(*page));
            }
        }

        for seed in seeds {
            let route = Route {
                found_by: FoundBy::Seed,
                found_on: None,
                depth: 0,
            };
            self.discover(seed, route, None);
        }
    }

    fn restore_origin(&mut self, stored: &StoredOrigin, seeds: &[Url]) {
        // In an earlier run, a seed may have redirected to its https or www address.
        if stored.is_seeded && seeds.iter().any(|seed| are_same_site(seed, &stored.root)) {
            self.add_seed_origin(&stored.root);
        }
        let Some(origin_id) = self.origin_in_crawl(&stored.root) else {
            return;
        };
        let origin = &mut self.origins[origin_id];
        origin.paused_until = stored.paused_until;
        if stored.has_sitemaps_read {
            origin.sitemaps = SitemapState::Done;
        }
    }

    /// Puts a stored URL into the frontier, where it gets its old number, and returns it if it may be requested.
    fn restore_url(&mut self, stored: StoredUrl) -> Option<RequestableUrl> {
        let origin_id = self.origin_if_requestable(&stored);
        let was_held = stored.skipped_for.is_some_and(Hold::has_code);
        let state = if was_held {
            UrlState::HeldInEarlierRun
        } else {
            UrlState::Settled
        };
        let id = self.frontier.insert(stored.url, stored.route, state);
        Some(RequestableUrl {
            id,
            origin_id: origin_id?,
            is_unfinished: stored.is_waiting || was_held,
            page: stored.page,
        })
    }

    fn origin_if_requestable(&mut self, stored: &StoredUrl) -> Option<OriginId> {
        let is_still_held = match stored.skipped_for {
            Some(VisitCode::Nofollow) => true,
            Some(VisitCode::Trap) => !self.options.follow_traps,
            _ => false,
        };
        if is_still_held || self.is_too_deep(&stored.route) {
            return None;
        }
        let url = parse_url(&stored.url).ok()?;
        self.origin_in_crawl(&url)
    }

    fn is_finished(&self, requestable: &[RequestableUrl], seeds: &[Url]) -> bool {
        let has_urls_left = requestable.iter().any(|url| url.is_unfinished);
        let has_sitemaps_left = self
            .origins
            .iter()
            .any(|origin| origin.sitemaps == SitemapState::Due);
        let has_new_seed = seeds
            .iter()
            .any(|seed| self.frontier.find(seed.as_str()).is_none());
        !has_urls_left && !has_sitemaps_left && !has_new_seed
    }

    fn make_sitemaps_due(&mut self) {
        for origin in &mut self.origins {
            if origin.is_seeded {
                origin.sitemaps = SitemapState::Due;
                let root = origin.root.clone();
                self.outbox.save(Change::SitemapsStarted { root });
            }
        }
    }
}
