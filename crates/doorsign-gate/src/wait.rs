//! Waits for a host's turn, as callers are told of them.

use std::fmt;
use std::time::Duration;

/// How long a request has to wait, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Wait {
    /// From when the wait was reported.
    pub duration: Duration,
    /// The cause of the longest wait, if there are several.
    pub cause: WaitCause,
}

/// Why a request has to wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum WaitCause {
    /// The gate's own delay.
    Delay,
    /// Crawl-delay or Request-rate.
    SitePace,
    /// Visit-time.
    VisitTime,
    /// A 429 or 503 answer.
    Pause,
}

impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.cause {
            WaitCause::Delay => "the delay between requests",
            WaitCause::SitePace => "the site's Crawl-delay or Request-rate",
            WaitCause::VisitTime => "the site's Visit-time",
            WaitCause::Pause => "a 429 or 503 answer",
        };
        write!(
            f,
            "{cause} calls for a wait of {:.0} s",
            self.duration.as_secs_f64()
        )
    }
}
