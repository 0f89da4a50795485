//! Turns the HTTP client's errors into the gate's.
//!
//! Failures on our side become [`Error::Local`], so that they are never recorded as the site's.

use std::error::Error as StdError;
use std::io::{self, ErrorKind};
use std::time::Duration;

use crate::Error;

pub(super) fn classify(error: &reqwest::Error, timeout: Duration) -> Error {
    // The address guard raises its error inside the client, which wraps it.
    if let Some(refusal) = causes_of_type::<Error>(error).next() {
        return refusal.clone();
    }
    if let Some(failure) = causes_of_type::<io::Error>(error).find_map(local_failure) {
        return failure;
    }
    if error.is_timeout() || causes_of_type(error).any(reqwest::Error::is_timeout) {
        return Error::Timeout(timeout);
    }
    let problem = if error.is_connect() {
        "cannot connect"
    } else if error.is_body() || error.is_decode() {
        "the body is cut short or damaged"
    } else {
        "the request failed"
    };
    Error::network(format!("{problem}: {}", root_cause(error)))
}

/// Whether the server closed the connection without TLS's closing message.
pub(super) fn is_abrupt_tls_close(error: &reqwest::Error) -> bool {
    causes_of_type::<io::Error>(error).any(|cause| cause.kind() == ErrorKind::UnexpectedEof)
}

/// The failure to report, if the process cannot open another file handle just now.
pub(super) fn shortage_of_handles() -> Option<Error> {
    // A pipe is the one way to ask for handles that needs neither a file nor the network.
    match io::pipe() {
        Ok(_) => None,
        Err(error) => local_failure(&error),
    }
}

/// The failure to report, if the error shows that this machine lacks something that a request needs.
fn local_failure(error: &io::Error) -> Option<Error> {
    let advice = match error.kind() {
        _ if is_out_of_handles(error) => {
            "raise the limit with `ulimit -n`, or make fewer requests at once"
        }
        ErrorKind::OutOfMemory | ErrorKind::AddrInUse => "make fewer requests at once",
        ErrorKind::NetworkDown | ErrorKind::NetworkUnreachable => "check this machine's connection",
        _ => return None,
    };
    Some(Error::local(format!(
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

/// The message of the innermost cause, which is the most specific.
pub(super) fn root_cause(error: &reqwest::Error) -> String {
    match causes(error).last() {
        Some(cause) => cause.to_string(),
        None => error.to_string(),
    }
}

/// The errors that caused this one, outermost first.
pub(super) fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn StdError + 'static)> {
    std::iter::successors(error.source(), |&cause| direct_cause(cause))
}

fn causes_of_type<T: StdError + 'static>(error: &reqwest::Error) -> impl Iterator<Item = &T> {
    causes(error).filter_map(|cause| cause.downcast_ref())
}

fn direct_cause<'a>(error: &'a (dyn StdError + 'static)) -> Option<&'a (dyn StdError + 'static)> {
    match error.downcast_ref::<io::Error>() {
        // The `source` of an `io::Error` skips the error that it wraps.
        Some(wrapper) => Some(wrapper.get_ref()?),
        None => error.source(),
    }
}
