//! Decides when each request may start.
//!
//! The [`Pacer`] keeps one [`Host`] for each server. A request waits on its host until the host's
//! state lets it start, and then holds a [`Permit`] until its response has been read.

mod address_limits;
mod host;
mod permit;
mod state;
mod wait;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use doorsign::records::GroupRecords;
use url::{Position, Url};

pub(crate) use address_limits::AddressLimits;
use host::Host;
pub use permit::Permit;
pub use wait::{Wait, WaitCause};

use crate::lock;

const MAX_BACK_OFF: Duration = Duration::from_mins(10);

/// What a request is for, which decides the pace that binds it.
#[derive(Clone, Copy)]
pub(crate) enum RequestKind<'a> {
    /// The request is for robots.txt itself, so it keeps to the pace that the site last asked for.
    RobotsTxt,
    /// The request is for any other URL, and keeps to these records of the site's robots.txt.
    Ordinary(&'a GroupRecords),
}

/// The hosts that were contacted recently.
#[derive(Default)]
pub(crate) struct Pacer {
    hosts: Mutex<HashMap<Arc<str>, Arc<Host>>>,
}

impl Pacer {
    /// The host of a URL. http and https share one, but a port that the URL names gets its own.
    pub fn host(&self, url: &Url) -> Arc<Host> {
        let name = &url[Position::BeforeHost..Position::AfterPort];
        let mut hosts = lock(&self.hosts);
        if let Some(host) = hosts.get(name) {
            return host.clone();
        }
        if hosts.len() == hosts.capacity() {
            forget_idle_hosts(&mut hosts);
        }
        let host = Arc::new(Host::new(name.into()));
        hosts.insert(host.name.clone(), host.clone());
        host
    }
}

/// Keeps the table small in a run over millions of hosts.
fn forget_idle_hosts(hosts: &mut HashMap<Arc<str>, Arc<Host>>) {
    hosts.retain(|_, host| {
        let is_in_use = Arc::strong_count(host) > 1;
        is_in_use || !host.is_idle()
    });
    // Room for as many again makes these sweeps rare, so that their cost per host is constant.
    hosts.reserve(hosts.len());
}

/// How long to stay away after so many failures in a row: two seconds, doubling up to ten minutes.
pub(crate) fn back_off(failures: u32) -> Duration {
    Duration::from_secs(2_u64.saturating_pow(failures)).min(MAX_BACK_OFF)
}
