//! One path pattern: its comparable form, its shape, and whether it matches.

use super::dialect::{Dialect, Escapes, Reading};
use super::escape::{Side, normalise, unusual};
use super::subject::{decode_query_delimiters, subject_of};
use crate::window::{self, equal};

/// What the matcher must know of a pattern besides its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape(pub u8);

impl Shape {
    pub const STARRED: u8 = 1;
    pub const ANCHORED: u8 = 2;

    #[inline(always)]
    pub fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }

    /// The end and shape of the pattern at `start`, as far as it needs no rewriting. `*` and `$` count as special.
    #[inline(always)]
    pub fn of_plain(text: &[u8], start: usize) -> Option<(usize, Self)> {
        if !matches!(text.get(start), Some(b'/' | b'*')) {
            return None;
        }
        let (mut at, mut stars) = (start, 0);
        while at < text.len() {
            let (bytes, shift) = window::load(text, at);
            let odd = unusual(bytes).to_bitmask() >> shift;
            stars |= equal(bytes, b'*').to_bitmask() >> shift & (odd ^ odd.wrapping_sub(1));
            if odd != 0 {
                let end = at + odd.trailing_zeros() as usize;
                let starred = u8::from(stars != 0) * Self::STARRED;
                if text.get(end) == Some(&b'$') {
                    rarely();
                    return Some((end + 1, Self(starred | Self::ANCHORED)));
                }
                return Some((end, Self(starred)));
            }
            at += window::WIDTH;
        }
        Some((text.len(), Self(u8::from(stars != 0) * Self::STARRED)))
    }

    /// Appends any pattern to `out` in comparable form.
    pub fn compile(written: &[u8], reading: &Reading, out: &mut Vec<u8>) -> Self {
        let start = out.len();
        normalise(written, reading.escapes, Side::Pattern, out);
        if reading.escapes == Escapes::Normalise
            && let Some(decoded) = decode_query_delimiters(&out[start..])
        {
            out.truncate(start);
            out.extend(decoded);
        }
        let (starred, anchored) = (out[start..].contains(&b'*'), out.ends_with(b"$"));
        let flags = (u8::from(starred) * Self::STARRED) | (u8::from(anchored) * Self::ANCHORED);
        Self(if reading.wildcards { flags } else { 0 })
    }

    /// The pattern's text without its final `$`.
    #[inline(always)]
    pub fn body(self, text: &[u8]) -> &[u8] {
        &text[..text.len() - usize::from(self.has(Self::ANCHORED))]
    }

    /// What a URL must start with, if the pattern has no other literal text.
    #[inline(always)]
    pub fn prefix(self, text: &[u8]) -> Option<&[u8]> {
        match self.body(text) {
            body if !self.has(Self::STARRED) => Some(body),
            [start @ .., b'*'] if !start.contains(&b'*') => Some(start),
            _ => None,
        }
    }

    #[inline]
    pub fn matches(self, text: &[u8], subject: &[u8]) -> bool {
        let (body, anchored) = (self.body(text), self.has(Self::ANCHORED));
        if self.has(Self::STARRED) {
            matches_starred(body, anchored, subject)
        } else {
            subject.starts_with(body) && (!anchored || subject.len() == body.len())
        }
    }
}

/// Keeps a test a branch. As arithmetic it would stand between each line and the next.
#[cold]
fn rarely() {}

/// Whether the pattern has `:` or `/` in its query.
pub(super) fn has_query_delimiters(text: &[u8]) -> bool {
    text.iter()
        .skip_while(|&&byte| byte != b'?')
        .any(|byte| matches!(byte, b':' | b'/'))
}

/// Whether a value can match any URL: a path starts with `/`.
#[inline(always)]
pub(super) fn can_match(written: &[u8], reading: &Reading) -> bool {
    matches!(written.first(), Some(&first) if first == b'/' || first == b'*' && reading.wildcards)
}

/// Taking each literal piece at its leftmost place is always safe, so nothing is tried twice.
fn matches_starred(pattern: &[u8], anchored: bool, subject: &[u8]) -> bool {
    let head = pattern
        .iter()
        .zip(subject)
        .take_while(|&(wanted, found)| wanted == found && *wanted != b'*')
        .count();
    let Some((b'*', mut pattern)) = pattern[head..].split_first() else {
        return false;
    };
    let mut rest = &subject[head..];
    loop {
        let star = pattern.iter().position(|&byte| byte == b'*');
        let piece = &pattern[..star.unwrap_or(pattern.len())];
        if star.is_none() && anchored {
            return rest.ends_with(piece);
        }
        let Some(at) = find(rest, piece) else {
            return false;
        };
        let Some(star) = star else { return true };
        (rest, pattern) = (&rest[at + piece.len()..], &pattern[star + 1..]);
    }
}

#[inline]
fn find(text: &[u8], piece: &[u8]) -> Option<usize> {
    let (Some(first), Some(last)) = (piece.first(), piece.last()) else {
        return Some(0);
    };
    // `memmem` has a linear worst case, but costs more to set up than a usual URL does to search.
    if text.len() > 128 {
        return memchr::memmem::find(text, piece);
    }
    if let (Some(word), Some(_)) = (piece.first_chunk::<4>(), text.get(piece.len() - 1)) {
        let starts = text[..text.len() - piece.len() + 4].windows(4).enumerate();
        return starts
            .filter(|(_, start)| start == word)
            .map(|(at, _)| at)
            .find(|&at| text[at..].starts_with(piece));
    }
    let middle = piece.len() / 2;
    text.windows(piece.len()).position(|part| {
        (part[0] == *first) & (part[middle] == piece[middle]) & (part[piece.len() - 1] == *last)
    })
}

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
    /// `None` for a value that can match nothing.
    ///
    /// ```
    /// assert!(doorsign::robots::Pattern::new("private/", doorsign::Dialect::Standard).is_none());
    /// ```
    pub fn new(written: impl AsRef<[u8]>, dialect: Dialect) -> Option<Self> {
        let (written, mut text) = (written.as_ref(), Vec::new());
        let shape = can_match(written, dialect.reading())
            .then(|| Shape::compile(written, dialect.reading(), &mut text))?;
        Some(Self {
            text: text.into(),
            shape,
            dialect,
        })
    }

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
        let decoded = self
            .decodes_query()
            .then(|| decode_query_delimiters(&subject))
            .flatten();
        self.shape.matches(&self.text, &decoded.unwrap_or(subject))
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
        self.shape
            .body(&self.text)
            .split(|&byte| byte == b'*' && self.shape.has(Shape::STARRED))
    }

    /// Whether the last piece must stand at the end of the URL.
    ///
    /// ```
    /// assert!(!doorsign::robots::Pattern::new("/a$", doorsign::Dialect::Draft1996).unwrap().is_anchored());
    /// ```
    pub fn is_anchored(&self) -> bool {
        self.shape.has(Shape::ANCHORED)
    }

    /// Whether URLs pass through [`decode_query_delimiters`] before they are compared.
    ///
    /// ```
    /// assert!(doorsign::robots::Pattern::new("/?to=/", doorsign::Dialect::Standard).unwrap().decodes_query());
    /// ```
    pub fn decodes_query(&self) -> bool {
        self.dialect.reading().escapes == Escapes::Normalise && has_query_delimiters(&self.text)
    }
}
