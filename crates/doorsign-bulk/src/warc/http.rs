//! Reads an archived HTTP answer.

use std::borrow::Cow;
use std::time::Duration;

use doorsign::robots::MAX_FILE_BYTES;
use doorsign_gate::retry_after;
use doorsign_http::{Coding, MAX_HEADERS, decode_bytes};

use super::head::Head;

/// RFC 9309 lets a crawler stop reading here.
const ENOUGH_BYTES: usize = 500 << 10;

pub(super) struct Answer<'a> {
    pub status: u16,
    pub location: Option<String>,
    pub body: Cow<'a, [u8]>,
    /// What a 429 or 503 asks for.
    pub pause: Option<Duration>,
}

pub(super) fn parse(block: &[u8], is_truncated: bool) -> Result<Answer<'_>, &'static str> {
    let head = Head::at_start(block)
        .filter(|_| block.starts_with(b"HTTP/"))
        .ok_or("it holds no HTTP answer")?
        .0;
    let stored = &block[head.len()..];
    let status = status(head).ok_or("it has no HTTP status")?;
    let head = with_plain_status_line(head);
    let headers = Headers::parse(&head).ok_or("its HTTP headers cannot be read")?;

    let mut answer = Answer {
        status,
        location: None,
        body: Cow::default(),
        pause: None,
    };
    match status {
        200..300 => {
            answer.body = decoded(&headers, stored)?;
            if is_truncated || is_short(&headers, stored.len()) {
                keep_whole_lines(&mut answer.body)?;
            }
        }
        300..400 => answer.location = headers.text("location").map(str::to_owned),
        429 | 503 => {
            answer.pause = headers
                .text("retry-after")
                .and_then(|value| retry_after(value, headers.text("date")));
        }
        _ => {}
    }
    Ok(answer)
}

fn status(head: &[u8]) -> Option<u16> {
    let code = head
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
        .nth(1)?;
    str::from_utf8(code).ok()?.parse().ok()
}

/// Archives hold status lines such as `HTTP/2 200`, which the parser of HTTP/1 refuses.
fn with_plain_status_line(head: &[u8]) -> Vec<u8> {
    let line_end = memchr::memchr(b'\n', head).unwrap_or(head.len());
    [b"HTTP/1.1 200", &head[line_end..]].concat()
}

struct Headers<'a>(Vec<httparse::Header<'a>>);

impl<'a> Headers<'a> {
    /// It forgives the same faults as the gate does in a live response.
    fn parse(head: &'a [u8]) -> Option<Self> {
        let lines = memchr::memchr_iter(b'\n', head).count();
        let mut headers = vec![httparse::EMPTY_HEADER; lines.min(MAX_HEADERS)];
        let mut response = httparse::Response::new(&mut headers);
        httparse::ParserConfig::default()
            .allow_obsolete_multiline_headers_in_responses(true)
            .allow_spaces_after_header_name_in_responses(true)
            .ignore_invalid_headers_in_responses(true)
            .parse_response(&mut response, head)
            .ok()?;
        let count = response.headers.len();
        headers.truncate(count);
        Some(Self(headers))
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &'a [u8]> {
        let named = self
            .0
            .iter()
            .filter(move |header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| header.value.trim_ascii())
    }

    fn text(&self, name: &str) -> Option<&'a str> {
        str::from_utf8(self.values(name).next()?).ok()
    }
}

/// wget records an answer that broke off without marking it.
fn is_short(headers: &Headers, stored: usize) -> bool {
    if headers
        .text("content-encoding")
        .or(headers.text("transfer-encoding"))
        .is_some()
    {
        return false;
    }
    let total = headers
        .text("content-range")
        .and_then(|range| range.rsplit('/').next());
    let length = total
        .or(headers.text("content-length"))
        .and_then(|length| length.parse().ok());
    length.is_some_and(|length| stored < length)
}

/// Drops the last line of a body that was cut, since half a line could be a wider rule than the whole one.
fn keep_whole_lines(body: &mut Cow<[u8]>) -> Result<(), &'static str> {
    if body.len() < ENOUGH_BYTES {
        return Err("its body was cut short");
    }
    // A longer body is cut by the parser, which also reports that.
    if body.len() <= MAX_FILE_BYTES {
        let whole_lines = memchr::memrchr2(b'\n', b'\r', body).unwrap_or(0);
        body.to_mut().truncate(whole_lines);
    }
    Ok(())
}

/// Some archivers decode the body and keep the headers, so the bytes have the last word.
fn decoded<'a>(headers: &Headers, stored: &'a [u8]) -> Result<Cow<'a, [u8]>, &'static str> {
    let transfer = headers
        .text("transfer-encoding")
        .unwrap_or_default()
        .to_ascii_lowercase();
    let body = if transfer.ends_with("chunked") && chunk_start(stored).is_some() {
        Cow::Owned(joined_chunks(stored).ok_or("its body was cut short")?)
    } else {
        Cow::Borrowed(stored)
    };
    let mut codings = Coding::list(
        headers
            .values("content-encoding")
            .chain(headers.values("transfer-encoding")),
    );
    if codings.is_empty() {
        codings.extend(Coding::of_body(&body));
    }
    if codings
        .last()
        .is_none_or(|&outermost| is_decoded_already(&body, outermost))
    {
        return Ok(body);
    }
    let plain = decode_bytes(&codings, &body, MAX_FILE_BYTES + 1)
        .map_err(|_| "its body does not decompress")?;
    Ok(Cow::Owned(plain))
}

fn is_decoded_already(body: &[u8], coding: Coding) -> bool {
    let has_controls = body
        .iter()
        .any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    // Every gzip member starts with a control character. Other forms have no mark, so they need more evidence.
    match coding {
        Coding::Gzip => !has_controls || matches!(body, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]),
        _ => !has_controls && str::from_utf8(body).is_ok(),
    }
}

/// A chunk's length, and all that follows the line that gives it.
fn chunk_start(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (line, rest) = bytes.split_at(memchr::memchr(b'\n', bytes)? + 1);
    Some((
        usize::from_str_radix(str::from_utf8(line).ok()?.split(';').next()?.trim(), 16).ok()?,
        rest,
    ))
}

fn joined_chunks(mut bytes: &[u8]) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    loop {
        let (length, rest) = chunk_start(bytes)?;
        if length == 0 {
            return Some(body);
        }
        body.extend_from_slice(rest.get(..length)?);
        bytes = rest[length..].trim_ascii_start();
    }
}
