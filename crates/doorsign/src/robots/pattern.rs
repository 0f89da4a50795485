//! One path pattern: its comparable form, its shape, and whether it matches.

use std::ops::Range;

use super::dialect::{Dialect, Escapes, Reading};
use super::escape::{Side, normalise};
use super::subject::{decode_query_delimiters, subject_of};
use super::window::{self, below, equal};

/// What the matcher must know of a pattern besides its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape(pub u8);

impl Shape {
    pub const STARRED: u8 = 1;
    pub const ANCHORED: u8 = 2;
    pub const DECODED_QUERY: u8 = 4;

    #[inline(always)]
    pub fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }

    /// The shape of `source[span]`, if it is one word that needs no rewriting. Nearly all patterns are.
    #[inline(always)]
    pub fn of_plain(source: &[u8], span: Range<usize>, reading: &Reading) -> Option<Self> {
        let anchored = source[span.end - 1] == b'$';
        let end = span.end - usize::from(anchored);
        let (mut at, mut stars, mut odd, mut question_marks) = (span.start, 0, 0, 0);
        loop {
            let (bytes, shift) = window::load(source, at);
            let within = (1u64 << (end - at).min(window::WIDTH)).wrapping_sub(1) as u32;
            let mask = |test: window::Window| test.to_bitmask() >> shift & within;
            // Setting bit 1 or 5 folds two bytes into one comparison: `<` and `>`, `\` and `|`, `^` and `~`.
            let (pairs, cased) = (bytes | window::Window::splat(2), bytes | window::Window::splat(0x20));
            odd |= mask(
                below(bytes, b'&')
                    | equal(pairs, b'>')
                    | equal(bytes, b'`')
                    | !below(cased, b'{') & !equal(bytes, b'_'),
            );
            stars |= mask(equal(bytes, b'*'));
            question_marks |= mask(equal(bytes, b'?'));
            at += window::WIDTH;
            if at >= end {
                break;
            }
        }
        if odd != 0 {
            return None;
        }
        let wild = (u8::from(stars != 0) * Self::STARRED) | (u8::from(anchored) * Self::ANCHORED);
        let decoded = question_marks != 0 && decodes_query(&source[span], reading);
        Some(Self((wild * u8::from(reading.wildcards)) | (u8::from(decoded) * Self::DECODED_QUERY)))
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
        let text = &out[start..];
        let flags = [
            (Self::STARRED, reading.wildcards && text.contains(&b'*')),
            (Self::ANCHORED, reading.wildcards && text.ends_with(b"$")),
            (Self::DECODED_QUERY, decodes_query(text, reading)),
        ];
        Self(flags.iter().filter(|(_, set)| *set).map(|(flag, _)| flag).sum())
    }

    /// The pattern's text without its final `$`.
    #[inline(always)]
    pub fn body(self, text: &[u8]) -> &[u8] {
        &text[..text.len() - usize::from(self.has(Self::ANCHORED))]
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

fn decodes_query(text: &[u8], reading: &Reading) -> bool {
    reading.escapes == Escapes::Normalise
        && text.iter().skip_while(|&&byte| byte != b'?').any(|byte| matches!(byte, b':' | b'/'))
}

/// Whether a value can match any URL: a path starts with `/`.
#[inline(always)]
pub(super) fn can_match(written: &[u8], reading: &Reading) -> bool {
    matches!(written.first(), Some(&first) if first == b'/' || first == b'*' && reading.wildcards)
}

/// Taking each literal piece at its leftmost place is always safe, so nothing is tried twice.
fn matches_starred(pattern: &[u8], anchored: bool, subject: &[u8]) -> bool {
    let head =
        pattern.iter().zip(subject).take_while(|&(wanted, found)| wanted == found && *wanted != b'*').count();
    let Some((b'*', mut pattern)) = pattern[head..].split_first() else { return false };
    let mut rest = &subject[head..];
    loop {
        let star = pattern.iter().position(|&byte| byte == b'*');
        let piece = &pattern[..star.unwrap_or(pattern.len())];
        if star.is_none() && anchored {
            return rest.ends_with(piece);
        }
        let Some(at) = find(rest, piece) else { return false };
        let Some(star) = star else { return true };
        (rest, pattern) = (&rest[at + piece.len()..], &pattern[star + 1..]);
    }
}

#[inline]
fn find(text: &[u8], piece: &[u8]) -> Option<usize> {
    let (Some(first), Some(last)) = (piece.first(), piece.last()) else { return Some(0) };
    // `memmem` has a linear worst case, but costs more to set up than a usual URL does to search.
    if text.len() > 128 {
        return memchr::memmem::find(text, piece);
    }
    text.windows(piece.len())
        .position(|part| (part[0] == *first) & (part[piece.len() - 1] == *last) && part == piece)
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
        Some(Self { text: text.into(), shape, dialect })
    }

    pub(super) fn from_parts(text: &[u8], shape: Shape, dialect: Dialect) -> Self {
        Self { text: text.into(), shape, dialect }
    }

    /// Whether the pattern matches a URL or a bare path.
    ///
    /// ```
    /// let pattern = doorsign::robots::Pattern::new("/~ann", doorsign::Dialect::Standard).unwrap();
    /// assert!(pattern.matches("/%7Eann/"));
    /// ```
    pub fn matches(&self, url: impl AsRef<[u8]>) -> bool {
        let subject = subject_of(url, self.dialect);
        let decoded = self.decodes_query().then(|| decode_query_delimiters(&subject)).flatten();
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
        self.shape.body(&self.text).split(|&byte| byte == b'*' && self.shape.has(Shape::STARRED))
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
        self.shape.has(Shape::DECODED_QUERY)
    }
}
