//! Reads a response's body chunk by chunk, and undoes any compression.

use std::time::Duration;
use std::{io, mem};

use bytes::Bytes;
use doorsign_http::{ByteStream, Coding, decode};
use futures_util::{AsyncBufReadExt, TryStreamExt, stream};
use reqwest::Version;
use reqwest::header::{CONTENT_LENGTH, HeaderMap, TRANSFER_ENCODING};

use super::failure::{classify, is_abrupt_tls_close};
use crate::Error;

/// A body as the server sends it.
pub(crate) struct RawBody {
    response: Box<reqwest::Response>,
    /// Whether the body ends when the connection does, because the response gave no length.
    ends_at_close: bool,
    /// The request's time limit, which the error for a time-out names.
    timeout: Duration,
}

impl RawBody {
    /// Splits a response into its headers and its body.
    pub fn split(mut response: reqwest::Response, timeout: Duration) -> (HeaderMap, Self) {
        let headers = mem::take(response.headers_mut());
        let has_marked_end = headers.contains_key(CONTENT_LENGTH)
            || headers.contains_key(TRANSFER_ENCODING)
            || response.version() >= Version::HTTP_2;
        let body = Self {
            response: Box::new(response),
            ends_at_close: !has_marked_end,
            timeout,
        };
        (headers, body)
    }

    async fn next_chunk(&mut self) -> Result<Option<Bytes>, Error> {
        match self.response.chunk().await {
            Ok(chunk) => Ok(chunk),
            // Many servers close without TLS's closing message, and browsers accept that.
            Err(error) if self.ends_at_close && is_abrupt_tls_close(&error) => Ok(None),
            Err(error) => Err(classify(&error, self.timeout).caused_by(error.without_url())),
        }
    }

    /// The body as input for a decoder. [`decoding_error`] unwraps the errors that this wraps.
    fn into_stream(self) -> ByteStream<'static> {
        let chunks = stream::try_unfold(self, async |mut body| match body.next_chunk().await {
            Ok(Some(chunk)) => Ok(Some((chunk, body))),
            Ok(None) => Ok(None),
            Err(error) => Err(io::Error::other(error)),
        });
        Box::pin(Box::pin(chunks).into_async_read())
    }
}

/// A body as the caller reads it.
pub(crate) enum BodyReader {
    /// The body is not compressed, so its chunks are handed out without a copy.
    Plain(RawBody),
    /// The body is compressed and unread. Choosing a decoder can take its first bytes, so that waits
    /// for the first read.
    Compressed(RawBody, Vec<Coding>),
    /// The body is being read through its decoders.
    Decoding(ByteStream<'static>),
    /// Decoding failed. The error is kept, so that another read cannot look like the body's end.
    Failed(Error),
}

impl BodyReader {
    pub fn new(body: RawBody, codings: Vec<Coding>) -> Self {
        if codings.is_empty() {
            Self::Plain(body)
        } else {
            Self::Compressed(body, codings)
        }
    }

    pub async fn next_chunk(&mut self) -> Result<Option<Bytes>, Error> {
        loop {
            match self {
                Self::Plain(body) => return body.next_chunk().await,
                // Boxing this large future keeps the future of every other read small.
                Self::Compressed(..) => Box::pin(self.start_decoding()).await,
                Self::Decoding(decoded) => match next_decoded_chunk(decoded).await {
                    Ok(chunk) => return Ok(chunk),
                    Err(error) => *self = Self::Failed(decoding_error(error)),
                },
                Self::Failed(error) => return Err(error.clone()),
            }
        }
    }

    async fn start_decoding(&mut self) {
        // The body moves into this future and is lost if the caller drops it, so this error stays
        // behind until the decoders are ready.
        let cancelled = Error::local("an earlier read of the body was cancelled");
        let Self::Compressed(body, codings) = mem::replace(self, Self::Failed(cancelled)) else {
            return;
        };
        *self = match decode(&codings, body.into_stream()).await {
            Ok(decoded) => Self::Decoding(decoded),
            Err(error) => Self::Failed(decoding_error(error)),
        };
    }
}

async fn next_decoded_chunk(decoded: &mut ByteStream<'static>) -> io::Result<Option<Bytes>> {
    let available = decoded.fill_buf().await?;
    if available.is_empty() {
        return Ok(None);
    }
    let chunk = Bytes::copy_from_slice(available);
    decoded.consume_unpin(chunk.len());
    Ok(Some(chunk))
}

/// Converts an error that came out of a decoder. It may be the connection's, which passed through.
pub(crate) fn decoding_error(error: io::Error) -> Error {
    match error.downcast::<Error>() {
        Ok(connection_error) => connection_error,
        Err(error) => {
            Error::network(format!("the body cannot be decompressed: {error}")).caused_by(error)
        }
    }
}
