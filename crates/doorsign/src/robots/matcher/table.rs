//! Packs the patterns, verdicts and line numbers of a set of rules into one allocation.
//!
//! A crawler keeps the rules of very many sites, so the layout is tight:
//!
//! ```text
//! | pattern 0 | pattern 1 | ... | zero row | row 0 | row 1 | ... | padding |
//! ```
//!
//! A row says where its pattern ends, and the row before says where it starts. The zero row does
//! that for the first rule. From its lowest bit up, a row holds:
//!
//! | Bits                 | Field |
//! |----------------------|-------|
//! | 0–1                  | the pattern's [`Shape`] |
//! | 2                    | set for Allow |
//! | 3 up to `line_shift` | the end of the pattern |
//! | `line_shift` and up  | the line number |
//!
//! The last two fields are only as wide as this file needs, so a row is usually three or four bytes.
//! With `Disallow: /ab` on line 2 and `Allow: /c$` on line 3, the patterns take six bytes. The ends
//! then need three bits and the lines two, so each row is a single byte:
//!
//! ```text
//!          line  end  allow  shape
//! row 0    10    011  0      00
//! row 1    11    110  1      10
//! ```
//!
//! A row is read by loading a whole word and masking off what follows it. The padding makes that
//! safe for the last row, and lets a whole [`Head`] be loaded at the start of any pattern.

use crate::robots::head::{Head, WORD_BYTES, word_at};
use crate::robots::shape::Shape;

const ALLOW_BIT: u8 = 0b100;
/// The end of the pattern stands above the shape and the allow bit.
const END_SHIFT: u32 = 3;

/// A rule's row before the width of its fields is known.
#[derive(Clone, Copy)]
pub(super) struct UnpackedRow {
    /// The shape, the allow bit and the pattern's end, already in their final places.
    low_fields: u32,
    line: u32,
}

impl UnpackedRow {
    #[inline(always)]
    pub fn new(pattern_end: usize, shape: Shape, allows: bool, line: u32) -> Self {
        let allow_bit = if allows { ALLOW_BIT } else { 0 };
        let flags = u32::from(shape.bits() | allow_bit);
        Self {
            low_fields: (pattern_end as u32) << END_SHIFT | flags,
            line,
        }
    }
}

/// One rule, as read back from a [`RuleTable`].
#[derive(Clone, Copy)]
pub(in crate::robots) struct StoredRule<'a> {
    /// The pattern in comparable form, with its `*` and `$`.
    pub pattern: &'a [u8],
    pub head: Head,
    pub shape: Shape,
    pub allows: bool,
    pub line: u32,
}

/// The sizes that it takes to read the packed bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TableLayout {
    /// Where the patterns end and the zero row starts.
    rows_start: u32,
    rule_count: u32,
    row_bytes: u8,
    line_shift: u8,
}

/// Appends the rows to the patterns, reusing their allocation.
#[inline]
pub(super) fn pack(patterns: Vec<u8>, rows: &[UnpackedRow]) -> (Box<[u8]>, TableLayout) {
    // Ends and lines only grow, so the last row has the widest of each.
    let Some(widest) = rows.last() else {
        return Default::default();
    };
    let line_shift = significant_bits(widest.low_fields);
    let row_bits = line_shift + significant_bits(widest.line);
    let row_bytes = row_bits.div_ceil(8) as usize;

    let mut bytes = patterns;
    let rows_start = bytes.len();
    let last_row_offset = rows.len() * row_bytes;
    let rows_and_padding = (last_row_offset + WORD_BYTES).max(Head::BYTES);
    bytes.resize(rows_start + rows_and_padding, 0);
    for (position, row) in rows.iter().enumerate() {
        let packed = u64::from(row.line) << line_shift | u64::from(row.low_fields);
        let start = rows_start + (position + 1) * row_bytes;
        // A whole word is written. Its upper bytes are zero, and the next row overwrites them.
        bytes[start..][..WORD_BYTES].copy_from_slice(&packed.to_le_bytes());
    }
    let layout = TableLayout {
        rows_start: rows_start as u32,
        rule_count: rows.len() as u32,
        row_bytes: row_bytes as u8,
        line_shift: line_shift as u8,
    };
    (bytes.into(), layout)
}

/// Reads the rules that [`pack`] has packed. They are in the file's order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct RuleTable<'a> {
    pub bytes: &'a [u8],
    pub layout: &'a TableLayout,
}

impl<'a> RuleTable<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.layout.rule_count as usize
    }

    #[inline(always)]
    pub fn get(self, position: usize) -> StoredRule<'a> {
        let row_bytes = usize::from(self.layout.row_bytes);
        let previous_row_start = self.layout.rows_start as usize + position * row_bytes;
        let pattern_start = self.pattern_end_in(word_at(self.bytes, previous_row_start));
        let row = word_at(self.bytes, previous_row_start + row_bytes);
        let row_mask = u64::MAX >> (64 - 8 * row_bytes);
        StoredRule {
            pattern: &self.bytes[pattern_start..self.pattern_end_in(row)],
            head: Head::load(&self.bytes[pattern_start..]),
            shape: Shape::from_bits(row as u8),
            allows: row as u8 & ALLOW_BIT != 0,
            line: ((row & row_mask) >> self.layout.line_shift) as u32,
        }
    }

    /// The start of each pattern, in order. This costs less than [`Self::get`] for each.
    #[inline(always)]
    pub fn previews(self) -> impl Iterator<Item = PatternPreview> {
        let mut row_start = self.layout.rows_start as usize;
        let mut pattern_start = 0;
        (0..self.len()).map(move |position| {
            row_start += usize::from(self.layout.row_bytes);
            let first_word = word_at(self.bytes, pattern_start);
            let pattern_end = self.pattern_end_in(word_at(self.bytes, row_start));
            let length = pattern_end - pattern_start;
            pattern_start = pattern_end;
            PatternPreview {
                position,
                first_word,
                length,
            }
        })
    }

    #[inline(always)]
    fn pattern_end_in(self, row: u64) -> usize {
        let below_line = (1 << self.layout.line_shift) - 1;
        ((row & below_line) >> END_SHIFT) as usize
    }
}

/// Enough of a rule to dismiss it for most URLs.
#[derive(Clone, Copy)]
pub(super) struct PatternPreview {
    pub position: usize,
    /// The pattern's first eight bytes. Those past the end of a shorter pattern are arbitrary.
    pub first_word: u64,
    pub length: usize,
}

/// How many bits it takes to write a number that is not zero.
fn significant_bits(number: u32) -> u32 {
    number.ilog2() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_of_the_documented_example() {
        let rows = [
            UnpackedRow::new(3, Shape::default(), false, 2),
            UnpackedRow::new(6, Shape::from_bits(0b10), true, 3),
        ];
        let (bytes, layout) = pack(b"/ab/c$".to_vec(), &rows);
        let table = RuleTable {
            bytes: &bytes,
            layout: &layout,
        };
        assert_eq!(table.bytes[6..9], [0, 0b1001_1000, 0b1111_0110]);

        let second = table.get(1);
        assert_eq!(second.pattern, b"/c$");
        assert_eq!(second.line, 3);
        assert!(second.allows && second.shape.is_exact());
    }
}
