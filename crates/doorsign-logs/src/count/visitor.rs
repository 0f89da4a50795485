//! The counts for all requests that came under one name.

use std::net::IpAddr;
use std::sync::Arc;

use doorsign::agent::{Catalogue, Robot};
use doorsign::assess::SiteRules;
use doorsign::urls::UrlParts;
use foldhash::HashMap;

use super::{Ban, Tally};
use crate::Example;
use crate::formats::Request;

/// Only this much of a path is kept, to bound memory. The whole of it is judged.
const MAX_PATH_BYTES: usize = 200;

/// A robot, or a program that may turn out to be one. Browsers have no `Visitor`.
pub(crate) struct Visitor {
    pub name: Arc<str>,
    /// Whether it is in the catalogue.
    pub is_known: bool,
    /// Whether any of its headers said that it is a robot.
    pub is_declared: bool,
    pub rules: Option<SiteRules>,
    /// Each address that is to be verified has its own tally. All other requests are under `None`.
    pub tallies: HashMap<Option<IpAddr>, Tally>,
    /// How often each path was requested.
    pub paths: HashMap<PathKey, u64>,
}

/// Paths are counted by address too, so that an impostor's can be left out later.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct PathKey {
    pub address: Option<IpAddr>,
    pub path: Box<str>,
}

impl Visitor {
    pub fn new(name: Arc<str>, is_known: bool, rules: Option<SiteRules>) -> Self {
        Self {
            name,
            is_known,
            is_declared: false,
            rules,
            tallies: HashMap::default(),
            paths: HashMap::default(),
        }
    }

    pub fn is_robot(&self) -> bool {
        self.is_known || self.is_declared || self.has_asked_for_robots_txt()
    }

    fn has_asked_for_robots_txt(&self) -> bool {
        self.tallies
            .values()
            .any(|tally| tally.robots_txt_requests > 0)
    }

    pub fn catalogue_robot<'a>(&self, catalogue: &'a Catalogue) -> Option<&'a Robot> {
        if self.is_known {
            catalogue.find(&self.name)
        } else {
            None
        }
    }

    pub fn has_address(&self, address: IpAddr) -> bool {
        self.tallies.contains_key(&Some(address))
    }

    pub fn requests(&self) -> u64 {
        self.tallies.values().map(Tally::requests).sum()
    }

    /// The time of each request, in no order.
    pub fn times(&self) -> impl Iterator<Item = u32> {
        self.tallies
            .values()
            .flat_map(|tally| &tally.times)
            .copied()
    }

    pub fn add_request(&mut self, address: Option<IpAddr>, request: &Request) {
        // Four bytes for each request reach from 1970 to 2106.
        let time = request.time.clamp(0, u32::MAX.into()) as u32;
        let path = path_of(&request.target);
        let path = &path[..path.floor_char_boundary(MAX_PATH_BYTES)];

        let tally = self.tallies.entry(address).or_default();
        tally.times.push(time);
        tally.bytes = tally.bytes.saturating_add(request.bytes);
        *tally.statuses.entry(request.status).or_default() += 1;

        if is_robots_txt(path) {
            tally.robots_txt_requests += 1;
        } else if let Some(rules) = &self.rules
            && let Some(ban) = ban_on(&request.target, rules)
        {
            let violations = tally.violations.entry(ban).or_default();
            violations.requests += 1;
            violations.bytes = violations.bytes.saturating_add(request.bytes);
            if violations.wants_example_at(time) {
                violations.add_example(Example {
                    time,
                    path: path.to_owned(),
                    address: request.address.to_string(),
                });
            }
        }

        let key = PathKey {
            address,
            path: path.into(),
        };
        *self.paths.entry(key).or_default() += 1;
    }

    /// Adds what another thread counted under the same name.
    pub fn merge(&mut self, other: Self) {
        self.is_declared |= other.is_declared;
        for (address, tally) in other.tallies {
            self.tallies.entry(address).or_default().merge(tally);
        }
        for (key, count) in other.paths {
            *self.paths.entry(key).or_default() += count;
        }
    }
}

/// The path and query of a request's target, which is a whole URL if the request was meant for a proxy.
fn path_of(target: &str) -> &str {
    if target.starts_with('/') {
        return target;
    }
    match UrlParts::of(target) {
        Some(url) if url.is_http() && url.rest.starts_with('/') => url.rest,
        _ => target,
    }
}

fn is_robots_txt(path: &str) -> bool {
    path.strip_prefix("/robots.txt")
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('?'))
}

/// Returns `None` if the request is allowed, or if it names no page, as `OPTIONS *` and `CONNECT host:443` do.
fn ban_on(target: &str, rules: &SiteRules) -> Option<Ban> {
    let names_page =
        target.starts_with('/') || UrlParts::of(target).is_some_and(|url| url.is_http());
    if !names_page {
        return None;
    }
    match rules.explain(target) {
        (reason, _) if reason.allows() => None,
        (_, Some(rule)) => Some(Ban::Rule(rule.position())),
        (reason, None) => Some(Ban::WithoutRule(reason)),
    }
}
