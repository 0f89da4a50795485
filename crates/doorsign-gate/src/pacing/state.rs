//! What is known of one host's recent requests, and when that lets the next one start.

use std::time::{Duration, SystemTime};

use tokio::time::Instant;

use super::{RequestKind, Wait, WaitCause, back_off};
use crate::settings::Settings;

const MIN_ADAPTIVE_DELAY: Duration = Duration::from_millis(250);
const MAX_ADAPTIVE_DELAY: Duration = Duration::from_secs(30);
/// A host is remembered for at least this long after its last request.
const MIN_IDLE_TIME: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct HostState {
    in_flight: usize,
    last_start: Option<Instant>,
    last_end: Option<Instant>,
    /// The time between requests that the site last asked for, with Crawl-delay or Request-rate.
    site_interval: Duration,
    paused_until: Option<Instant>,
    /// How many times in a row the site has answered 429 or 503.
    refusals: u32,
    /// An estimate of how long the site takes to answer.
    latency: Duration,
}

/// What a request needs before it can start.
pub(super) struct Turn {
    pub has_free_connection: bool,
    /// The longest of the waits that apply. Its duration is zero if none does.
    pub wait: Wait,
    /// The time between requests that the site asks for at this time of day.
    pub site_interval: Duration,
}

impl HostState {
    pub fn next_turn(&self, kind: RequestKind<'_>, settings: &Settings) -> Turn {
        let unix_time = unix_seconds();
        let site_interval = match kind {
            RequestKind::RobotsTxt => self.site_interval,
            RequestKind::Ordinary(records) => records.interval_at(unix_time),
        };
        let until_visit_time = match kind {
            RequestKind::RobotsTxt => Duration::ZERO,
            RequestKind::Ordinary(records) => records.wait_from(unix_time),
        };
        // A site that sets a pace gets one request at a time.
        let connections = if site_interval.is_zero() {
            settings.per_host
        } else {
            1
        };

        let now = Instant::now();
        let elapsed = self.time_since_last_request(now, connections);
        let until_own_delay = self.own_delay(settings).saturating_sub(elapsed);
        let until_site_interval = site_interval.saturating_sub(elapsed);
        let wait = Wait::new(until_own_delay, WaitCause::Delay)
            .max(Wait::new(until_site_interval, WaitCause::SitePace))
            .max(Wait::new(until_visit_time, WaitCause::VisitTime))
            .max(Wait::new(self.remaining_pause(now), WaitCause::Pause));
        Turn {
            has_free_connection: self.in_flight < connections,
            wait,
            site_interval,
        }
    }

    /// The time that counts towards a delay. It is endless before the first request.
    fn time_since_last_request(&self, now: Instant, connections: usize) -> Duration {
        // A gap that is counted from the end of the last response cannot look shorter to the server
        // than it was meant to be. Requests that overlap can only be spaced by their starts.
        let last = if connections == 1 {
            self.last_end.max(self.last_start)
        } else {
            self.last_start
        };
        match last {
            Some(last) => now - last,
            None => Duration::MAX,
        }
    }

    /// The delay that the caller set, or else one that gives a slow site more time.
    fn own_delay(&self, settings: &Settings) -> Duration {
        match settings.delay {
            Some(delay) => delay,
            None => self.latency.clamp(MIN_ADAPTIVE_DELAY, MAX_ADAPTIVE_DELAY),
        }
    }

    pub fn remaining_pause(&self, now: Instant) -> Duration {
        match self.paused_until {
            Some(until) => until.saturating_duration_since(now),
            None => Duration::ZERO,
        }
    }

    /// Whether the host's past requests no longer hold up a new one, so that it can be forgotten.
    pub fn is_idle(&self) -> bool {
        let idle_time = self.site_interval.max(MIN_IDLE_TIME);
        let has_rested = self.last_end.is_none_or(|end| end.elapsed() > idle_time);
        has_rested && self.remaining_pause(Instant::now()).is_zero()
    }

    pub fn set_site_interval(&mut self, site_interval: Duration) {
        self.site_interval = site_interval;
    }

    pub fn start_request(&mut self, now: Instant, site_interval: Duration) {
        self.in_flight += 1;
        self.last_start = Some(now);
        self.site_interval = site_interval;
    }

    pub fn end_request(&mut self) {
        self.in_flight -= 1;
        self.last_end = Some(Instant::now());
    }

    /// Updates the estimate, which rises at once when the site slows down but falls gradually.
    pub fn record_latency(&mut self, latency: Duration) {
        let average = (self.latency + latency) / 2;
        self.latency = latency.max(average);
    }

    /// Pauses the host after a 429 or 503, and returns the length of that pause.
    pub fn record_refusal(&mut self, retry_after: Option<Duration>) -> Duration {
        let now = Instant::now();
        // Responses to requests that were in flight together count as one refusal.
        if self.remaining_pause(now).is_zero() {
            self.refusals = self.refusals.saturating_add(1);
        }
        let pause = match retry_after {
            Some(pause) if !pause.is_zero() => pause,
            _ => back_off(self.refusals),
        };
        self.paused_until = self.paused_until.max(Some(now + pause));
        pause
    }

    /// Ends a run of refusals, so that the next back-off is short again.
    pub fn reset_back_off(&mut self) {
        self.refusals = 0;
    }
}

fn unix_seconds() -> u64 {
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_epoch.as_secs()
}
