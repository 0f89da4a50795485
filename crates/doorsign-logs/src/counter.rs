//! Counts blocks of lines on one thread, in bounded memory.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::sync::Arc;

use doorsign::{Agent, Rules};
use foldhash::{HashMap, HashSet};

use crate::formats::{Line, Parser, Request, describe_bad};
use crate::tally::{Example, Tally};
use crate::{Identity, Settings, identify};

const MOST_HEADER_BYTES: usize = 1 << 22;
const MOST_STRANGERS: usize = 10_000;
const MOST_ADDRESSES: usize = 50_000;
const MOST_PATHS: usize = 100_000;
const LONGEST_PATH: usize = 200;

/// All who share one name.
pub(crate) struct Visitor {
    pub name: Arc<str>,
    pub is_known: bool,
    pub is_declared: bool,
    pub rules: Option<Arc<Rules>>,
    /// By address, if the robot is to be verified.
    pub tallies: HashMap<Option<IpAddr>, Tally>,
    pub paths: HashMap<(Option<IpAddr>, Box<str>), u64>,
}

impl Visitor {
    pub fn is_robot(&self) -> bool {
        self.is_known
            || self.is_declared
            || self
                .tallies
                .values()
                .any(|tally| tally.robots_txt_requests > 0)
    }

    fn requests(&self) -> usize {
        self.tallies.values().map(|tally| tally.times.len()).sum()
    }
}

#[derive(Default)]
pub(crate) struct Totals {
    pub requests: u64,
    /// Requests with no User-Agent, less those with no size, such as all of an error log.
    pub nameless: u64,
    /// Known robots' requests whose addresses were wanted, and are not kept.
    pub unverifiable: u64,
    pub bad_lines: u64,
    /// The file's position, the line's number, and its start.
    pub first_bad: Option<(usize, u64, String)>,
    pub hosts: BTreeSet<String>,
    pub dropped_strangers: bool,
    pub dropped_paths: bool,
}

pub(crate) struct Counter<'a> {
    settings: &'a Settings,
    pub parser: Parser,
    pub visitors: Vec<Visitor>,
    pub totals: Totals,
    by_name: HashMap<Arc<str>, usize>,
    /// `None` is a browser.
    by_header: HashMap<Box<str>, Option<usize>>,
    /// Nearly all strangers fall under `*`, and share one reading.
    /// Robots that are bound by equal rules share one copy.
    shared_rules: HashSet<Arc<Rules>>,
    header_bytes: usize,
    addresses: usize,
    paths: usize,
}

/// `www.` and the port make no other site.
pub(crate) fn site_name(host: &str) -> &str {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()))
        .map_or(host, |(name, _)| name);
    name.split_at_checked(4)
        .filter(|(start, _)| start.eq_ignore_ascii_case("www."))
        .map_or(name, |(_, rest)| rest)
}

impl<'a> Counter<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self {
            settings,
            parser: Parser::default(),
            visitors: Vec::new(),
            totals: Totals::default(),
            by_name: HashMap::default(),
            by_header: HashMap::default(),
            shared_rules: HashSet::default(),
            header_bytes: 0,
            addresses: 0,
            paths: 0,
        }
    }

    pub fn add_block(&mut self, text: &str, file: usize, first_line: u64) {
        let (mut number, mut start) = (first_line, 0);
        for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]) {
            let line = text[start..end].trim_ascii();
            match if line.is_empty() {
                Line::Other
            } else {
                self.parser.parse(line)
            } {
                Line::Request(request) => self.add(&request),
                Line::Other => {}
                Line::Bad => {
                    self.totals.bad_lines += 1;
                    self.totals
                        .first_bad
                        .get_or_insert_with(|| (file, number, describe_bad(line)));
                }
            }
            (number, start) = (
                number + u64::from(!text[end..].starts_with("\r\n")),
                end + 1,
            );
        }
    }

    fn add(&mut self, request: &Request) {
        let (settings, host) = (self.settings, site_name(&request.host));
        let is_elsewhere = settings
            .host
            .as_deref()
            .is_some_and(|own| !host.is_empty() && !site_name(own).eq_ignore_ascii_case(host));
        if is_elsewhere
            || settings.since.is_some_and(|since| request.time < since)
            || settings.until.is_some_and(|until| request.time > until)
        {
            return;
        }
        if !host.is_empty() && self.totals.hosts.len() < 5 && !self.totals.hosts.contains(host) {
            self.totals.hosts.insert(host.to_ascii_lowercase());
        }
        self.totals.requests += 1;
        let Some(position) = self.visitor_of(request) else {
            return;
        };
        let visitor = &mut self.visitors[position];
        let mut address = (settings.by_address && visitor.is_known)
            .then(|| request.address.parse().ok())
            .flatten();
        if address.is_some() && !visitor.tallies.contains_key(&address) {
            self.addresses += 1;
            address = address.filter(|_| self.addresses <= MOST_ADDRESSES);
        }
        self.totals.unverifiable +=
            u64::from(settings.by_address && visitor.is_known && address.is_none());
        let (tally, time) = (
            visitor.tallies.entry(address).or_default(),
            request.time.clamp(0, u32::MAX.into()) as u32,
        );
        tally.times.push(time);
        tally.bytes = tally.bytes.saturating_add(request.bytes);
        *tally.statuses.entry(request.status).or_default() += 1;
        // A request may name the whole URL, as one to a proxy does.
        let absolute = request
            .target
            .strip_prefix("http")
            .and_then(|rest| rest.split_once("://"));
        let path = absolute
            .and_then(|(_, rest)| Some(&rest[rest.find('/')?..]))
            .unwrap_or(&request.target);
        let path = &path[..path.floor_char_boundary(LONGEST_PATH)];
        if path
            .strip_prefix("/robots.txt")
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('?'))
        {
            tally.robots_txt_requests += 1;
        } else if let Some(rules) = visitor
            .rules
            .as_ref()
            .filter(|_| path.starts_with(['/', 'h']))
            && let (reason, rule) = rules.explain(&*request.target)
            && !reason.allows()
        {
            let breaches = tally
                .breaches
                .entry(rule.map(|rule| rule.position()))
                .or_default();
            (breaches.requests, breaches.bytes) = (
                breaches.requests + 1,
                breaches.bytes.saturating_add(request.bytes),
            );
            breaches.offer(time, || Example {
                time,
                path: path.to_owned(),
                address: request.address.to_string(),
            });
        }
        let known_paths = visitor.paths.len();
        *visitor.paths.entry((address, path.into())).or_default() += 1;
        self.paths += visitor.paths.len() - known_paths;
        if self.paths > MOST_PATHS {
            self.drop_rare_paths();
        }
    }

    fn visitor_of(&mut self, request: &Request) -> Option<usize> {
        // With no header to go by, the address is the name.
        let is_nameless = matches!(&*request.agent, "" | "-");
        self.totals.nameless += u64::from(is_nameless && request.bytes > 0);
        let key = if is_nameless {
            &request.address
        } else {
            &request.agent
        };
        if let Some(known) = self.by_header.get(&**key) {
            return *known;
        }
        let identity = if is_nameless {
            Identity::Program(key.chars().take(60).collect())
        } else {
            identify(key, &self.settings.catalogue)
        };
        let position = match &identity {
            Identity::Browser => None,
            Identity::Known(robot) => {
                Some(self.visitor_named(&robot.name, || Agent::from(*robot), true))
            }
            Identity::Declared(name) | Identity::Program(name) => {
                Some(self.visitor_named(name, || Agent::new(name), false))
            }
        };
        position.iter().for_each(|&at| {
            self.visitors[at].is_declared |= matches!(identity, Identity::Declared(_))
        });
        self.header_bytes += key.len() + 64;
        if self.header_bytes > MOST_HEADER_BYTES {
            (self.by_header, self.header_bytes) = Default::default();
        }
        self.by_header.insert((**key).into(), position);
        position
    }

    fn visitor_named(
        &mut self,
        name: &str,
        agent: impl FnOnce() -> Agent,
        is_known: bool,
    ) -> usize {
        if let Some(&position) = self.by_name.get(name) {
            return position;
        }
        if self.visitors.len() >= MOST_STRANGERS + self.settings.catalogue.robots().len() {
            self.drop_quiet_strangers();
        }
        let rules = self
            .settings
            .robots
            .as_ref()
            .map(|file| self.share(file.rules(&agent())));
        let (name, tallies, paths) = (
            Arc::<str>::from(name),
            HashMap::default(),
            HashMap::default(),
        );
        self.by_name.insert(name.clone(), self.visitors.len());
        self.visitors.push(Visitor {
            name,
            is_known,
            is_declared: false,
            rules,
            tallies,
            paths,
        });
        self.visitors.len() - 1
    }

    fn share(&mut self, rules: Rules) -> Arc<Rules> {
        if let Some(shared) = self.shared_rules.get(&rules) {
            return shared.clone();
        }
        let shared = Arc::new(rules);
        self.shared_rules.insert(shared.clone());
        shared
    }

    fn drop_quiet_strangers(&mut self) {
        self.visitors.sort_by_cached_key(|visitor| {
            std::cmp::Reverse((visitor.is_known, visitor.is_robot(), visitor.requests()))
        });
        self.visitors
            .truncate(MOST_STRANGERS / 2 + self.settings.catalogue.robots().len());
        self.by_name = self
            .visitors
            .iter()
            .zip(0..)
            .map(|(visitor, position)| (visitor.name.clone(), position))
            .collect();
        self.paths = self
            .visitors
            .iter()
            .map(|visitor| visitor.paths.len())
            .sum();
        (
            self.by_header,
            self.header_bytes,
            self.totals.dropped_strangers,
        ) = (HashMap::default(), 0, true);
    }

    /// A path that is really common comes back and soon outnumbers the others again.
    fn drop_rare_paths(&mut self) {
        let mut counts: Vec<u64> = self
            .visitors
            .iter()
            .flat_map(|visitor| visitor.paths.values().copied())
            .collect();
        let median = *counts.select_nth_unstable(self.paths / 2).1;
        for visitor in &mut self.visitors {
            visitor.paths.retain(|_, count| *count > median);
            visitor.paths.shrink_to_fit();
        }
        (self.paths, self.totals.dropped_paths) = (
            self.visitors
                .iter()
                .map(|visitor| visitor.paths.len())
                .sum(),
            true,
        );
    }
}
