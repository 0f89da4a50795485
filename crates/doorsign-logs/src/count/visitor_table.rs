//! Finds the visitor who sent a request, and keeps the number of visitors and paths within bounds.

use std::cmp::Reverse;
use std::net::IpAddr;
use std::sync::Arc;

use doorsign::Agent;
use doorsign::agent::{Catalogue, Robot};
use doorsign::assess::RulesCache;
use foldhash::HashMap;

use super::Visitor;
use crate::formats::Request;
use crate::identity::shorten_name;
use crate::{Identity, Settings, identify};

const MAX_UNKNOWN_AGENTS: usize = 10_000;
const MAX_PATHS: usize = 100_000;
const MAX_HEADER_CACHE_BYTES: usize = 4 << 20;
/// This is about what a cached header costs beyond its text.
const BYTES_PER_CACHE_ENTRY: usize = 64;

/// One thread's visitors. A visitor's position is valid only until the next one is added.
pub(crate) struct VisitorTable<'a> {
    catalogue: &'a Catalogue,
    rules: Option<RulesCache>,
    visitors: Vec<Visitor>,
    by_name: HashMap<Arc<str>, usize>,
    /// Identifying a header is slow, and most lines repeat an earlier one. `None` stands for a browser.
    by_header: HashMap<Box<str>, Option<usize>>,
    header_cache_bytes: usize,
    /// How many paths all the visitors hold together.
    path_count: usize,
    pub has_dropped_agents: bool,
    pub has_dropped_paths: bool,
}

impl<'a> VisitorTable<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self {
            catalogue: &settings.catalogue,
            rules: settings.signs.clone().map(RulesCache::new),
            visitors: Vec::new(),
            by_name: HashMap::default(),
            by_header: HashMap::default(),
            header_cache_bytes: 0,
            path_count: 0,
            has_dropped_agents: false,
            has_dropped_paths: false,
        }
    }

    pub fn get(&self, position: usize) -> &Visitor {
        &self.visitors[position]
    }

    pub fn into_vec(self) -> Vec<Visitor> {
        self.visitors
    }

    /// Finds or adds the visitor who sent a request. `None` means that a browser sent it.
    pub fn position_of_sender(&mut self, request: &Request) -> Option<usize> {
        // With no header to go by, the address takes its place.
        let header: &str = if request.has_agent() {
            &request.agent
        } else {
            &request.address
        };
        if let Some(&position) = self.by_header.get(header) {
            return position;
        }
        let identity = if request.has_agent() {
            identify(header, self.catalogue)
        } else {
            Identity::Program(shorten_name(header))
        };
        let position = self.position_of(identity);
        self.cache_header(header, position);
        position
    }

    pub fn add_request(&mut self, position: usize, address: Option<IpAddr>, request: &Request) {
        let visitor = &mut self.visitors[position];
        let paths_before = visitor.paths.len();
        visitor.add_request(address, request);
        self.path_count += visitor.paths.len() - paths_before;
        if self.path_count > MAX_PATHS {
            self.drop_rare_paths();
        }
    }

    fn position_of(&mut self, identity: Identity) -> Option<usize> {
        match identity {
            Identity::Browser => None,
            Identity::Known(robot) => Some(self.find_or_add(&robot.name, Some(robot))),
            Identity::Program(name) => Some(self.find_or_add(&name, None)),
            Identity::Declared(name) => {
                let position = self.find_or_add(&name, None);
                self.visitors[position].is_declared = true;
                Some(position)
            }
        }
    }

    /// `robot` is the catalogue's entry for the name, if it has one.
    fn find_or_add(&mut self, name: &str, robot: Option<&Robot>) -> usize {
        if let Some(&position) = self.by_name.get(name) {
            return position;
        }
        if self.visitors.len() >= MAX_UNKNOWN_AGENTS + self.catalogue.robots().len() {
            self.drop_quiet_agents();
        }
        let rules = self.rules.as_mut().map(|cache| {
            let agent = match robot {
                Some(robot) => Agent::from(robot),
                None => Agent::new(name),
            };
            cache.for_robot(&agent).clone()
        });
        let name = Arc::<str>::from(name);
        let position = self.visitors.len();
        self.by_name.insert(name.clone(), position);
        self.visitors
            .push(Visitor::new(name, robot.is_some(), rules));
        position
    }

    fn cache_header(&mut self, header: &str, position: Option<usize>) {
        if self.header_cache_bytes > MAX_HEADER_CACHE_BYTES {
            self.clear_header_cache();
        }
        self.header_cache_bytes += header.len() + BYTES_PER_CACHE_ENTRY;
        self.by_header.insert(header.into(), position);
    }

    fn clear_header_cache(&mut self) {
        self.by_header.clear();
        self.header_cache_bytes = 0;
    }

    /// Forgets half of the agents that are not in the catalogue. Likely robots and busy agents are kept first.
    fn drop_quiet_agents(&mut self) {
        self.visitors.sort_by_cached_key(|visitor| {
            Reverse((visitor.is_known, visitor.is_robot(), visitor.requests()))
        });
        self.visitors
            .truncate(MAX_UNKNOWN_AGENTS / 2 + self.catalogue.robots().len());
        self.has_dropped_agents = true;

        // Sorting has changed the positions, so both indexes are out of date.
        self.clear_header_cache();
        self.by_name.clear();
        for (position, visitor) in self.visitors.iter().enumerate() {
            self.by_name.insert(visitor.name.clone(), position);
        }
        self.recount_paths();
    }

    /// Forgets the paths with no more requests than the median, which is at least half of them. One that is really
    /// common comes back and soon leads again.
    fn drop_rare_paths(&mut self) {
        let mut counts: Vec<u64> = self
            .visitors
            .iter()
            .flat_map(|visitor| visitor.paths.values().copied())
            .collect();
        let middle = self.path_count / 2;
        counts.select_nth_unstable(middle);
        let median = counts[middle];
        for visitor in &mut self.visitors {
            visitor.paths.retain(|_, count| *count > median);
            visitor.paths.shrink_to_fit();
        }
        self.has_dropped_paths = true;
        self.recount_paths();
    }

    fn recount_paths(&mut self) {
        self.path_count = self
            .visitors
            .iter()
            .map(|visitor| visitor.paths.len())
            .sum();
    }
}
