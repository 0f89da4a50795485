//! What a sitemap gets wrong, and where.

use std::fmt;

/// A place in a file, counted from 1, in characters, after decompression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// Something wrong with a sitemap. Reading goes on unless the kind [is fatal](FaultKind::is_fatal).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What kind of thing is wrong.
    pub kind: FaultKind,
    /// What is wrong, and what the reader did about it.
    pub message: String,
    /// Where.
    pub position: Position,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "line {}, column {}: {}",
            self.position.line, self.position.column, self.message
        )
    }
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// An HTML page, or anything else that is no sitemap.
    NotASitemap,
    /// Over 50 MiB.
    TooLarge,
    /// The input failed, as with a damaged gzip.
    Unreadable,
    /// Compressed more than once.
    CompressedTwice,
    /// Not UTF-8.
    Encoding,
    /// Text before the XML declaration, or a byte order mark in a text sitemap.
    LeadingText,
    /// Broken or truncated XML.
    IllFormed,
    /// A DTD, which is never read.
    Doctype,
    /// A wrong or missing namespace.
    Namespace,
    /// A bare `&`, an undeclared entity, or `&amp;amp;`.
    Escaping,
    /// No entries.
    Empty,
    /// Over 50,000 entries.
    TooManyEntries,
    /// An entry without `loc`.
    MissingLoc,
    /// A URL that is not one, holds raw blanks, or is too long.
    BadUrl,
    /// A relative URL.
    RelativeUrl,
    /// White space around a URL.
    PaddedUrl,
    /// A date that is invalid or not in the W3C's form.
    BadDate,
    /// A bad changefreq or priority.
    BadValue,
    /// An element that is repeated, out of order or unknown.
    BadElement,
    /// An image, video, news or hreflang element that breaks its rules.
    BadExtension,
}

impl FaultKind {
    /// Whether the rest of the file could not be read.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::NotASitemap | Self::TooLarge | Self::Unreadable)
    }
}

/// Text from the file, quoted and short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    let end = text
        .char_indices()
        .nth(100)
        .map_or(text.len(), |(end, _)| end);
    format!(
        "\"{}{}\"",
        &text[..end],
        if end < text.len() { "…" } else { "" }
    )
}
