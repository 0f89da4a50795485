//! Converts byte offsets in a text to lines and columns.

use std::ops::Range;

use crate::Place;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// A running count of characters is kept for each block of this many bytes.
const BLOCK_BYTES: usize = 64;

pub(crate) struct LineIndex {
    text_length: usize,
    line_starts: Vec<usize>,
    /// The number of characters before each block. Without it, each finding in a long line would count that line again.
    characters_before_block: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &[u8]) -> Self {
        Self {
            text_length: text.len(),
            line_starts: line_starts(text),
            characters_before_block: characters_before_blocks(text),
        }
    }

    /// The bytes of a line, including its line ending. Lines count from 1.
    pub fn line_span(&self, line: u32) -> Range<usize> {
        let index = line as usize - 1;
        let end = match self.line_starts.get(index + 1) {
            Some(&next_start) => next_start,
            None => self.text_length,
        };
        self.line_starts[index]..end
    }

    /// The line and columns of a span of the indexed text. The result is at least one column wide, so that it can be underlined.
    pub fn place(&self, text: &[u8], span: Range<usize>) -> Place {
        // A span that starts within a byte order mark lies before the first line, and is counted as part of it.
        let lines_started = self
            .line_starts
            .partition_point(|&start| start <= span.start);
        let line = lines_started.max(1);
        let line_start = self.line_starts[line - 1].min(span.start);

        let before_line = self.characters_before(text, line_start);
        let column = self.characters_before(text, span.start) - before_line + 1;
        let end_column = self.characters_before(text, span.end) - before_line + 1;
        Place {
            line: line as u32,
            column,
            end_column: end_column.max(column + 1),
        }
    }

    fn characters_before(&self, text: &[u8], offset: usize) -> u32 {
        let block = offset / BLOCK_BYTES;
        let within_block = &text[block * BLOCK_BYTES..offset];
        self.characters_before_block[block] + count_characters(within_block)
    }
}

fn line_starts(text: &[u8]) -> Vec<usize> {
    let first_start = if text.starts_with(BYTE_ORDER_MARK) {
        BYTE_ORDER_MARK.len()
    } else {
        0
    };
    let mut starts = vec![first_start];
    for offset in memchr::memchr2_iter(b'\n', b'\r', text) {
        // A CRLF ends one line, at its LF.
        if !text[offset..].starts_with(b"\r\n") {
            starts.push(offset + 1);
        }
    }
    starts
}

fn characters_before_blocks(text: &[u8]) -> Vec<u32> {
    let mut total = 0;
    let mut counts = vec![total];
    for block in text.chunks(BLOCK_BYTES) {
        total += count_characters(block);
        counts.push(total);
    }
    counts
}

/// In UTF-8, every byte starts a character except those of the form `10xxxxxx`.
fn count_characters(bytes: &[u8]) -> u32 {
    let first_bytes = bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80);
    first_bytes.count() as u32
}

/// The line ending of the text's first line, so that added lines can match it.
pub(crate) fn line_ending(text: &[u8]) -> &'static str {
    let Some(offset) = memchr::memchr2(b'\n', b'\r', text) else {
        return "\n";
    };
    match text[offset..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        _ => "\n",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_after_any_kind_of_line_ending() {
        let text = format!("\u{FEFF}a\r\nb\r{}x\n", "é".repeat(100));
        let index = LineIndex::new(text.as_bytes());
        let offset = text.find('x').unwrap();
        let expected = Place {
            line: 3,
            column: 101,
            end_column: 102,
        };
        assert_eq!(index.place(text.as_bytes(), offset..offset + 1), expected);
        assert_eq!(&text[index.line_span(1)], "a\r\n");
        assert_eq!(&text[index.line_span(2)], "b\r");
        assert_eq!(index.place(text.as_bytes(), 0..0).column, 1);
    }
}
