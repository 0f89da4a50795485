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

/// A gate that may contact the server, with the default pacing.
fn trusting(server: &Server) -> GateBuilder {
    Gate::builder("MyBot/1.0").trust(&url(server, "/"))
}

/// A gate that may contact the server, with no delay of its own.
fn without_delay(server: &Server) -> GateBuilder {
    trusting(server).delay(Duration::ZERO)
}

/// Moves the clock on, and lets it run again so that real sockets do not time out.
async fn advance_clock(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
}
