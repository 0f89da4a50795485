//! Finds which compressions a body has.

pub(crate) const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];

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
    /// A compression that cannot be undone here, such as `compress`. Decoding it is an error, so that
    /// compressed bytes are never taken for the text.
    Unsupported,
}

impl Coding {
    /// The compressions that header values name, in the order in which they were applied.
    ///
    /// Other words are ignored, such as `identity`, `chunked` or a charset put there by mistake.
    ///
    /// ```
    /// use doorsign_http::Coding;
    /// assert_eq!(Coding::list([&b"UTF-8, X-GZIP"[..], b"br"]), [Coding::Gzip, Coding::Brotli]);
    /// ```
    pub fn list<'a>(values: impl IntoIterator<Item = &'a [u8]>) -> Vec<Self> {
        values
            .into_iter()
            .flat_map(|value| value.split(|&byte| byte == b','))
            .filter_map(Self::from_name)
            .collect()
    }

    /// The compression that a body's first bytes show. Only gzip and zstd have a magic number.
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
        let without_parameters = name.split(|&byte| byte == b';').next()?;
        let unquoted = match without_parameters.trim_ascii() {
            [b'"', quoted @ .., b'"'] => quoted,
            plain => plain,
        };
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
