//! The gate against loopback servers, judged by what they saw.

mod fetching;
mod guard;
mod pacing;

use std::time::Duration;

use doorsign_gate::{Gate, GateBuilder, Url};
use doorsign_testkit::Server;

const BAN: &str = "User-agent: *\nDisallow: /private/\n";

fn url(server: &Server, path: &str) -> Url {
    server.url(path).parse().unwrap()
}

fn polite(server: &Server) -> GateBuilder {
    Gate::builder("MyBot/1.0").trust(&url(server, "/"))
}

fn quick(server: &Server) -> GateBuilder {
    polite(server).delay(Duration::ZERO)
}

/// Moves the clock on, and lets it run again so that real sockets do not time out.
async fn skip(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
}
