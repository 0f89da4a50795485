//! Follows redirects. Each target is queued as a URL of its own, so that it passes robots.txt like any other.

use doorsign::urls::{MAX_REDIRECTS, Url, are_same_site, redirect_chain};
use doorsign_gate::Error;

use super::Scheduler;
use super::origin::{OriginId, SitemapState};
use crate::store::{Change, Route, UrlId};
use crate::{FoundBy, Outcome, Visit, VisitCode};

impl Scheduler {
    /// Takes in the target, and returns the visit for the URL that redirects. `code` says how it redirects.
    pub(super) fn follow_redirect(
        &mut self,
        origin_id: OriginId,
        id: UrlId,
        target: Url,
        code: VisitCode,
    ) -> Visit {
        let known = &self.frontier[id];
        if usize::from(known.redirects) >= MAX_REDIRECTS {
            let reason = format!("more than {MAX_REDIRECTS} redirects in a row");
            return self.new_visit(id, Outcome::Failed, VisitCode::BadRedirect, reason);
        }
        let route = Route {
            found_by: FoundBy::Redirect,
            found_on: Some(known.url.clone()),
            depth: known.route.depth,
        };
        let is_from_seed = route.depth == 0 && self.origins[origin_id].is_seeded;
        if is_from_seed {
            self.move_site_if_renamed(origin_id, &target);
        }

        let reason = match self.known_refusal(&target) {
            Some(refusal) => format!("to {target}, but {refusal}"),
            None => format!("to {target}"),
        };
        let target_id = self.discover(target, route, Some(id));
        self.frontier[id].leads_to = Some(target_id);
        if self.leads_to(target_id, id) {
            let reason = format!("a redirect loop, {reason}");
            return self.new_visit(id, Outcome::Failed, VisitCode::BadRedirect, reason);
        }
        self.new_visit(id, Outcome::Redirected, code, reason)
    }

    /// When a seed redirects to its site's https or www address, the crawl carries on there.
    fn move_site_if_renamed(&mut self, origin_id: OriginId, target: &Url) {
        let is_same_site = are_same_site(target, &self.origins[origin_id].root);
        if !is_same_site || self.origin_in_crawl(target).is_some() {
            return;
        }
        // The old origin's robots.txt most likely redirects too, and names the same sitemaps.
        let old_origin = &mut self.origins[origin_id];
        old_origin.sitemaps = SitemapState::Done;
        self.outbox.save(Change::SitemapsRead {
            root: old_origin.root.clone(),
            findings: Vec::new(),
        });
        self.add_seed_origin(target);
    }

    /// Why a URL may not be fetched, if its robots.txt has been read and refuses it.
    fn known_refusal(&mut self, url: &Url) -> Option<Error> {
        let origin_id = self.origin_in_crawl(url)?;
        let robots = self.origins[origin_id].robots.as_ref()?;
        robots.admit(url.as_str()).err()
    }

    /// Whether the redirects that are known so far lead from one URL to another.
    fn leads_to(&self, start: UrlId, goal: UrlId) -> bool {
        let mut chain = redirect_chain(start, MAX_REDIRECTS, |&hop| self.frontier[hop].leads_to);
        chain.any(|hop| hop == goal)
    }
}
