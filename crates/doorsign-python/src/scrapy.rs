//! What `doorsign.scrapy` asks the core, so that Scrapy's requests follow the same rules as the gate's.

use std::net::IpAddr;

use doorsign::urls::AddressKind;
use doorsign::{Dialect, RobotsOutcome};
use pyo3::prelude::*;

/// The verdict on every URL of a site whose robots.txt has this status. `None` if the body decides.
#[pyfunction]
pub fn blanket_verdict(status: u16) -> Option<bool> {
    let outcome = RobotsOutcome::of_response(status, "");
    let reason = outcome.blanket_reason(Dialect::Standard)?;
    Some(reason.allows())
}

/// The seconds that a Retry-After header asks for. `date` is the same response's Date header.
#[pyfunction]
pub fn retry_after(value: &str, date: Option<&str>) -> Option<f64> {
    let pause = doorsign_gate::retry_after(value, date)?;
    Some(pause.as_secs_f64())
}

/// Whether a host, as it is written, is not on the public internet. No name is looked up.
#[pyfunction]
pub fn is_private_host(host: &str) -> bool {
    // An IPv6 address may end in the name of a network interface.
    let address = host.split_once('%').map_or(host, |(address, _)| address);
    match address.parse::<IpAddr>() {
        Ok(address) => AddressKind::of(address) != AddressKind::Public,
        Err(_) => host == "localhost" || host.ends_with(".localhost"),
    }
}
