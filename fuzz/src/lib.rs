//! What the targets share.

use tempfile::NamedTempFile;

/// For the readers that take a path.
pub fn file_of(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}
