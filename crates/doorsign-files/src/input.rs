//! Opens a file or standard input, compressed or not.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use crate::naming;

/// An open input.
pub type Input = Box<dyn Read + Send>;

/// The path for messages. `-` is standard input.
pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// The bytes as they are stored. `-` is standard input.
pub fn open_raw(path: &Path) -> io::Result<Input> {
    Ok(if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(naming(path, "read"))?)
    })
}

/// The bytes, with gzip or zstd undone, whatever the file is called.
pub fn open(path: &Path) -> io::Result<Input> {
    let (mut input, mut magic) = (open_raw(path)?, Vec::new());
    input.by_ref().take(4).read_to_end(&mut magic).map_err(naming(path, "read"))?;
    let whole = Cursor::new(magic.clone()).chain(input);
    Ok(match magic[..] {
        [0x1F, 0x8B, ..] => {
            Box::new(flate2::bufread::MultiGzDecoder::new(BufReader::with_capacity(1 << 16, whole)))
        }
        [0x28, 0xB5, 0x2F, 0xFD] | [0x50..=0x5F, 0x2A, 0x4D, 0x18] => Box::new(zstd::Decoder::new(whole)?),
        [b'P', b'K', 3, 4] => {
            let advice = "it is a zip archive or a workbook; unpack it, or save the sheet as CSV";
            return Err(naming(path, "read")(io::Error::other(advice)));
        }
        _ => Box::new(whole),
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
    let mut bytes = Vec::new();
    open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(naming(path, "read"))?;
    Ok(bytes)
}

/// A text file of at most 16 MiB.
pub fn read_text(path: &Path) -> io::Result<String> {
    const LIMIT: usize = 16 << 20;
    let mut text = String::new();
    open_text(path)?.take(LIMIT as u64 + 1).read_to_string(&mut text).map_err(naming(path, "read"))?;
    if text.len() > LIMIT {
        return Err(naming(path, "read")(io::Error::other("it is longer than the limit of 16 MiB")));
    }
    Ok(text)
}
