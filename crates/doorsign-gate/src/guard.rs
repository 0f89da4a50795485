//! Keeps requests away from addresses that are not public.

use std::net::{IpAddr, SocketAddr};

use doorsign::urls::AddressKind;
use reqwest::dns::{Name, Resolve, Resolving};

use crate::Error;

pub(crate) fn is_public(address: IpAddr) -> bool {
    AddressKind::of(address) == AddressKind::Public
}

pub(crate) async fn addresses_of(host: &str) -> std::io::Result<Vec<SocketAddr>> {
    Ok(tokio::net::lookup_host((host, 0)).await?.collect())
}

/// Gives the HTTP client public addresses only, so that the address checked is the address dialled.
pub(crate) struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let mut addresses = addresses_of(name.as_str()).await?;
            addresses.retain(|address| is_public(address.ip()));
            if addresses.is_empty() {
                return Err(Error::PrivateAddress(name.as_str().to_owned()).into());
            }
            Ok(Box::new(addresses.into_iter()) as _)
        })
    }
}
