//! What an origin answered when asked for its robots.txt.

use std::time::SystemTime;

use doorsign::assess::{SiteRules, SiteSigns};
use doorsign::{Agent, RobotsOutcome, RobotsTxt, Verdict};
use reqwest::header::HeaderMap;
use url::Url;

use crate::Error;

/// One request on the way to a robots.txt, and the head of its answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exchange {
    /// What was asked for.
    pub url: Url,
    /// When the answer came.
    pub time: SystemTime,
    /// Its status.
    pub status: u16,
    /// Its headers.
    pub headers: HeaderMap,
}

/// A request for an origin's robots.txt, and what it means for the gate's own robot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Robots {
    /// The address first asked.
    pub url: Url,
    /// How the request ended. [`signs`](Self::signs) judges other robots by it.
    pub outcome: RobotsOutcome,
    /// The last status, after any redirects, or why there was no whole answer.
    pub status: Result<u16, Error>,
    /// Each redirect, then the last answer.
    pub exchanges: Vec<Exchange>,
    /// What governs the requests of the gate's own robot.
    pub rules: SiteRules,
}

impl Robots {
    /// The result of a request that got a whole answer. `agent` is the robot whose requests it governs.
    pub fn answered(url: Url, status: u16, body: &[u8], agent: &Agent) -> Self {
        Self::new(
            url,
            RobotsOutcome::of_response(status, body),
            Ok(status),
            agent,
        )
    }

    pub(crate) fn new(
        url: Url,
        outcome: RobotsOutcome,
        status: Result<u16, Error>,
        agent: &Agent,
    ) -> Self {
        let rules = SiteSigns::new(outcome.for_own_requests()).for_robot(agent);
        Self {
            url,
            outcome,
            status,
            exchanges: Vec::new(),
            rules,
        }
    }

    /// The file. It is empty unless the status was 2xx.
    pub fn file(&self) -> &RobotsTxt {
        self.outcome.file()
    }

    /// The site's signs, for verdicts about any robot.
    pub fn signs(&self) -> SiteSigns {
        SiteSigns::new(self.outcome.clone())
    }

    /// Why the site could not be asked or did not say, if so.
    pub fn failure(&self) -> Option<Error> {
        match (&self.status, &self.outcome) {
            (Ok(_), outcome) if outcome.is_answer() => None,
            (Ok(status), _) => Some(Error::Unreachable(format!("HTTP {status}"))),
            (Err(error @ Error::Local(_)), _) | (Err(error), RobotsOutcome::PrivateAddress) => {
                Some(error.clone())
            }
            (Err(error), _) => Some(Error::Unreachable(error.to_string())),
        }
    }

    /// Whether the request failed on our side, so that nothing was learnt of the site.
    pub fn has_failed_locally(&self) -> bool {
        matches!(self.status, Err(Error::Local(_)))
    }

    /// The verdict on a URL of this origin for the gate's own robot.
    pub fn check(&self, url: &str) -> Verdict {
        self.rules.check(url)
    }

    /// `Ok` if the gate's own robot may fetch the URL.
    pub fn admit(&self, url: &str) -> Result<(), Error> {
        if self.rules.allows(url) {
            return Ok(());
        }
        match self.failure() {
            Some(failure) => Err(failure),
            None => Err(Error::Disallowed(Box::new(self.check(url)))),
        }
    }

    /// About how much memory the value takes, for the cache's budget.
    pub(crate) fn memory_bytes(&self) -> usize {
        const FIXED_BYTES: usize = 1024;
        const BYTES_PER_HEADER: usize = 128;
        let mut bytes =
            FIXED_BYTES + self.file().memory_bytes() + self.rules.robots_txt().memory_bytes();
        for exchange in &self.exchanges {
            bytes += exchange.url.as_str().len();
            for (name, value) in &exchange.headers {
                bytes += name.as_str().len() + value.len() + BYTES_PER_HEADER;
            }
        }
        bytes
    }
}
