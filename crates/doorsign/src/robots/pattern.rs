//! A single path pattern that stands on its own, outside any set of rules.

use super::dialect::{Dialect, Escapes};
use super::escape::{decode_query_delimiters, has_query_delimiters};
use super::shape::{Shape, can_match};
use super::subject::subject_of;

/// A path pattern as Allow and Disallow take it, for signs that borrow their syntax.
///
/// ```
/// use doorsign::{Dialect, robots::Pattern};
/// let pattern = Pattern::new("/*.pdf$", Dialect::Standard).unwrap();
/// assert!(pattern.matches("https://example.com/files/a.pdf"));
/// assert!(!pattern.matches("/files/a.pdf?page=2"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    text: Box<[u8]>,
    shape: Shape,
    dialect: Dialect,
}

impl Pattern {
    /// Reads a value as the dialect does. Returns `None` if it can match nothing.
    ///
    /// ```
    /// assert!(doorsign::robots::Pattern::new("private/", doorsign::Dialect::Standard).is_none());
    /// ```
    pub fn new(written: impl AsRef<[u8]>, dialect: Dialect) -> Option<Self> {
        let written = written.as_ref();
        if !can_match(written, dialect.spec()) {
            return None;
        }
        let mut text = Vec::new();
        let shape = Shape::compile(written, dialect.spec(), &mut text);
        Some(Self {
            text: text.into(),
            shape,
            dialect,
        })
    }

    /// Takes a text that is already in comparable form.
    pub(super) fn from_parts(text: &[u8], shape: Shape, dialect: Dialect) -> Self {
        Self {
            text: text.into(),
            shape,
            dialect,
        }
    }

    /// Whether the pattern matches a URL or a bare path.
    ///
    /// ```
    /// let pattern = doorsign::robots::Pattern::new("/~ann", doorsign::Dialect::Standard).unwrap();
    /// assert!(pattern.matches("/%7Eann/"));
    /// ```
    pub fn matches(&self, url: impl AsRef<[u8]>) -> bool {
        let subject = subject_of(url, self.dialect);
        if self.decodes_query()
            && let Some(decoded) = decode_query_delimiters(&subject)
        {
            return self.shape.matches(&self.text, &decoded);
        }
        self.shape.matches(&self.text, &subject)
    }

    /// The comparable form, with `*` and `$`. Its length is the pattern's priority.
    ///
    /// ```
    /// let pattern = doorsign::robots::Pattern::new("/é*$", doorsign::Dialect::Standard).unwrap();
    /// assert_eq!(pattern.text(), b"/%C3%A9*$");
    /// ```
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The literal pieces between the wildcards. The first must stand at the start of the path.
    ///
    /// ```
    /// let pattern = doorsign::robots::Pattern::new("/a*b$", doorsign::Dialect::Standard).unwrap();
    /// assert!(pattern.pieces().eq([&b"/a"[..], b"b"]));
    /// ```
    pub fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        let body = self.shape.without_anchor(&self.text);
        body.split(|&byte| byte == b'*' && self.shape.is_starred())
    }

    /// Whether the last piece must stand at the end of the URL.
    ///
    /// ```
    /// assert!(!doorsign::robots::Pattern::new("/a$", doorsign::Dialect::Draft1996).unwrap().is_anchored());
    /// ```
    pub fn is_anchored(&self) -> bool {
        self.shape.is_anchored()
    }

    /// Whether URLs pass through [`decode_query_delimiters`] before they are compared.
    ///
    /// ```
    /// assert!(doorsign::robots::Pattern::new("/?to=/", doorsign::Dialect::Standard).unwrap().decodes_query());
    /// ```
    pub fn decodes_query(&self) -> bool {
        self.dialect.spec().escapes == Escapes::Normalise && has_query_delimiters(&self.text)
    }
}
