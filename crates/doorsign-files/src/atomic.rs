//! Files that appear whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::cannot_write;

const BUFFER_BYTES: usize = 64 << 10;

/// A temporary file that replaces its path when it is committed. If it is dropped first, it leaves nothing behind.
#[derive(Debug)]
pub struct AtomicFile {
    temporary: BufWriter<NamedTempFile>,
    destination: PathBuf,
}

impl AtomicFile {
    /// Starts the file. An existing file keeps its mode, and a symbolic link keeps pointing at it.
    pub fn create(path: &Path) -> io::Result<Self> {
        Self::create_temporary(path).map_err(|error| cannot_write(path, error))
    }

    fn create_temporary(path: &Path) -> io::Result<Self> {
        // Only a file that exists has a canonical path.
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = fs::metadata(&destination).ok();
        if existing.as_ref().is_some_and(|file| !file.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }

        let mut builder = tempfile::Builder::new();
        builder.prefix(".doorsign-");
        // A temporary file is private by default, but this one should get the mode that the umask gives any new file.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        // A rename is atomic only within one file system, so the temporary file lies beside its destination.
        let folder = destination.parent().unwrap_or(&destination);
        let temporary = builder.tempfile_in(folder)?;
        if let Some(existing) = existing {
            temporary
                .as_file()
                .set_permissions(existing.permissions())?;
        }
        Ok(Self {
            temporary: BufWriter::with_capacity(BUFFER_BYTES, temporary),
            destination,
        })
    }

    /// Makes sure that the bytes are on disk, so that [`commit`](Self::commit) has only to rename.
    pub fn sync(&mut self) -> io::Result<()> {
        self.flush()?;
        let file = self.temporary.get_ref().as_file();
        file.sync_all()
            .map_err(|error| cannot_write(&self.destination, error))
    }

    /// Puts the file in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.sync()?;
        let (temporary, _empty_buffer) = self.temporary.into_parts();
        temporary
            .persist(&self.destination)
            .map_err(|failure| cannot_write(&self.destination, failure.error))?;
        tracing::debug!(path = ?self.destination, "wrote a file");
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary
            .write(bytes)
            .map_err(|error| cannot_write(&self.destination, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary
            .flush()
            .map_err(|error| cannot_write(&self.destination, error))
    }
}

/// Writes an [`AtomicFile`] in one call.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}
