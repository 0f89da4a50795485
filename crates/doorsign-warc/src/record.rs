//! One record of a file that is being read.

use crate::head::Fields;
use crate::{HttpError, HttpResponse};

/// A record whose framing is intact. It borrows from the reader's buffers.
#[derive(Debug)]
pub struct Record<'a> {
    fields: Fields<'a>,
    block: &'a [u8],
}

/// What a record holds, according to its WARC-Type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordType {
    /// A description of the records that follow.
    Warcinfo,
    /// A response, as a rule in HTTP.
    Response,
    /// A note about a URL.
    Metadata,
    /// A response whose body is not stored, because an earlier record has the same one.
    Revisit,
    /// Anything else, such as a request.
    Other,
}

impl<'a> Record<'a> {
    pub(crate) fn new(fields: Fields<'a>, block: &'a [u8]) -> Self {
        Self { fields, block }
    }

    /// The first value of a field in the record's head, if it is UTF-8. The name's case is ignored.
    pub fn field(&self, name: &str) -> Option<&'a str> {
        self.fields.text(name)
    }

    /// The record's type, or `None` if it has no WARC-Type.
    pub fn record_type(&self) -> Option<RecordType> {
        let record_type = match self.field("warc-type")? {
            "warcinfo" => RecordType::Warcinfo,
            "response" => RecordType::Response,
            "metadata" => RecordType::Metadata,
            "revisit" => RecordType::Revisit,
            _ => RecordType::Other,
        };
        Some(record_type)
    }

    /// The WARC-Target-URI, without the angle brackets that wget puts around it.
    pub fn target_uri(&self) -> Option<&'a str> {
        let uri = self.field("warc-target-uri")?;
        Some(uri.trim_matches(['<', '>']))
    }

    /// Whether the archiver marked the block as truncated, or as one segment of several.
    pub fn is_partial(&self) -> bool {
        self.fields.contains("warc-truncated") || self.fields.contains("warc-segment-number")
    }

    /// The record's content, or its first 16 MiB if it is longer.
    pub fn block(&self) -> &'a [u8] {
        self.block
    }

    /// Reads the block as an HTTP response. A compressed body is decoded up to `decoded_limit` bytes.
    pub fn http_response(&self, decoded_limit: usize) -> Result<HttpResponse<'a>, HttpError> {
        HttpResponse::parse(self.block, decoded_limit)
    }
}
