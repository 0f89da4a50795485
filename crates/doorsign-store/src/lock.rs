//! Lets only one crawl at a time write to a database.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use doorsign_files::naming;

use crate::StoreError;

/// A lock on a file beside the database. The system releases it however the process ends.
#[derive(Debug)]
pub(crate) struct CrawlLock {
    path: PathBuf,
    /// The lock lasts as long as this is open.
    _file: File,
}

impl CrawlLock {
    pub fn take(database: &Path) -> Result<Self, StoreError> {
        let path = with_suffix(database, "-lock");
        let file = File::options()
            .append(true)
            .create(true)
            .open(&path)
            .map_err(naming(database, "write"))?;
        // Any other error means that the file system has no locks, which is no reason to refuse the crawl.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(StoreError::Locked(database.to_owned()));
        }
        Ok(Self { path, _file: file })
    }
}

impl Drop for CrawlLock {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}

/// The path of a companion file, such as `site.db-wal`.
pub(crate) fn with_suffix(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
