//! A gate's settings.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use doorsign::Agent;
use reqwest::header::HeaderValue;
use url::{Origin, Url};

use crate::pacer::Wait;
use crate::{Error, Gate};

pub(crate) type WaitListener = Arc<dyn Fn(&Url, Wait) + Send + Sync>;

/// The settings of a [`Gate`]. The defaults are polite and safe.
#[derive(Clone)]
#[must_use]
pub struct GateBuilder {
    pub(crate) user_agent: String,
    pub(crate) agent: Agent,
    pub(crate) trusted: HashSet<Origin>,
    pub(crate) allow_private: bool,
    pub(crate) delay: Option<Duration>,
    pub(crate) per_host: usize,
    pub(crate) crowd: Option<(usize, usize)>,
    pub(crate) timeout: Duration,
    pub(crate) max_wait: Duration,
    pub(crate) cache_bytes: usize,
    pub(crate) on_wait: Option<WaitListener>,
}

impl GateBuilder {
    pub(crate) fn new(user_agent: &str) -> Self {
        Self {
            user_agent: user_agent.to_owned(),
            agent: Agent::new(user_agent),
            trusted: HashSet::new(),
            allow_private: false,
            delay: None,
            per_host: 1,
            crowd: None,
            timeout: Duration::from_secs(30),
            max_wait: Duration::from_secs(600),
            cache_bytes: 64 << 20,
            on_wait: None,
        }
    }

    /// The robot whose rules are obeyed. By default, the one that the User-Agent names.
    pub fn agent(self, agent: Agent) -> Self {
        Self { agent, ..self }
    }

    /// Lets the origin of this URL be contacted even if its address is not public.
    pub fn trust(mut self, url: &Url) -> Self {
        self.trusted.insert(url.origin());
        self
    }

    /// Lets every address be contacted, wherever its URL came from.
    pub fn allow_private(self, allow_private: bool) -> Self {
        Self { allow_private, ..self }
    }

    /// A fixed pause between requests to a host, in place of 0.25 s that grows when the site slows.
    /// It never shortens the site's own Crawl-delay or Request-rate.
    pub fn delay(self, delay: Duration) -> Self {
        Self { delay: Some(delay), ..self }
    }

    /// How many requests to a host may be under way at once. One by default, and always if the site sets a pace.
    pub fn per_host(self, requests: usize) -> Self {
        Self { per_host: requests.max(1), ..self }
    }

    /// For asking many origins once each: the most requests for robots.txt under way in all, and on any one IP address.
    /// Connections are then not kept for reuse.
    pub fn crowd(self, in_all: usize, per_address: usize) -> Self {
        Self { crowd: Some((in_all, per_address)), ..self }
    }

    /// The deadline of one request, body included. 30 s by default.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The longest that a request waits for its turn before [`Error::LongWait`]. Ten minutes by default.
    pub fn max_wait(self, max_wait: Duration) -> Self {
        Self { max_wait, ..self }
    }

    /// The most memory that cached robots.txt files may take. 64 MiB by default.
    pub fn cache_bytes(self, cache_bytes: usize) -> Self {
        Self { cache_bytes, ..self }
    }

    /// Calls `listener` whenever a request starts to wait for two seconds or more.
    pub fn on_wait(self, listener: impl Fn(&Url, Wait) + Send + Sync + 'static) -> Self {
        Self { on_wait: Some(Arc::new(listener)), ..self }
    }

    /// Fails if the User-Agent cannot be sent as a header.
    pub fn build(self) -> Result<Gate, Error> {
        if self.user_agent.trim().is_empty() || HeaderValue::from_str(&self.user_agent).is_err() {
            return Err(Error::Setup(format!("{:?} cannot be sent as a User-Agent header", self.user_agent)));
        }
        Ok(Gate::with_settings(self))
    }
}
