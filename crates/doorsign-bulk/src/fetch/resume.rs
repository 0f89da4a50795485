//! Finds the origins that earlier runs have recorded, which need not be asked again.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use doorsign_warc::ReadErrorCause;
use jiff::{SignedDuration, Timestamp};

use super::FetchError;
use super::output::has_gzip_name;
use crate::Archive;
use crate::warc::{self, FileInfo, ReadError, Record, SkippedRecord};

/// RFC 9309 lets a copy of robots.txt be used for this long.
const MAX_AGE: SignedDuration = SignedDuration::from_hours(24);

/// What a run that was interrupted left in its partial file.
#[derive(Default)]
pub(super) struct InterruptedRun {
    /// These origins were recorded to the end of their redirects, whether they answered or failed.
    pub origins: HashSet<String>,
    /// The file is intact up to here.
    pub intact_bytes: u64,
}

/// What resuming needs to know of a record. It takes the place of the body, so each capture has that
/// of its final response.
#[derive(Clone, Copy)]
struct ResponseState {
    is_redirect: bool,
    /// Whether the response asked for a pause that is not over.
    is_paused: bool,
}

/// The origins that gave an answer within the last 24 hours, or asked for a pause that is not over.
pub(super) fn origins_in_finished_file(
    path: &Path,
    on_skipped: impl FnMut(SkippedRecord),
) -> Result<HashSet<String>, FetchError> {
    let mut origins = HashSet::new();
    let has_content = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
    if !has_content {
        return Ok(origins);
    }
    let (archive, file) = read_archive(path, on_skipped)?;
    if file.is_gzip != has_gzip_name(path) {
        return Err(FetchError::WrongCompression(path.to_owned()));
    }

    let oldest_fresh_date = Timestamp::now() - MAX_AGE;
    for capture in archive.captures() {
        let is_fresh_answer = capture.is_good() && capture.date >= oldest_fresh_date;
        if is_fresh_answer || capture.body.is_paused {
            origins.insert(capture.origin);
        }
    }
    Ok(origins)
}

pub(super) fn read_interrupted_run(partial_path: &Path) -> Result<InterruptedRun, ReadError> {
    // A damaged record is to be expected after a kill, so it is not reported.
    let (archive, file) = match read_archive(partial_path, |_skipped| ()) {
        Ok(contents) => contents,
        // The run was killed within its first record.
        Err(error) if matches!(error.cause, ReadErrorCause::NotWarc) => {
            return Ok(InterruptedRun::default());
        }
        Err(error) => return Err(error),
    };
    let origins = archive
        .captures()
        .filter(|capture| !capture.body.is_redirect)
        .map(|capture| capture.origin)
        .collect();
    Ok(InterruptedRun {
        origins,
        intact_bytes: file.intact_bytes,
    })
}

fn read_archive(
    path: &Path,
    on_skipped: impl FnMut(SkippedRecord),
) -> Result<(Archive<ResponseState>, FileInfo), ReadError> {
    let mut records = Vec::new();
    let keep_state = |record: Record<&[u8]>, retry_after: Option<Duration>| {
        let state = ResponseState {
            is_redirect: record.location.is_some(),
            is_paused: retry_after.is_some_and(|pause| is_still_running(record.date, pause)),
        };
        records.push(record.map(|_body| state));
    };
    let file = warc::read_with_retry_after(path, None, keep_state, on_skipped)?;
    Ok((Archive::new(records), file))
}

fn is_still_running(start: Timestamp, pause: Duration) -> bool {
    start
        .checked_add(pause)
        .is_ok_and(|end| end > Timestamp::now())
}
