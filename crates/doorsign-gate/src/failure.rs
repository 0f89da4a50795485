//! Tells failures on our side from the site's. Ours must never be recorded as what the site answered.

use std::error::Error as StdError;
use std::io;
use std::time::Duration;

use reqwest::header::{HeaderMap, VIA};

use crate::Error;

const PROXY_ADVICE: &str = "check HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY";

/// The errors that caused this one, outermost first.
fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn StdError + 'static)> {
    std::iter::successors(error.source(), |&cause| {
        match cause.downcast_ref::<io::Error>() {
            // The `source` of an `io::Error` skips the error that it wraps.
            Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
            None => cause.source(),
        }
    })
}

fn io_causes(error: &reqwest::Error) -> impl Iterator<Item = &io::Error> {
    causes(error).filter_map(|cause| cause.downcast_ref())
}

fn root_cause(error: &reqwest::Error) -> String {
    causes(error)
        .last()
        .map_or_else(|| error.to_string(), ToString::to_string)
}

pub(crate) fn explain(error: &reqwest::Error, timeout: Duration) -> Error {
    if let Some(ours) = causes(error).find_map(|cause| cause.downcast_ref::<Error>()) {
        return ours.clone();
    }
    if let Some(local) = io_causes(error).find_map(local_failure) {
        return local;
    }
    let has_timed_out =
        causes(error).any(|cause| cause.downcast_ref().is_some_and(reqwest::Error::is_timeout));
    if error.is_timeout() || has_timed_out {
        return Error::Timeout(timeout);
    }
    let stage = if error.is_connect() {
        "cannot connect"
    } else if error.is_body() || error.is_decode() {
        "the body is cut short or damaged"
    } else {
        "the request failed"
    };
    Error::Network(format!("{stage}: {}", root_cause(error)))
}

/// The failure, if the system could not give us what a request needs.
pub(crate) fn local_failure(error: &io::Error) -> Option<Error> {
    let advice = match error.kind() {
        _ if is_out_of_handles(error) => {
            "raise the limit with `ulimit -n`, or make fewer requests at once"
        }
        io::ErrorKind::OutOfMemory | io::ErrorKind::AddrInUse => "make fewer requests at once",
        io::ErrorKind::NetworkDown | io::ErrorKind::NetworkUnreachable => {
            "check this machine's connection"
        }
        _ => return None,
    };
    Some(Error::Local(format!(
        "this machine cannot make the request: {error}; {advice}"
    )))
}

#[cfg(unix)]
fn is_out_of_handles(error: &io::Error) -> bool {
    matches!(
        error.raw_os_error(),
        Some(libc::EMFILE | libc::ENFILE | libc::ENOBUFS)
    )
}

#[cfg(not(unix))]
fn is_out_of_handles(error: &io::Error) -> bool {
    const WSAEMFILE: i32 = 10_024;
    const WSAENOBUFS: i32 = 10_055;
    matches!(error.raw_os_error(), Some(WSAEMFILE | WSAENOBUFS))
}

pub(crate) fn is_abrupt_tls_close(error: &reqwest::Error) -> bool {
    io_causes(error).any(|cause| cause.kind() == io::ErrorKind::UnexpectedEof)
}

/// The failure, if a request that should have gone through a proxy never got past it.
///
/// A proxy that cannot reach the site fails in the same way as one that refuses us, so neither counts as the site's
/// answer. A TLS error does, because only the site takes part in the handshake.
pub(crate) fn proxy_failure(error: &reqwest::Error) -> Option<Error> {
    let has_reached_site =
        !error.is_connect() || causes(error).any(|cause| cause.is::<rustls::Error>());
    if has_reached_site {
        return None;
    }
    Some(Error::Local(format!(
        "cannot connect through the proxy ({}); unless the site is down, {PROXY_ADVICE}",
        root_cause(error)
    )))
}

/// The refusal, if the answer to a plain HTTP request is the proxy's own.
pub(crate) fn proxy_refusal(status: u16, headers: &HeaderMap) -> Option<Error> {
    // RFC 9209 gives a Proxy-Status an `error` parameter when the proxy made up the response.
    let mut statuses = headers
        .get_all("proxy-status")
        .iter()
        .filter_map(|value| value.to_str().ok());
    let is_proxys_own =
        headers.contains_key("x-squid-error") || statuses.any(|value| value.contains("error="));
    let is_refusal = status == 407 || is_proxys_own && status >= 400;
    is_refusal.then(|| {
        Error::Local(format!(
            "the proxy answers HTTP {status} in the site's place; {PROXY_ADVICE}"
        ))
    })
}

/// The doubt, if a plain HTTP answer that came from a proxy may be its refusal. It marks what it forwards with Via.
pub(crate) fn possible_proxy_refusal(status: u16, headers: &HeaderMap) -> Option<Error> {
    let is_doubtful = matches!(status, 401 | 403) && !headers.contains_key(VIA);
    is_doubtful.then(|| {
        Error::Local(format!(
            "HTTP {status} may be the proxy's answer and not the site's; use https, or {PROXY_ADVICE}"
        ))
    })
}
