//! Gives each URL its outcome.

use std::time::Duration;

use doorsign::date::Timestamp;
use doorsign::page::Permissions;
use doorsign_gate::{Error, Robots, Url, parse_url};

use super::frontier::State;
use super::scheduler::Scheduler;
use super::site::Sitemaps;
use super::visit::{Answer, Read};
use crate::revisit::Earlier;
use crate::route::{Id, Route};
use crate::store::{Content, Write};
use crate::{FoundBy, Outcome, Source, Visit};
use doorsign::urls::are_same_site;

const MOST_HOPS: u8 = 10;
const MOST_RETRIES: u8 = 3;
/// A host that fails this often in a row is down, and the rest of its queue is kept for later.
const MOST_SILENCES: u32 = 8;

fn stored_permissions(earlier: &Earlier) -> Option<Box<Permissions>> {
    let mut permissions = Box::<Permissions>::default();
    (permissions.index, permissions.follow) = (earlier.may_index, earlier.may_follow);
    Some(permissions)
}

impl Scheduler {
    pub fn visit(&mut self, id: Id, outcome: Outcome, code: &'static str, reason: String) -> Visit {
        *self.summary.counts.entry((outcome, code)).or_default() += 1;
        let (url, Route { by, on, depth }) = (
            self.frontier[id].url.clone(),
            self.frontier[id].route.clone(),
        );
        let (status, allowed, permissions, page, body) = Default::default();
        Visit {
            url,
            outcome,
            code,
            reason,
            status,
            allowed,
            depth,
            found_by: by,
            found_on: on,
            assessment: None,
            permissions,
            page,
            body,
        }
    }

    fn settle(&mut self, id: Id, visit: Visit, content: Content) {
        self.frontier[id].state = State::Settled;
        self.summary.waiting -= 1;
        self.earlier.remove(&id);
        self.writes.push(Write::Settled(
            id,
            visit,
            self.frontier[id].redirects_to,
            content,
        ));
    }

    /// The URL to ask for, unless it can be settled without a request.
    pub fn admit(
        &mut self,
        position: usize,
        id: Id,
        robots: &Robots,
        ignore_robots: bool,
    ) -> Option<Url> {
        let text = self.frontier[id].url.clone();
        let refusal = match robots.admit(&text) {
            Err(Error::Disallowed(_) | Error::Unreachable(_)) if ignore_robots => None,
            verdict => verdict.err(),
        };
        if let Some(refusal) = refusal {
            self.settle_error(id, &refusal);
            // An outage of the site itself must not use up a stored crawl's queue.
            if matches!(refusal, Error::Unreachable(_)) && self.sites[position].is_seeded {
                self.writes
                    .push(Write::Waiting(id, text, self.frontier[id].route.clone()));
            }
            return None;
        }
        if let std::borrow::Cow::Owned(cleaned) = self.sites[position].clean_params.apply(&text) {
            let route = Route {
                by: FoundBy::CleanParam,
                on: Some(text.clone()),
                depth: self.frontier[id].route.depth,
            };
            self.frontier[id].redirects_to = parse_url(&cleaned)
                .ok()
                .map(|url| self.discover(url, route, Some(id), true));
            let visit = self.visit(
                id,
                Outcome::Skipped,
                "clean-param",
                format!("Clean-param says that it is the same as {cleaned}"),
            );
            self.settle(id, visit, Content::Gone);
            return None;
        }
        let fresh = |earlier: &Earlier| {
            Some((
                earlier.is_fresh(
                    &text,
                    robots.rules.robots_txt(),
                    Timestamp::now().as_second(),
                )?,
                stored_permissions(earlier),
            ))
        };
        if let Some((why, permissions)) = self.earlier.get(&id).and_then(fresh) {
            let visit = Visit {
                permissions,
                ..self.visit(id, Outcome::Skipped, "not-due", why.to_owned())
            };
            self.settle(id, visit, Content::NotDue);
            return None;
        }
        parse_url(&text)
            .map_err(|error| self.settle_error(id, &error.into()))
            .ok()
    }

    /// Reports a URL that a failure on our side kept us from. What is stored of it stays, and the next run asks again.
    fn postpone(&mut self, id: Id, cause: &str) {
        self.summary
            .local_failure
            .get_or_insert_with(|| cause.to_owned());
        self.frontier[id].state = State::Settled;
        self.summary.waiting -= 1;
        let visit = self.visit(id, Outcome::Skipped, "not-asked", cause.to_owned());
        self.writes.push(Write::Postponed(id, visit));
    }

    fn settle_error(&mut self, id: Id, error: &Error) {
        let (outcome, code, content) = match error {
            Error::Local(cause) => return self.postpone(id, cause),
            Error::Disallowed(_) => (Outcome::Disallowed, "robots-txt", Content::Gone),
            Error::Unreachable(_) => (Outcome::Disallowed, "robots-txt-unreachable", Content::Kept),
            Error::PrivateAddress(_) => (Outcome::Skipped, "private-address", Content::Kept),
            Error::InvalidUrl(_) => (Outcome::Skipped, "invalid-url", Content::Kept),
            Error::Timeout(_) => (Outcome::Failed, "timeout", Content::Kept),
            Error::Redirect(_) | Error::TooManyRedirects(_) => {
                (Outcome::Failed, "bad-redirect", Content::Gone)
            }
            _ => (Outcome::Failed, "network", Content::Kept),
        };
        let allowed = (outcome == Outcome::Disallowed).then_some(false);
        let visit = Visit {
            allowed,
            ..self.visit(id, outcome, code, error.to_string())
        };
        self.settle(id, visit, content);
    }

    pub fn settle_answer(&mut self, position: usize, id: Id, answer: Answer) {
        let site = &mut self.sites[position];
        site.silences = if matches!(
            answer,
            Answer::Failed(Error::Network(_) | Error::Timeout(_) | Error::Local(_))
        ) {
            site.silences + 1
        } else {
            0
        };
        if site.silences >= MOST_SILENCES {
            self.park(
                position,
                format_args!("{MOST_SILENCES} requests in a row got no answer"),
            );
        }
        let (status, mut visit, content) = match answer {
            Answer::Status(429 | 503) if self.frontier[id].refusals < MOST_RETRIES => {
                self.frontier[id].refusals += 1;
                return self.ask_again(position, id);
            }
            Answer::Failed(Error::LongWait(wait)) => {
                self.park(position, Error::LongWait(wait));
                return self.ask_again(position, id);
            }
            Answer::Failed(error) => return self.settle_error(id, &error),
            Answer::Status(status) => {
                // A page is not taken for gone on a fault that may pass.
                let is_gone = (400..500).contains(&status) && !matches!(status, 407 | 408 | 429);
                let code = if is_gone { "gone" } else { "server-error" };
                (
                    status,
                    self.visit(id, Outcome::Failed, code, format!("HTTP {status}")),
                    if is_gone {
                        Content::Gone
                    } else {
                        Content::Kept
                    },
                )
            }
            Answer::TooLarge(status) => (
                status,
                self.visit(
                    id,
                    Outcome::Failed,
                    "too-large",
                    "the page is longer than the limit of 16 MiB".to_owned(),
                ),
                Content::Gone,
            ),
            Answer::Unchanged(earlier) => {
                let visit = self.visit(
                    id,
                    Outcome::Fetched,
                    "not-modified",
                    "it has not changed".to_owned(),
                );
                (
                    304,
                    Visit {
                        permissions: stored_permissions(&earlier),
                        ..visit
                    },
                    Content::Unchanged,
                )
            }
            Answer::Redirect(status, target) => (
                status,
                self.redirect(position, id, target, "redirect"),
                Content::Gone,
            ),
            Answer::Page(read) => self.page(position, id, *read),
        };
        let rules = self.sites[position]
            .robots
            .as_ref()
            .filter(|_| self.options.ignore_robots);
        let refusal = rules.and_then(|robots| robots.admit(&visit.url).err());
        (visit.status, visit.allowed) = (Some(status), Some(refusal.is_none()));
        if let Some(refusal) = refusal {
            visit.reason = format!(
                "it would have been disallowed ({refusal}){}{}",
                if visit.reason.is_empty() { "" } else { "; " },
                visit.reason
            );
        }
        self.settle(id, visit, content);
    }

    pub fn park(&mut self, position: usize, cause: impl std::fmt::Display) {
        if !std::mem::replace(&mut self.sites[position].is_parked, true) {
            self.note(format!(
                "{} is parked, to be resumed later: {cause}",
                self.sites[position].root
            ));
        }
    }

    /// Stores a pause that the host has asked for, or its Crawl-delay, so that the next run keeps to it too.
    pub fn remember_pause(&mut self, position: usize) {
        let Source::Web(gate) = &self.source else {
            return;
        };
        let (root, max_wait) = (&self.sites[position].root, gate.max_wait());
        let pause = gate.pause(root);
        // A longer delay parks the site anyway, and must not outlast a change of robots.txt.
        let robots = self.sites[position]
            .robots
            .as_ref()
            .filter(|_| !self.options.ignore_robots);
        let delay = robots.and_then(|robots| robots.rules.robots_txt().crawl_delay());
        let delay = delay
            .filter(|delay| delay.as_secs() >= 1)
            .map(|delay| delay + Duration::from_secs(1));
        let longest = pause.max(delay.filter(|delay| *delay <= max_wait).unwrap_or_default());
        if !longest.is_zero() {
            self.writes.push(Write::Paused(
                root.clone(),
                Timestamp::now().as_second() + longest.as_secs_f64().ceil() as i64,
            ));
        }
        if pause > max_wait {
            self.park(
                position,
                format_args!("it asks for a pause of {:.0} s", pause.as_secs_f64()),
            );
        }
    }

    fn ask_again(&mut self, position: usize, id: Id) {
        self.pages_asked -= 1;
        self.sites[position].queue.push_front(id);
    }

    fn redirect(&mut self, position: usize, id: Id, target: Url, code: &'static str) -> Visit {
        let known = &self.frontier[id];
        if known.hops >= MOST_HOPS {
            return self.visit(
                id,
                Outcome::Failed,
                "bad-redirect",
                format!("more than {MOST_HOPS} redirects in a row"),
            );
        }
        let route = Route {
            by: FoundBy::Redirect,
            on: Some(known.url.clone()),
            depth: known.route.depth,
        };
        let is_from_seed = known.route.depth == 0 && self.sites[position].is_seeded;
        if is_from_seed
            && are_same_site(&target, &self.sites[position].root)
            && self.site_of(&target).is_none()
        {
            // The old origin's robots.txt most likely redirects too, and names the same sitemaps.
            self.sites[position].sitemaps = Sitemaps::Done;
            self.writes.push(Write::SitemapsRead(
                self.sites[position].root.clone(),
                Vec::new(),
            ));
            self.seed_site(&target);
        }
        let refusal = self.site_of(&target).and_then(|site| {
            self.sites[site]
                .robots
                .as_ref()?
                .admit(target.as_str())
                .err()
        });
        let reason = refusal.map_or_else(
            || format!("to {target}"),
            |refusal| format!("to {target}, but {refusal}"),
        );
        let next = self.discover(target, route, Some(id), true);
        self.frontier[id].redirects_to = Some(next);
        let mut onward = std::iter::successors(Some(next), |&hop| self.frontier[hop].redirects_to)
            .take(usize::from(MOST_HOPS) + 1);
        match onward.any(|hop| hop == id) {
            true => self.visit(
                id,
                Outcome::Failed,
                "bad-redirect",
                format!("a redirect loop, {reason}"),
            ),
            false => self.visit(id, Outcome::Redirected, code, reason),
        }
    }

    fn page(
        &mut self,
        position: usize,
        id: Id,
        Read {
            status,
            page,
            assessment,
            mut row,
            body,
        }: Read,
    ) -> (u16, Visit, Content) {
        if let Some(target) = page.instant_redirect() {
            let visit = self.redirect(position, id, target.clone(), "refresh");
            return (status, visit, Content::Gone);
        }
        let permissions = Box::new(assessment.permissions.clone().expect("the page was read"));
        let ignore_nofollow = self.options.ignore_robots && self.sites[position].is_seeded;
        row.links = self.discover_links(id, &page, permissions.follow, ignore_nofollow);
        let canonical = page.other_canonical();
        row.canonical = canonical.and_then(|canonical| self.frontier.find(canonical.as_str()));
        let code = match (permissions.index, canonical, permissions.follow) {
            (false, ..) => "noindex",
            (_, Some(_), _) => "not-canonical",
            (.., false) => "nofollow",
            _ => "ok",
        };
        let reasons = permissions
            .reasons
            .iter()
            .map(ToString::to_string)
            .chain(canonical.map(|url| format!("its canonical address is {url}")));
        let visit = self.visit(
            id,
            Outcome::Fetched,
            code,
            reasons.collect::<Vec<_>>().join("; "),
        );
        (
            status,
            Visit {
                permissions: Some(permissions),
                assessment: Some(assessment),
                page: Some(page),
                body,
                ..visit
            },
            Content::New(Box::new(row)),
        )
    }
}
