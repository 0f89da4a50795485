//! What a Content-Type header says that a body is.

use data_url::mime::Mime;

/// A media type without its parameters, in lower case.
///
/// ```
/// use doorsign::MediaType;
/// let media_type = MediaType::parse("Text/HTML; charset=utf-8").unwrap();
/// assert_eq!(media_type.as_str(), "text/html");
/// assert!(media_type.is_html() && !media_type.is_xhtml());
/// assert_eq!(MediaType::parse("html"), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MediaType(String);

impl MediaType {
    /// Reads a Content-Type value. `None` if it is invalid, which browsers treat like a missing header.
    pub fn parse(content_type: &str) -> Option<Self> {
        // Proxies join a repeated header with commas.
        let first = content_type.split(',').next()?;
        let mime: Mime = first.parse().ok()?;
        Some(Self([&mime.type_, "/", &mime.subtype].concat()))
    }

    /// The type and subtype, such as `text/html`.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it is HTML, in either of its two syntaxes.
    pub fn is_html(&self) -> bool {
        self.0 == "text/html" || self.is_xhtml()
    }

    /// Whether it is HTML in XML's syntax.
    pub fn is_xhtml(&self) -> bool {
        self.0 == "application/xhtml+xml"
    }

    /// Whether it is `text/plain`.
    pub fn is_plain_text(&self) -> bool {
        self.0 == "text/plain"
    }
}
