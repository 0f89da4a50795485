//! Narrows a rule set to the few rules that could match a URL.
//!
//! Each rule has a 64-bit [`signature`], and can match only if the URL's signature has all of its
//! bits. The index *filters* the rules by that test, eight at a time. That is faster than trying
//! them in turn, because the processor would have to guess the outcome of each try.
//!
//! Filtering still takes time for every rule, so a large set puts its prefix patterns into a
//! [`trie`] instead. Its other patterns, and prefixes too short for the trie, are still filtered.
//!
//! Everything lies in one array of `u32`. The filtered rules have one row each, stored as three
//! columns, so that one SIMD load fetches the same half of eight signatures:
//!
//! ```text
//! | low halves of signatures | high halves | positions of the rules | trie, or padding |
//! ```
//!
//! Prefix patterns and general patterns have different kinds of signature, so in each column the
//! prefix patterns come first. For the rules `/a`, `/*.pdf` and `/b$`, the positions are 0, 2, 1.

use std::ops::Range;

use wide::u32x8;

use super::table::RuleTable;
use super::{signature, trie};
use crate::robots::subject::Subject;

/// A set with more rules than this gets a trie.
const MAX_RULES_WITHOUT_TRIE: usize = 128;
/// One SIMD comparison tests this many rows.
const LANES: usize = 8;
/// The outcomes of this many rows are collected in one mask before any of them is visited.
const BATCH_ROWS: usize = u64::BITS as usize;
const COLUMNS: usize = 3;

/// How a candidate has to be compared with the URL.
#[derive(Clone, Copy)]
pub(super) enum PatternKind {
    /// It is a [prefix pattern](crate::robots::shape::Shape::prefix), so its head nearly settles it.
    Prefix,
    /// It may be any pattern.
    General,
}

/// The module's documentation gives the layout.
#[derive(Debug)]
pub(super) struct Index {
    cells: Box<[u32]>,
    /// How many of the rows are prefix patterns.
    prefix_rows: u32,
    /// The length of each column.
    rows: u32,
}

/// A filtered rule, while the index is being built.
struct FilterRow {
    signature: u64,
    position: usize,
}

impl Index {
    /// A rule takes at most three cells in the columns and two in the trie. The rest is for padding.
    pub const MAX_BYTES_PER_RULE: usize = 24;

    #[inline(never)]
    pub fn new(rules: RuleTable) -> Self {
        let has_trie = rules.len() > MAX_RULES_WITHOUT_TRIE;
        let mut trie_cells = if has_trie {
            trie::new(rules.len())
        } else {
            Vec::new()
        };
        let mut rows = Vec::with_capacity(rules.len().min(MAX_RULES_WITHOUT_TRIE));
        let mut prefix_rows = 0;
        for position in 0..rules.len() {
            let rule = rules.get(position);
            match rule.shape.prefix(rule.pattern) {
                Some(prefix) if has_trie && prefix.len() >= trie::LEVEL_BYTES => {
                    trie::insert(&mut trie_cells, prefix, position);
                }
                Some(prefix) => {
                    let signature = signature::of_prefix(rule.head, prefix.len());
                    rows.push(FilterRow {
                        signature,
                        position,
                    });
                    // The new row trades places with the first general one, if there is any.
                    let new_row = rows.len() - 1;
                    rows.swap(prefix_rows, new_row);
                    prefix_rows += 1;
                }
                None => {
                    let signature = signature::of_pairs(rule.shape.without_anchor(rule.pattern));
                    rows.push(FilterRow {
                        signature,
                        position,
                    });
                }
            }
        }
        Self {
            cells: lay_out(&rows, trie_cells),
            prefix_rows: prefix_rows as u32,
            rows: rows.len() as u32,
        }
    }

    /// Visits the position of every rule that matches, and of a few that do not.
    ///
    /// The closures are inlined so that each of the three loops is compiled for one kind of pattern.
    #[inline(always)]
    pub fn visit_candidates(&self, subject: Subject, mut visit: impl FnMut(usize, PatternKind)) {
        let prefix_rows = self.prefix_rows as usize;
        let rows = self.rows as usize;
        if let Some(trie_cells) = self.trie_cells() {
            trie::visit_candidates(
                trie_cells,
                subject.text,
                #[inline(always)]
                |position| visit(position, PatternKind::Prefix),
            );
        }
        self.filter(
            0..prefix_rows,
            signature::of_subject_prefix(subject),
            #[inline(always)]
            |position| visit(position, PatternKind::Prefix),
        );
        // The signature of pairs reads the whole URL, so it is computed only if a rule needs it.
        if prefix_rows < rows {
            self.filter(
                prefix_rows..rows,
                signature::of_subject_pairs(subject),
                #[inline(always)]
                |position| visit(position, PatternKind::General),
            );
        }
    }

    #[inline(always)]
    fn trie_cells(&self) -> Option<&[u32]> {
        // Padding never exceeds `LANES` cells, and a trie is far larger than that.
        let columns_end = COLUMNS * self.rows as usize;
        if self.cells.len() > columns_end + LANES {
            Some(&self.cells[columns_end..])
        } else {
            None
        }
    }

    /// Visits the rules of those rows whose signature has no bit that the subject's lacks.
    #[inline(always)]
    fn filter(&self, rows: Range<usize>, subject_signature: u64, mut visit: impl FnMut(usize)) {
        let absent_low = u32x8::splat(!low_half(subject_signature));
        let absent_high = u32x8::splat(!high_half(subject_signature));
        let high_column = self.rows as usize;
        let position_column = 2 * self.rows as usize;

        let mut batch_start = rows.start;
        while batch_start < rows.end {
            let batch_length = (rows.end - batch_start).min(BATCH_ROWS);
            // Bit `n` is set if row `batch_start + n` passes.
            let mut passed = 0;
            let mut offset = 0;
            while offset < batch_length {
                let missing_low = self.lanes_at(batch_start + offset) & absent_low;
                let missing_high = self.lanes_at(high_column + batch_start + offset) & absent_high;
                let misses_nothing = (missing_low | missing_high).simd_eq(u32x8::ZERO);
                passed |= u64::from(misses_nothing.to_bitmask()) << offset;
                offset += LANES;
            }
            // The last load may have reached past the batch, into cells that mean something else.
            passed &= u64::MAX >> (BATCH_ROWS - batch_length);

            while passed != 0 {
                let row = batch_start + passed.trailing_zeros() as usize;
                visit(self.cells[position_column + row] as usize);
                // This clears the lowest set bit.
                passed &= passed - 1;
            }
            batch_start += batch_length;
        }
    }

    #[inline(always)]
    fn lanes_at(&self, start: usize) -> u32x8 {
        u32x8::from(&self.cells[start..start + LANES])
    }
}

fn lay_out(rows: &[FilterRow], trie_cells: Vec<u32>) -> Box<[u32]> {
    // A load of all lanes must be possible from the last high half on.
    let min_length = 2 * rows.len() + LANES;
    let length = (COLUMNS * rows.len() + trie_cells.len()).max(min_length);
    let mut cells = Vec::with_capacity(length);
    cells.extend(rows.iter().map(|row| low_half(row.signature)));
    cells.extend(rows.iter().map(|row| high_half(row.signature)));
    cells.extend(rows.iter().map(|row| row.position as u32));
    cells.extend(trie_cells);
    cells.resize(length, 0);
    cells.into()
}

#[inline(always)]
fn low_half(signature: u64) -> u32 {
    signature as u32
}

#[inline(always)]
fn high_half(signature: u64) -> u32 {
    (signature >> 32) as u32
}
