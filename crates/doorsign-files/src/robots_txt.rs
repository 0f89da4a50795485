//! Reads a robots.txt that a user names, and refuses a file that is plainly something else.
//!
//! Any bytes parse as a robots.txt with no rules, so a wrong file would silently allow everything.

use std::io;
use std::path::Path;

use infer::MatcherType;

use crate::error::unusable;
use crate::read_limited;

/// Only this many bytes at the start are examined for SVG and for binary data.
const SAMPLE_BYTES: usize = 8192;

/// Why a file cannot be a robots.txt.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotRobotsTxt {
    /// It starts as files with this extension do.
    #[error("it is a file of type {0}, not a robots.txt; give the robots.txt itself")]
    OtherFormat(&'static str),
    /// It is a web archive.
    #[error("it is a WARC file, not one robots.txt; `doorsign filter` reads those")]
    Warc,
    /// It is full of control characters.
    #[error("it is not text, or is UTF-16 with no byte order mark; save the robots.txt as UTF-8")]
    Binary,
}

/// Reads a file as [`read_limited`] does, and then applies [`check_robots_txt`].
pub fn read_robots_txt(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let body = read_limited(path, limit)?;
    check_robots_txt(&body).map_err(|error| unusable(path, error))?;
    Ok(body)
}

/// Fails for a database, an archive, an image or other binary data. HTML passes, because sites do serve it.
pub fn check_robots_txt(body: &[u8]) -> Result<(), NotRobotsTxt> {
    let has_utf_16_mark = matches!(body, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    if has_utf_16_mark {
        return Ok(());
    }
    if body.starts_with(b"WARC/1") {
        return Err(NotRobotsTxt::Warc);
    }
    if let Some(format) = infer::get(body)
        && format.matcher_type() != MatcherType::Text
    {
        return Err(NotRobotsTxt::OtherFormat(format.extension()));
    }
    let sample = &body[..body.len().min(SAMPLE_BYTES)];
    if is_svg(sample) {
        return Err(NotRobotsTxt::OtherFormat("svg"));
    }
    if is_binary(sample) {
        return Err(NotRobotsTxt::Binary);
    }
    Ok(())
}

/// Whether the first element is `svg`. An HTML page can hold such an element too, but not as its first.
fn is_svg(sample: &[u8]) -> bool {
    let Some(markup) = sample.trim_ascii_start().strip_prefix(b"<") else {
        return false;
    };
    // Declarations and comments start with `?` or `!`, and elements with a letter.
    let first_element = markup
        .split(|&byte| byte == b'<')
        .find(|tag| tag.first().is_some_and(u8::is_ascii_alphabetic));
    first_element.is_some_and(|tag| tag.starts_with(b"svg"))
}

/// Whether more than one byte in twenty is a control character. In random data, one in nine is.
///
/// Real files can have a few stray controls, or zeros after their text, so neither counts as binary.
fn is_binary(sample: &[u8]) -> bool {
    let text = match sample.iter().rposition(|&byte| byte != 0) {
        Some(last) => &sample[..=last],
        // Nothing but zeros is no text at all.
        None => sample,
    };
    let controls = text
        .iter()
        .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
        .count();
    controls >= 4 && controls > text.len() / 20
}
