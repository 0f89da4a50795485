//! The Request-rate record.

use std::fmt;
use std::time::Duration;

use super::duration::parse_seconds;
use super::time_window::TimeWindow;

/// A Request-rate: so many requests a period, perhaps only within a window.
///
/// ```
/// let rate = doorsign::records::RequestRate::parse("10/1m 0900-1700").unwrap();
/// assert_eq!(rate.interval().as_secs(), 6);
/// assert_eq!(rate.to_string(), "10/60s 0900-1700");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct RequestRate {
    /// How many requests may be sent in each period. This is never zero.
    pub requests: u32,
    /// The length of the period.
    pub period: Duration,
    /// When the rate holds, if not all day.
    pub window: Option<TimeWindow>,
}

impl RequestRate {
    /// Reads `requests/period[unit] [HHMM-HHMM]`.
    pub fn parse(text: &str) -> Option<Self> {
        let (requests, rest) = text.split_once('/')?;
        let requests = requests.trim().parse().ok()?;
        if requests == 0 {
            return None;
        }
        // A space may come before the unit as well as before a window, so the whole is tried first.
        if let Some(period) = parse_seconds(rest) {
            return Some(Self {
                requests,
                period,
                window: None,
            });
        }
        let (period, window) = rest.trim().split_once([' ', '\t'])?;
        Some(Self {
            requests,
            period: parse_seconds(period)?,
            window: Some(TimeWindow::parse(window)?),
        })
    }

    /// The time between requests that are spread evenly.
    pub fn interval(self) -> Duration {
        self.period / self.requests.max(1)
    }

    /// Whether the rate holds at a moment, which is given in seconds since 1970.
    pub(super) fn applies_at(self, unix_seconds: u64) -> bool {
        match self.window {
            Some(window) => window.wait_from(unix_seconds).is_zero(),
            None => true,
        }
    }
}

impl fmt::Display for RequestRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}s", self.requests, self.period.as_secs_f64())?;
        if let Some(window) = self.window {
            write!(f, " {window}")?;
        }
        Ok(())
    }
}
