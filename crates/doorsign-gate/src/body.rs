//! Reads a response's body piece by piece, undoing any compression.

use std::io;
use std::time::Duration;

use bytes::Bytes;
use doorsign_http::{ByteStream, Coding, decode};
use futures_util::{AsyncBufReadExt, TryStreamExt, stream};
use reqwest::Version;

use crate::Error;
use crate::failure::{explain, is_abrupt_tls_close};

pub(crate) enum BodyReader {
    /// The bytes on the wire are the body, so they are handed out without a copy.
    Plain(Wire),
    /// The decoders are set up at the first read, because choosing one can take the first bytes.
    Compressed(Wire, Vec<Coding>),
    Decoding(ByteStream<'static>),
    /// Reading again must not look like the clean end of the body.
    Failed(Error),
}

/// The bytes as the server sends them.
pub(crate) struct Wire {
    response: Box<reqwest::Response>,
    /// The response gave no length, so its body ends when the connection does.
    ends_at_close: bool,
    timeout: Duration,
}

impl Wire {
    async fn next_piece(&mut self) -> Result<Option<Bytes>, Error> {
        match self.response.chunk().await {
            Ok(piece) => Ok(piece),
            // Many servers close without TLS's closing message, and browsers accept that.
            Err(error) if self.ends_at_close && is_abrupt_tls_close(&error) => Ok(None),
            Err(error) => Err(explain(&error, self.timeout)),
        }
    }

    fn into_stream(self) -> ByteStream<'static> {
        let pieces = stream::try_unfold(self, async |mut wire| {
            let piece = wire.next_piece().await.map_err(io::Error::other)?;
            Ok(piece.map(|piece| (piece, wire)))
        });
        Box::pin(Box::pin(pieces).into_async_read())
    }
}

impl BodyReader {
    /// `is_framed` says that the headers give the body's length or divide it into chunks.
    pub fn new(
        response: reqwest::Response,
        codings: Vec<Coding>,
        is_framed: bool,
        timeout: Duration,
    ) -> Self {
        let ends_at_close = !is_framed && response.version() < Version::HTTP_2;
        let wire = Wire {
            response: Box::new(response),
            ends_at_close,
            timeout,
        };
        if codings.is_empty() {
            Self::Plain(wire)
        } else {
            Self::Compressed(wire, codings)
        }
    }

    pub async fn next_piece(&mut self) -> Result<Option<Bytes>, Error> {
        loop {
            match self {
                Self::Plain(wire) => return wire.next_piece().await,
                Self::Compressed(..) => Box::pin(self.start_decoding()).await,
                Self::Decoding(decoded) => match next_decoded(decoded).await {
                    Ok(piece) => return Ok(piece),
                    Err(error) => *self = Self::Failed(decoding_error(error)),
                },
                Self::Failed(error) => return Err(error.clone()),
            }
        }
    }

    async fn start_decoding(&mut self) {
        let cancelled = Self::Failed(Error::Local(
            "an earlier read of the body was cancelled".to_owned(),
        ));
        if let Self::Compressed(wire, codings) = std::mem::replace(self, cancelled) {
            *self = match decode(&codings, wire.into_stream()).await {
                Ok(decoded) => Self::Decoding(decoded),
                Err(error) => Self::Failed(decoding_error(error)),
            };
        }
    }
}

async fn next_decoded(decoded: &mut ByteStream<'static>) -> io::Result<Option<Bytes>> {
    let piece = Bytes::copy_from_slice(decoded.fill_buf().await?);
    decoded.consume_unpin(piece.len());
    Ok((!piece.is_empty()).then_some(piece))
}

/// An error of the connection passes through the decoders, and comes out as it went in.
pub(crate) fn decoding_error(error: io::Error) -> Error {
    error
        .downcast()
        .unwrap_or_else(|error| Error::Network(format!("the body cannot be decompressed: {error}")))
}
