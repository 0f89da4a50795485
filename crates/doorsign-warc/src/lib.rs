#![doc = include_str!("../README.md")]

mod body;
mod error;
mod framing;
mod gzip_members;
mod head;
mod lookahead;
mod read;
mod record;
mod response;
mod write;

pub use error::{Damage, HttpError, ReadError, ReadErrorCause};
pub use jiff::Timestamp;
pub use read::{FileInfo, read};
pub use record::{Record, RecordType};
pub use response::HttpResponse;
pub use write::NewRecord;
