//! Reads a robots.txt that a user names, and refuses a file that is plainly something else.
//!
//! Any bytes parse as a robots.txt with no rules, so a wrong file would allow everything without a word.

use std::io;
use std::path::Path;

use infer::MatcherType;

use crate::{naming, read_limited};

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

/// The first `limit` bytes of a robots.txt, and one more if there is one.
pub fn read_robots_txt(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let body = read_limited(path, limit)?;
    check_robots_txt(&body)
        .map_err(io::Error::other)
        .map_err(naming(path, "read"))?;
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
    if let Some(format) =
        infer::get(body).filter(|format| format.matcher_type() != MatcherType::Text)
    {
        return Err(NotRobotsTxt::OtherFormat(format.extension()));
    }
    let start = &body[..body.len().min(8192)];
    if is_svg(start) {
        return Err(NotRobotsTxt::OtherFormat("svg"));
    }
    if is_binary(start) {
        return Err(NotRobotsTxt::Binary);
    }
    Ok(())
}

/// An HTML page can hold an `svg` element too, but not as its first.
fn is_svg(start: &[u8]) -> bool {
    let mut tags = start.trim_ascii_start().split(|&byte| byte == b'<');
    let starts_with_tag = tags.next().is_some_and(<[u8]>::is_empty);
    let first_element = tags.find(|tag| tag.first().is_some_and(u8::is_ascii_alphabetic));
    starts_with_tag && first_element.is_some_and(|tag| tag.starts_with(b"svg"))
}

/// Real files have a stray control character, or zeros after their text. One byte in nine of random data is a control.
fn is_binary(start: &[u8]) -> bool {
    let text_length = start
        .iter()
        .rposition(|&byte| byte != 0)
        .map_or(start.len(), |last| last + 1);
    let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let controls = start[..text_length].iter().filter(is_control).count();
    controls >= 4 && controls > text_length / 20
}
