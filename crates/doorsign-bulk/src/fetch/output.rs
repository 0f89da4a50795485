//! The two files of a run: the partial file that grows as it goes, and the finished file.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use doorsign_files::AtomicFile;
use doorsign_warc::NewRecord;
use flate2::read::MultiGzDecoder;

use super::FetchError;

/// Refuses a name under which a run could not be resumed.
pub(super) fn check_name(path: &Path) -> Result<(), FetchError> {
    let is_standard_output = path == Path::new("-");
    let is_zstd = path.extension().is_some_and(|extension| extension == "zst");
    if is_standard_output || is_zstd {
        return Err(FetchError::UnsupportedName(path.to_owned()));
    }
    Ok(())
}

pub(super) fn has_gzip_name(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

#[derive(Debug)]
pub(super) struct OutputFiles {
    finished_path: PathBuf,
    partial_path: PathBuf,
    /// This is always gzip, whose checksums show where the last intact record ends after a kill.
    partial: File,
}

impl OutputFiles {
    /// Opens or creates the partial file, and locks it against other runs.
    pub fn open(finished_path: &Path) -> Result<Self, FetchError> {
        let partial_path = finished_path.with_added_extension("partial");
        let partial = File::options()
            .create(true)
            .truncate(false)
            .read(true)
            .write(true)
            .open(&partial_path)
            .map_err(|source| write_error(finished_path, source))?;
        match partial.try_lock() {
            Ok(()) => {}
            Err(fs::TryLockError::WouldBlock) => {
                return Err(FetchError::Locked(finished_path.to_owned()));
            }
            Err(fs::TryLockError::Error(source)) => return Err(write_error(&partial_path, source)),
        }
        Ok(Self {
            finished_path: finished_path.to_owned(),
            partial_path,
            partial,
        })
    }

    pub fn partial_path(&self) -> &Path {
        &self.partial_path
    }

    /// Cuts the partial file to this length, and goes on writing from there.
    pub fn truncate_partial(&mut self, length: u64) -> Result<(), FetchError> {
        self.partial
            .set_len(length)
            .map_err(|source| write_error(&self.partial_path, source))?;
        self.partial
            .seek(SeekFrom::End(0))
            .map_err(|source| write_error(&self.partial_path, source))?;
        Ok(())
    }

    /// Adds records to the partial file in one write, so that a kill seldom separates them.
    pub fn append(&mut self, records: &[NewRecord]) -> Result<(), FetchError> {
        let mut bytes = Vec::new();
        for record in records {
            bytes.extend(record.to_gzip());
        }
        self.partial
            .write_all(&bytes)
            .map_err(|source| write_error(&self.partial_path, source))
    }

    /// Replaces the finished file, in one step, with its old records and this run's.
    pub fn commit(mut self) -> Result<(), FetchError> {
        self.write_finished_file().map_err(FetchError::Commit)?;
        fs::remove_file(&self.partial_path)
            .map_err(|source| write_error(&self.partial_path, source))
    }

    fn write_finished_file(&mut self) -> io::Result<()> {
        let mut finished = AtomicFile::create(&self.finished_path)?;
        if self.finished_path.exists() {
            let mut old_records = File::open(&self.finished_path)?;
            io::copy(&mut old_records, &mut finished)?;
        }
        self.partial.rewind()?;
        if has_gzip_name(&self.finished_path) {
            io::copy(&mut self.partial, &mut finished)?;
        } else {
            io::copy(&mut MultiGzDecoder::new(&self.partial), &mut finished)?;
        }
        finished.commit()?;
        Ok(())
    }
}

fn write_error(path: &Path, source: io::Error) -> FetchError {
    FetchError::Write {
        path: path.to_owned(),
        source,
    }
}
