//! The parts of a URL as it is written. Parsing a host costs more than a verdict, so these only cut the text.

/// An absolute URL, cut where its path starts.
///
/// ```
/// use doorsign::urls::UrlParts;
/// let parts = UrlParts::of("HTTPS://example.com:8443/a/b?c#d").unwrap();
/// assert!(parts.is_http());
/// assert_eq!(parts.root, "HTTPS://example.com:8443");
/// assert_eq!(parts.rest, "/a/b?c#d");
/// assert_eq!(parts.path(), "/a/b");
/// assert_eq!(UrlParts::of("/a?next=https://example.com/"), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UrlParts<'a> {
    /// The scheme, without its colon.
    pub scheme: &'a str,
    /// The scheme, host and port, and any credentials.
    pub root: &'a str,
    /// The path, query and fragment. It may be empty.
    pub rest: &'a str,
}

impl<'a> UrlParts<'a> {
    /// `None` unless the text starts with a scheme and `://`.
    #[inline]
    pub fn of(url: &'a str) -> Option<Self> {
        let scheme = scheme_of(url)?;
        let host_start = scheme.len() + "://".len();
        let after_slashes = &url.as_bytes()[host_start..];
        let host_length =
            memchr::memchr3(b'/', b'?', b'#', after_slashes).unwrap_or(after_slashes.len());
        let (root, rest) = url.split_at(host_start + host_length);
        Some(Self { scheme, root, rest })
    }

    /// Whether the scheme is http or https, in any case.
    pub fn is_http(&self) -> bool {
        self.scheme.eq_ignore_ascii_case("https") || self.scheme.eq_ignore_ascii_case("http")
    }

    /// The host, with any credentials and port.
    #[inline]
    pub fn authority(&self) -> &'a str {
        &self.root[self.scheme.len() + "://".len()..]
    }

    /// The path alone. It is `/` if the URL has none.
    pub fn path(&self) -> &'a str {
        let end = self.rest.find(['?', '#']).unwrap_or(self.rest.len());
        if end == 0 { "/" } else { &self.rest[..end] }
    }
}

#[inline]
fn scheme_of(url: &str) -> Option<&str> {
    if url.starts_with("https://") {
        return Some(&url[.."https".len()]);
    }
    let length = url.bytes().take_while(u8::is_ascii_alphabetic).count();
    let (scheme, rest) = url.split_at(length);
    (length > 0 && rest.starts_with("://")).then_some(scheme)
}

/// The text up to the path. `None` if there is no host, or if URL parsers would disagree on where it ends.
///
/// ```
/// use doorsign::urls::root_of;
/// assert_eq!(root_of("https://example.com:8443/a?b"), Some("https://example.com:8443"));
/// assert_eq!(root_of(r"https://example.com\a"), None);
/// ```
#[inline]
pub fn root_of(url: &str) -> Option<&str> {
    let parts = UrlParts::of(url)?;
    let authority = parts.authority().as_bytes();
    // Browsers end the host at a backslash and drop tabs and line ends. Other parsers do neither.
    let has_backslash = memchr::memchr(b'\\', authority).is_some();
    let has_dropped_byte = memchr::memchr3(b'\t', b'\n', b'\r', url.as_bytes()).is_some();
    if authority.is_empty() || has_backslash || has_dropped_byte {
        return None;
    }
    Some(parts.root)
}
