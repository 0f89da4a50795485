//! Delays, rates and time windows.

use std::fmt;
use std::time::Duration;

const DAY: u64 = 86_400;
/// Longer periods are clamped to this, so that adding one to a clock cannot overflow.
const LONGEST: Duration = Duration::from_secs(100 * 365 * DAY);

/// A number and the unit after it, in seconds. `bare` is the unit of a number that has none.
fn period(text: &str, bare: u64) -> Option<Duration> {
    let text = text.trim();
    let (number, unit) = text.split_at(
        text.find(|c| !matches!(c, '0'..='9' | '.' | ','))
            .unwrap_or(text.len()),
    );
    let number: f64 = if number.contains(',') {
        number.replace(',', ".").parse()
    } else {
        number.parse()
    }
    .ok()?;
    let unit = match unit
        .trim()
        .trim_end_matches(';')
        .to_ascii_lowercase()
        .as_str()
    {
        "" => bare as f64,
        "ms" => 0.001,
        "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
        "h" | "hour" | "hours" => 3600.0,
        "d" | "day" | "days" => DAY as f64,
        "w" | "week" | "weeks" => (7 * DAY) as f64,
        "month" | "months" => (30 * DAY) as f64,
        "year" | "years" => (365 * DAY) as f64,
        _ => return None,
    };
    Some(Duration::try_from_secs_f64(number * unit).map_or(LONGEST, |period| period.min(LONGEST)))
}

/// Reads a Crawl-delay: seconds, perhaps with a fraction or a unit.
///
/// ```
/// use doorsign::records::parse_seconds;
/// assert_eq!(parse_seconds("0.5").unwrap().as_millis(), 500);
/// assert_eq!(parse_seconds("2 min").unwrap().as_secs(), 120);
/// assert_eq!(parse_seconds("-1"), None);
/// ```
pub fn parse_seconds(text: &str) -> Option<Duration> {
    period(text, 1)
}

/// Reads a Revisit-after: days, unless a unit says otherwise.
///
/// ```
/// use doorsign::records::parse_period;
/// assert_eq!(parse_period("2 weeks"), parse_period("14"));
/// ```
pub fn parse_period(text: &str) -> Option<Duration> {
    period(text, DAY)
}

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
        let minute = |time: &str| {
            let (hours, minutes) = time
                .split_once(':')
                .or_else(|| time.split_at_checked(time.len().checked_sub(2)?))?;
            let (hours, minutes): (u16, u16) = (hours.parse().ok()?, minutes.parse().ok()?);
            (hours < 24 && minutes < 60 || (hours, minutes) == (24, 0))
                .then(|| hours * 60 + minutes)
        };
        let is_time = |word: &&str| {
            !["", "UTC", "GMT"]
                .iter()
                .any(|filler| word.eq_ignore_ascii_case(filler))
        };
        let mut times = text.split(['-', ' ', '\t']).filter(is_time).map(minute);
        let window = Self {
            start: times.next()?? % 1440,
            end: times.next()??.min(1439),
        };
        times.next().is_none().then_some(window)
    }

    /// How long from a moment, in seconds since 1970, until the window is open. Zero within it.
    pub fn wait_from(self, unix_seconds: u64) -> Duration {
        let since_start = (unix_seconds % DAY + DAY - u64::from(self.start) * 60) % DAY;
        let length = (u64::from(self.end) + 1440 - u64::from(self.start)) % 1440 * 60 + 60;
        Duration::from_secs(if since_start < length {
            0
        } else {
            DAY - since_start
        })
    }
}

impl fmt::Display for TimeWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:02}{:02}-{:02}{:02}",
            self.start / 60,
            self.start % 60,
            self.end / 60,
            self.end % 60
        )
    }
}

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
    /// How many requests. Never zero.
    pub requests: u32,
    /// In how long.
    pub period: Duration,
    /// When the rate holds, if not all day.
    pub window: Option<TimeWindow>,
}

impl RequestRate {
    /// Reads `n/t[unit] [HHMM-HHMM]`.
    pub fn parse(text: &str) -> Option<Self> {
        let (requests, rest) = text.split_once('/')?;
        let requests = requests
            .trim()
            .parse()
            .ok()
            .filter(|&requests| requests > 0)?;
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
}

impl fmt::Display for RequestRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}s", self.requests, self.period.as_secs_f64())?;
        self.window.map_or(Ok(()), |window| write!(f, " {window}"))
    }
}
