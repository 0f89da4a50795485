//! Keeps requests away from addresses that are not public.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use reqwest::dns::{Name, Resolve, Resolving};

use crate::Error;

pub(crate) fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !matches!(
            address.octets(),
            [0 | 10 | 127 | 224.., ..]
                | [100, 64..128, ..]
                | [169, 254, ..]
                | [172, 16..32, ..]
                | [192, 0, 0 | 2, _]
                | [192, 168, ..]
                | [198, 18 | 19, ..]
                | [198, 51, 100, _]
                | [203, 0, 113, _]
        ),
        IpAddr::V6(address) => match address.segments() {
            // NAT64 and 6to4 carry an IPv4 address.
            [0x64, 0xFF9B, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            [0x2001, 0 | 0xDB8, ..] => false,
            [first, ..] => (0x2000..0x3FFF).contains(&first),
        },
    }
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

#[test]
fn only_global_addresses_are_public() {
    let public = |text: &str| is_public(text.parse().unwrap());
    let private = "127.0.0.2 0.0.0.0 10.1.1.1 172.31.0.1 192.168.0.1 169.254.1.1 100.64.0.1 255.255.255.255 \
        :: ::1 ::ffff:127.0.0.1 ::10.0.0.1 fe80::1 fd00::1 ff02::1 64:ff9b::a00:1 2002:7f00:1::";
    private
        .split(' ')
        .for_each(|address| assert!(!public(address), "{address}"));
    let global = "11.0.0.1 172.32.0.1 100.128.0.1 2a00::1 ::ffff:11.0.0.1 64:ff9b::b00:1";
    global
        .split(' ')
        .for_each(|address| assert!(public(address), "{address}"));
}
