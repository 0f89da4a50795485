//! The gate itself: rules first, then the host's turn.

use std::fmt;
use std::sync::Arc;

use doorsign::urls::UrlError;
use doorsign::{Agent, Reason, Verdict};
use url::Url;

use crate::cache::Cache;
use crate::crowd::Crowd;
use crate::pacer::{Pacer, Permit};
use crate::robots::Robots;
use crate::settings::Settings;
use crate::transport::Transport;
use crate::{Error, Request, parse_url};

/// Answers whether and when a robot may fetch a URL, and fetches it. Clones share their cache and their pacing.
#[derive(Clone)]
pub struct Gate(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub settings: Settings,
    pub pacer: Pacer,
    pub transport: Transport,
    pub crowd: Option<Crowd>,
    cache: Cache,
}

impl Gate {
    pub(crate) fn with_settings(settings: Settings) -> Self {
        Self(Arc::new(Shared {
            crowd: settings
                .crowd
                .map(|(in_all, per_address)| Crowd::new(in_all, per_address)),
            settings,
            pacer: Pacer::default(),
            transport: Transport::default(),
            cache: Cache::default(),
        }))
    }

    /// The User-Agent header that it sends.
    pub fn user_agent(&self) -> &str {
        &self.0.settings.user_agent
    }

    /// The robot whose rules the gate obeys.
    pub fn agent(&self) -> &Agent {
        &self.0.settings.agent
    }

    /// How many requests to one host may be under way at once.
    pub fn per_host(&self) -> usize {
        self.0.settings.per_host
    }

    /// The longest that a request waits for its turn.
    pub fn max_wait(&self) -> std::time::Duration {
        self.0.settings.max_wait
    }

    /// The robots.txt that governs a URL. It is fetched once, however many callers wait, and again when it expires.
    pub async fn robots(&self, url: &Url) -> Arc<Robots> {
        self.0
            .cache
            .get(url, self.0.settings.cache_bytes, async || {
                self.fetch_robots(url).await
            })
            .await
    }

    /// Whether the robot may fetch a URL, and why. This takes no turn: see [`permit`](Self::permit).
    pub async fn check(&self, url: &str) -> Verdict {
        match parse_url(url) {
            Ok(url) => self.robots(&url).await.check(url.as_str()),
            Err(UrlError::TooLong) => {
                Verdict::without_rules(Reason::UrlTooLong, self.agent().dialect())
            }
            Err(_) => Verdict::without_rules(Reason::InvalidUrl, self.agent().dialect()),
        }
    }

    /// Checks a URL and waits for its host's turn, for callers who fetch with a client of their own.
    /// They must ask again for each redirect.
    pub async fn permit(&self, url: &Url) -> Result<Permit, Error> {
        let mut robots = self.robots(url).await;
        robots.admit(url.as_str())?;
        let host = self.0.pacer.host(url);
        let _head_of_queue = match host.queue.try_lock() {
            Ok(head) => head,
            Err(_) => {
                let head = host.queue.lock().await;
                // The rules may have expired while others went first.
                robots = self.robots(url).await;
                robots.admit(url.as_str())?;
                head
            }
        };
        host.permit(
            url,
            &self.0.settings,
            Some(robots.rules.robots_txt().records()),
        )
        .await
    }

    /// The host's turn, whatever robots.txt says.
    pub(crate) async fn permit_without_rules(&self, url: &Url) -> Result<Permit, Error> {
        let host = self.0.pacer.host(url);
        let _head_of_queue = host.queue.lock().await;
        host.permit(url, &self.0.settings, Some(&Default::default()))
            .await
    }

    /// How much longer a 429 or 503 answer keeps the URL's host paused.
    pub fn pause(&self, url: &Url) -> std::time::Duration {
        self.0.pacer.host(url).pause()
    }

    /// Starts a GET request, which is checked and paced when sent.
    pub fn get(&self, url: &Url) -> Request<'_> {
        Request::new(self, url.clone())
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gate")
            .field("user_agent", &self.0.settings.user_agent)
            .finish_non_exhaustive()
    }
}
