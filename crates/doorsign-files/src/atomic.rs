//! Files that appear whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::naming;

/// Takes the place of its path when committed. Dropped before that, it leaves nothing behind.
#[derive(Debug)]
pub struct AtomicFile {
    file: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl AtomicFile {
    /// An existing file keeps its mode, and a symbolic link keeps pointing at it.
    pub fn create(path: &Path) -> io::Result<Self> {
        let create = || {
            let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let old = fs::metadata(&path).ok();
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            let file = builder
                .prefix(".doorsign-")
                .tempfile_in(path.parent().unwrap_or(&path))?;
            old.map_or(Ok(()), |old| {
                file.as_file().set_permissions(old.permissions())
            })?;
            Ok(Self {
                file: BufWriter::with_capacity(1 << 16, file),
                path,
            })
        };
        create().map_err(naming(path, "write"))
    }

    /// Makes sure that the bytes are on disk, so that [`commit`](Self::commit) has only to rename.
    pub fn sync(&mut self) -> io::Result<()> {
        self.flush()?;
        self.file
            .get_ref()
            .as_file()
            .sync_all()
            .map_err(naming(&self.path, "write"))
    }

    /// Puts the file in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.sync()?;
        let persisted = self.file.into_parts().0.persist(&self.path);
        persisted
            .map(drop)
            .map_err(|failure| naming(&self.path, "write")(failure.error))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file
            .write(bytes)
            .map_err(|error| naming(&self.path, "write")(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file
            .flush()
            .map_err(|error| naming(&self.path, "write")(error))
    }
}

/// Writes an [`AtomicFile`] in one call.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}
