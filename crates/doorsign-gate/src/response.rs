//! A site's answer to a request.

use std::fmt;
use std::time::Duration;

use bytes::Bytes;
use doorsign_http::Coding;
use reqwest::header::{
    CONTENT_ENCODING, CONTENT_LENGTH, HeaderMap, HeaderName, HeaderValue, LOCATION,
    TRANSFER_ENCODING,
};
use url::Url;

use crate::body::BodyReader;
use crate::{Error, Permit, parse_url};

/// An answer whose body has yet to be read. It holds its host's turn until the body ends or it is dropped.
pub struct Response {
    url: Url,
    status: u16,
    headers: HeaderMap,
    expected_bytes: usize,
    body: BodyReader,
    permit: Option<Permit>,
}

/// A body, decoded from any Content-Encoding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Body {
    /// The bytes within the limit.
    pub bytes: Vec<u8>,
    /// There were more.
    pub cut: bool,
}

impl Response {
    pub(crate) fn new(mut response: reqwest::Response, timeout: Duration, permit: Permit) -> Self {
        let mut headers = std::mem::take(response.headers_mut());
        let named = headers
            .get_all(CONTENT_ENCODING)
            .iter()
            .chain(headers.get_all(TRANSFER_ENCODING));
        let codings = Coding::list(named.map(HeaderValue::as_bytes));
        let is_framed =
            headers.contains_key(CONTENT_LENGTH) || headers.contains_key(TRANSFER_ENCODING);
        if !codings.is_empty() {
            headers.remove(CONTENT_ENCODING);
            headers.remove(CONTENT_LENGTH);
        }
        Self {
            url: response.url().clone(),
            status: response.status().as_u16(),
            headers,
            // The length is only the server's word, so it reserves a bounded amount of memory.
            expected_bytes: response.content_length().unwrap_or(0).min(1 << 20) as usize,
            body: BodyReader::new(response, codings, is_framed, timeout),
            permit: Some(permit),
        }
    }

    /// The URL that answered.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// The HTTP status.
    pub fn status(&self) -> u16 {
        self.status
    }

    /// The headers, less Content-Encoding and Content-Length if the body is being decoded.
    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// The headers as text, repeated ones apart, as [`doorsign`]'s page reader takes them.
    pub fn header_pairs(&self) -> Vec<(String, String)> {
        let pair = |(name, value): (&HeaderName, &HeaderValue)| {
            (name.to_string(), url_text(value.as_bytes()))
        };
        self.headers().iter().map(pair).collect()
    }

    /// Where a redirect leads. `None` if the answer is not one.
    pub fn redirect(&self) -> Option<Result<Url, Error>> {
        let target = || {
            let location = self
                .headers()
                .get(LOCATION)
                .ok_or("has no Location")?
                .as_bytes();
            let location = url_text(location);
            let mut target = self
                .url()
                .join(&location)
                .ok()
                .and_then(|url| parse_url(url.as_str()).ok())
                .ok_or("has no usable Location")?;
            target.set_fragment(None);
            Ok(target)
        };
        matches!(self.status(), 301..=303 | 307 | 308).then(|| {
            target().map_err(|fault: &str| Error::Redirect(format!("the redirect {fault}")))
        })
    }

    /// The next piece of the body.
    pub async fn chunk(&mut self) -> Result<Option<Bytes>, Error> {
        let chunk = self.body.next_piece().await;
        if !matches!(chunk, Ok(Some(_))) {
            self.permit = None;
        }
        chunk
    }

    /// Reads at most `limit` bytes, counted after decompression.
    pub async fn body(mut self, limit: usize) -> Result<Body, Error> {
        let mut bytes = Vec::with_capacity(self.expected_bytes);
        while let Some(chunk) = self.chunk().await? {
            let room = limit - bytes.len();
            bytes.extend_from_slice(&chunk[..chunk.len().min(room)]);
            if chunk.len() > room {
                return Ok(Body { bytes, cut: true });
            }
        }
        Ok(Body { bytes, cut: false })
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response")
            .field("url", &self.url)
            .field("status", &self.status)
            .finish_non_exhaustive()
    }
}

/// Servers put raw bytes of any charset in Location and Link, and expect the same bytes back.
fn url_text(bytes: &[u8]) -> String {
    let piece = |chunk: std::str::Utf8Chunk| {
        chunk
            .invalid()
            .iter()
            .fold(chunk.valid().to_owned(), |text, byte| {
                format!("{text}%{byte:02X}")
            })
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.utf8_chunks().map(piece).collect(), str::to_owned)
}
