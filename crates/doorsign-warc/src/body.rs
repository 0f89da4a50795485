//! Decodes the body of an archived HTTP response.
//!
//! Some archivers store the body as it arrived. Others decode it but keep the headers that describe
//! its encoding. So the headers only say what to look for, and the bytes decide.

use std::borrow::Cow;

use doorsign_http::{Coding, decode_bytes};
use memchr::memchr;

use crate::HttpError;
use crate::head::Fields;

/// Joins the body's chunks and undoes its compression, unless the archiver has done so.
pub(crate) fn decode<'a>(
    headers: &Fields,
    stored: &'a [u8],
    decoded_limit: usize,
) -> Result<Cow<'a, [u8]>, HttpError> {
    let body = if is_still_chunked(headers, stored) {
        Cow::Owned(join_chunks(stored).ok_or(HttpError::BodyCutShort)?)
    } else {
        Cow::Borrowed(stored)
    };

    let codings = codings_of(headers, &body);
    match codings.last() {
        Some(&outermost) if !looks_decoded(&body, outermost) => {
            let decoded = decode_bytes(&codings, &body, decoded_limit);
            decoded.map(Cow::Owned).map_err(HttpError::BadCompression)
        }
        _ => Ok(body),
    }
}

/// Whether the stored body is shorter than the headers say that the whole resource is.
pub(crate) fn is_short(headers: &Fields, stored: &[u8]) -> bool {
    // The length is then that of the encoded body, which may not be the one that is stored.
    if headers.contains("content-encoding") || headers.contains("transfer-encoding") {
        return false;
    }
    stated_length(headers).is_some_and(|length| stored.len() < length)
}

fn stated_length(headers: &Fields) -> Option<usize> {
    let length = match headers.text("content-range") {
        // A range such as `bytes 0-99/5000` ends with the length of the whole resource.
        Some(range) => range.rsplit('/').next()?,
        None => headers.text("content-length")?,
    };
    length.parse().ok()
}

/// The compressions that the headers name or, if they name none, the one that the body shows.
fn codings_of(headers: &Fields, body: &[u8]) -> Vec<Coding> {
    let content = headers.values("content-encoding");
    let transfer = headers.values("transfer-encoding");
    let mut codings = Coding::list(content.chain(transfer));
    if codings.is_empty()
        && let Some(coding) = Coding::of_body(body)
    {
        codings.push(coding);
    }
    codings
}

/// Whether the body looks like text, although its headers name this compression.
fn looks_decoded(body: &[u8], coding: Coding) -> bool {
    let has_control_bytes = body
        .iter()
        .any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    match coding {
        // Every gzip member starts with a control byte. UTF-16 text is full of them too.
        Coding::Gzip => !has_control_bytes || has_utf16_byte_order_mark(body),
        // Deflate and Brotli can start with any byte, so more evidence is needed.
        _ => !has_control_bytes && str::from_utf8(body).is_ok(),
    }
}

fn has_utf16_byte_order_mark(body: &[u8]) -> bool {
    matches!(body, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

fn is_still_chunked(headers: &Fields, stored: &[u8]) -> bool {
    let Some(encoding) = headers.text("transfer-encoding") else {
        return false;
    };
    encoding.to_ascii_lowercase().ends_with("chunked") && split_chunk_size(stored).is_some()
}

/// The data of all chunks, or `None` if the bytes end before the last chunk, which is empty.
fn join_chunks(mut bytes: &[u8]) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    loop {
        let (size, after_size) = split_chunk_size(bytes)?;
        if size == 0 {
            return Some(body);
        }
        let (data, after_data) = after_size.split_at_checked(size)?;
        body.extend_from_slice(data);
        bytes = after_data.trim_ascii_start();
    }
}

/// Reads the line that starts a chunk, and returns the chunk's size and the bytes after the line.
///
/// `httparse::parse_chunk_size` does not suit archives. It refuses a line that ends in a bare LF, and
/// takes an empty line for the last chunk, so a decoded body that starts with one would read as empty.
fn split_chunk_size(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let line_end = memchr(b'\n', bytes)?;
    let line = str::from_utf8(&bytes[..line_end]).ok()?;
    let without_extensions = line.split(';').next()?;
    let size = usize::from_str_radix(without_extensions.trim(), 16).ok()?;
    Some((size, &bytes[line_end + 1..]))
}
