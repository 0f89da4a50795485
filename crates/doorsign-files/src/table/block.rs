//! A run of whole rows, which is the unit of work for a thread.

use super::layout::Layout;
use super::row::Row;
use super::split::{count_lines, first_row};

/// Whole rows of a table.
#[derive(Debug)]
pub struct Block {
    bytes: Vec<u8>,
    first_line: u64,
    line_count: u64,
}

impl Block {
    pub(super) fn new(bytes: Vec<u8>, first_line: u64) -> Self {
        Self {
            line_count: count_lines(&bytes),
            bytes,
            first_line,
        }
    }

    /// Its rows as the file has them, but in UTF-8 if the file is UTF-16.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The number of its first line, counted from 1.
    pub fn first_line(&self) -> u64 {
        self.first_line
    }

    /// How many line ends it holds.
    pub fn line_count(&self) -> u64 {
        self.line_count
    }

    /// Its rows, without empty ones and comments.
    pub fn rows<'a>(&'a self, layout: &'a Layout) -> impl Iterator<Item = Row<'a>> {
        BlockRows {
            rest: &self.bytes,
            line: self.first_line,
            layout,
        }
    }
}

struct BlockRows<'a> {
    rest: &'a [u8],
    /// The number of the line on which `rest` starts.
    line: u64,
    layout: &'a Layout,
}

impl<'a> Iterator for BlockRows<'a> {
    type Item = Row<'a>;

    #[inline]
    fn next(&mut self) -> Option<Row<'a>> {
        loop {
            let end = first_row(self.rest, self.layout, true)?;
            let (raw, rest) = self.rest.split_at(end.next_row);
            let row = Row::new(raw, end.text_end, self.line, self.layout);
            self.rest = rest;
            if end.has_several_lines {
                self.line += count_lines(raw);
            } else {
                self.line += 1;
            }
            if row.holds_data() {
                return Some(row);
            }
        }
    }
}
