//! Why a file, one of its records, or the HTTP response in a record cannot be read.

use std::io;
use std::path::PathBuf;

/// Why a file cannot be read at all.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}", path.display())]
#[non_exhaustive]
pub struct ReadError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    #[source]
    pub cause: ReadErrorCause,
}

/// What is wrong with a file that cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadErrorCause {
    /// The system could not open or read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is a folder or a pipe. Finding the next record after damage needs a file that can seek.
    #[error("it is not an ordinary file; give a WARC file, not a folder or a pipe")]
    NotAFile,
    /// It is not empty, but holds no complete record.
    #[error("it is not a WARC file, or ends within its first record")]
    NotWarc,
    /// A gzip member proved corrupt after some of its records had been visited.
    #[error("it is compressed as a whole and corrupt, so none of its records can be trusted")]
    Corrupt,
}

/// This is for callers who can show only one message, so the message includes the cause.
impl From<ReadError> for io::Error {
    fn from(error: ReadError) -> Self {
        let kind = match &error.cause {
            ReadErrorCause::Io(cause) => cause.kind(),
            ReadErrorCause::NotAFile => io::ErrorKind::InvalidInput,
            ReadErrorCause::NotWarc | ReadErrorCause::Corrupt => io::ErrorKind::InvalidData,
        };
        Self::new(kind, format!("{error}: {}", error.cause))
    }
}

/// Why one record cannot be read. Reading goes on with the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// Its gzip member is corrupt or cut short.
    #[error("it does not decompress")]
    BadCompression,
    /// The bytes do not start with a WARC version.
    #[error("it does not start as a WARC record")]
    NoVersionLine,
    /// Its head has no end, or too many fields.
    #[error("its head cannot be read")]
    UnreadableHead,
    /// Another record starts within its head.
    #[error("its head is cut short by the next record")]
    HeadCutShort,
    /// Its head has no valid Content-Length.
    #[error("it has no Content-Length")]
    NoContentLength,
    /// The two line ends that close a record do not follow its block.
    #[error("it does not end where its Content-Length says")]
    WrongContentLength,
}

/// Why the HTTP response in a record cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HttpError {
    /// The block does not start with the head of a response.
    #[error("it holds no HTTP response")]
    NoResponse,
    /// The first line has no status code.
    #[error("it has no HTTP status")]
    NoStatus,
    /// The headers are malformed beyond what browsers accept.
    #[error("its HTTP headers cannot be read")]
    UnreadableHeaders(#[source] httparse::Error),
    /// A chunked body ends before its last chunk.
    #[error("its body was cut short")]
    BodyCutShort,
    /// The body is compressed, and that cannot be undone.
    #[error("its body does not decompress")]
    BadCompression(#[source] io::Error),
}
