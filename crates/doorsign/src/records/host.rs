//! Yandex's Host record.

/// Whether a Host value is `[scheme://]name[:port]`. IP addresses do not count.
///
/// ```
/// use doorsign::records::is_host;
/// assert!(is_host("https://www.example.com:8443/") && !is_host("example.com/shop") && !is_host("192.0.2.1"));
/// ```
pub fn is_host(value: &str) -> bool {
    let authority = ["https://", "http://"]
        .iter()
        .find_map(|scheme| value.strip_prefix(scheme))
        .unwrap_or(value);
    let authority = authority.strip_suffix('/').unwrap_or(authority);
    let (name, port) = authority.split_once(':').unwrap_or((authority, "80"));
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.chars().all(|c| c.is_alphanumeric() || c == '-')
    };
    port.parse::<u16>().is_ok()
        && name.split('.').all(is_label)
        && name.contains(char::is_alphabetic)
}
