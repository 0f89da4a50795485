//! Parsing URLs, and what can be said of a parsed one.

use url::{Position, Url};

use super::root_of;
use crate::robots::MAX_URL_BYTES;

/// Why a text is not a URL that can be fetched.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UrlError {
    /// It is longer than 16 KiB.
    #[error("{}", crate::Reason::UrlTooLong)]
    TooLong,
    /// It is relative, or has another scheme.
    #[error("not a valid URL: it must start with http:// or https://")]
    NotHttp,
    /// It breaks the grammar of URLs.
    #[error("not a valid URL: {0}")]
    Malformed(url::ParseError),
}

/// Parses an absolute http or https URL within the length limit.
///
/// ```
/// use doorsign::urls::{UrlError, parse_url};
/// assert_eq!(parse_url("ftp://example.com/"), Err(UrlError::NotHttp));
/// ```
pub fn parse_url(text: &str) -> Result<Url, UrlError> {
    if text.len() > MAX_URL_BYTES {
        return Err(UrlError::TooLong);
    }
    match Url::parse(text) {
        Ok(url) if is_http(&url) => Ok(url),
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => Err(UrlError::NotHttp),
        Err(error) => Err(UrlError::Malformed(error)),
    }
}

/// Whether the scheme is http or https.
pub fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// The scheme, host and port in their one spelling, such as `https://example.com`.
pub fn origin(url: &Url) -> String {
    [
        url.scheme(),
        "://",
        &url[Position::BeforeHost..Position::AfterPort],
    ]
    .concat()
}

/// The [`origin`] of a text, or `None` if it is no http or https URL.
///
/// ```
/// assert_eq!(doorsign::urls::origin_of("HTTP://ann@Example.com:80/a").unwrap(), "http://example.com");
/// ```
pub fn origin_of(url: &str) -> Option<String> {
    let root = parse_url(root_of(url.trim())?).ok()?;
    Some(origin(&root))
}

/// The origin whose robots.txt a text is the address of, if it is one.
pub fn origin_of_robots_txt(url: &str) -> Option<String> {
    let root = url.strip_suffix("/robots.txt")?;
    if root_of(url) == Some(root) {
        origin_of(root)
    } else {
        None
    }
}

/// The address of the robots.txt that governs a URL.
pub fn robots_txt_url(url: &Url) -> Url {
    let mut robots_txt = without_credentials(without_fragment(url.clone()));
    robots_txt.set_path("/robots.txt");
    robots_txt.set_query(None);
    robots_txt
}

/// Whether an address stands for its whole site: the root, or its robots.txt.
pub fn is_site_address(url: &Url) -> bool {
    matches!(url.path(), "/" | "/robots.txt") && url.query().is_none()
}

/// Whether two URLs' origins differ at most in http against https, and in `www.`.
pub fn are_same_site(one: &Url, other: &Url) -> bool {
    let has_same_port = one.port() == other.port() || one.scheme() != other.scheme();
    has_same_port && host_without_www(one) == host_without_www(other)
}

fn host_without_www(url: &Url) -> &str {
    url.host_str()
        .unwrap_or_default()
        .trim_start_matches("www.")
}

/// The URL as it is sent. A fragment never is.
pub fn without_fragment(mut url: Url) -> Url {
    url.set_fragment(None);
    url
}

/// The URL without a user name or password, which must not be stored or printed.
pub fn without_credentials(mut url: Url) -> Url {
    if !url.username().is_empty() || url.password().is_some() {
        // These fail only for a URL with no host, which has no credentials.
        let _ = url.set_username("");
        let _ = url.set_password(None);
    }
    url
}
