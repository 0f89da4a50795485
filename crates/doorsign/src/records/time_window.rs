//! The hours of the day that Visit-time and Request-rate name.

use std::fmt;
use std::time::Duration;

use super::duration::SECONDS_PER_DAY;

const MINUTES_PER_DAY: u16 = 24 * 60;

/// Hours of the day in UTC, such as `0600-0845`. The last minute is included, and midnight may lie within.
///
/// ```
/// use doorsign::records::TimeWindow;
/// let night = TimeWindow::parse("23:00-02:00").unwrap();
/// assert_eq!(night.to_string(), "2300-0200");
/// assert!(night.wait_from(3600).is_zero());
/// assert_eq!(night.wait_from(22 * 3600).as_secs(), 3600);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimeWindow {
    /// The first minute, counted from midnight.
    pub start: u16,
    /// The last minute, counted from midnight.
    pub end: u16,
}

impl TimeWindow {
    /// Reads `HHMM-HHMM`, also with colons, with a space for the hyphen, or with `UTC` or `GMT` after it.
    pub fn parse(text: &str) -> Option<Self> {
        let mut times = text.split(['-', ' ', '\t']).filter(|word| !is_filler(word));
        let start = parse_minute_of_day(times.next()?)?;
        let end = parse_minute_of_day(times.next()?)?;
        if times.next().is_some() {
            return None;
        }
        // `2400` is the day's first minute when it starts a window, and its last when it ends one.
        Some(Self {
            start: start % MINUTES_PER_DAY,
            end: end.min(MINUTES_PER_DAY - 1),
        })
    }

    /// How long it is from a moment until the window is open. This is zero within the window.
    ///
    /// The moment is given in seconds since 1970.
    pub fn wait_from(self, unix_seconds: u64) -> Duration {
        let second_of_day = unix_seconds % SECONDS_PER_DAY;
        let opening_second = u64::from(self.start) * 60;
        // Adding a day keeps the difference positive when the window last opened yesterday.
        let since_opening = (second_of_day + SECONDS_PER_DAY - opening_second) % SECONDS_PER_DAY;
        if since_opening < self.length_in_minutes() * 60 {
            Duration::ZERO
        } else {
            Duration::from_secs(SECONDS_PER_DAY - since_opening)
        }
    }

    fn length_in_minutes(self) -> u64 {
        let day = u64::from(MINUTES_PER_DAY);
        let start_to_end = (u64::from(self.end) + day - u64::from(self.start)) % day;
        // The last minute belongs to the window too.
        start_to_end + 1
    }
}

fn is_filler(word: &str) -> bool {
    word.is_empty() || word.eq_ignore_ascii_case("UTC") || word.eq_ignore_ascii_case("GMT")
}

/// Reads `HHMM` or `HH:MM`, up to and including `2400`.
fn parse_minute_of_day(time: &str) -> Option<u16> {
    let (hours, minutes) = match time.split_once(':') {
        Some(parts) => parts,
        None => time.split_at_checked(time.len().checked_sub(2)?)?,
    };
    let hours: u16 = hours.parse().ok()?;
    let minutes: u16 = minutes.parse().ok()?;
    match (hours, minutes) {
        (0..24, 0..60) | (24, 0) => Some(hours * 60 + minutes),
        _ => None,
    }
}

impl fmt::Display for TimeWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}{:02}-", self.start / 60, self.start % 60)?;
        write!(f, "{:02}{:02}", self.end / 60, self.end % 60)
    }
}
