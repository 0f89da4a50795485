//! Turns offsets in the window's text into lines and columns.

use crate::sitemap::Position;

/// Counts lines and columns. It only moves forward, so each byte of a file is counted once.
pub(super) struct PositionCounter {
    /// The offset in the window up to which the text has been counted.
    offset: usize,
    position: Position,
}

impl PositionCounter {
    pub fn new() -> Self {
        Self {
            offset: 0,
            position: Position::START,
        }
    }

    /// The position of an offset in `text`. An offset that was already passed gets the current position.
    #[inline]
    pub fn advance_to(&mut self, text: &str, offset: usize) -> Position {
        let Some(passed) = text.as_bytes().get(self.offset..offset) else {
            return self.position;
        };
        if is_printable_ascii(passed) {
            self.position.column += passed.len() as u32;
        } else {
            self.count_lines_and_characters(text.as_bytes(), offset);
        }
        self.offset = offset;
        self.position
    }

    #[inline]
    fn count_lines_and_characters(&mut self, text: &[u8], end: usize) {
        let mut line_start = self.offset;
        for found in memchr::memchr2_iter(b'\n', b'\r', &text[self.offset..end]) {
            let line_end = self.offset + found;
            // CRLF is one line end, which is counted at its LF.
            if !text[line_end..].starts_with(b"\r\n") {
                self.position.line += 1;
                self.position.column = 1;
                line_start = line_end + 1;
            }
        }
        self.position.column += count_characters(&text[line_start..end]);
    }

    /// Counts the first `length` bytes of `text`, which the window is about to drop.
    pub fn drop_start(&mut self, text: &str, length: usize) {
        self.advance_to(text, length);
        self.offset -= length;
    }
}

/// Whether each byte is one column. The loop has no early exit, so that the compiler vectorises it.
#[inline]
fn is_printable_ascii(bytes: &[u8]) -> bool {
    let mut has_other = false;
    for &byte in bytes {
        // As signed numbers, bytes outside ASCII are negative, so this finds them and the controls.
        has_other |= byte.cast_signed() < b' '.cast_signed();
    }
    !has_other
}

/// Counts the bytes that start a UTF-8 character. The others have the form `10xxxxxx`.
#[inline]
fn count_characters(bytes: &[u8]) -> u32 {
    let starts = bytes
        .iter()
        .filter(|&&byte| byte & 0b1100_0000 != 0b1000_0000);
    starts.count() as u32
}
