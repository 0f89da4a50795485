//! Output that is compressed as its name says.

use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::AtomicFile;

/// Compression is the slowest step of writing a table, so the level favours speed over size.
const GZIP_LEVEL: Compression = Compression::new(3);

/// Writes an [`AtomicFile`], through gzip or zstd if its name ends in `.gz` or `.zst`.
///
/// If `write` fails, the path is left as it was.
pub fn write_as_named<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let mut file = AtomicFile::create(path)?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let value = match extension.to_str() {
        Some("gz") => {
            let mut encoder = GzEncoder::new(&mut file, GZIP_LEVEL);
            let value = write(&mut encoder)?;
            encoder.finish()?;
            value
        }
        Some("zst") => {
            let mut encoder = zstd::Encoder::new(&mut file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
            let value = write(&mut encoder)?;
            encoder.finish()?;
            value
        }
        _ => write(&mut file)?,
    };
    file.commit()?;
    Ok(value)
}
