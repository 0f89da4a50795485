//! Origins that are the same site under another spelling.

use doorsign_gate::Url;

/// Whether two URLs' origins differ at most in http against https, and in `www.`.
pub(crate) fn are_twins(one: &Url, other: &Url) -> bool {
    let host = |url: &Url| {
        url.host_str()
            .map(|host| host.trim_start_matches("www.").to_owned())
    };
    host(one) == host(other) && (one.port() == other.port() || one.scheme() != other.scheme())
}
