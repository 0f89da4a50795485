//! JSON lines, as Caddy and Cloudflare write them.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{Line, Request, parse_date};

/// A count of seconds past this would be after the year 2286, so it must be in a smaller unit.
const MAX_SECONDS: f64 = 1e10;

/// The fields of both formats, so that a line is parsed only once. Cloudflare's names are the capitalised ones.
#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonLine<'a> {
    #[serde(borrow, rename = "ts", alias = "EdgeStartTimestamp")]
    time: Option<&'a RawValue>,
    #[serde(alias = "EdgeResponseStatus")]
    status: u16,
    #[serde(alias = "EdgeResponseBytes")]
    size: u64,
    #[serde(borrow, rename = "request")]
    caddy_request: Option<CaddyRequest<'a>>,
    /// Caddy gives every line a level, including those about other things than requests.
    level: Option<IgnoredAny>,
    #[serde(borrow, rename = "ClientIP")]
    address: Cow<'a, str>,
    #[serde(borrow, rename = "ClientRequestHost")]
    host: Cow<'a, str>,
    #[serde(borrow, rename = "ClientRequestURI")]
    uri: Cow<'a, str>,
    #[serde(borrow, rename = "ClientRequestPath")]
    path: Cow<'a, str>,
    #[serde(borrow, rename = "ClientRequestUserAgent")]
    agent: Cow<'a, str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CaddyRequest<'a> {
    /// The address that a trusted proxy reported. Older versions have only `remote_ip`.
    #[serde(borrow)]
    client_ip: Cow<'a, str>,
    #[serde(borrow)]
    remote_ip: Cow<'a, str>,
    #[serde(borrow)]
    host: Cow<'a, str>,
    #[serde(borrow)]
    uri: Cow<'a, str>,
    headers: CaddyHeaders,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CaddyHeaders {
    #[serde(rename = "User-Agent", alias = "user-agent")]
    agents: Vec<String>,
}

pub(super) fn parse(line: &str) -> Line<'_> {
    let Ok(line) = serde_json::from_str::<JsonLine>(line) else {
        return Line::Bad;
    };
    let Some(time) = line.time.and_then(parse_time) else {
        return Line::Bad;
    };
    let has_level = line.level.is_some();
    let request = line.into_request(time);
    if !request.target.is_empty() {
        Line::Request(request)
    } else if has_level {
        Line::Message
    } else {
        Line::Bad
    }
}

impl<'a> JsonLine<'a> {
    fn into_request(self, time: i64) -> Request<'a> {
        match self.caddy_request {
            Some(mut caddy) => Request {
                time,
                address: first_non_empty(caddy.client_ip, caddy.remote_ip),
                host: caddy.host,
                target: caddy.uri,
                agent: caddy.headers.agents.pop().unwrap_or_default().into(),
                status: self.status,
                bytes: self.size,
            },
            None => Request {
                time,
                address: self.address,
                host: self.host,
                target: first_non_empty(self.uri, self.path),
                agent: self.agent,
                status: self.status,
                bytes: self.size,
            },
        }
    }
}

fn first_non_empty<'a>(preferred: Cow<'a, str>, fallback: Cow<'a, str>) -> Cow<'a, str> {
    if preferred.is_empty() {
        fallback
    } else {
        preferred
    }
}

/// Parses a date, or a number of seconds, milliseconds, microseconds or nanoseconds since 1970.
fn parse_time(value: &RawValue) -> Option<i64> {
    let text = value.get().trim_matches('"');
    let Ok(number) = text.parse::<f64>() else {
        return parse_date(text);
    };
    for units_per_second in [1.0, 1e3, 1e6, 1e9] {
        let seconds = number / units_per_second;
        if seconds < MAX_SECONDS {
            return Some(seconds as i64);
        }
    }
    None
}
