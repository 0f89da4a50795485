//! What response headers say about time: how long a copy lasts, and how long to stay away.

use std::time::{Duration, SystemTime};

use reqwest::header::{AGE, CACHE_CONTROL, DATE, EXPIRES, HeaderMap, HeaderName};

const SHORTEST_LIFE: Duration = Duration::from_secs(600);
const LONGEST_LIFE: Duration = Duration::from_secs(86_400);
/// Keeps a wild Retry-After from overflowing the clock.
const LONGEST_PAUSE: Duration = Duration::from_secs(365 * 86_400);

fn seconds(text: &str) -> Option<Duration> {
    let digits = text.trim().trim_matches('"');
    let digits = digits.split_once('.').map_or(digits, |(whole, _)| whole);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| Duration::from_secs(digits.parse().unwrap_or(u64::MAX)))
}

/// Measured against the server's own Date, if it gives one, in case its clock is off.
fn time_until(date: &str, sent: Option<&str>) -> Option<Duration> {
    let now = sent
        .and_then(|date| httpdate::parse_http_date(date).ok())
        .unwrap_or_else(SystemTime::now);
    Some(
        httpdate::parse_http_date(date)
            .ok()?
            .duration_since(now)
            .unwrap_or_default(),
    )
}

pub(crate) fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub(crate) fn life_of_copy(headers: &HeaderMap) -> Duration {
    let values = headers
        .get_all(CACHE_CONTROL)
        .into_iter()
        .filter_map(|value| value.to_str().ok());
    let life_by = |directive: &str| match directive.trim().to_ascii_lowercase().as_str() {
        "no-store" | "no-cache" => Some(Duration::ZERO),
        other => seconds(other.strip_prefix("max-age=")?),
    };
    let age = text(headers, AGE).and_then(seconds).unwrap_or_default();
    let controlled = values
        .flat_map(|value| value.split(','))
        .filter_map(life_by)
        .min();
    let expires = || {
        text(headers, EXPIRES).map(|date| time_until(date, text(headers, DATE)).unwrap_or_default())
    };
    let life = controlled
        .or_else(expires)
        .map_or(LONGEST_LIFE, |life| life.saturating_sub(age));
    life.clamp(SHORTEST_LIFE, LONGEST_LIFE)
}

/// The pause that a Retry-After header asks for. `sent` is the same answer's Date header.
pub fn retry_after(value: &str, sent: Option<&str>) -> Option<Duration> {
    Some(
        seconds(value)
            .or_else(|| time_until(value, sent))?
            .min(LONGEST_PAUSE),
    )
}

/// Two seconds after the first failure, doubling up to ten minutes.
pub(crate) fn back_off(failures: u32) -> Duration {
    Duration::from_secs(1 << failures.min(10)).min(SHORTEST_LIFE)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOON: &str = "Sat, 02 Jan 2027 12:00:00 GMT";

    #[test]
    fn a_copy_lasts_as_its_headers_say_within_bounds() {
        let life = |pairs: &[(&str, &str)]| {
            life_of_copy(
                &pairs
                    .iter()
                    .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
                    .collect(),
            )
            .as_secs()
        };
        assert_eq!(life(&[]), 86_400);
        assert_eq!(
            life(&[
                ("cache-control", "public, Max-Age=3600"),
                ("age", "600"),
                ("expires", "0")
            ]),
            3000
        );
        assert_eq!(
            life(&[("cache-control", "max-age=99999999999999999999999")]),
            86_400
        );
        assert_eq!(life(&[("cache-control", "max-age=3600, no-store")]), 600);
        assert_eq!(
            life(&[("date", NOON), ("expires", "Sat, 02 Jan 2027 14:00:00 GMT")]),
            7200
        );
        assert_eq!(life(&[("expires", "-1")]), 600);
    }

    #[test]
    fn retry_after_is_seconds_or_any_http_date() {
        let wait = |value| retry_after(value, Some(NOON)).map(|wait| wait.as_secs());
        let forms = [
            "60",
            "Sat, 02 Jan 2027 12:01:00 GMT",
            "Saturday, 02-Jan-27 12:01:00 GMT",
            "Sat Jan  2 12:01:00 2027",
        ];
        assert_eq!(forms.map(wait), [Some(60); 4]);
        assert_eq!(["-5", "soon", ""].map(wait), [None; 3]);
    }
}
