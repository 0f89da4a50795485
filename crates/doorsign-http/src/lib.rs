#![doc = include_str!("../README.md")]

mod coding;
mod decode;
mod time;

pub use coding::Coding;
pub use decode::{ByteStream, CodingError, decode, decode_bytes};
pub use time::{parse_seconds, retry_after, time_until};

/// The most header fields that a response may have. Browsers limit only the size of the head.
pub const MAX_HEADERS: usize = 2000;
