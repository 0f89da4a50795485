//! Whether an address belongs to the robot whose name it used.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use doorsign::agent::Robot;
use doorsign::urls::AddressKind;
use futures_util::{StreamExt, stream};
use hickory_resolver::TokioResolver;
use hickory_resolver::config::{NameServerConfig, ResolverConfig};
use hickory_resolver::net::NetError;
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::proto::rr::{RData, RecordType};

use crate::IpList;

const LOOKUPS_AT_ONCE: usize = 32;

/// Whose an address is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authenticity {
    /// The robot's.
    Genuine,
    /// Somebody else's.
    Impostor,
    /// There is nothing to check it by, or the check failed.
    Unknown,
}

/// For each robot's name, the verdict on each address.
pub type Verdicts = HashMap<String, HashMap<IpAddr, Authenticity>>;

/// Checks addresses against IP lists or, for robots that have none here, by reverse and then forward DNS.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Verifier {
    /// By the robot's name in the catalogue.
    pub lists: HashMap<String, IpList>,
    /// The DNS server to ask, in place of the system's.
    pub dns: Option<SocketAddr>,
}

/// A log that shows such addresses was written behind a proxy, and they say nothing of the robot.
fn is_local(address: IpAddr) -> bool {
    AddressKind::of(address) == AddressKind::Private
}

impl Verifier {
    /// Must run on tokio.
    pub async fn verify(&self, claims: &[(&Robot, Vec<IpAddr>)]) -> Verdicts {
        let resolver = self.resolver().ok();
        let pairs = claims
            .iter()
            .flat_map(|(robot, addresses)| addresses.iter().map(move |address| (*robot, *address)));
        let resolver = resolver.as_ref();
        let check = |(robot, address): (_, IpAddr)| async move {
            (
                robot,
                address,
                self.check(resolver, robot, address.to_canonical()).await,
            )
        };
        let checked: Vec<_> = stream::iter(pairs)
            .map(check)
            .buffer_unordered(LOOKUPS_AT_ONCE)
            .collect()
            .await;
        // A resolver that is cut off may deny every name, so "no name" counts only if it knew some.
        let knows_names = checked
            .iter()
            .any(|(.., found)| matches!(found, Found::ByName(_)));
        let mut verdicts = Verdicts::new();
        for (robot, address, found) in checked {
            let verdict = match found {
                Found::ByName(verdict) | Found::Otherwise(verdict) => verdict,
                Found::NoName if knows_names => Authenticity::Impostor,
                Found::NoName => Authenticity::Unknown,
            };
            verdicts
                .entry(robot.name.clone())
                .or_default()
                .insert(address, verdict);
        }
        verdicts
    }

    fn resolver(&self) -> Result<TokioResolver, NetError> {
        let mut builder = match self.dns {
            None => TokioResolver::builder_tokio()?,
            Some(server) => {
                let mut config = NameServerConfig::udp(server.ip());
                config
                    .connections
                    .iter_mut()
                    .for_each(|connection| connection.port = server.port());
                TokioResolver::builder_with_config(
                    ResolverConfig::from_parts(None, Vec::new(), vec![config]),
                    TokioRuntimeProvider::default(),
                )
            }
        };
        (
            builder.options_mut().timeout,
            builder.options_mut().attempts,
        ) = (Duration::from_secs(3), 1);
        builder.build()
    }

    async fn check(
        &self,
        resolver: Option<&TokioResolver>,
        robot: &Robot,
        address: IpAddr,
    ) -> Found {
        let list = self.lists.get(&robot.name);
        Found::Otherwise(match (list, resolver) {
            (Some(list), _) if list.contains(address) => Authenticity::Genuine,
            _ if is_local(address) => Authenticity::Unknown,
            (Some(_), _) => Authenticity::Impostor,
            (None, Some(resolver)) if !robot.hosts.is_empty() => {
                return by_dns(resolver, robot, address).await;
            }
            (None, _) => Authenticity::Unknown,
        })
    }
}

enum Found {
    ByName(Authenticity),
    NoName,
    Otherwise(Authenticity),
}

async fn by_dns(resolver: &TokioResolver, robot: &Robot, address: IpAddr) -> Found {
    let names = match resolver
        .lookup(
            hickory_resolver::proto::rr::Name::from(address),
            RecordType::PTR,
        )
        .await
    {
        Ok(names) => names,
        Err(error) if error.is_nx_domain() => return Found::NoName,
        Err(_) => return Found::Otherwise(Authenticity::Unknown),
    };
    let mut verdict = Authenticity::Impostor;
    for record in names.answers() {
        let RData::PTR(name) = &record.data else {
            continue;
        };
        let dotted = format!(
            ".{}",
            name.0.to_ascii().to_ascii_lowercase().trim_end_matches('.')
        );
        if robot
            .hosts
            .iter()
            .any(|host| dotted.ends_with(&format!(".{host}")))
        {
            match resolver
                .lookup(
                    name.0.clone(),
                    if address.is_ipv4() {
                        RecordType::A
                    } else {
                        RecordType::AAAA
                    },
                )
                .await
            {
                Ok(found)
                    if found
                        .answers()
                        .iter()
                        .any(|record| record.data.ip_addr() == Some(address)) =>
                {
                    return Found::ByName(Authenticity::Genuine);
                }
                Err(error) if !error.is_nx_domain() => verdict = Authenticity::Unknown,
                _ => {}
            }
        }
    }
    Found::ByName(verdict)
}
