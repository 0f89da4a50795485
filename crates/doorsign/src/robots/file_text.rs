//! Turns a body into the text that a dialect reads: the size limit, UTF-16 and byte order marks.

use std::borrow::Cow;

use super::dialect::{DialectSpec, Syntax};

const UTF8_BYTE_ORDER_MARK: [u8; 3] = [0xEF, 0xBB, 0xBF];

/// The part of a body that a dialect reads.
pub(super) struct FileText<'a> {
    pub text: Cow<'a, [u8]>,
    /// The body was longer than the dialect's limit.
    pub is_cut: bool,
}

impl<'a> FileText<'a> {
    #[inline]
    pub fn new(body: &'a [u8], spec: &DialectSpec) -> Self {
        let is_cut = body.len() > spec.max_file_bytes;
        let (kept, dropped) = body.split_at(body.len().min(spec.max_file_bytes));
        let reads_utf16 = spec.syntax == Syntax::Repairing;
        let mut text = match kept {
            [0xFF, 0xFE, rest @ ..] if reads_utf16 => decode_utf16(rest, u16::from_le_bytes),
            [0xFE, 0xFF, rest @ ..] if reads_utf16 => decode_utf16(rest, u16::from_be_bytes),
            _ => Cow::Borrowed(kept),
        };

        // Google obeys a line that the limit cuts in two. The other dialects drop it, because
        // `Allow: /a`, cut from `Allow: /a/b`, would open more than the site meant to.
        let is_cut_in_mid_line = is_cut && !matches!(dropped, [b'\n' | b'\r', ..]);
        if is_cut_in_mid_line && spec.syntax != Syntax::Google {
            let last_line_end = memchr::memrchr2(b'\n', b'\r', &text);
            let whole_lines_length = last_line_end.map_or(0, |end| end + 1);
            text.to_mut().truncate(whole_lines_length);
        }
        Self { text, is_cut }
    }
}

#[cold]
fn decode_utf16(bytes: &[u8], read_unit: fn([u8; 2]) -> u16) -> Cow<'static, [u8]> {
    let (pairs, _odd_byte) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(read_unit).collect();
    Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
}

/// The length of the UTF-8 byte order mark that starts the text. Part of a mark counts too.
pub(super) fn byte_order_mark_length(text: &[u8]) -> usize {
    text.iter()
        .zip(UTF8_BYTE_ORDER_MARK)
        .take_while(|(found, expected)| *found == expected)
        .count()
}
