//! `--verbose`: prints the libraries' `tracing` events on standard error.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// `verbosity` is how often the option was given.
pub fn start(verbosity: u8) {
    let level = match verbosity {
        0 => return,
        1 => Level::DEBUG,
        _ => Level::TRACE,
    };
    // Only our own events are shown, because those of the HTTP libraries may hold a proxy's password.
    let own_crates = Targets::new().with_target("doorsign", level);
    let printer = tracing_subscriber::fmt::layer()
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_writer(std::io::stderr);
    // Python can run several commands in one process, and then the first one's subscriber stays.
    let _ = tracing_subscriber::registry()
        .with(printer)
        .with(own_crates)
        .try_init();
}
