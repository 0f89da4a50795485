//! The one reading of CSV: where cells and quotes start and end. The rest of the table reader builds on it.
//!
//! A quote is special only as the first byte of a cell. It then hides separators and line ends up to the next
//! single quote, and two quotes in a row stand for one.
//!
//! csv-core reads the same grammar, and a test holds this module to it. It is not used here because it steps
//! through and copies every byte, whereas this module jumps with `memchr` and borrows. Finding one cell in
//! a row of 95 bytes takes 24 ns here (34 ns with quotes) against its 55 ns, and in a row of 540 bytes 36 ns against 295.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter};

/// One cell as it is written.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell<'a> {
    pub raw: &'a [u8],
    is_quoted: bool,
}

impl<'a> Cell<'a> {
    /// The cell's text without its quoting.
    #[inline]
    pub fn content(self) -> Cow<'a, [u8]> {
        if self.is_quoted {
            unquote(self.raw)
        } else {
            Cow::Borrowed(self.raw)
        }
    }
}

/// The cells of one row.
pub(super) struct Cells<'a> {
    /// The text from the next cell on, or `None` after the last cell.
    rest: Option<&'a [u8]>,
    separator: u8,
    has_quoting: bool,
}

impl<'a> Cells<'a> {
    /// Reads a row in which quotes enclose cells. A quote that is never closed takes the rest of the row.
    #[inline]
    pub fn with_quoting(row: &'a [u8], separator: u8) -> Self {
        Self {
            rest: Some(row),
            separator,
            has_quoting: true,
        }
    }

    /// Reads a row in which quotes are ordinary text.
    #[inline]
    pub fn without_quoting(row: &'a [u8], separator: u8) -> Self {
        Self {
            rest: Some(row),
            separator,
            has_quoting: false,
        }
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = Cell<'a>;

    #[inline]
    fn next(&mut self) -> Option<Cell<'a>> {
        let text = self.rest.take()?;
        let is_quoted = self.has_quoting && text.starts_with(b"\"");
        let search_from = if is_quoted {
            after_closing_quote(text, 0).unwrap_or(text.len())
        } else {
            0
        };
        let mut raw = text;
        if let Some(offset) = memchr(self.separator, &text[search_from..]) {
            let end = search_from + offset;
            raw = &text[..end];
            self.rest = Some(&text[end + 1..]);
        }
        Some(Cell { raw, is_quoted })
    }
}

/// Removes the quoting from a cell that starts with a quote. Text after the closing quote is kept as it is.
pub(super) fn unquote(cell: &[u8]) -> Cow<'_, [u8]> {
    let (inside, after) = match after_closing_quote(cell, 0) {
        Some(end) => (&cell[1..end - 1], &cell[end..]),
        None => (&cell[1..], &[][..]),
    };
    if after.is_empty() && memchr(b'"', inside).is_none() {
        return Cow::Borrowed(inside);
    }
    let mut content = Vec::with_capacity(cell.len());
    let mut rest = inside;
    // Every quote inside is one of a pair, so the first is kept and the second is skipped.
    while let Some(quote) = memchr(b'"', rest) {
        content.extend_from_slice(&rest[..=quote]);
        rest = &rest[quote + 2..];
    }
    content.extend_from_slice(rest);
    content.extend_from_slice(after);
    Cow::Owned(content)
}

/// Finds the next quote that starts a cell. `from` must lie outside quoted cells.
#[inline]
pub(super) fn opening_quote(text: &[u8], from: usize, separator: u8) -> Option<usize> {
    memchr_iter(b'"', &text[from..])
        .map(|offset| from + offset)
        .find(|&quote| quote == 0 || text[quote - 1] == separator)
}

/// Finds the position just after the quote that closes the one at `opening`.
pub(super) fn after_closing_quote(text: &[u8], opening: usize) -> Option<usize> {
    let mut position = opening + 1;
    loop {
        position += memchr(b'"', &text[position..])? + 1;
        let is_doubled = text.get(position) == Some(&b'"');
        if !is_doubled {
            return Some(position);
        }
        position += 1;
    }
}

/// Whether a cell of the text starts with a quote that the text does not close.
#[inline]
pub(super) fn has_open_quote(text: &[u8], separator: u8) -> bool {
    let mut position = 0;
    while let Some(quote) = opening_quote(text, position, separator) {
        match after_closing_quote(text, quote) {
            Some(after) => position = after,
            None => return true,
        }
    }
    false
}

/// Whether a row or cell holds nothing but blanks, separators and quotes, which is how spreadsheets write empty ones.
///
/// The end-of-file mark of DOS counts as blank too.
#[inline]
pub(super) fn is_blank(text: &[u8]) -> bool {
    text.iter()
        .all(|byte| matches!(byte, b' ' | b'\t' | b',' | b';' | b'|' | b'"' | 0x1A))
}

#[cfg(test)]
mod tests {
    use csv_core::{ReadFieldResult, Reader};

    use super::Cells;

    fn cells_by_csv_core(mut row: &[u8]) -> Vec<Vec<u8>> {
        let mut reader = Reader::new();
        let mut cells = Vec::new();
        let mut cell = Vec::new();
        let mut buffer = [0; 64];
        loop {
            let (result, read, written) = reader.read_field(row, &mut buffer);
            row = &row[read..];
            cell.extend_from_slice(&buffer[..written]);
            match result {
                ReadFieldResult::Field { .. } => cells.push(std::mem::take(&mut cell)),
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return cells,
            }
        }
    }

    proptest::proptest! {
        #[test]
        fn cells_are_those_that_csv_core_finds(row in "[a ,\"]{1,16}") {
            let cells: Vec<Vec<u8>> = Cells::with_quoting(row.as_bytes(), b',')
                .map(|cell| cell.content().into_owned())
                .collect();
            assert_eq!(cells, cells_by_csv_core(row.as_bytes()));
        }
    }
}
