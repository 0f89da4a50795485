//! What an origin answered when asked for its robots.txt.

use std::time::SystemTime;

use doorsign::robots::{Access, MAX_URL_BYTES};
use doorsign::{Agent, Dialect, Reason, RobotsTxt, Rules, Verdict};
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

/// How the request for a robots.txt ended.
#[derive(Clone, Debug)]
pub enum Answer {
    /// With this status, after any redirects.
    Status(u16),
    /// With no whole answer.
    Failed(Error),
    /// Before it began: the origin's address is not public.
    Refused(Error),
}

/// An origin's robots.txt, or what stands in its place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Robots {
    /// The address first asked.
    pub url: Url,
    /// How the request ended.
    pub answer: Answer,
    /// Each redirect, then the last answer.
    pub exchanges: Vec<Exchange>,
    /// The file. Empty unless the status was 2xx.
    pub file: RobotsTxt,
    /// The part of it that binds the gate's own robot.
    pub rules: Rules,
}

impl Robots {
    /// A robots.txt that did not come over the network, such as a draft or one in a site's folder.
    pub fn local(url: Url, answer: Answer, body: &[u8], agent: &Agent) -> Self {
        Self {
            url,
            answer,
            exchanges: Vec::new(),
            file: RobotsTxt::parse(body),
            rules: Rules::parse(body, agent),
        }
    }

    /// Why the site could not be asked or did not say, if so.
    pub fn failure(&self) -> Option<Error> {
        match &self.answer {
            Answer::Status(status) => (Dialect::Standard.access(*status) == Access::Unreachable)
                .then(|| Error::Unreachable(format!("HTTP {status}"))),
            Answer::Failed(error @ Error::Local(_)) => Some(error.clone()),
            Answer::Failed(error) => Some(Error::Unreachable(error.to_string())),
            Answer::Refused(error) => Some(error.clone()),
        }
    }

    /// Whether the request failed on our side, so that nothing was learnt of the site.
    pub fn has_failed_locally(&self) -> bool {
        matches!(self.answer, Answer::Failed(Error::Local(_)))
    }

    /// What decides every URL of the origin for a robot of this dialect, if the rules do not.
    pub fn blanket_reason(&self, dialect: Dialect) -> Option<Reason> {
        match self.answer {
            Answer::Status(status) => dialect.access(status).reason(),
            Answer::Failed(Error::TooManyRedirects(_)) => {
                dialect.access_after_too_many_redirects().reason()
            }
            Answer::Failed(_) => Some(Reason::Unreachable),
            Answer::Refused(_) => Some(Reason::PrivateAddress),
        }
    }

    /// As [`blanket_reason`](Self::blanket_reason), for our own requests. They stay out after any failure, even where
    /// Google would go in.
    fn own_blanket_reason(&self) -> Option<Reason> {
        match self.answer {
            Answer::Failed(_) => Some(Reason::Unreachable),
            _ => self.blanket_reason(self.rules.dialect()),
        }
    }

    /// The verdict on a URL of this origin for the gate's own robot.
    pub fn check(&self, url: &str) -> Verdict {
        verdict(self.own_blanket_reason(), &self.rules, url)
    }

    /// The verdict about another robot, whose rules come from [`file`](Self::file).
    pub fn check_with(&self, rules: &Rules, url: &str) -> Verdict {
        verdict(self.blanket_reason(rules.dialect()), rules, url)
    }

    /// `Ok` if the gate's own robot may fetch the URL.
    pub fn admit(&self, url: &str) -> Result<(), Error> {
        if self.own_blanket_reason().is_none_or(Reason::allows) && self.rules.allows(url) {
            return Ok(());
        }
        Err(self
            .failure()
            .unwrap_or_else(|| Error::Disallowed(Box::new(self.check(url)))))
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let head = |exchange: &Exchange| {
            let headers = exchange
                .headers
                .iter()
                .map(|(name, value)| name.as_str().len() + value.len() + 128);
            exchange.url.as_str().len() + headers.sum::<usize>()
        };
        1024 + self.file.memory_bytes()
            + self.rules.memory_bytes()
            + self.exchanges.iter().map(head).sum::<usize>()
    }
}

fn verdict(blanket_reason: Option<Reason>, rules: &Rules, url: &str) -> Verdict {
    match blanket_reason {
        Some(reason) if url.len() <= MAX_URL_BYTES => {
            Verdict::without_rules(reason, rules.dialect())
        }
        _ => rules.check(url),
    }
}
