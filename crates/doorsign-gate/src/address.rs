//! From text to URLs.

use doorsign::robots::MAX_URL_BYTES;
use url::Url;

use crate::Error;

/// Parses an absolute http or https URL within the length limit.
///
/// ```
/// assert!(doorsign_gate::parse_url("ftp://example.com/").unwrap_err().to_string().contains("http"));
/// ```
pub fn parse_url(text: &str) -> Result<Url, Error> {
    if text.len() > MAX_URL_BYTES {
        return Err(Error::UrlTooLong);
    }
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => Err(Error::InvalidUrl(
            "it must start with http:// or https://".to_owned(),
        )),
        Err(error) => Err(Error::InvalidUrl(error.to_string())),
    }
}

/// The text up to the path, found without parsing the host. `None` if URL parsers would disagree on where that is.
///
/// ```
/// assert_eq!(doorsign_gate::root_of("https://example.com:8443/a?b"), Some("https://example.com:8443"));
/// assert_eq!(doorsign_gate::root_of(r"https://example.com\a"), None);
/// ```
#[inline]
pub fn root_of(url: &str) -> Option<&str> {
    let bytes = url.as_bytes();
    let host = if url.starts_with("https://") {
        "https://".len()
    } else {
        url.find(':')? + 3
    };
    let rest = bytes
        .get(host..)
        .filter(|_| bytes[..host].ends_with(b"://"))?;
    let length = memchr::memchr3(b'/', b'?', b'#', rest).unwrap_or(rest.len());
    let is_clear = memchr::memchr(b'\\', &rest[..length])
        .or(memchr::memchr3(b'\t', b'\n', b'\r', bytes))
        .is_none();
    (length > 0 && is_clear).then(|| &url[..host + length])
}
