//! The origin by which URLs and captures are matched.

use doorsign_gate::{parse_url, root_of};

/// Scheme, host and port in their one spelling, or `None` if the text is no http or https URL.
pub fn origin_of(url: &str) -> Option<String> {
    Some(
        parse_url(root_of(url.trim())?)
            .ok()?
            .origin()
            .ascii_serialization(),
    )
}

/// The origin whose robots.txt the URL is, if it is one.
pub fn origin_of_robots_txt(url: &str) -> Option<String> {
    url.strip_suffix("/robots.txt")
        .filter(|&root| root_of(url) == Some(root))
        .and_then(origin_of)
}
