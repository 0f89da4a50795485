//! JSON lines, as Caddy and Cloudflare write them.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Line, Request, timestamp};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry<'a> {
    #[serde(borrow, alias = "EdgeStartTimestamp")]
    ts: Option<&'a RawValue>,
    #[serde(alias = "EdgeResponseStatus")]
    status: u16,
    #[serde(alias = "EdgeResponseBytes")]
    size: u64,
    #[serde(borrow)]
    request: Option<CaddyRequest<'a>>,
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
    level: Option<serde::de::IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CaddyRequest<'a> {
    #[serde(borrow)]
    client_ip: Cow<'a, str>,
    #[serde(borrow)]
    remote_ip: Cow<'a, str>,
    #[serde(borrow)]
    host: Cow<'a, str>,
    #[serde(borrow)]
    uri: Cow<'a, str>,
    headers: Headers,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Headers {
    #[serde(rename = "User-Agent", alias = "user-agent")]
    agent: Vec<String>,
}

/// A date, or a number of seconds, milliseconds, microseconds or nanoseconds.
fn time(value: &RawValue) -> Option<i64> {
    match value.get().trim_matches('"').parse::<f64>() {
        Ok(number) => [1.0, 1e3, 1e6, 1e9]
            .into_iter()
            .map(|unit| number / unit)
            .find(|seconds| *seconds < 1e10)
            .map(|seconds| seconds as i64),
        Err(_) => timestamp(value.get().trim_matches('"')),
    }
}

pub(super) fn parse(line: &str) -> Line<'_> {
    let Ok(entry) = serde_json::from_str::<Entry>(line) else {
        return Line::Bad;
    };
    let Some(time) = entry.ts.and_then(time) else {
        return Line::Bad;
    };
    let (address, host, target, agent) = match entry.request {
        Some(CaddyRequest {
            client_ip,
            remote_ip,
            host,
            uri,
            mut headers,
        }) => (
            if client_ip.is_empty() {
                remote_ip
            } else {
                client_ip
            },
            host,
            uri,
            headers.agent.pop().unwrap_or_default().into(),
        ),
        None => (
            entry.address,
            entry.host,
            if entry.uri.is_empty() {
                entry.path
            } else {
                entry.uri
            },
            entry.agent,
        ),
    };
    match (target.is_empty(), entry.level) {
        (false, _) => Line::Request(Request {
            time,
            address,
            host,
            target,
            agent,
            status: entry.status,
            bytes: entry.size,
        }),
        (true, Some(_)) => Line::Other,
        (true, None) => Line::Bad,
    }
}
