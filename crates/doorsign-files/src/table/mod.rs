//! The one reader of lists and tables: plain lines, CSV with any usual separator, and JSON lines.
//!
//! A [`Table`] first works out its [`Layout`] from the start of the file. It then streams [`Block`]s of whole
//! [`Row`]s, so that rows can be judged on other threads and copied out byte for byte.

mod block;
mod buffer;
mod csv;
mod detect;
mod error;
mod json;
mod layout;
mod row;
mod split;
mod stray_quotes;
mod write;

use std::io;
use std::path::Path;

pub use block::Block;
pub use error::{RowError, TableError};
pub use layout::{Form, Layout, Quoting, URL_COLUMN};
pub use row::Row;
pub use write::{push_cell, push_text_cell};

use buffer::InputBuffer;
use detect::{KeyColumn, detect_layout};
use split::{AmbiguousQuotes, count_lines, whole_rows_length};

/// An open list or table.
pub struct Table {
    input: InputBuffer,
    layout: Layout,
    /// The number of the line on which the next block starts.
    next_line: u64,
}

impl Table {
    /// Opens a list of URLs, or a table with a URL column. `column` names it, if its header is not a usual one.
    pub fn of_urls(path: &Path, column: Option<&str>) -> io::Result<Self> {
        match column {
            Some(name) => Self::with_column(path, &[name]),
            None => Self::open(path, KeyColumn::Urls),
        }
    }

    /// Opens a table whose header has one of these names. Earlier names are preferred.
    pub fn with_column(path: &Path, names: &[&str]) -> io::Result<Self> {
        Self::open(path, KeyColumn::Named(names))
    }

    /// Opens a file of lines, such as a log, without looking for a header. Read it through [`Block::bytes`].
    pub fn of_lines(path: &Path) -> io::Result<Self> {
        Ok(Self {
            input: InputBuffer::open(path)?,
            layout: Layout::plain_list(),
            next_line: 1,
        })
    }

    fn open(path: &Path, key: KeyColumn) -> io::Result<Self> {
        let mut input = InputBuffer::open(path)?;
        let layout = loop {
            input.read_more()?;
            match detect_layout(&input.pending, input.is_complete, key) {
                Ok(Some(layout)) => break layout,
                Ok(None) => continue,
                Err(error) => return Err(input.error(error)),
            }
        };
        tracing::debug!(?path, form = ?layout.form, key = ?layout.key_name(), "found a table's layout");
        input.pending.drain(..layout.preamble.len());
        Ok(Self {
            input,
            next_line: 1 + count_lines(&layout.preamble),
            layout,
        })
    }

    /// Says what quotes mean in the rows, in place of [`Quoting::Detect`].
    #[must_use]
    pub fn with_quoting(mut self, quoting: Quoting) -> Self {
        self.layout.quoting = quoting;
        self
    }

    /// The file's name, for messages.
    pub fn name(&self) -> &str {
        &self.input.name
    }

    /// Its form and columns.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Reads the next run of whole rows. `None` means that the table has ended.
    pub fn next_block(&mut self) -> io::Result<Option<Block>> {
        loop {
            match whole_rows_length(&self.input.pending, &self.layout, self.input.is_complete) {
                Ok(0) if self.input.is_complete => return Ok(None),
                Ok(0) => self.input.read_more()?,
                Ok(length) => {
                    let block = Block::new(self.input.take(length), self.next_line);
                    self.next_line += block.line_count();
                    return Ok(Some(block));
                }
                Err(AmbiguousQuotes) => {
                    let line = self.next_line;
                    return Err(self.input.error(TableError::AmbiguousQuotes { line }));
                }
            }
        }
    }

    /// Yields the remaining blocks. An error is the last item.
    pub fn into_blocks(mut self) -> impl Iterator<Item = io::Result<Block>> {
        let mut has_failed = false;
        std::iter::from_fn(move || {
            if has_failed {
                return None;
            }
            let block = self.next_block();
            has_failed = block.is_err();
            block.transpose()
        })
    }

    /// Visits every row, and stops at the first error.
    pub fn for_each_row<E: From<io::Error>>(
        &mut self,
        mut visit: impl FnMut(Row) -> Result<(), E>,
    ) -> Result<(), E> {
        while let Some(block) = self.next_block()? {
            for row in block.rows(&self.layout) {
                visit(row)?;
            }
        }
        Ok(())
    }
}
