//! Checks the URLs in a sitemap of any format, and reports what is wrong with them.

use url::{ParseError, Url};

use super::output::Output;
use crate::robots::MAX_URL_BYTES;
use crate::sitemap::fault::quoted;
use crate::sitemap::{FaultKind, Format, MAX_URL_CHARACTERS, Position};
use crate::urls::is_http;

impl Output {
    /// Returns an absolute URL as it is written, and a relative one resolved. `None` if it is unusable.
    pub fn parse_url(&mut self, written: &str, position: Position) -> Option<String> {
        if self.is_evidently_valid(written) {
            return Some(written.to_owned());
        }
        let text = written.trim_matches(is_invisible);
        if let Some(problem) = unusable_text_problem(text) {
            self.report_url(FaultKind::BadUrl, position, text, problem);
            return None;
        }
        if text.len() < written.len() {
            self.report_url(
                FaultKind::PaddedUrl,
                position,
                text,
                "has white space around it",
            );
        }
        match Url::parse(text) {
            // The parser also accepts `http:example.com`, which other readers do not.
            Ok(url) if is_http(&url) && text[url.scheme().len()..].starts_with("://") => {
                self.check_absolute_url(text, position)
            }
            Err(ParseError::RelativeUrlWithoutBase) if looks_like_path(text) => {
                self.resolve_relative_url(text, position)
            }
            _ => {
                let problem = "is not an http or https URL, and is dropped";
                self.report_url(FaultKind::BadUrl, position, text, problem);
                None
            }
        }
    }

    /// Whether a URL is valid without being parsed, which would cost more than all the other reading.
    ///
    /// Only the scheme, host and port can make parsing fail, and nearly every URL of a sitemap has the
    /// same ones as the URL before it.
    fn is_evidently_valid(&self, url: &str) -> bool {
        is_graphic_ascii(url)
            && url.len() <= MAX_URL_CHARACTERS
            && !self.last_valid_root.is_empty()
            && url.starts_with(&self.last_valid_root)
    }

    fn check_absolute_url(&mut self, text: &str, position: Position) -> Option<String> {
        let root = through_third_slash(text);
        // The parser skips extra slashes, and so takes the first folder of `https:///a/b` for the host.
        if root.is_some_and(|root| Url::parse(root).is_err()) {
            let problem = "has no host after its two slashes, and is dropped";
            self.report_url(FaultKind::BadUrl, position, text, problem);
            return None;
        }
        if text.contains(' ') {
            let problem = "contains a space, which should be %20";
            self.report_url(FaultKind::BadUrl, position, text, problem);
        } else if text.chars().count() > MAX_URL_CHARACTERS {
            let problem = "is longer than the protocol's 2,048 characters";
            self.report_url(FaultKind::BadUrl, position, text, problem);
        }
        self.last_valid_root = root.unwrap_or_default().to_owned();
        Some(text.to_owned())
    }

    fn resolve_relative_url(&mut self, text: &str, position: Position) -> Option<String> {
        let Some(url) = self.base.as_ref().and_then(|base| base.join(text).ok()) else {
            let problem = "is relative, and cannot be resolved without the sitemap's address";
            self.report_url(FaultKind::RelativeUrl, position, text, problem);
            return None;
        };
        let allows_relative_urls = matches!(self.format, Some(Format::Aliweb | Format::Atom));
        if !allows_relative_urls {
            let problem = "is relative, and was resolved against the sitemap's address";
            self.report_url(FaultKind::RelativeUrl, position, text, problem);
        }
        Some(url.into())
    }

    fn report_url(&mut self, kind: FaultKind, position: Position, url: &str, problem: &str) {
        self.add_fault(kind, position, format!("{} {problem}", quoted(url)));
    }
}

/// The loop has no early exit, so that the compiler vectorises it.
fn is_graphic_ascii(text: &str) -> bool {
    let mut is_graphic = true;
    for byte in text.bytes() {
        is_graphic &= byte.is_ascii_graphic();
    }
    is_graphic
}

/// Whether a character is white space, a byte order mark or a zero-width space.
fn is_invisible(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}')
}

/// Why a text cannot be used as a URL at all, in words that follow it.
fn unusable_text_problem(text: &str) -> Option<&'static str> {
    if text.is_empty() {
        Some("is empty, and is dropped")
    } else if text.len() > MAX_URL_BYTES {
        Some("is longer than the limit of 16 KiB, and is dropped")
    } else if text.contains(is_control_or_undecodable) {
        Some("contains a line end, a control character or bytes that are not UTF-8, and is dropped")
    } else {
        None
    }
}

fn is_control_or_undecodable(character: char) -> bool {
    character.is_control() || character == char::REPLACEMENT_CHARACTER
}

/// Any text can be resolved as a relative URL, but prose and `www.example.com/a` are not meant as one.
fn looks_like_path(text: &str) -> bool {
    !text.contains(' ') && !text.starts_with("www.")
}

/// `https://example.com/` of `https://example.com/a/b`, and `https:///` of `https:///a/b`.
fn through_third_slash(url: &str) -> Option<&str> {
    let (slash, _) = url.match_indices('/').nth(2)?;
    Some(&url[..=slash])
}
