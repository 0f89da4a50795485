//! A loopback HTTP server that records what it is asked and misbehaves on request.

mod reply;
mod server;

use std::io::Write;

pub use reply::Reply;
pub use server::{Seen, Server};

/// Compresses bytes as one gzip member.
pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}
