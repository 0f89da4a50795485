//! Reads lengths of time, as Crawl-delay, Request-rate and Revisit-after write them.

use std::time::Duration;

pub(super) const SECONDS_PER_DAY: u64 = 86_400;

/// Longer periods are clamped to a century, so that adding one to a clock cannot overflow.
const MAX_PERIOD: Duration = Duration::from_secs(100 * 365 * SECONDS_PER_DAY);

/// Reads a Crawl-delay: seconds, perhaps with a fraction or a unit.
///
/// ```
/// use doorsign::records::parse_seconds;
/// assert_eq!(parse_seconds("0.5").unwrap().as_millis(), 500);
/// assert_eq!(parse_seconds("2 min").unwrap().as_secs(), 120);
/// assert_eq!(parse_seconds("-1"), None);
/// ```
pub fn parse_seconds(text: &str) -> Option<Duration> {
    parse_duration(text, 1.0)
}

/// Reads a Revisit-after: days, unless a unit says otherwise.
///
/// ```
/// use doorsign::records::parse_period;
/// assert_eq!(parse_period("2 weeks"), parse_period("14"));
/// ```
pub fn parse_period(text: &str) -> Option<Duration> {
    parse_duration(text, SECONDS_PER_DAY as f64)
}

/// Reads a number and an optional unit. A bare number counts in units of `default_unit_seconds`.
fn parse_duration(text: &str, default_unit_seconds: f64) -> Option<Duration> {
    let text = text.trim();
    let number_end = text.find(|character| !matches!(character, '0'..='9' | '.' | ','));
    let (number, unit) = text.split_at(number_end.unwrap_or(text.len()));
    let number = parse_decimal(number)?;
    // Some sites end the line with a semicolon, as in a program.
    let unit_seconds = match unit.trim().trim_end_matches(';') {
        "" => default_unit_seconds,
        unit => seconds_in_unit(unit)?,
    };
    match Duration::try_from_secs_f64(number * unit_seconds) {
        Ok(duration) => Some(duration.min(MAX_PERIOD)),
        Err(_too_long) => Some(MAX_PERIOD),
    }
}

/// Reads a number with a decimal point or a decimal comma.
fn parse_decimal(text: &str) -> Option<f64> {
    if text.contains(',') {
        text.replace(',', ".").parse().ok()
    } else {
        text.parse().ok()
    }
}

fn seconds_in_unit(unit: &str) -> Option<f64> {
    const DAY: f64 = SECONDS_PER_DAY as f64;
    let seconds = match unit.to_ascii_lowercase().as_str() {
        "ms" => 0.001,
        "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
        "h" | "hour" | "hours" => 3600.0,
        "d" | "day" | "days" => DAY,
        "w" | "week" | "weeks" => 7.0 * DAY,
        "month" | "months" => 30.0 * DAY,
        "year" | "years" => 365.0 * DAY,
        _ => return None,
    };
    Some(seconds)
}
