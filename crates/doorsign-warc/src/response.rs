//! Reads an archived HTTP response.

use std::borrow::Cow;
use std::time::Duration;

use crate::head::{Fields, HeadCopy, head_length};
use crate::{HttpError, body};

/// The parts of an archived response that count for its status.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HttpResponse<'a> {
    /// The status code.
    pub status: u16,
    /// The Location header of a 3xx response, as it was written.
    pub location: Option<String>,
    /// How long a 429 or 503 response asks the client to wait.
    pub retry_after: Option<Duration>,
    /// The decoded body of a 2xx response. For any other status this is empty.
    pub body: Cow<'a, [u8]>,
    /// Whether that body is shorter than the headers say. wget records a response that broke off
    /// without marking its record as truncated.
    pub is_body_short: bool,
}

impl<'a> HttpResponse<'a> {
    pub(crate) fn parse(block: &'a [u8], decoded_limit: usize) -> Result<Self, HttpError> {
        if !block.starts_with(b"HTTP/") {
            return Err(HttpError::NoResponse);
        }
        let head_length = head_length(block).ok_or(HttpError::NoResponse)?;
        let (head, stored_body) = block.split_at(head_length);
        let status = status_of(head).ok_or(HttpError::NoStatus)?;
        let mut head_copy = HeadCopy::default();
        head_copy.set(head);
        let headers = head_copy.parse().map_err(HttpError::UnreadableHeaders)?;

        let mut response = Self {
            status,
            location: None,
            retry_after: None,
            body: Cow::default(),
            is_body_short: false,
        };
        match status {
            200..300 => {
                response.body = body::decode(&headers, stored_body, decoded_limit)?;
                response.is_body_short = body::is_short(&headers, stored_body);
            }
            300..400 => response.location = headers.text("location").map(str::to_owned),
            429 | 503 => response.retry_after = retry_after(&headers),
            _ => {}
        }
        Ok(response)
    }
}

/// The status is the second word of the head, whatever the version before it looks like.
fn status_of(head: &[u8]) -> Option<u16> {
    let code = head
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
        .nth(1)?;
    str::from_utf8(code).ok()?.parse().ok()
}

fn retry_after(headers: &Fields) -> Option<Duration> {
    let value = headers.text("retry-after")?;
    doorsign_http::retry_after(value, headers.text("date"))
}
