//! Takes in URLs: links, sitemap entries and the Visit lines of robots.txt.

use std::sync::Arc;

use doorsign::page::{Page, ResourceKind};
use doorsign::sitemap::Entry;
use doorsign::urls::{origin, without_credentials, without_fragment};
use doorsign_gate::{Error, Robots, Url, parse_url};
use url::Position::AfterPort;

use super::frontier::{Hold, State};
use super::scheduler::Scheduler;
use super::site::{Site, Sitemaps};
use super::traps::are_alike;
use crate::route::{Id, Route};
use crate::store::Write;
use crate::{Event, FoundBy, Source};

/// Credentials in a URL would be stored and printed, and a fragment is never sent.
pub(super) fn tidy(url: Url) -> Url {
    without_credentials(without_fragment(url))
}

impl Scheduler {
    pub fn seed_site(&mut self, url: &Url) {
        let position = self.add_site(url);
        if !std::mem::replace(&mut self.sites[position].is_seeded, true) {
            self.sites[position].sitemaps = Sitemaps::Due;
            self.writes
                .push(Write::Seeded(self.sites[position].root.clone()));
            self.wake(position);
        }
    }

    pub fn add_site(&mut self, url: &Url) -> usize {
        *self.site_positions.entry(origin(url)).or_insert_with(|| {
            self.sites
                .push(Site::new(url.join("/").unwrap_or_else(|_| url.clone())));
            self.sites.len() - 1
        })
    }

    /// `None` for a URL outside the crawl.
    pub fn site_of(&mut self, url: &Url) -> Option<usize> {
        let known = self.site_positions.get(&url[..AfterPort]).copied();
        match &self.source {
            Source::Folder(folder) => {
                known.filter(|_| url.as_str().starts_with(folder.base.as_str()))
            }
            Source::Web(_) => {
                known.or_else(|| self.options.all_origins.then(|| self.add_site(url)))
            }
        }
    }

    pub fn note(&mut self, note: String) {
        if self.told.len() < 1000 && self.told.insert(note.clone()) {
            self.writes.push(Write::Event(Event::Note(note)));
        }
    }

    pub fn enqueue(&mut self, id: Id, position: usize) {
        self.frontier[id].state = State::Waiting;
        self.summary.waiting += 1;
        self.sites[position].queue.push_back(id);
        self.writes.push(Write::Waiting(
            id,
            self.frontier[id].url.clone(),
            self.frontier[id].route.clone(),
        ));
        self.wake(position);
    }

    /// Queues a URL, or holds it. One that is held gets another chance each time it turns up.
    pub fn discover(&mut self, url: Url, route: Route, from: Option<Id>, may_follow: bool) -> Id {
        let (url, by) = (tidy(url), route.by);
        let known = self.frontier.find(url.as_str());
        if let Some(id) = known.filter(|&id| !self.may_be_released(id, may_follow)) {
            return id;
        }
        let parent = from.map(|from| &self.frontier[from]);
        let chain = parent
            .filter(|parent| are_alike(&parent.url, url.as_str()))
            .map_or(0, |parent| parent.chain + 1);
        let hops = parent
            .filter(|_| by == FoundBy::Redirect)
            .map_or(0, |parent| parent.hops.saturating_add(1));
        let is_vouched_for = self.options.follow_traps
            || matches!(by, FoundBy::Seed | FoundBy::Sitemap | FoundBy::VisitLine);
        let verdict = match (self.site_of(&url), known.map(|id| self.frontier[id].state)) {
            (None, _) => Err(Hold::OffSite),
            _ if !may_follow => Err(Hold::Nofollow),
            _ if self
                .options
                .max_depth
                .is_some_and(|most| route.depth > most) =>
            {
                Err(Hold::TooDeep)
            }
            (Some(position), _) if is_vouched_for => Ok(position),
            (_, Some(State::Held(trap @ Hold::Trap(_)))) => Err(trap),
            (Some(position), _) => self
                .traps
                .check(&url, chain)
                .map_or(Ok(position), |kind| Err(Hold::Trap(kind))),
        };
        let id = known.unwrap_or_else(|| {
            self.frontier
                .insert(url.as_str().into(), route.clone(), State::Settled)
        });
        let entry = &mut self.frontier[id];
        match verdict {
            Err(hold) if entry.state == State::Held(hold) => {}
            Err(hold) => {
                (entry.state, entry.route) = (State::Held(hold), route);
                self.writes.push(Write::Held(
                    id,
                    entry.url.clone(),
                    entry.route.clone(),
                    hold.describe(),
                ));
                if let Hold::Trap(kind) = hold {
                    let folder = url.path().split('/').nth(1).unwrap_or_default();
                    self.note(format!(
                        "{}/{folder} looks like a trap ({kind}), so its links are no longer followed",
                        origin(&url)
                    ));
                }
            }
            Ok(position) => {
                (entry.route, entry.chain, entry.hops) = (route, chain, hops);
                self.enqueue(id, position);
            }
        }
        id
    }

    fn may_be_released(&self, id: Id, may_follow: bool) -> bool {
        may_follow && matches!(self.frontier[id].state, State::Held(_))
    }

    /// Gives the pages that it links to: those that may be followed, and the others.
    pub fn discover_links(
        &mut self,
        from: Id,
        page: &Page,
        page_may_follow: bool,
        ignore_nofollow: bool,
    ) -> [Vec<Id>; 2] {
        let (on, depth) = (
            Some(self.frontier[from].url.clone()),
            self.frontier[from].route.depth,
        );
        let route = |by, depth| Route {
            by,
            on: on.clone(),
            depth,
        };
        let (mut links, mut spelled) = (
            [Vec::with_capacity(64), Vec::new()],
            page.base[..AfterPort].to_owned(),
        );
        let origin_length = spelled.len();
        for link in page.links() {
            let is_open = page_may_follow && link.qualifiers.is_empty();
            // Most links lead to a known URL and are written so that finding it needs no parsing.
            let is_rooted = link.href.starts_with('/') && !link.href.starts_with("//");
            spelled.replace_range(origin_length.., if is_rooted { link.href } else { "" });
            let known = self
                .frontier
                .find(if is_rooted { &spelled } else { link.href });
            let id = known
                .filter(|&id| !self.may_be_released(id, is_open || ignore_nofollow))
                .or_else(|| {
                    Some(self.discover(
                        page.resolve(link.href)?,
                        route(FoundBy::Link, depth + 1),
                        Some(from),
                        is_open || ignore_nofollow,
                    ))
                });
            links[usize::from(!is_open)].extend(id);
        }
        let frames = page
            .resources
            .iter()
            .filter(|resource| resource.kind == ResourceKind::Frame)
            .map(|frame| &frame.url);
        for url in frames.chain(page.refresh.as_ref().map(|refresh| &refresh.url)) {
            let id = self.discover(
                url.clone(),
                route(FoundBy::Link, depth + 1),
                Some(from),
                page_may_follow || ignore_nofollow,
            );
            links[usize::from(!page_may_follow)].push(id);
        }
        for url in page
            .canonicals
            .iter()
            .map(|canonical| &canonical.url)
            .chain(page.alternates.iter().map(|other| &other.url))
        {
            self.discover(
                url.clone(),
                route(FoundBy::Canonical, depth + 1),
                Some(from),
                page_may_follow || ignore_nofollow,
            );
        }
        links
    }

    pub fn discover_listed(&mut self, sitemap: &Arc<str>, entry: Entry) {
        let known = self
            .frontier
            .find(&entry.loc)
            .filter(|&id| !self.may_be_released(id, true));
        let route = || Route {
            by: FoundBy::Sitemap,
            on: Some(sitemap.clone()),
            depth: 1,
        };
        let Some(id) =
            known.or_else(|| Some(self.discover(parse_url(&entry.loc).ok()?, route(), None, true)))
        else {
            return;
        };
        if let Some(earlier) = self.earlier.get_mut(&id) {
            earlier.listed = (entry.lastmod.clone(), entry.changefreq);
        }
        self.writes.push(Write::Listed(
            id,
            sitemap.clone(),
            entry.lastmod,
            entry.changefreq,
        ));
    }

    /// Takes in a site's robots.txt, when it is first read and whenever the gate has fetched it anew.
    pub fn adopt_robots(&mut self, position: usize, robots: Arc<Robots>) {
        let site = &mut self.sites[position];
        if site
            .robots
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(known, &robots))
        {
            return;
        }
        (site.clean_params, site.robots) = (robots.file().clean_params(), Some(robots.clone()));
        let (root, is_seeded) = (site.root.clone(), site.is_seeded);
        if !robots.has_failed_locally() {
            self.summary.has_connected |= !matches!(robots.status, Err(Error::Network(_)));
            self.writes
                .push(Write::Robots(root.clone(), robots.clone()));
        }
        if let Some(failure) = robots.failure() {
            self.note(format!("{}: {failure}", origin(&root)));
        }
        if let Some(host) = robots.file().host().filter(|host| {
            !root
                .as_str()
                .contains(&format!("/{}", host.trim_start_matches("https://")))
        }) {
            self.note(format!(
                "{} names {host} as its Host; the crawl stays where it is",
                robots.url
            ));
        }
        for url in robots
            .file()
            .visits()
            .iter()
            .filter(|_| is_seeded)
            .filter_map(|visit| parse_url(root.join(visit).ok()?.as_str()).ok())
        {
            self.discover(
                url,
                Route {
                    by: FoundBy::VisitLine,
                    on: Some(robots.url.as_str().into()),
                    depth: 1,
                },
                None,
                true,
            );
        }
    }
}
