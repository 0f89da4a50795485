//! Which IP addresses are on the public internet.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Where an IP address leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressKind {
    /// To a host on the public internet.
    Public,
    /// To this machine or a network around it: loopback, private, link-local or a carrier's shared space.
    Private,
    /// To no single host: it is set aside for documentation, benchmarks, multicast or later use.
    Reserved,
}

impl AddressKind {
    /// Looks an address up in IANA's registries of special addresses.
    ///
    /// ```
    /// use doorsign::urls::AddressKind;
    /// assert_eq!(AddressKind::of("::ffff:10.0.0.1".parse().unwrap()), AddressKind::Private);
    /// ```
    pub fn of(address: IpAddr) -> Self {
        match address.to_canonical() {
            IpAddr::V4(address) => Self::of_v4(address),
            IpAddr::V6(address) => Self::of_v6(address),
        }
    }

    fn of_v4(address: Ipv4Addr) -> Self {
        if address.is_loopback() || address.is_private() || address.is_link_local() {
            return Self::Private;
        }
        match address.octets() {
            [0, ..] | [100, 64..128, ..] => Self::Private,
            [192, 0, 0, _] | [198, 18 | 19, ..] | [224..=255, ..] => Self::Reserved,
            _ if address.is_documentation() => Self::Reserved,
            _ => Self::Public,
        }
    }

    fn of_v6(address: Ipv6Addr) -> Self {
        let is_this_machine = address.is_loopback() || address.is_unspecified();
        if is_this_machine || address.is_unique_local() || address.is_unicast_link_local() {
            return Self::Private;
        }
        match address.segments() {
            // NAT64 and 6to4 carry an IPv4 address.
            [0x64, 0xFF9B, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                Self::of_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)))
            }
            // These are Teredo and the range for documentation.
            [0x2001, 0 | 0xDB8, ..] => Self::Reserved,
            [0x2000..0x3FFF, ..] => Self::Public,
            _ => Self::Reserved,
        }
    }
}

#[test]
fn each_range_has_its_kind() {
    let private = "127.0.0.2 0.0.0.0 10.1.1.1 172.31.0.1 192.168.0.1 169.254.1.1 100.64.0.1 \
        :: ::1 ::ffff:127.0.0.1 fe80::1 fd00::1 64:ff9b::a00:1 2002:7f00:1::";
    let reserved =
        "255.255.255.255 192.0.2.1 203.0.113.9 198.18.0.1 ::10.0.0.1 ff02::1 2001:db8::1";
    let public = "11.0.0.1 172.32.0.1 100.128.0.1 2a00::1 ::ffff:11.0.0.1 64:ff9b::b00:1";
    for (addresses, kind) in [
        (private, AddressKind::Private),
        (reserved, AddressKind::Reserved),
        (public, AddressKind::Public),
    ] {
        for address in addresses.split(' ') {
            assert_eq!(AddressKind::of(address.parse().unwrap()), kind, "{address}");
        }
    }
}
