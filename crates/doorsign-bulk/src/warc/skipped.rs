//! Records that could have mattered, but cannot be used.

use std::fmt;
use std::path::PathBuf;

use doorsign_warc::{Damage, HttpError};

/// A record that was skipped. It displays as a warning for the user.
#[derive(Debug)]
#[non_exhaustive]
pub struct SkippedRecord {
    /// The WARC file.
    pub path: PathBuf,
    /// The record's place in the file, counted from 1.
    pub number: u64,
    /// Why it was skipped.
    pub reason: SkipReason,
}

/// Why a record cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SkipReason {
    /// The record is damaged.
    #[error(transparent)]
    Damaged(#[from] Damage),
    /// The HTTP response in it cannot be read.
    #[error(transparent)]
    Http(#[from] HttpError),
    /// It has no WARC-Type.
    #[error("it has no WARC-Type")]
    NoType,
    /// It has no WARC-Target-URI.
    #[error("it has no WARC-Target-URI")]
    NoTargetUri,
    /// It has no valid WARC-Date.
    #[error("it has no WARC-Date")]
    NoDate,
    /// It holds less of a robots.txt than a robot is required to read.
    #[error("its body was cut short")]
    CutShort,
    /// It only says that a robots.txt had the same body as some earlier record.
    #[error("it is a revisit record, which holds no body, so an older capture may decide")]
    Revisit,
}

impl fmt::Display for SkippedRecord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}: record {} is skipped: {}",
            self.path.display(),
            self.number,
            self.reason
        )
    }
}
