//! Whose turn it is on each host.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use doorsign::records::GroupRecords;
use tokio::sync::Notify;
use tokio::time::Instant;
use url::Url;

use crate::expiry::{back_off, retry_after};
use crate::settings::Settings;
use crate::{Error, Wait, WaitCause};

const DEFAULT_DELAY: Duration = Duration::from_millis(250);
const LONGEST_ADAPTIVE_DELAY: Duration = Duration::from_secs(30);
const WORTH_TELLING: Duration = Duration::from_secs(2);

/// No code under these locks can leave the state half-changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub(crate) struct Pacer(Mutex<HashMap<String, Arc<Host>>>);

impl Pacer {
    /// http and https share a host's pace; a server on a port of its own has its own.
    pub fn host(&self, url: &Url) -> Arc<Host> {
        let name = &url[url::Position::BeforeHost..url::Position::AfterPort];
        let mut hosts = lock(&self.0);
        if let Some(host) = hosts.get(name) {
            return host.clone();
        }
        if hosts.len() == hosts.capacity() {
            hosts.retain(|_, host| {
                Arc::strong_count(host) > 1 || !lock(&host.state).can_be_forgotten()
            });
            let room = hosts.len();
            hosts.reserve(room);
        }
        hosts.entry(name.to_owned()).or_default().clone()
    }
}

#[derive(Default)]
pub(crate) struct Host {
    /// Keeps requests in order of arrival. A request for robots.txt goes ahead of it.
    pub queue: tokio::sync::Mutex<()>,
    state: Mutex<State>,
    changed: Notify,
}

#[derive(Default)]
struct State {
    under_way: usize,
    last_start: Option<Instant>,
    last_end: Option<Instant>,
    /// The pace that the site last asked for. It also binds a request for robots.txt, which comes with no rules.
    site_interval: Duration,
    paused_until: Option<Instant>,
    refusals: u32,
    latency: Duration,
}

impl State {
    fn can_be_forgotten(&self) -> bool {
        let rested = self
            .last_end
            .is_none_or(|end| end.elapsed() > self.site_interval.max(Duration::from_secs(60)));
        rested && self.paused_until.is_none_or(|until| until < Instant::now())
    }

    /// Whether a connection is free, and how long until the next request may start.
    fn next_start(
        &self,
        settings: &Settings,
        records: Option<&GroupRecords>,
    ) -> (bool, Wait, Duration) {
        let clock = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs();
        let asked = records.map_or(self.site_interval, |records| records.interval_at(clock));
        let connections = if asked.is_zero() {
            settings.per_host
        } else {
            1
        };
        // Counted from the end of the last answer, the gap cannot look shorter to the server than it was meant.
        let last = if connections == 1 {
            self.last_end.max(self.last_start)
        } else {
            self.last_start
        };
        let now = Instant::now();
        let after =
            |gap: Duration| last.map_or(Duration::ZERO, |last| gap.saturating_sub(now - last));
        let own = settings
            .delay
            .unwrap_or_else(|| self.latency.clamp(DEFAULT_DELAY, LONGEST_ADAPTIVE_DELAY));
        let (duration, cause) = (after(own), WaitCause::Delay)
            .max((after(asked), WaitCause::SitePace))
            .max((
                records.map_or(Duration::ZERO, |records| records.wait_from(clock)),
                WaitCause::VisitTime,
            ))
            .max((
                self.paused_until
                    .map_or(Duration::ZERO, |until| until - now),
                WaitCause::Pause,
            ));
        (
            self.under_way < connections,
            Wait { duration, cause },
            asked,
        )
    }
}

impl Host {
    pub fn pause(&self) -> Duration {
        lock(&self.state)
            .paused_until
            .map_or(Duration::ZERO, |until| until - Instant::now())
    }

    pub fn remember_pace(&self, records: &GroupRecords) {
        lock(&self.state).site_interval = records.crawl_delay().unwrap_or_default();
    }

    /// Waits for a turn. `records` is `None` for a request for robots.txt.
    pub async fn permit(
        self: &Arc<Self>,
        url: &Url,
        settings: &Settings,
        records: Option<&GroupRecords>,
    ) -> Result<Permit, Error> {
        let arrived = Instant::now();
        loop {
            let changed = self.changed.notified();
            let wait = {
                let mut state = lock(&self.state);
                let (free, wait, asked) = state.next_start(settings, records);
                // The caller who needs robots.txt may be the one who holds the connection.
                let free = free || records.is_none() && arrived.elapsed() >= settings.timeout;
                if free && wait.duration.is_zero() {
                    let started = Instant::now();
                    (state.under_way, state.last_start, state.site_interval) =
                        (state.under_way + 1, Some(started), asked);
                    return Ok(Permit {
                        host: self.clone(),
                        started,
                    });
                }
                wait
            };
            if wait.duration > settings.max_wait && wait.cause != WaitCause::Delay {
                return Err(Error::LongWait(wait));
            }
            if let Some(listener) = settings
                .on_wait
                .as_ref()
                .filter(|_| wait.duration >= WORTH_TELLING)
            {
                listener(url, wait);
            }
            let longest = if wait.duration.is_zero() {
                settings.timeout
            } else {
                wait.duration
            };
            let _ = tokio::time::timeout(longest, changed).await;
        }
    }
}

/// Leave to make one request to a host, for callers with an HTTP client of their own.
///
/// Hold it until the answer has been read: the host's next turn is counted from when it is dropped.
#[must_use]
pub struct Permit {
    host: Arc<Host>,
    started: Instant,
}

impl Permit {
    /// Tells the gate how the site answered, so that it can slow down or pause the host.
    pub fn report(&self, status: u16, retry_after: Option<&str>) {
        self.report_dated(status, retry_after, None);
    }

    pub(crate) fn report_dated(&self, status: u16, retry: Option<&str>, date: Option<&str>) {
        let mut state = lock(&self.host.state);
        let latency = self.started.elapsed();
        state.latency = latency.max((state.latency + latency) / 2);
        if matches!(status, 429 | 503) {
            // Answers to requests that were under way together are one refusal.
            let already_paused = state
                .paused_until
                .is_some_and(|until| until > Instant::now());
            state.refusals = state.refusals.saturating_add(u32::from(!already_paused));
            let asked = retry
                .and_then(|value| retry_after(value, date))
                .filter(|pause| !pause.is_zero());
            let until = Instant::now() + asked.unwrap_or(back_off(state.refusals));
            state.paused_until = state.paused_until.max(Some(until));
        } else if (1..500).contains(&status) {
            state.refusals = 0;
        }
    }
}

impl fmt::Debug for Permit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Permit").finish_non_exhaustive()
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut state = lock(&self.host.state);
        (state.under_way, state.last_end) = (state.under_way - 1, Some(Instant::now()));
        drop(state);
        self.host.changed.notify_waiters();
    }
}
