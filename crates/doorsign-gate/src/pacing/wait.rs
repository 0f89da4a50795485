//! How long a request waits for its host's turn, and why.

use std::fmt;
use std::time::Duration;

/// How long a request has to wait, and why. Waits are ordered by their duration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Wait {
    /// How much of the wait was left when it was reported.
    pub duration: Duration,
    /// The cause of the longest wait, if there are several.
    pub cause: WaitCause,
}

/// Why a request has to wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum WaitCause {
    /// The gate keeps its own delay between requests.
    Delay,
    /// The site sets a Crawl-delay or a Request-rate.
    SitePace,
    /// The site's Visit-time has not begun.
    VisitTime,
    /// The site answered an earlier request with 429 or 503.
    Pause,
}

impl Wait {
    pub(super) fn new(duration: Duration, cause: WaitCause) -> Self {
        Self { duration, cause }
    }
}

impl fmt::Display for Wait {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.cause {
            WaitCause::Delay => "the delay between requests",
            WaitCause::SitePace => "the site's Crawl-delay or Request-rate",
            WaitCause::VisitTime => "the site's Visit-time",
            WaitCause::Pause => "a 429 or 503 answer",
        };
        let seconds = self.duration.as_secs_f64();
        write!(formatter, "{cause} calls for a wait of {seconds:.0} s")
    }
}
