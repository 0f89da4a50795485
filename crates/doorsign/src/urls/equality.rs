//! When two spellings are one URL.

use std::borrow::Cow;

use super::UrlParts;
use crate::robots::normalise_escapes;

/// The spelling that a URL shares with all that equal it, for use as a key.
///
/// The scheme and host are in lower case, a default port and the fragment are dropped, an empty path
/// is `/`, and percent-escapes have one form (RFC 3986, section 6.2). A bare path works too.
///
/// ```
/// use doorsign::urls::comparable;
/// assert_eq!(comparable("HTTPS://Example.com:443/%7eann/caf%c3%a9#top"), "https://example.com/~ann/caf%C3%A9");
/// assert_eq!(comparable("http://example.com?a=%2f"), "http://example.com/?a=%2F");
/// ```
pub fn comparable(url: &str) -> Cow<'_, str> {
    let url = url.split_once('#').map_or(url, |(before, _)| before);
    let Some(parts) = UrlParts::of(url) else {
        return normalise_escapes(url);
    };
    let root = without_default_port(parts);
    let rest = normalise_escapes(parts.rest);
    let is_root_comparable =
        root.len() == parts.root.len() && !root.bytes().any(|byte| byte.is_ascii_uppercase());
    if is_root_comparable && rest.starts_with('/') && rest == parts.rest {
        return Cow::Borrowed(url);
    }
    let mut text = root.to_ascii_lowercase();
    if !rest.starts_with('/') {
        text.push('/');
    }
    text.push_str(&rest);
    Cow::Owned(text)
}

fn without_default_port(parts: UrlParts<'_>) -> &str {
    let default_port = if parts.scheme.eq_ignore_ascii_case("https") {
        ":443"
    } else {
        ":80"
    };
    match parts.root.strip_suffix(default_port) {
        Some(root) if parts.is_http() => root,
        _ => parts.root,
    }
}

/// Whether two URLs differ only in their spelling.
///
/// ```
/// use doorsign::urls::are_same_url;
/// assert!(are_same_url("https://example.com/%c3%a9/%7E", "https://example.com/é/~"));
/// assert!(!are_same_url("https://example.com/a%2Fb", "https://example.com/a/b"));
/// ```
pub fn are_same_url(one: &str, other: &str) -> bool {
    one == other || comparable(one) == comparable(other)
}
