#![doc = include_str!("../README.md")]

mod compression;
mod connection;
mod reply;
mod server;

use std::time::Duration;

pub use compression::{compressed_forms, gzip};
pub use connection::Seen;
pub use reply::Reply;
pub use server::Server;

/// No silence, endless body or idle connection lasts longer, so a failed test leaves nothing running.
const TIME_LIMIT: Duration = Duration::from_secs(20);
