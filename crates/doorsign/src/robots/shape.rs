//! The shape of a pattern: whether it has wildcards, and whether it must match to the end.

use std::hint::cold_path;

use super::dialect::{DialectSpec, Escapes};
use super::escape::{TextKind, decode_query_delimiters, mark_unusual, normalise};
use super::wildcard;
use crate::window::{self, PlacedWindow, equal};

/// What the matcher must know of a pattern besides its text, in two bits.
///
/// In a dialect without wildcards neither bit is ever set, so `*` and `$` are ordinary text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape(u8);

/// A pattern that [`Shape::scan_plain`] found in a file.
pub(super) struct PlainPattern {
    /// The position after its last byte.
    pub end: usize,
    pub shape: Shape,
}

impl Shape {
    /// The pattern holds a `*`, which stands for any text.
    const STARRED: u8 = 0b01;
    /// The pattern ends in `$`, which stands for the end of the URL.
    const ANCHORED: u8 = 0b10;

    #[inline(always)]
    fn new(is_starred: bool, is_anchored: bool) -> Self {
        let starred = if is_starred { Self::STARRED } else { 0 };
        let anchored = if is_anchored { Self::ANCHORED } else { 0 };
        Self(starred | anchored)
    }

    /// Takes the shape from the low two bits, and ignores the others.
    #[inline(always)]
    pub fn from_bits(bits: u8) -> Self {
        Self(bits & (Self::STARRED | Self::ANCHORED))
    }

    #[inline(always)]
    pub fn bits(self) -> u8 {
        self.0
    }

    #[inline(always)]
    pub fn is_starred(self) -> bool {
        self.0 & Self::STARRED != 0
    }

    #[inline(always)]
    pub fn is_anchored(self) -> bool {
        self.0 & Self::ANCHORED != 0
    }

    /// Whether the pattern matches one text only, as `/a$` does.
    #[inline(always)]
    pub fn is_exact(self) -> bool {
        self.0 == Self::ANCHORED
    }

    /// Reads the pattern at `start` for as long as no dialect would rewrite it, or up to a `$`.
    ///
    /// The caller checks that the value really ends there. `*` and `$` are taken as special, so the
    /// shape holds only for dialects with wildcards. Returns `None` if no pattern starts here.
    #[inline(always)]
    pub fn scan_plain(text: &[u8], start: usize) -> Option<PlainPattern> {
        if !matches!(text.get(start), Some(b'/' | b'*')) {
            return None;
        }
        let mut position = start;
        let mut stars = 0;
        while position < text.len() {
            let window = PlacedWindow::load(text, position);
            let unusual = window.mask(mark_unusual);
            // This sets the bits up to the first unusual byte, or all bits if there is none. Stars
            // beyond that byte belong to later lines.
            let within_pattern = unusual ^ unusual.wrapping_sub(1);
            stars |= window.mask(|bytes| equal(bytes, b'*')) & within_pattern;
            if unusual != 0 {
                let end = position + unusual.trailing_zeros() as usize;
                if text.get(end) == Some(&b'$') {
                    // The hint keeps this a branch. As arithmetic, it would make the start of every
                    // line wait for the load of this byte.
                    cold_path();
                    let shape = Self::new(stars != 0, true);
                    return Some(PlainPattern {
                        end: end + 1,
                        shape,
                    });
                }
                let shape = Self::new(stars != 0, false);
                return Some(PlainPattern { end, shape });
            }
            position += window::WIDTH;
        }
        Some(PlainPattern {
            end: text.len(),
            shape: Self::new(stars != 0, false),
        })
    }

    /// Appends the comparable form of any pattern to `output`, and returns its shape.
    pub fn compile(written: &[u8], spec: &DialectSpec, output: &mut Vec<u8>) -> Self {
        let start = output.len();
        normalise(written, spec.escapes, TextKind::Pattern, output);
        if spec.escapes == Escapes::Normalise
            && let Some(decoded) = decode_query_delimiters(&output[start..])
        {
            output.truncate(start);
            output.extend(decoded);
        }
        if !spec.has_wildcards {
            return Self::default();
        }
        let pattern = &output[start..];
        Self::new(pattern.contains(&b'*'), pattern.ends_with(b"$"))
    }

    /// The pattern's text without its final `$`.
    #[inline(always)]
    pub fn without_anchor(self, pattern: &[u8]) -> &[u8] {
        let anchor_length = if self.is_anchored() { 1 } else { 0 };
        &pattern[..pattern.len() - anchor_length]
    }

    /// The literal text of a *prefix pattern*, which has no `*` except perhaps at its end.
    ///
    /// `/a`, `/a*`, `/a$` and `/a*$` are all prefix patterns, and their prefix is `/a`.
    #[inline(always)]
    pub fn prefix(self, pattern: &[u8]) -> Option<&[u8]> {
        let body = self.without_anchor(pattern);
        if !self.is_starred() {
            return Some(body);
        }
        match body {
            [prefix @ .., b'*'] if !prefix.contains(&b'*') => Some(prefix),
            _ => None,
        }
    }

    /// The length of [`Self::prefix`], for a pattern that is known to be a prefix pattern.
    #[inline(always)]
    pub fn prefix_length(self, pattern: &[u8]) -> usize {
        // Each set bit stands for one final byte that is not literal: the `*` or the `$`.
        pattern.len() - self.0.count_ones() as usize
    }

    /// Whether a pattern of this shape matches a subject. Both are in comparable form.
    #[inline]
    pub fn matches(self, pattern: &[u8], subject: &[u8]) -> bool {
        let body = self.without_anchor(pattern);
        if self.is_starred() {
            wildcard::matches(body, self.is_anchored(), subject)
        } else {
            subject.starts_with(body) && (!self.is_anchored() || subject.len() == body.len())
        }
    }
}

/// Whether a rule's value can match any URL at all. Every path starts with `/`.
#[inline(always)]
pub(super) fn can_match(written: &[u8], spec: &DialectSpec) -> bool {
    match written.first() {
        Some(b'/') => true,
        Some(b'*') => spec.has_wildcards,
        _ => false,
    }
}
