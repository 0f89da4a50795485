//! Opens a WARC file and visits its records, past any damage.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use doorsign_http::Coding;
use tracing::debug;

use crate::framing::Framer;
use crate::{Damage, ReadError, ReadErrorCause, Record, gzip_members};

const BUFFER_BYTES: usize = 64 << 10;

/// What [`read`] found out about the file itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileInfo {
    /// Whether the file is compressed with gzip.
    pub is_gzip: bool,
    /// Where the last intact gzip member ends, which is where new records can be added. This is zero
    /// unless the file is compressed with gzip.
    pub intact_bytes: u64,
}

/// Calls `visit` with each record of a file in order, or with the damage that stands in its place.
///
/// An empty file is valid and has no records.
pub fn read(
    path: &Path,
    visit: impl FnMut(Result<Record<'_>, Damage>),
) -> Result<FileInfo, ReadError> {
    read_file(path, visit).map_err(|cause| ReadError {
        path: path.to_owned(),
        cause,
    })
}

fn read_file(
    path: &Path,
    mut visit: impl FnMut(Result<Record<'_>, Damage>),
) -> Result<FileInfo, ReadErrorCause> {
    let mut file = open_ordinary_file(path)?;
    let first_bytes = file.fill_buf()?;
    let is_empty = first_bytes.is_empty();
    let is_gzip = Coding::of_body(first_bytes) == Some(Coding::Gzip);

    let mut intact_records: u64 = 0;
    let mut count_and_visit = |record: Result<Record<'_>, Damage>| {
        if record.is_ok() {
            intact_records += 1;
        }
        visit(record);
    };
    let intact_bytes = if is_gzip {
        gzip_members::read_all(file, &mut count_and_visit)?
    } else {
        read_as_one_stream(path, &mut count_and_visit)?;
        0
    };
    debug!(?path, is_gzip, intact_records, "read a WARC file");

    if intact_records == 0 && !is_empty {
        return Err(ReadErrorCause::NotWarc);
    }
    Ok(FileInfo {
        is_gzip,
        intact_bytes,
    })
}

fn open_ordinary_file(path: &Path) -> Result<BufReader<File>, ReadErrorCause> {
    // This check comes first, because opening a pipe can block.
    let is_standard_input = path == Path::new("-");
    if is_standard_input || !path.metadata()?.is_file() {
        return Err(ReadErrorCause::NotAFile);
    }
    Ok(BufReader::with_capacity(BUFFER_BYTES, File::open(path)?))
}

/// Reads a file that is plain, or compressed with zstd.
fn read_as_one_stream(
    path: &Path,
    visit: &mut impl FnMut(Result<Record<'_>, Damage>),
) -> io::Result<()> {
    let mut input = doorsign_files::open(path)?;
    Framer::default().read_all(&mut input, visit)
}
