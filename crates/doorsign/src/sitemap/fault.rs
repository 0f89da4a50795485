//! What a sitemap gets wrong, and where.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

/// How many characters of the file a message quotes.
const MAX_QUOTED_CHARACTERS: usize = 100;

/// A place in a file, counted from 1, in characters, after decompression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

impl Position {
    /// The first character of a file.
    pub const START: Self = Self { line: 1, column: 1 };
}

/// Something wrong with a sitemap. Reading goes on unless the kind [is fatal](FaultKind::is_fatal).
///
/// It is serialized with the fields `message`, `line`, `column` and `is_fatal`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What kind of thing is wrong.
    pub kind: FaultKind,
    /// What is wrong, and what the reader did about it.
    pub message: String,
    /// Where it is.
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

impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Fault", 4)?;
        fields.serialize_field("message", &self.message)?;
        fields.serialize_field("line", &self.position.line)?;
        fields.serialize_field("column", &self.position.column)?;
        fields.serialize_field("is_fatal", &self.kind.is_fatal())?;
        fields.end()
    }
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// The file is an HTML page, or anything else that is not a sitemap.
    NotASitemap,
    /// The file is over 50 MiB.
    TooLarge,
    /// The input failed, as with a damaged gzip.
    Unreadable,
    /// The file is compressed more than once.
    CompressedTwice,
    /// The file is not UTF-8, or declares another encoding.
    Encoding,
    /// There is text before the XML declaration, or a byte order mark in a text sitemap.
    LeadingText,
    /// The XML is broken or truncated.
    IllFormed,
    /// The file has a DTD, which is never read.
    Doctype,
    /// A namespace is wrong or missing.
    Namespace,
    /// There is a bare `&`, an undeclared entity, or `&amp;amp;`.
    Escaping,
    /// The file has no entries.
    Empty,
    /// The file has over 50,000 entries.
    TooManyEntries,
    /// An entry has no `loc`.
    MissingLoc,
    /// A URL is invalid, contains white space, or is too long.
    BadUrl,
    /// A URL is relative.
    RelativeUrl,
    /// There is white space around a URL.
    PaddedUrl,
    /// A date is invalid or not in the W3C's form.
    BadDate,
    /// A changefreq or priority is invalid.
    BadValue,
    /// An element is repeated, out of order or unknown.
    BadElement,
    /// An image, video, news or hreflang element breaks its rules.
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
    match text.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
