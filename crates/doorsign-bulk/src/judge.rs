//! Decides URLs of many origins by their captures.

use std::collections::hash_map::Entry;

use doorsign::assess::SiteRules;
use doorsign::robots::{MAX_URL_BYTES, Rule};
use doorsign::urls::{origin_of, root_of};
use doorsign::usage::Use;
use doorsign::{Agent, Reason};
use foldhash::HashMap;
use jiff::Timestamp;
use tracing::debug;

use crate::{Capture, Parsed, Question, TOO_MANY_REDIRECTS};

/// Decides each URL by one capture of its origin: the newest good one or, if none is good, the newest.
#[derive(Debug)]
pub struct Judge {
    uses: Vec<Use>,
    by_origin: HashMap<Box<str>, DecidingCapture>,
}

/// The answer for one URL.
///
/// It is about the first robot that is refused or, if all are allowed, about the first robot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision<'a> {
    /// Why the URL is allowed or refused.
    pub reason: Reason,
    /// The robot, if a capture decided.
    pub agent: Option<&'a Agent>,
    /// The date of that capture.
    pub captured: Option<Timestamp>,
    rule: Option<Rule<'a>>,
    refusing_signal: Option<String>,
}

impl Judge {
    /// Chooses each origin's capture. The bodies must come from this question's
    /// [`parse`](Question::parse).
    pub fn new(question: Question, captures: impl IntoIterator<Item = Capture<Parsed>>) -> Self {
        // Without this table's references, the rules of a capture are freed as soon as it is outranked.
        drop(question.parsed_bodies);

        // Captures without a file differ only in their status, so they share their rules.
        let mut rules_by_status = HashMap::<Option<u16>, Parsed>::default();
        let mut judge = Self {
            uses: question.uses,
            by_origin: HashMap::default(),
        };
        for capture in captures {
            let quality = Quality::of(&capture);
            let rules = match capture.outcome_without_file() {
                Some(outcome) => rules_by_status
                    .entry(capture.status)
                    .or_insert_with(|| Parsed::new(outcome, &question.agents))
                    .clone(),
                None => capture.body,
            };
            let candidate = DecidingCapture {
                quality,
                date: capture.date,
                rules,
            };
            judge.keep_unless_outranked(capture.origin, candidate);
        }
        debug!(origins = judge.origins(), "chose a capture for each origin");
        judge
    }

    fn keep_unless_outranked(&mut self, origin: String, candidate: DecidingCapture) {
        match self.by_origin.entry(origin.into()) {
            Entry::Vacant(vacant) => {
                vacant.insert(candidate);
            }
            Entry::Occupied(mut current) => {
                if !current.get().outranks(&candidate) {
                    current.insert(candidate);
                }
            }
        }
    }

    /// How many origins have a capture.
    pub fn origins(&self) -> usize {
        self.by_origin.len()
    }

    /// Says whether every robot may fetch the URL and no use is refused, and why.
    pub fn decide(&self, url: &str) -> Decision<'_> {
        let url = url.trim();
        let capture = match self.capture_for(url) {
            Ok(capture) => capture,
            Err(reason) => return Decision::without_capture(reason),
        };
        let (first_robot, other_robots) = capture
            .rules
            .rules_per_robot
            .split_first()
            .expect("a question has at least one robot");

        let first_decision = self.decide_for_robot(first_robot, capture.date, url);
        if !first_decision.reason.allows() {
            return first_decision;
        }
        for rules in other_robots {
            let decision = self.decide_for_robot(rules, capture.date, url);
            if !decision.reason.allows() {
                return decision;
            }
        }
        first_decision
    }

    /// The capture of the URL's origin, or the reason why there is none.
    fn capture_for(&self, url: &str) -> Result<&DecidingCapture, Reason> {
        if url.len() > MAX_URL_BYTES {
            return Err(Reason::UrlTooLong);
        }
        // Nearly every URL spells its origin in the usual way, so the host rarely has to be parsed.
        let root = root_of(url).ok_or(Reason::InvalidUrl)?;
        if let Some(capture) = self.by_origin.get(root) {
            return Ok(capture);
        }
        let origin = origin_of(url).ok_or(Reason::InvalidUrl)?;
        self.by_origin.get(origin.as_str()).ok_or(Reason::NoCapture)
    }

    #[inline]
    fn decide_for_robot<'a>(
        &self,
        rules: &'a SiteRules,
        captured: Timestamp,
        url: &str,
    ) -> Decision<'a> {
        let (reason, rule) = rules.explain(url);
        let mut decision = Decision {
            reason,
            agent: Some(rules.agent()),
            captured: Some(captured),
            rule,
            refusing_signal: None,
        };
        if reason.allows()
            && !self.uses.is_empty()
            && let Some(refusal) = rules.usage(url).refusal(&self.uses)
        {
            decision.reason = Reason::UseRefused;
            decision.refusing_signal = Some(refusal.source.clone());
        }
        decision
    }
}

impl Decision<'_> {
    pub(crate) fn without_capture(reason: Reason) -> Self {
        Self {
            reason,
            agent: None,
            captured: None,
            rule: None,
            refusing_signal: None,
        }
    }

    /// The deciding rule or AI-use signal, as it was written.
    pub fn rule(&self) -> Option<String> {
        match &self.refusing_signal {
            Some(signal) => Some(signal.clone()),
            None => self.rule.map(|rule| rule.to_string()),
        }
    }
}

/// The capture that decides an origin's URLs.
#[derive(Debug)]
struct DecidingCapture {
    quality: Quality,
    date: Timestamp,
    rules: Parsed,
}

impl DecidingCapture {
    /// A capture of higher quality wins however old it is. Among equals, the newer one wins.
    fn outranks(&self, other: &Self) -> bool {
        if self.quality == other.quality {
            self.date > other.date
        } else {
            self.quality > other.quality
        }
    }
}

/// How much a capture says about its origin's rules, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Quality {
    /// The origin was unreachable.
    Failure,
    /// The origin sent a sixth redirect, which only Google's robots take for an answer.
    TooManyRedirects,
    /// The origin gave its rules, or said that it has none.
    Good,
}

impl Quality {
    fn of<B>(capture: &Capture<B>) -> Self {
        if capture.is_good() {
            Self::Good
        } else if capture.status == Some(TOO_MANY_REDIRECTS) {
            Self::TooManyRedirects
        } else {
            Self::Failure
        }
    }
}
