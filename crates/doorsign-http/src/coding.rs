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

/// Each layer needs a decoder with memory of its own. curl has the same limit.
const MAX_CODINGS: usize = 5;
const BUFFER_BYTES: usize = 1 << 15;
const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];

/// The bytes of a body, as they arrive.
pub type ByteStream<'a> = Pin<Box<dyn AsyncBufRead + Send + Sync + 'a>>;

/// A compression named by Content-Encoding or Transfer-Encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    /// `gzip` or `x-gzip`.
    Gzip,
    /// `deflate`, with or without the zlib wrapper that the standard asks for.
    Deflate,
    /// `br`.
    Brotli,
    /// `zstd`.
    Zstd,
    /// A compression that cannot be undone here, such as `compress`. Its bytes must not pass for the text.
    Unsupported,
}

impl Coding {
    /// The compressions that header values name, in the order in which they were applied.
    ///
    /// Other words, such as `identity`, `chunked` or a charset put there by mistake, are passed over.
    ///
    /// ```
    /// use doorsign_http::Coding;
    /// assert_eq!(Coding::list([&b"UTF-8, X-GZIP"[..], b"br"]), [Coding::Gzip, Coding::Brotli]);
    /// ```
    pub fn list<'a>(values: impl IntoIterator<Item = &'a [u8]>) -> Vec<Self> {
        let names = values
            .into_iter()
            .flat_map(|value| value.split(|&byte| byte == b','));
        names.filter_map(Self::from_name).collect()
    }

    /// The compression that a body's first bytes show. Only gzip and zstd have such a mark.
    pub fn of_body(body: &[u8]) -> Option<Self> {
        if body.starts_with(&GZIP_MAGIC) {
            Some(Self::Gzip)
        } else if body.starts_with(&ZSTD_MAGIC) {
            Some(Self::Zstd)
        } else {
            None
        }
    }

    fn from_name(name: &[u8]) -> Option<Self> {
        // Some servers copy a parameter from Accept-Encoding, as in `gzip;q=1.0`, or quote the name.
        let name = name.split(|&byte| byte == b';').next()?.trim_ascii();
        let unquoted = name
            .strip_prefix(b"\"")
            .and_then(|rest| rest.strip_suffix(b"\""))
            .unwrap_or(name);
        match unquoted.to_ascii_lowercase().as_slice() {
            b"gzip" | b"x-gzip" => Some(Self::Gzip),
            b"deflate" | b"x-deflate" => Some(Self::Deflate),
            b"br" => Some(Self::Brotli),
            b"zstd" => Some(Self::Zstd),
            b"compress" | b"x-compress" | b"bzip2" | b"xz" | b"dcb" | b"dcz" => {
                Some(Self::Unsupported)
            }
            _ => None,
        }
    }
}

/// Wraps a body so that it reads as it was before its codings. It decodes only as much as is read.
pub async fn decode<'a>(
    codings: &[Coding],
    mut body: ByteStream<'a>,
) -> io::Result<ByteStream<'a>> {
    if codings.len() > MAX_CODINGS {
        return Err(io::Error::other(format!(
            "it is compressed more than {MAX_CODINGS} times"
        )));
    }
    for &coding in codings.iter().rev() {
        // Servers name a coding for an empty body too, though no compression gives zero bytes.
        if body.fill_buf().await?.is_empty() {
            break;
        }
        body = match coding {
            Coding::Gzip => gzip(body),
            Coding::Deflate => deflate(body).await?,
            Coding::Brotli => buffered(BrotliDecoder::new(body)),
            Coding::Zstd => zstd(body),
            Coding::Unsupported => {
                return Err(io::Error::other(
                    "it has a compression that doorsign does not read",
                ));
            }
        };
    }
    Ok(body)
}

/// As [`decode`], for a body in memory. It gives at most `limit` bytes.
pub fn decode_bytes(codings: &[Coding], body: &[u8], limit: usize) -> io::Result<Vec<u8>> {
    let read = async {
        let mut decoded = Vec::new();
        decode(codings, Box::pin(body))
            .await?
            .take(limit as u64)
            .read_to_end(&mut decoded)
            .await?;
        Ok(decoded)
    };
    read.now_or_never()
        .expect("bytes in memory never keep a reader waiting")
}

fn buffered<'a>(decoder: impl AsyncRead + Send + Sync + 'a) -> ByteStream<'a> {
    Box::pin(BufReader::with_capacity(BUFFER_BYTES, decoder))
}

/// Reads every gzip member. Other bytes after a member, such as a line end that a script printed, are ignored.
fn gzip(body: ByteStream<'_>) -> ByteStream<'_> {
    let pieces = stream::try_unfold(GzipDecoder::new(body), async |mut decoder| {
        let mut piece = vec![0; BUFFER_BYTES];
        loop {
            let length = decoder.read(&mut piece).await?;
            if length > 0 {
                piece.truncate(length);
                return Ok(Some((piece, decoder)));
            }
            let mut rest = decoder.into_inner();
            if rest.fill_buf().await?.first() != Some(&GZIP_MAGIC[0]) {
                return Ok(None);
            }
            decoder = GzipDecoder::new(rest);
        }
    });
    Box::pin(Box::pin(pieces).into_async_read())
}

async fn deflate(mut body: ByteStream<'_>) -> io::Result<ByteStream<'_>> {
    let mut start = [0; 2];
    body.read_exact(&mut start).await?;
    let whole = Cursor::new(start).chain(body);
    // RFC 1950: the low four bits name the method 8, and the two bytes together are a multiple of 31.
    let has_zlib_wrapper = start[0] & 0x0F == 8 && u16::from_be_bytes(start).is_multiple_of(31);
    if has_zlib_wrapper {
        Ok(buffered(ZlibDecoder::new(whole)))
    } else {
        Ok(buffered(DeflateDecoder::new(whole)))
    }
}

fn zstd(body: ByteStream<'_>) -> ByteStream<'_> {
    let mut decoder = ZstdDecoder::new(body);
    decoder.multiple_members(true);
    buffered(decoder)
}
