//! The parts of HTTP that live and archived responses share. This crate touches no network.

mod coding;

pub use coding::{ByteStream, Coding, decode, decode_bytes};

/// The most header fields that a response may have. Browsers set no limit but the size of the head.
pub const MAX_HEADERS: usize = 2000;
