//! Forward-confirmed reverse DNS, the check that search engines document for their robots.
//!
//! Whoever holds an address can give it any name, so the name counts only if it also resolves back to the address.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use hickory_resolver::TokioResolver;
use hickory_resolver::config::{NameServerConfig, ResolverConfig};
use hickory_resolver::net::NetError;
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::proto::rr::{Name, RData, RecordType};

use super::Authenticity;

const TIMEOUT: Duration = Duration::from_secs(3);

/// What DNS says about an address.
#[derive(Clone, Copy, Debug)]
pub(super) enum DnsOutcome {
    /// The address has a name, which led to this verdict.
    Named(Authenticity),
    /// The resolver says that the address has no name.
    NoName,
    /// The reverse look-up failed.
    Failed,
}

pub(super) struct Resolver(TokioResolver);

impl Resolver {
    /// Without a server, the system's configuration is used.
    pub fn new(server: Option<SocketAddr>) -> Result<Self, NetError> {
        let mut builder = match server {
            Some(server) => TokioResolver::builder_with_config(
                config_for(server),
                TokioRuntimeProvider::default(),
            ),
            None => TokioResolver::builder_tokio()?,
        };
        let options = builder.options_mut();
        options.timeout = TIMEOUT;
        options.attempts = 1;
        builder.build().map(Self)
    }

    /// Checks whether the address has a confirmed name under one of the domains.
    pub async fn check(&self, address: IpAddr, domains: &[String]) -> DnsOutcome {
        let reverse = match self.0.lookup(Name::from(address), RecordType::PTR).await {
            Ok(reverse) => reverse,
            Err(error) if error.is_nx_domain() => return DnsOutcome::NoName,
            Err(_) => return DnsOutcome::Failed,
        };
        let mut verdict = Authenticity::Impostor;
        for record in reverse.answers() {
            let RData::PTR(pointer) = &record.data else {
                continue;
            };
            let name = &pointer.0;
            if !is_under_any(name, domains) {
                continue;
            }
            match self.resolves_to(name, address).await {
                Ok(true) => return DnsOutcome::Named(Authenticity::Genuine),
                Ok(false) => {}
                // This name might have confirmed the address, so the address cannot be called an impostor.
                Err(_) => verdict = Authenticity::Unknown,
            }
        }
        DnsOutcome::Named(verdict)
    }

    async fn resolves_to(&self, name: &Name, address: IpAddr) -> Result<bool, NetError> {
        let record_type = match address {
            IpAddr::V4(_) => RecordType::A,
            IpAddr::V6(_) => RecordType::AAAA,
        };
        match self.0.lookup(name.clone(), record_type).await {
            Ok(forward) => {
                let mut records = forward.answers().iter();
                Ok(records.any(|record| record.data.ip_addr() == Some(address)))
            }
            Err(error) if error.is_nx_domain() => Ok(false),
            Err(error) => Err(error),
        }
    }
}

fn config_for(server: SocketAddr) -> ResolverConfig {
    let mut name_server = NameServerConfig::udp(server.ip());
    for connection in &mut name_server.connections {
        connection.port = server.port();
    }
    ResolverConfig::from_parts(None, Vec::new(), vec![name_server])
}

/// Only whole labels match, so `notgooglebot.com` is not under `googlebot.com`.
fn is_under_any(name: &Name, domains: &[String]) -> bool {
    let name = name.to_ascii().to_ascii_lowercase();
    let name = name.trim_end_matches('.');
    domains.iter().any(|domain| {
        name.strip_suffix(domain.as_str())
            .is_some_and(|labels| labels.is_empty() || labels.ends_with('.'))
    })
}
