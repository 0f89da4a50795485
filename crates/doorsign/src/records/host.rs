//! Yandex's Host record, which names a site's preferred mirror.

use crate::urls::UrlParts;

/// Whether a Host value is `[scheme://]name[:port]`, perhaps with a final slash. IP addresses do not count.
///
/// ```
/// use doorsign::records::is_host;
/// assert!(is_host("https://www.example.com:8443/") && !is_host("example.com/shop") && !is_host("192.0.2.1"));
/// ```
pub fn is_host(value: &str) -> bool {
    let Some(authority) = authority_of(value) else {
        return false;
    };
    match authority.split_once(':') {
        Some((name, port)) => is_domain_name(name) && port.parse::<u16>().is_ok(),
        None => is_domain_name(authority),
    }
}

/// The part that should be a host and a port, or `None` for a URL that is more than a site's root.
fn authority_of(value: &str) -> Option<&str> {
    let Some(parts) = UrlParts::of(value) else {
        return Some(value.strip_suffix('/').unwrap_or(value));
    };
    let is_site_root = matches!(parts.scheme, "http" | "https") && matches!(parts.rest, "" | "/");
    is_site_root.then(|| parts.authority())
}

fn is_domain_name(name: &str) -> bool {
    // A name with no letter at all is an IPv4 address.
    name.split('.').all(is_label) && name.contains(char::is_alphabetic)
}

fn is_label(label: &str) -> bool {
    let has_valid_characters = label
        .chars()
        .all(|character| character.is_alphanumeric() || character == '-');
    has_valid_characters && !label.is_empty() && !label.starts_with('-') && !label.ends_with('-')
}
