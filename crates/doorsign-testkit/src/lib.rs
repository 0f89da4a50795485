//! A loopback HTTP server that records what it is asked and misbehaves on request.

mod compression;
mod reply;
mod server;

pub use compression::{compressed_forms, gzip};
pub use reply::Reply;
pub use server::{Seen, Server};
