//! What WARC files say about requests for robots.txt. `doorsign-warc` reads the format itself.

mod as_of;
mod read;
mod skipped;

use jiff::Timestamp;

pub use as_of::{InvalidDate, parse_as_of};
pub use doorsign_warc::{FileInfo, ReadError};
pub use read::read;
#[cfg(feature = "fetch")]
pub(crate) use read::read_with_retry_after;
pub use skipped::{SkipReason, SkippedRecord};

/// The field of a `metadata` record that says why a request got no complete response.
pub(crate) const FAILURE_FIELD: &str = "fetch-error";

/// One response, or one failure to get a response.
///
/// The body's type is the caller's choice, so that millions of records need not keep their bytes.
#[derive(Clone, Debug)]
pub struct Record<B> {
    /// The URL that was requested, normalised.
    pub url: String,
    /// When it was requested.
    pub date: Timestamp,
    /// The status, or `None` if the request failed.
    pub status: Option<u16>,
    /// The target of a redirect, absolute and normalised.
    pub location: Option<String>,
    /// The decoded body, which is empty unless the status is 2xx, or what [`map`](Self::map) made of it.
    pub body: B,
}

impl<B> Record<B> {
    /// The same record with something else in place of its body.
    pub fn map<C>(self, convert: impl FnOnce(B) -> C) -> Record<C> {
        Record {
            url: self.url,
            date: self.date,
            status: self.status,
            location: self.location,
            body: convert(self.body),
        }
    }
}
