//! Sets up a gate.

use std::sync::Arc;
use std::time::Duration;

use doorsign::Agent;
use reqwest::header::HeaderValue;
use url::Url;

use crate::settings::Settings;
use crate::{Error, Gate, Wait};

/// The settings of a [`Gate`]. The defaults are polite and safe.
#[derive(Clone)]
#[must_use]
pub struct GateBuilder(Settings);

impl Gate {
    /// A gate with default settings, which sends this User-Agent and obeys the rules for the robot that it names.
    pub fn new(user_agent: &str) -> Result<Self, Error> {
        Self::builder(user_agent).build()
    }

    /// As [`new`](Self::new), with settings to change.
    pub fn builder(user_agent: &str) -> GateBuilder {
        GateBuilder(Settings::new(user_agent))
    }
}

impl GateBuilder {
    /// The robot whose rules are obeyed. By default, the one that the User-Agent names.
    pub fn agent(self, agent: Agent) -> Self {
        Self(Settings { agent, ..self.0 })
    }

    /// Lets the origin of this URL be contacted even if its address is not public.
    pub fn trust(mut self, url: &Url) -> Self {
        self.0.trusted.insert(url.origin());
        self
    }

    /// Lets every address be contacted, wherever its URL came from.
    pub fn allow_private(self, allow_private: bool) -> Self {
        Self(Settings {
            allow_private,
            ..self.0
        })
    }

    /// A fixed pause between requests to a host, in place of 0.25 s that grows when the site slows.
    /// It never shortens the site's own Crawl-delay or Request-rate.
    pub fn delay(self, delay: Duration) -> Self {
        Self(Settings {
            delay: Some(delay),
            ..self.0
        })
    }

    /// How many requests to a host may be under way at once. One by default, and always if the site sets a pace.
    pub fn per_host(self, requests: usize) -> Self {
        Self(Settings {
            per_host: requests.max(1),
            ..self.0
        })
    }

    /// For asking many origins once each: the most requests for robots.txt under way in all, and on any one IP address.
    /// Connections are then not kept for reuse.
    pub fn limit_robots_txt_requests(self, in_all: usize, per_address: usize) -> Self {
        Self(Settings {
            crowd: Some((in_all, per_address)),
            ..self.0
        })
    }

    /// The deadline of one request, body included. 30 s by default.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self(Settings { timeout, ..self.0 })
    }

    /// The longest that a request waits for its turn before [`Error::LongWait`]. Ten minutes by default.
    pub fn max_wait(self, max_wait: Duration) -> Self {
        Self(Settings { max_wait, ..self.0 })
    }

    /// The most memory that cached robots.txt files may take. 64 MiB by default.
    pub fn cache_bytes(self, cache_bytes: usize) -> Self {
        Self(Settings {
            cache_bytes,
            ..self.0
        })
    }

    /// Calls `listener` whenever a request starts to wait for two seconds or more.
    pub fn on_wait(self, listener: impl Fn(&Url, Wait) + Send + Sync + 'static) -> Self {
        Self(Settings {
            on_wait: Some(Arc::new(listener)),
            ..self.0
        })
    }

    /// Fails if the User-Agent cannot be sent as a header.
    pub fn build(self) -> Result<Gate, Error> {
        if self.0.user_agent.trim().is_empty() || HeaderValue::from_str(&self.0.user_agent).is_err()
        {
            return Err(Error::Setup(format!(
                "{:?} cannot be sent as a User-Agent header",
                self.0.user_agent
            )));
        }
        Ok(Gate::with_settings(self.0))
    }
}
