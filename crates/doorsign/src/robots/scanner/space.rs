//! What counts as white space in robots.txt.

use std::ops::Range;

use crate::robots::dialect::Syntax;

/// Whether the byte is a space or a tab. Only these separate the words of a line.
pub(in crate::robots) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Whether the byte is white space as C defines it. Unlike Rust's, that includes the vertical tab.
pub(in crate::robots) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The span without the white space at its ends.
pub(in crate::robots) fn trim(text: &[u8], span: Range<usize>, syntax: Syntax) -> Range<usize> {
    // U+00A0, which is C2 A0 in UTF-8, gets into files that are pasted from web pages.
    let trims_no_break_space = syntax == Syntax::Repairing;
    let mut start = span.start;
    let mut end = span.end;
    loop {
        match text[start..end] {
            [first, ..] if is_space(first) => start += 1,
            [.., last] if is_space(last) => end -= 1,
            [0xC2, 0xA0, ..] if trims_no_break_space => start += 2,
            [.., 0xC2, 0xA0] if trims_no_break_space => end -= 2,
            _ => return start..end,
        }
    }
}
