//! Starts a run from its seeds and from what an earlier run left.

use doorsign_gate::{Url, parse_url};

use super::discovery::tidy;
use super::frontier::{Hold, State};
use super::scheduler::Scheduler;
use super::site::Sitemaps;
use crate::FoundBy;
use crate::route::Route;
use crate::store::{Memory, Write};
use doorsign::urls::are_same_site;

impl Scheduler {
    /// Resumes if anything is left to do, and otherwise starts a new round over all that is known.
    pub fn begin(&mut self, seeds: Vec<Url>, memory: Memory) {
        let seeds: Vec<Url> = seeds.into_iter().map(tidy).collect();
        seeds.iter().for_each(|seed| self.seed_site(seed));
        self.options
            .other_origins
            .clone()
            .iter()
            .for_each(|url| _ = self.add_site(url));
        for stored in &memory.sites {
            if stored.is_seeded && seeds.iter().any(|seed| are_same_site(seed, &stored.root)) {
                self.seed_site(&stored.root);
            }
            if let Some(position) = self.site_of(&stored.root) {
                self.sites[position].paused_until = stored.paused_until;
                self.sites[position].sitemaps = if stored.has_sitemaps_read {
                    Sitemaps::Done
                } else {
                    self.sites[position].sitemaps
                };
            }
        }
        let mut rows = Vec::new();
        for row in memory.urls {
            let is_held = matches!(
                row.skipped_for.as_deref(),
                Some("nofollow" | "off-site" | "max-depth" | "trap")
            );
            let is_released = match row.skipped_for.as_deref() {
                Some("trap") => self.options.follow_traps,
                code => code != Some("nofollow"),
            } && self
                .options
                .max_depth
                .is_none_or(|most| row.route.depth <= most);
            let position = is_released
                .then(|| self.site_of(&parse_url(&row.url).ok()?))
                .flatten();
            let id = self.frontier.insert(
                row.url,
                row.route,
                if is_held {
                    State::Held(Hold::Earlier)
                } else {
                    State::Settled
                },
            );
            rows.extend(position.map(|position| (id, position, row.is_waiting || is_held)));
        }
        let is_unfinished = rows.iter().any(|(.., waits)| *waits)
            || self.sites.iter().any(|site| site.sitemaps == Sitemaps::Due);
        if !is_unfinished
            && seeds
                .iter()
                .all(|seed| self.frontier.find(seed.as_str()).is_some())
        {
            self.note("the stored crawl is finished, so its pages are revisited".to_owned());
            for site in self.sites.iter_mut().filter(|site| site.is_seeded) {
                site.sitemaps = Sitemaps::Due;
                self.writes.push(Write::SitemapsBegun(site.root.clone()));
            }
            rows.iter_mut().for_each(|(.., waits)| *waits = true);
        } else if !rows.is_empty() {
            self.note("resuming the stored crawl".to_owned());
        }
        rows.into_iter()
            .filter(|(.., waits)| *waits)
            .for_each(|(id, position, _)| self.enqueue(id, position));
        self.earlier = memory.pages;
        self.earlier
            .retain(|id, _| self.frontier[*id].state == State::Waiting);
        seeds.into_iter().for_each(|seed| {
            _ = self.discover(
                seed,
                Route {
                    by: FoundBy::Seed,
                    on: None,
                    depth: 0,
                },
                None,
                true,
            )
        });
    }
}
