//! Output that is compressed as its name says.

use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::AtomicFile;

/// Writes an [`AtomicFile`], through gzip or zstd if its name ends in `.gz` or `.zst`.
pub fn write_as_named<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    let mut file = AtomicFile::create(path)?;
    let result = match path
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase()
        .to_str()
    {
        Some("gz") => {
            let mut encoder = GzEncoder::new(&mut file, Compression::new(3));
            write(&mut encoder).and_then(|result| encoder.finish().map(|_| result))
        }
        Some("zst") => {
            let mut encoder = zstd::Encoder::new(&mut file, 0)?;
            write(&mut encoder).and_then(|result| encoder.finish().map(|_| result))
        }
        _ => write(&mut file),
    }?;
    file.commit().map(|()| result)
}
