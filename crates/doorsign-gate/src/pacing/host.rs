//! Makes requests to one host wait for their turn.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use doorsign::records::GroupRecords;
use tokio::sync::Notify;
use tokio::time::Instant;
use tracing::trace;
use url::Url;

use super::state::HostState;
use super::{Permit, RequestKind, Wait, WaitCause};
use crate::logging::redacted;
use crate::settings::Settings;
use crate::{Error, lock};

/// Shorter waits are routine, so the `on_wait` listener does not hear of them.
const MIN_REPORTED_WAIT: Duration = Duration::from_secs(2);

/// One server, whose requests are paced together.
pub(crate) struct Host {
    /// The host and any port, as URLs spell them.
    pub name: Arc<str>,
    /// A request holds this lock while it waits for its turn, which keeps requests in order of
    /// arrival. A request for robots.txt does not take it, because the holder may need that file.
    pub queue: tokio::sync::Mutex<()>,
    state: Mutex<HostState>,
    request_ended: Notify,
}

impl Host {
    pub(super) fn new(name: Arc<str>) -> Self {
        Self {
            name,
            queue: tokio::sync::Mutex::default(),
            state: Mutex::default(),
            request_ended: Notify::new(),
        }
    }

    /// Waits until a request may start, and counts it as started.
    pub async fn wait_for_turn(
        self: &Arc<Self>,
        url: &Url,
        kind: RequestKind<'_>,
        settings: &Settings,
    ) -> Result<Permit, Error> {
        let arrived = Instant::now();
        loop {
            // Listening starts before the state is read, so that no end of a request is missed.
            let request_ended = self.request_ended.notified();
            let wait = match self.try_to_start(kind, settings, arrived) {
                Ok(permit) => return Ok(permit),
                Err(wait) => wait,
            };
            // `max_wait` limits what a site can ask for. The delay is the caller's own choice.
            if wait.duration > settings.max_wait && wait.cause != WaitCause::Delay {
                return Err(Error::LongWait(wait));
            }
            announce(url, wait, settings);

            let recheck_after = if wait.duration.is_zero() {
                // Only a free connection is lacking.
                settings.timeout
            } else {
                wait.duration
            };
            // The state has to be read again whether a request ended or the time ran out.
            let _ = tokio::time::timeout(recheck_after, request_ended).await;
        }
    }

    /// Starts a request now, or says how long it must wait. A wait of zero is for a free connection.
    fn try_to_start(
        self: &Arc<Self>,
        kind: RequestKind<'_>,
        settings: &Settings,
        arrived: Instant,
    ) -> Result<Permit, Wait> {
        let mut state = self.state();
        let turn = state.next_turn(kind, settings);
        // The caller who needs robots.txt may also be holding the host's only connection. To avoid a
        // deadlock, that request goes ahead once it has waited for as long as a request may take.
        let may_exceed_limit =
            matches!(kind, RequestKind::RobotsTxt) && arrived.elapsed() >= settings.timeout;
        let has_connection = turn.has_free_connection || may_exceed_limit;
        if !has_connection || !turn.wait.duration.is_zero() {
            return Err(turn.wait);
        }
        let now = Instant::now();
        state.start_request(now, turn.site_interval);
        Ok(Permit::new(self.clone(), now))
    }

    /// Frees a connection, and wakes the requests that wait.
    pub(super) fn end_request(&self) {
        self.state().end_request();
        self.request_ended.notify_waiters();
    }

    /// Notes the site's Crawl-delay, so that it also binds the next request for robots.txt.
    pub fn remember_pace(&self, records: &GroupRecords) {
        let interval = records.crawl_delay().unwrap_or_default();
        self.state().set_site_interval(interval);
    }

    /// How much longer a 429 or 503 response keeps the host paused.
    pub fn remaining_pause(&self) -> Duration {
        self.state().remaining_pause(Instant::now())
    }

    pub(super) fn is_idle(&self) -> bool {
        self.state().is_idle()
    }

    pub(super) fn state(&self) -> MutexGuard<'_, HostState> {
        lock(&self.state)
    }
}

fn announce(url: &Url, wait: Wait, settings: &Settings) {
    if wait.duration.is_zero() {
        trace!(url = ?redacted(url), "waiting for a free connection");
    } else {
        trace!(url = ?redacted(url), duration = ?wait.duration, cause = ?wait.cause, "waiting");
    }
    if wait.duration >= MIN_REPORTED_WAIT
        && let Some(listener) = &settings.on_wait
    {
        listener(url, wait);
    }
}
