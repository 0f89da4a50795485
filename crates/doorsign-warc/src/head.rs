//! Parses a head: a first line, named fields and an empty line. WARC and HTTP share this syntax.

use doorsign_http::MAX_HEADERS;
use httparse::{EMPTY_HEADER, Header, ParserConfig, Response};
use memchr::{memchr, memchr_iter, memchr2};

const PLAIN_STATUS_LINE: &[u8] = b"HTTP/1.1 200";

/// The length of the head at the start of the bytes, with its empty line. Lines may end in CRLF or LF.
pub(crate) fn head_length(bytes: &[u8]) -> Option<usize> {
    for line_feed in memchr_iter(b'\n', bytes) {
        let next_line = line_feed + 1;
        match bytes[next_line..] {
            [b'\n', ..] => return Some(next_line + 1),
            [b'\r', b'\n', ..] => return Some(next_line + 2),
            _ => {}
        }
    }
    None
}

/// A head whose first line has been replaced by a plain HTTP status line.
///
/// `httparse` is lenient only when it parses an HTTP/1 response, and it refuses first lines that
/// archives are full of, such as `WARC/1.1` and `HTTP/2 200`.
#[derive(Default)]
pub(crate) struct HeadCopy {
    bytes: Vec<u8>,
}

impl HeadCopy {
    /// Copies a head over the previous one.
    pub fn set(&mut self, head: &[u8]) {
        let first_line_end = memchr(b'\n', head).unwrap_or(head.len());
        let fields = &head[first_line_end..];
        self.bytes.clear();
        self.bytes.reserve(PLAIN_STATUS_LINE.len() + fields.len());
        self.bytes.extend_from_slice(PLAIN_STATUS_LINE);
        self.bytes.extend_from_slice(fields);
    }

    /// Turns each NUL, and each CR that ends no line, into a tab. The parser skips a line with any
    /// other fault, but one of these would make it refuse the whole head. A tab is better than a
    /// space, because URL parsers drop it just as they drop a CR.
    pub fn blank_out_stray_bytes(&mut self) {
        let mut position = 0;
        while let Some(offset) = memchr2(b'\0', b'\r', &self.bytes[position..]) {
            position += offset;
            if !self.bytes[position..].starts_with(b"\r\n") {
                self.bytes[position] = b'\t';
            }
            position += 1;
        }
    }

    /// Parses the fields, and forgives the same faults as the gate does in a live response.
    pub fn parse(&self) -> Result<Fields<'_>, httparse::Error> {
        let lines = memchr_iter(b'\n', &self.bytes).count();
        let mut headers = vec![EMPTY_HEADER; lines.min(MAX_HEADERS)];
        let mut response = Response::new(&mut headers);
        ParserConfig::default()
            .allow_obsolete_multiline_headers_in_responses(true)
            .allow_spaces_after_header_name_in_responses(true)
            .ignore_invalid_headers_in_responses(true)
            .parse_response(&mut response, &self.bytes)?;
        let parsed = response.headers.len();
        headers.truncate(parsed);
        Ok(Fields(headers))
    }
}

/// The named fields of a head. Names are compared without regard to case.
#[derive(Debug)]
pub(crate) struct Fields<'a>(Vec<Header<'a>>);

impl<'a> Fields<'a> {
    pub fn values(&self, name: &str) -> impl Iterator<Item = &'a [u8]> {
        self.0
            .iter()
            .filter(move |header| header.name.eq_ignore_ascii_case(name))
            .map(|header| header.value.trim_ascii())
    }

    /// The first value of a field, if it is UTF-8.
    pub fn text(&self, name: &str) -> Option<&'a str> {
        let value = self.values(name).next()?;
        str::from_utf8(value).ok()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.values(name).next().is_some()
    }
}
