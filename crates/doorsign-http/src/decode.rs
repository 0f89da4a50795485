//! Undoes the compression of a body, as leniently as browsers and curl do.

use std::io;
use std::pin::Pin;

use async_compression::futures::bufread::{
    BrotliDecoder, DeflateDecoder, GzipDecoder, ZlibDecoder, ZstdDecoder,
};
use futures_util::io::{BufReader, Cursor};
use futures_util::{
    AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, FutureExt, TryStreamExt, stream,
};

use crate::coding::{Coding, GZIP_MAGIC};

/// Each layer of compression needs a decoder with memory of its own. curl has the same limit.
const MAX_CODINGS: usize = 5;
const BUFFER_BYTES: usize = 32 << 10;

/// The bytes of a body, as they arrive.
pub type ByteStream<'a> = Pin<Box<dyn AsyncBufRead + Send + Sync + 'a>>;

/// Why no decoder can be set up for a body. It is returned inside an [`io::Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CodingError {
    /// The body has more layers of compression than are undone.
    #[error("it is compressed more than {MAX_CODINGS} times")]
    TooManyCodings,
    /// One of the layers is [`Coding::Unsupported`].
    #[error("it has a compression that doorsign does not read")]
    Unsupported,
}

/// Wraps a body in decoders for its codings. They decode only as much as the caller reads.
pub async fn decode<'a>(
    codings: &[Coding],
    mut body: ByteStream<'a>,
) -> io::Result<ByteStream<'a>> {
    if codings.len() > MAX_CODINGS {
        return Err(io::Error::other(CodingError::TooManyCodings));
    }
    // The coding that was applied last is undone first.
    for &coding in codings.iter().rev() {
        // Servers name a coding for an empty body too, though no compression gives zero bytes.
        if body.fill_buf().await?.is_empty() {
            break;
        }
        body = match coding {
            Coding::Gzip => gzip_decoder(body),
            Coding::Deflate => deflate_decoder(body).await?,
            Coding::Brotli => buffered(BrotliDecoder::new(body)),
            Coding::Zstd => zstd_decoder(body),
            Coding::Unsupported => return Err(io::Error::other(CodingError::Unsupported)),
        };
    }
    Ok(body)
}

/// Works like [`decode`] for a body in memory, and gives at most `limit` bytes.
pub fn decode_bytes(codings: &[Coding], body: &[u8], limit: usize) -> io::Result<Vec<u8>> {
    let decoding = async {
        let decoder = decode(codings, Box::pin(body)).await?;
        let mut decoded = Vec::new();
        decoder.take(limit as u64).read_to_end(&mut decoded).await?;
        Ok(decoded)
    };
    decoding
        .now_or_never()
        .expect("bytes in memory never keep a reader waiting")
}

fn buffered<'a>(decoder: impl AsyncRead + Send + Sync + 'a) -> ByteStream<'a> {
    Box::pin(BufReader::with_capacity(BUFFER_BYTES, decoder))
}

/// Reads every gzip member, and ignores other bytes after one, such as a line end that a script
/// printed. The decoder's own mode for several members would fail on those.
fn gzip_decoder(body: ByteStream<'_>) -> ByteStream<'_> {
    let chunks = stream::try_unfold(GzipDecoder::new(body), async |mut decoder| {
        let mut chunk = vec![0; BUFFER_BYTES];
        loop {
            let length = decoder.read(&mut chunk).await?;
            if length > 0 {
                chunk.truncate(length);
                return Ok(Some((chunk, decoder)));
            }
            // The member has ended. Only one byte of the next is sure to have arrived.
            let mut rest = decoder.into_inner();
            let has_next_member = rest.fill_buf().await?.starts_with(&GZIP_MAGIC[..1]);
            if !has_next_member {
                return Ok(None);
            }
            decoder = GzipDecoder::new(rest);
        }
    });
    Box::pin(Box::pin(chunks).into_async_read())
}

/// Some servers leave out the zlib wrapper, so the first two bytes choose the decoder.
async fn deflate_decoder(mut body: ByteStream<'_>) -> io::Result<ByteStream<'_>> {
    let mut start = [0; 2];
    body.read_exact(&mut start).await?;
    let whole = Cursor::new(start).chain(body);
    if is_zlib_header(start) {
        Ok(buffered(ZlibDecoder::new(whole)))
    } else {
        Ok(buffered(DeflateDecoder::new(whole)))
    }
}

/// In RFC 1950, the low four bits name the method, and both bytes together are a multiple of 31.
fn is_zlib_header(bytes: [u8; 2]) -> bool {
    const DEFLATE_METHOD: u8 = 8;
    let method = bytes[0] & 0x0F;
    method == DEFLATE_METHOD && u16::from_be_bytes(bytes).is_multiple_of(31)
}

fn zstd_decoder(body: ByteStream<'_>) -> ByteStream<'_> {
    let mut decoder = ZstdDecoder::new(body);
    decoder.multiple_members(true);
    buffered(decoder)
}
