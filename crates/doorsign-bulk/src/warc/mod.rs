//! Answers to requests for robots.txt, in WARC files.

mod framing;
mod head;
mod http;
mod read;
mod write;

use jiff::Timestamp;

pub(crate) use read::read_with_pauses;
pub use read::{Extent, parse_as_of, read};
pub(crate) use write::{description, records_of};

/// The field of a `metadata` record that says why a request got no whole answer.
const FAILURE_FIELD: &str = "fetch-error";

/// One answer, or one failure to get it.
#[derive(Clone, Debug)]
pub struct Record<B> {
    /// What was asked for, normalised.
    pub url: String,
    /// When.
    pub date: Timestamp,
    /// `None` for a failure.
    pub status: Option<u16>,
    /// Where it redirects to, absolute and normalised.
    pub location: Option<String>,
    /// The decoded body, which is empty unless the status is 2xx; or what was made of it.
    pub body: B,
}

impl<B> Record<B> {
    /// The same record with something else in place of its body.
    pub fn map<C>(self, convert: impl FnOnce(B) -> C) -> Record<C> {
        let Self {
            url,
            date,
            status,
            location,
            body,
        } = self;
        Record {
            url,
            date,
            status,
            location,
            body: convert(body),
        }
    }
}
