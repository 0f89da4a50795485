//! Opens a file or standard input, compressed or not.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use crate::naming;

/// An open input.
pub type Input = Box<dyn Read + Send>;

/// What people give by mistake, by its first bytes.
const FOREIGN: [(&[u8], &str); 6] = [
    (
        b"PK\x03\x04",
        "it is a zip archive or a workbook; unpack it, or save the sheet as CSV",
    ),
    (
        b"\xD0\xCF\x11\xE0",
        "it is an Office document; save it as plain text or CSV",
    ),
    (b"{\\rtf", "it is rich text (RTF); save it as plain text"),
    (
        b"\xFD7zXZ",
        "it is compressed with xz; pipe it through xzcat",
    ),
    (b"BZh", "it is compressed with bzip2; pipe it through bzcat"),
    (
        b"PAR1",
        "it is Parquet; use doorsign.arrow in Python, or export its URL column",
    ),
];

/// The path for messages. `-` is standard input.
pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The bytes as they are stored. `-` is standard input.
pub fn open_raw(path: &Path) -> io::Result<Input> {
    Ok(match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false if path.is_dir() => return Err(refusal(path, "it is a folder")),
        false if path.to_string_lossy().contains("://") && !path.exists() => {
            return Err(refusal(
                path,
                "a file is wanted here, not a URL; - is standard input",
            ));
        }
        false => Box::new(File::open(path).map_err(naming(path, "read"))?),
    })
}

fn refusal(path: &Path, cause: &str) -> io::Error {
    naming(path, "read")(io::Error::other(cause))
}

/// The bytes, with gzip or zstd undone, whatever the file is called.
pub fn open(path: &Path) -> io::Result<Input> {
    let (mut input, mut magic) = (open_raw(path)?, Vec::new());
    input
        .by_ref()
        .take(5)
        .read_to_end(&mut magic)
        .map_err(naming(path, "read"))?;
    let whole = Cursor::new(magic.clone()).chain(input);
    Ok(match magic[..] {
        [0x1F, 0x8B, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(
            BufReader::with_capacity(1 << 16, whole),
        )),
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            Box::new(zstd::Decoder::new(whole)?)
        }
        _ => match FOREIGN.iter().find(|(start, _)| magic.starts_with(start)) {
            Some((_, advice)) => return Err(refusal(path, advice)),
            None => Box::new(whole),
        },
    })
}

/// As [`open`], less any byte order mark, and in UTF-8 if the mark said UTF-16.
pub fn open_text(path: &Path) -> io::Result<Input> {
    Ok(Box::new(
        encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(open(path)?),
    ))
}

/// The first `limit` bytes of what [`open`] gives, and one more if there is one.
pub fn read_limited(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    limited(open(path)?, path, limit)
}

/// As [`read_limited`], of the bytes as they are stored.
pub fn read_raw_limited(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    limited(open_raw(path)?, path, limit)
}

fn limited(input: Input, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(naming(path, "read"))?;
    Ok(bytes)
}

/// A text file of at most 16 MiB.
pub fn read_text(path: &Path) -> io::Result<String> {
    const LIMIT: usize = 16 << 20;
    let bytes = limited(open_text(path)?, path, LIMIT)?;
    if bytes.len() > LIMIT {
        return Err(refusal(path, "it is longer than the limit of 16 MiB"));
    }
    String::from_utf8(bytes).map_err(|error| {
        let line =
            1 + memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()])
                .count();
        refusal(
            path,
            &format!("line {line} is not UTF-8; save the file as UTF-8"),
        )
    })
}
