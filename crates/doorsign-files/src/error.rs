//! Errors that name the file.

use std::error::Error;
use std::io;
use std::path::Path;

use crate::display_name;

/// A failure to read or write a file. It travels inside an [`io::Error`] of the same kind as its cause.
///
/// The message includes the cause, because many callers show only the message. The cause is therefore a field
/// and not the [`source`](Error::source), which error reporters would print a second time.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {file}: {cause}")]
#[non_exhaustive]
pub struct FileError {
    action: String,
    /// The file's [`display_name`].
    pub file: String,
    /// What went wrong.
    pub cause: io::Error,
}

/// Returns a function for `map_err` that rewords an error as "cannot ACTION PATH: CAUSE".
pub fn naming(path: &Path, action: &str) -> impl Fn(io::Error) -> io::Error + use<> {
    let file = display_name(path);
    let action = action.to_owned();
    move |cause| {
        let kind = cause.kind();
        let error = FileError {
            action: action.clone(),
            file: file.clone(),
            cause,
        };
        io::Error::new(kind, error)
    }
}

pub(crate) fn cannot_read(path: &Path, cause: io::Error) -> io::Error {
    naming(path, "read")(cause)
}

pub(crate) fn cannot_write(path: &Path, cause: io::Error) -> io::Error {
    naming(path, "write")(cause)
}

/// The error for a file that is not the kind of input that was asked for.
pub(crate) fn unusable(path: &Path, cause: impl Error + Send + Sync + 'static) -> io::Error {
    cannot_read(path, io::Error::other(cause))
}
