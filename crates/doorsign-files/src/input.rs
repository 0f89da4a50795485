//! Opens a file or standard input, compressed or not.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::{cannot_read, unusable};

/// This many bytes at the start of a file are enough to recognise its format.
const MAGIC_BYTES: u64 = 5;
const GZIP_BUFFER_BYTES: usize = 64 << 10;
const MAX_TEXT_BYTES: usize = 16 << 20;

/// An open input.
pub type Input = Box<dyn Read + Send>;

/// Why a path cannot serve as input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// The path names a folder.
    #[error("it is a folder; give a file")]
    Folder,
    /// The path is a URL.
    #[error("it is a URL; give a file, or - for standard input")]
    Url,
    /// The file is a zip archive, which a modern workbook is too.
    #[error("it is a zip archive or a workbook; unpack it, or save the sheet as CSV")]
    Zip,
    /// The file is in the old binary format of Microsoft Office.
    #[error("it is an Office document; save it as plain text or CSV")]
    Office,
    /// The file is rich text.
    #[error("it is rich text (RTF); save it as plain text")]
    RichText,
    /// The file is compressed with xz.
    #[error("it is compressed with xz; pipe it through xzcat")]
    Xz,
    /// The file is compressed with bzip2.
    #[error("it is compressed with bzip2; pipe it through bzcat")]
    Bzip2,
    /// The file is a Parquet table.
    #[error("it is Parquet; use doorsign.arrow in Python, or export its URL column")]
    Parquet,
    /// The file is too long for [`read_text`].
    #[error("it is longer than the limit of 16 MiB")]
    TooLong,
    /// The file is not in the encoding that [`read_text`] needs.
    #[error("line {line} is not UTF-8; save the file as UTF-8")]
    NotUtf8 {
        /// The first line with an invalid byte, counted from 1.
        line: usize,
    },
}

#[derive(Clone, Copy, Debug)]
enum Compression {
    None,
    Gzip,
    Zstd,
}

impl Compression {
    /// Recognises a file by its first bytes, and refuses the formats that people give by mistake.
    fn detect(magic: &[u8]) -> Result<Self, InputError> {
        match magic {
            [0x1F, 0x8B, ..] => Ok(Self::Gzip),
            // The second pattern is a skippable frame, with which pzstd starts its files.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Ok(Self::Zstd),
            _ if magic.starts_with(b"PK\x03\x04") => Err(InputError::Zip),
            _ if magic.starts_with(b"\xD0\xCF\x11\xE0") => Err(InputError::Office),
            _ if magic.starts_with(b"{\\rtf") => Err(InputError::RichText),
            _ if magic.starts_with(b"\xFD7zXZ") => Err(InputError::Xz),
            _ if magic.starts_with(b"BZh") => Err(InputError::Bzip2),
            _ if magic.starts_with(b"PAR1") => Err(InputError::Parquet),
            _ => Ok(Self::None),
        }
    }
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// The name of a path in messages. `-` is standard input.
pub fn display_name(path: &Path) -> String {
    if is_standard_input(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// Opens the bytes as they are stored. `-` is standard input.
pub fn open_raw(path: &Path) -> io::Result<Input> {
    if is_standard_input(path) {
        return Ok(Box::new(io::stdin()));
    }
    if path.is_dir() {
        return Err(unusable(path, InputError::Folder));
    }
    if path.to_string_lossy().contains("://") && !path.exists() {
        return Err(unusable(path, InputError::Url));
    }
    let file = File::open(path).map_err(|error| cannot_read(path, error))?;
    Ok(Box::new(file))
}

/// Opens a file and undoes gzip or zstd, whatever the file is called.
pub fn open(path: &Path) -> io::Result<Input> {
    let mut input = open_raw(path)?;
    let magic = read_up_to(&mut input, MAGIC_BYTES, path)?;
    let compression = Compression::detect(&magic).map_err(|error| unusable(path, error))?;
    tracing::debug!(?path, ?compression, "opened a file");

    // A pipe cannot seek, so the bytes that were examined are put back in front.
    let whole = Cursor::new(magic).chain(input);
    Ok(match compression {
        Compression::None => Box::new(whole),
        Compression::Gzip => {
            let buffered = BufReader::with_capacity(GZIP_BUFFER_BYTES, whole);
            Box::new(MultiGzDecoder::new(buffered))
        }
        Compression::Zstd => Box::new(zstd::Decoder::new(whole)?),
    })
}

/// Works like [`open`], but drops a byte order mark, and converts to UTF-8 if the mark says UTF-16.
pub fn open_text(path: &Path) -> io::Result<Input> {
    let decoder = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(open(path)?);
    Ok(Box::new(decoder))
}

/// Reads up to `limit + 1` bytes of what [`open`] gives. The extra byte shows that the file is past the limit.
pub fn read_limited(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    read_up_to(open(path)?, limit as u64 + 1, path)
}

/// Works like [`read_limited`], on the bytes as they are stored.
pub fn read_raw_limited(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    read_up_to(open_raw(path)?, limit as u64 + 1, path)
}

/// Reads a text file of at most 16 MiB.
pub fn read_text(path: &Path) -> io::Result<String> {
    let bytes = read_up_to(open_text(path)?, MAX_TEXT_BYTES as u64 + 1, path)?;
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(unusable(path, InputError::TooLong));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + memchr::memchr_iter(b'\n', valid).count();
        unusable(path, InputError::NotUtf8 { line })
    })
}

fn read_up_to(input: impl Read, length: u64, path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input
        .take(length)
        .read_to_end(&mut bytes)
        .map_err(|error| cannot_read(path, error))?;
    Ok(bytes)
}
