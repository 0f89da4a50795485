//! Decides URLs of many origins by their captures.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use doorsign::robots::{Access, MAX_URL_BYTES, Rule};
use doorsign::usage::{Usage, Use};
use doorsign::{Agent, Dialect, Reason, Rules};
use doorsign_gate::root_of;
use foldhash::HashMap;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use crate::{Capture, TOO_MANY_REDIRECTS, origin_of};

/// One robots.txt, parsed for each robot of a [`Question`].
#[derive(Clone, Debug)]
pub struct Parsed(Arc<[Rules]>);

/// Which robots must be let in, and which uses must not be refused.
#[derive(Debug)]
pub struct Question {
    agents: Vec<Agent>,
    uses: Vec<Use>,
    /// By digest, so that the bodies need not be kept.
    parsed: HashMap<[u8; 32], Parsed>,
}

impl Question {
    /// With no robots, it is asked for `*`.
    pub fn new(mut agents: Vec<Agent>, uses: Vec<Use>) -> Self {
        agents.extend(agents.is_empty().then(|| Agent::new("*")));
        Self {
            agents,
            uses,
            parsed: HashMap::default(),
        }
    }

    /// Identical bodies share their rules.
    pub fn parse(&mut self, body: &[u8]) -> Parsed {
        let parse = || {
            Parsed(
                self.agents
                    .iter()
                    .map(|agent| Rules::parse(body, agent))
                    .collect(),
            )
        };
        self.parsed
            .entry(Sha256::digest(body).into())
            .or_insert_with(parse)
            .clone()
    }
}

#[derive(Debug)]
struct Site {
    is_good: bool,
    status: Option<u16>,
    date: Timestamp,
    rules: Parsed,
}

impl Site {
    /// Of an origin's captures, the greatest decides. A sixth redirect is an answer to Google, and a failure is not.
    fn rank(&self) -> impl Ord {
        (
            self.is_good,
            self.status == Some(TOO_MANY_REDIRECTS),
            self.date,
        )
    }

    fn access(&self, dialect: Dialect) -> Access {
        match self.status {
            Some(TOO_MANY_REDIRECTS) => dialect.access_after_too_many_redirects(),
            Some(status) => dialect.access(status),
            None => Access::Unreachable,
        }
    }
}

/// The answer for one URL.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision<'a> {
    /// Why the first robot that is refused is refused; if none is, why the first is let in.
    pub reason: Reason,
    /// That robot, if a capture decided.
    pub agent: Option<&'a Agent>,
    /// The date of that capture.
    pub captured: Option<Timestamp>,
    rule: Option<Rule<'a>>,
    signal: Option<String>,
}

impl Decision<'_> {
    pub(crate) fn without_capture(reason: Reason) -> Self {
        Self {
            reason,
            agent: None,
            captured: None,
            rule: None,
            signal: None,
        }
    }

    /// The deciding rule or AI-use signal, as written.
    pub fn rule(&self) -> Option<String> {
        self.signal
            .clone()
            .or_else(|| self.rule.map(|rule| rule.to_string()))
    }
}

/// Holds each origin's deciding capture: the newest good one or, with none, the newest.
#[derive(Debug)]
pub struct Judge {
    agents: Vec<Agent>,
    uses: Vec<Use>,
    sites: HashMap<Box<str>, Site>,
}

impl Judge {
    /// The captures' bodies must come from this question's [`parse`](Question::parse).
    pub fn new(question: Question, captures: impl IntoIterator<Item = Capture<Parsed>>) -> Self {
        let Question {
            agents,
            uses,
            parsed,
        } = question;
        drop(parsed);
        let mut sites = HashMap::<Box<str>, Site>::default();
        for capture in captures {
            let site = Site {
                is_good: capture.is_good(),
                status: capture.status,
                date: capture.date,
                rules: capture.body,
            };
            match sites.entry(capture.origin.into()) {
                Entry::Occupied(known) if known.get().rank() > site.rank() => {}
                entry => drop(entry.insert_entry(site)),
            }
        }
        Self {
            agents,
            uses,
            sites,
        }
    }

    /// How many origins have a capture.
    pub fn origins(&self) -> usize {
        self.sites.len()
    }

    /// Whether every robot may fetch the URL, and why.
    pub fn decide(&self, url: &str) -> Decision<'_> {
        let url = url.trim();
        let site = match self.site_of(url) {
            Ok(site) => site,
            Err(reason) => return Decision::without_capture(reason),
        };
        let decide = |position: usize| self.decide_for(position, site, url);
        let first = decide(0);
        if !first.reason.allows() {
            return first;
        }
        (1..self.agents.len())
            .map(decide)
            .find(|decision| !decision.reason.allows())
            .unwrap_or(first)
    }

    fn site_of(&self, url: &str) -> Result<&Site, Reason> {
        if url.len() > MAX_URL_BYTES {
            return Err(Reason::UrlTooLong);
        }
        // Nearly every URL spells its origin in the one way, which spares parsing the host.
        match self.sites.get(root_of(url).ok_or(Reason::InvalidUrl)?) {
            Some(site) => Ok(site),
            None => self
                .sites
                .get(&*origin_of(url).ok_or(Reason::InvalidUrl)?)
                .ok_or(Reason::NoCapture),
        }
    }

    #[inline]
    fn decide_for<'a>(&'a self, position: usize, site: &'a Site, url: &str) -> Decision<'a> {
        let (agent, captured, rules) = (
            Some(&self.agents[position]),
            Some(site.date),
            &site.rules.0[position],
        );
        let access = site.access(rules.dialect());
        let (reason, rule) = access
            .reason()
            .map_or_else(|| rules.explain(url), |reason| (reason, None));
        let signal = (reason.allows() && !self.uses.is_empty())
            .then(|| self.refusal(rules, url))
            .flatten();
        Decision {
            reason: if signal.is_some() {
                Reason::UseRefused
            } else {
                reason
            },
            agent,
            captured,
            rule,
            signal,
        }
    }

    fn refusal(&self, rules: &Rules, url: &str) -> Option<String> {
        let usage = Usage::of_rules(rules, url);
        let mut signals = self.uses.iter().filter_map(|&what| usage.deciding(what));
        signals
            .find(|signal| !signal.allowed)
            .map(|signal| signal.source.clone())
    }
}
