//! Permission to send one request.

use std::fmt;
use std::sync::Arc;

use reqwest::header::{DATE, HeaderMap, RETRY_AFTER};
use tokio::time::Instant;
use tracing::debug;

use super::host::Host;
use crate::response::header_text;

/// Permission to send one request to a host, for callers with an HTTP client of their own.
///
/// Hold it until the response has been read. The host's next turn is counted from when it is dropped.
#[must_use]
pub struct Permit {
    host: Arc<Host>,
    started: Instant,
}

impl Permit {
    pub(super) fn new(host: Arc<Host>, started: Instant) -> Self {
        Self { host, started }
    }

    /// Tells the gate how the site answered, so that it can slow down or pause the host.
    ///
    /// `retry_after` is the value of that header. A `status` of 0 means that no response came.
    pub fn report(&self, status: u16, retry_after: Option<&str>) {
        self.record(status, retry_after, None);
    }

    pub(crate) fn report_response(&self, status: u16, headers: &HeaderMap) {
        let retry_after = header_text(headers, RETRY_AFTER);
        let date = header_text(headers, DATE);
        self.record(status, retry_after, date);
    }

    pub(crate) fn report_failure(&self) {
        self.host.state().record_latency(self.started.elapsed());
    }

    fn record(&self, status: u16, retry_after: Option<&str>, date: Option<&str>) {
        let mut state = self.host.state();
        state.record_latency(self.started.elapsed());
        match status {
            429 | 503 => {
                let asked = retry_after.and_then(|value| doorsign_http::retry_after(value, date));
                let pause = state.record_refusal(asked);
                drop(state);
                debug!(host = ?self.host.name, status, ?pause, "backing off");
            }
            1..500 => state.reset_back_off(),
            // Another server error, or no response, does not show that the site has recovered.
            _ => {}
        }
    }
}

impl fmt::Debug for Permit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Permit").finish_non_exhaustive()
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.host.end_request();
    }
}
