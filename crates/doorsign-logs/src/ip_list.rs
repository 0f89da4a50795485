//! Operators' lists of the addresses that their robots come from.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::IpNet;

/// An operator's address ranges.
#[derive(Clone, Debug)]
pub struct IpList(Vec<(IpAddr, IpAddr)>);

impl IpList {
    /// Takes every address and range in the text, so operators' JSON and plain lists both work. `None` if there is none.
    ///
    /// A range is `192.0.2.0/24`, `192.0.2.*`, `192.0.2.0 255.255.255.0` or `192.0.2.0 - 192.0.2.255`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut ranges = Vec::<(IpAddr, IpAddr)>::new();
        for line in text.lines().flat_map(|line| line.split('#').next()) {
            let line = line.replace("\\/", "/").replace(['-', '–'], " - ");
            let (mut after_address, mut after_dash) = (false, false);
            for word in line
                .split(|c: char| c.is_whitespace() || "\",;".contains(c))
                .filter(|word| !word.is_empty())
            {
                let found = range(word);
                match (
                    found,
                    ranges
                        .last_mut()
                        .filter(|(first, last)| after_address && first == last),
                ) {
                    (Some((first, last)), Some(open))
                        if after_dash
                            && first == last
                            && open.0 <= last
                            && open.0.is_ipv4() == last.is_ipv4() =>
                    {
                        open.1 = last
                    }
                    (Some((IpAddr::V4(mask), _)), Some((IpAddr::V4(first), last)))
                        if mask.octets()[0] == 255 =>
                    {
                        *last = Ipv4Addr::from(first.to_bits() | !mask.to_bits()).into();
                    }
                    _ => ranges.extend(found),
                }
                (after_address, after_dash) =
                    (found.is_some() || after_address && word == "-", word == "-");
            }
        }
        (!ranges.is_empty()).then_some(Self(ranges))
    }

    pub(crate) fn contains(&self, address: IpAddr) -> bool {
        self.0
            .iter()
            .any(|&(first, last)| (first..=last).contains(&address))
    }
}

/// The first and the last address.
fn range(word: &str) -> Option<(IpAddr, IpAddr)> {
    let block = word
        .parse::<IpNet>()
        .ok()
        .map(|block| (block.network(), block.broadcast()));
    block.or_else(|| {
        word.replace('*', "0")
            .parse()
            .ok()
            .zip(word.replace('*', "255").parse().ok())
    })
}

#[test]
fn a_dash_joins_bare_addresses_only() {
    let list =
        IpList::parse("192.0.2.0/24 - 203.0.113.0/24\n192.0.3.9 - 192.0.3.1 retired").unwrap();
    let listed = ["198.51.100.1", "203.0.113.7", "192.0.3.9"]
        .map(|address| list.contains(address.parse().unwrap()));
    assert_eq!(listed, [false, true, true]);
}

#[test]
fn every_spelling_of_a_range_means_the_same() {
    for text in [
        r#"{"creationTime": "2026-01-01", "prefixes": [{"ipv4Prefix": "192.0.2.0\/24"}]}"#,
        "192.0.2.0/24\u{A0}# ours",
        "192.0.2.*",
        "192.0.2.0 255.255.255.0",
        "192.0.2.0 - 192.0.2.255",
        "- 192.0.2.0-192.0.2.255\r\n",
    ] {
        let list = IpList::parse(text).unwrap();
        let listed = ["192.0.1.255", "192.0.2.77", "192.0.3.0"]
            .map(|address| list.contains(address.parse().unwrap()));
        assert_eq!(listed, [false, true, false], "{text}");
    }
}
