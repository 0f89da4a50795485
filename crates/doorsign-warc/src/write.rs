//! Makes WARC 1.1 records.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use uuid::Uuid;

const FIELDS_MEDIA_TYPE: &str = "application/warc-fields";
const RESPONSE_MEDIA_TYPE: &str = "application/http; msgtype=response";

/// These headers describe a body as it was sent, but a body is stored decoded.
const ENCODING_HEADERS: [&str; 3] = ["content-length", "content-encoding", "transfer-encoding"];
/// Such a header is kept under this prefix, as in Common Crawl's archives.
const RENAMED_HEADER_PREFIX: &str = "x-crawler-";

/// A record that is ready to be written.
#[derive(Clone, Debug)]
#[must_use]
pub struct NewRecord {
    warc_type: &'static str,
    date: Timestamp,
    target_uri: Option<String>,
    payload_digest: Option<String>,
    is_truncated: bool,
    media_type: &'static str,
    block: Vec<u8>,
}

impl NewRecord {
    /// A `warcinfo` record, whose names and values describe the records that follow it.
    pub fn warcinfo(date: Timestamp, fields: &[(&str, &str)]) -> Self {
        let mut block = Vec::new();
        for (name, value) in fields {
            push_field(&mut block, name, value);
        }
        Self {
            warc_type: "warcinfo",
            date,
            target_uri: None,
            payload_digest: None,
            is_truncated: false,
            media_type: FIELDS_MEDIA_TYPE,
            block,
        }
    }

    /// A `metadata` record, whose names and values say something about a URL.
    pub fn metadata(target_uri: &str, date: Timestamp, fields: &[(&str, &str)]) -> Self {
        Self {
            warc_type: "metadata",
            target_uri: Some(target_uri.to_owned()),
            ..Self::warcinfo(date, fields)
        }
    }

    /// A `response` record. The body must be decoded already.
    ///
    /// Headers that described the body's encoding get the prefix `x-crawler-`, and a Content-Length
    /// for the stored body is added.
    pub fn response<'a>(
        target_uri: &str,
        date: Timestamp,
        status: u16,
        headers: impl IntoIterator<Item = (&'a str, &'a [u8])>,
        body: &[u8],
    ) -> Self {
        let mut block = format!("HTTP/1.1 {status} \r\n").into_bytes();
        for (name, value) in headers {
            if is_encoding_header(name) {
                block.extend_from_slice(RENAMED_HEADER_PREFIX.as_bytes());
            }
            push_field(&mut block, name, value);
        }
        push_field(&mut block, "content-length", body.len().to_string());
        block.extend_from_slice(b"\r\n");
        block.extend_from_slice(body);
        Self {
            warc_type: "response",
            date,
            target_uri: Some(target_uri.to_owned()),
            payload_digest: Some(digest(body)),
            is_truncated: false,
            media_type: RESPONSE_MEDIA_TYPE,
            block,
        }
    }

    /// Says whether the body was cut at a length limit.
    pub fn truncated(mut self, is_truncated: bool) -> Self {
        self.is_truncated = is_truncated;
        self
    }

    /// The record with a new ID, as a gzip member of its own. A `.warc.gz` file is a run of these.
    pub fn to_gzip(&self) -> Vec<u8> {
        let mut record = self.head();
        record.extend_from_slice(&self.block);
        record.extend_from_slice(b"\r\n\r\n");

        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        let written = encoder.write_all(&record).and_then(|()| encoder.finish());
        written.expect("writing to memory cannot fail")
    }

    fn head(&self) -> Vec<u8> {
        let id = format!("<{}>", Uuid::new_v4().urn());
        let mut head = b"WARC/1.1\r\n".to_vec();
        push_field(&mut head, "WARC-Type", self.warc_type);
        push_field(&mut head, "WARC-Record-ID", id);
        push_field(&mut head, "WARC-Date", format!("{:.6}", self.date));
        push_field(&mut head, "WARC-Block-Digest", digest(&self.block));
        if let Some(target_uri) = &self.target_uri {
            push_field(&mut head, "WARC-Target-URI", target_uri);
        }
        if let Some(payload_digest) = &self.payload_digest {
            push_field(&mut head, "WARC-Payload-Digest", payload_digest);
        }
        if self.is_truncated {
            push_field(&mut head, "WARC-Truncated", "length");
        }
        push_field(&mut head, "Content-Type", self.media_type);
        push_field(&mut head, "Content-Length", self.block.len().to_string());
        head.extend_from_slice(b"\r\n");
        head
    }
}

fn is_encoding_header(name: &str) -> bool {
    ENCODING_HEADERS
        .iter()
        .any(|header| header.eq_ignore_ascii_case(name))
}

/// Adds a line. A line end within the value becomes a space, so that it cannot start another field.
fn push_field(lines: &mut Vec<u8>, name: &str, value: impl AsRef<[u8]>) {
    lines.extend_from_slice(name.as_bytes());
    lines.extend_from_slice(b": ");
    for &byte in value.as_ref() {
        match byte {
            b'\r' | b'\n' => lines.push(b' '),
            _ => lines.push(byte),
        }
    }
    lines.extend_from_slice(b"\r\n");
}

fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}
