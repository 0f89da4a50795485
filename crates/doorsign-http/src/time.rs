//! Reads the delays and dates in response headers.

use std::time::{Duration, SystemTime};

use httpdate::parse_http_date;

/// A longer Retry-After is cut to this, so that adding it to a time cannot overflow.
const MAX_RETRY_AFTER: Duration = Duration::from_hours(365 * 24);

/// How long a Retry-After header asks us to wait. `response_date` is the same response's Date header.
pub fn retry_after(value: &str, response_date: Option<&str>) -> Option<Duration> {
    let pause = parse_seconds(value).or_else(|| time_until(value, response_date))?;
    Some(pause.min(MAX_RETRY_AFTER))
}

/// Reads a number of seconds, as in Age or `max-age`. Quotes and a fraction are ignored.
pub fn parse_seconds(text: &str) -> Option<Duration> {
    let number = text.trim().trim_matches('"');
    let digits = match number.split_once('.') {
        Some((whole, _fraction)) => whole,
        None => number,
    };
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // Digits fail to parse only if the number is too large.
    let seconds = digits.parse().unwrap_or(u64::MAX);
    Some(Duration::from_secs(seconds))
}

/// The time until an HTTP date, which is zero if it has passed, or `None` if it is not a date.
///
/// The time is counted from the response's Date header if it has one, because the server's clock may
/// differ from ours.
pub fn time_until(date: &str, response_date: Option<&str>) -> Option<Duration> {
    let end = parse_http_date(date).ok()?;
    let server_time = response_date.and_then(|text| parse_http_date(text).ok());
    let start = server_time.unwrap_or_else(SystemTime::now);
    Some(end.duration_since(start).unwrap_or(Duration::ZERO))
}
