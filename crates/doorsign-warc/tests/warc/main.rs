//! WARC files as archivers write them, intact and damaged.

mod framing;
mod responses;
mod writing;

use doorsign_warc::{Damage, FileInfo, ReadError, Record};

/// A `response` record. `extra_fields` are whole lines of its head.
fn record(uri: &str, extra_fields: &str, block: impl AsRef<[u8]>) -> Vec<u8> {
    let block = block.as_ref();
    let head = format!(
        "WARC/1.0\r\nWARC-Type: response\r\n{extra_fields}WARC-Target-URI: {uri}\r\n\
        Content-Length: {}\r\n\r\n",
        block.len()
    );
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

/// Reads the bytes from a file.
fn read(
    bytes: &[u8],
    visit: impl FnMut(Result<Record<'_>, Damage>),
) -> Result<FileInfo, ReadError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    doorsign_warc::read(file.path(), visit)
}

/// What `convert` makes of the only record in the bytes.
fn with_only_record<T>(bytes: &[u8], convert: impl Fn(Record<'_>) -> T) -> T {
    let mut results = Vec::new();
    read(bytes, |record| results.push(convert(record.unwrap()))).unwrap();
    assert_eq!(results.len(), 1);
    results.remove(0)
}
