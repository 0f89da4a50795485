//! Decides URLs of many origins by their captures.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use doorsign::assess::{SiteRules, SiteSigns};
use doorsign::robots::{MAX_URL_BYTES, Rule};
use doorsign::urls::{origin_of, root_of};
use doorsign::usage::Use;
use doorsign::{Agent, Reason, RobotsOutcome};
use foldhash::HashMap;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use crate::{Capture, TOO_MANY_REDIRECTS};

/// One robots.txt, read for each robot of a [`Question`].
#[derive(Clone, Debug)]
pub struct Parsed(Arc<[SiteRules]>);

impl Parsed {
    fn new(outcome: RobotsOutcome, agents: &[Agent]) -> Self {
        let signs = SiteSigns::new(outcome);
        Self(agents.iter().map(|agent| signs.for_robot(agent)).collect())
    }
}

/// Which robots must be let in, and which uses must not be refused.
#[derive(Debug)]
pub struct Question {
    agents: Vec<Agent>,
    uses: Vec<Use>,
    /// The key is a body's digest, so that the bodies need not be kept.
    parsed: HashMap<[u8; 32], Parsed>,
}

impl Question {
    /// With no robots, it is asked for `*`.
    pub fn new(mut agents: Vec<Agent>, uses: Vec<Use>) -> Self {
        if agents.is_empty() {
            agents.push(Agent::unnamed());
        }
        Self {
            agents,
            uses,
            parsed: HashMap::default(),
        }
    }

    /// Reads a robots.txt for each robot. Identical bodies share their rules.
    pub fn parse(&mut self, body: &[u8]) -> Parsed {
        let digest = Sha256::digest(body).into();
        let parse = || Parsed::new(RobotsOutcome::of_file(body), &self.agents);
        self.parsed.entry(digest).or_insert_with(parse).clone()
    }
}

/// The capture that decides an origin's URLs.
#[derive(Debug)]
struct DecidingCapture {
    quality: Quality,
    date: Timestamp,
    rules: Parsed,
}

/// How much a capture tells. A better one decides, however old it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Quality {
    Failure,
    /// This is an answer to Google's robots only.
    TooManyRedirects,
    Answer,
}

impl DecidingCapture {
    fn outranks(&self, other: &Self) -> bool {
        self.quality
            .cmp(&other.quality)
            .then(self.date.cmp(&other.date))
            .is_gt()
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
    uses: Vec<Use>,
    by_origin: HashMap<Box<str>, DecidingCapture>,
}

impl Judge {
    /// The captures' bodies must come from this question's [`parse`](Question::parse).
    pub fn new(question: Question, captures: impl IntoIterator<Item = Capture<Parsed>>) -> Self {
        let Question {
            agents,
            uses,
            parsed,
        } = question;
        // This frees the rules of every body that turns out not to decide.
        drop(parsed);
        let mut rules_by_status = HashMap::<Option<u16>, Parsed>::default();
        let mut by_origin = HashMap::<Box<str>, DecidingCapture>::default();
        for capture in captures {
            let quality = match capture.status {
                _ if capture.is_good() => Quality::Answer,
                Some(TOO_MANY_REDIRECTS) => Quality::TooManyRedirects,
                _ => Quality::Failure,
            };
            let rules = match capture.outcome_without_file() {
                Some(outcome) => {
                    let shared = rules_by_status.entry(capture.status);
                    shared
                        .or_insert_with(|| Parsed::new(outcome, &agents))
                        .clone()
                }
                None => capture.body,
            };
            let candidate = DecidingCapture {
                quality,
                date: capture.date,
                rules,
            };
            match by_origin.entry(capture.origin.into()) {
                Entry::Occupied(known) if known.get().outranks(&candidate) => {}
                entry => {
                    entry.insert_entry(candidate);
                }
            }
        }
        Self { uses, by_origin }
    }

    /// How many origins have a capture.
    pub fn origins(&self) -> usize {
        self.by_origin.len()
    }

    /// Whether every robot may fetch the URL, and why.
    pub fn decide(&self, url: &str) -> Decision<'_> {
        let url = url.trim();
        let capture = match self.capture_for(url) {
            Ok(capture) => capture,
            Err(reason) => return Decision::without_capture(reason),
        };
        let (first, others) = capture
            .rules
            .0
            .split_first()
            .expect("a question has at least one robot");
        let decision = self.decide_for(first, capture.date, url);
        if !decision.reason.allows() {
            return decision;
        }
        let mut decisions = others
            .iter()
            .map(|rules| self.decide_for(rules, capture.date, url));
        decisions
            .find(|other| !other.reason.allows())
            .unwrap_or(decision)
    }

    fn capture_for(&self, url: &str) -> Result<&DecidingCapture, Reason> {
        if url.len() > MAX_URL_BYTES {
            return Err(Reason::UrlTooLong);
        }
        // Nearly every URL spells its origin in the usual way, which spares parsing the host.
        let root = root_of(url).ok_or(Reason::InvalidUrl)?;
        if let Some(capture) = self.by_origin.get(root) {
            return Ok(capture);
        }
        let origin = origin_of(url).ok_or(Reason::InvalidUrl)?;
        self.by_origin.get(origin.as_str()).ok_or(Reason::NoCapture)
    }

    #[inline]
    fn decide_for<'a>(&self, rules: &'a SiteRules, captured: Timestamp, url: &str) -> Decision<'a> {
        let (reason, rule) = rules.explain(url);
        let mut decision = Decision {
            reason,
            agent: Some(rules.agent()),
            captured: Some(captured),
            rule,
            signal: None,
        };
        if reason.allows()
            && !self.uses.is_empty()
            && let Some(refusal) = rules.usage(url).refusal(&self.uses)
        {
            decision.reason = Reason::UseRefused;
            decision.signal = Some(refusal.source.clone());
        }
        decision
    }
}
