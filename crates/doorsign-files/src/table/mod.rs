//! The one reader of lists and tables: plain lines, CSV with any usual separator, and JSON lines.
//!
//! It streams in blocks of whole rows, so that rows can be judged on other threads and copied out byte for byte.

mod json;
mod layout;
mod row;
mod split;
mod write;

use std::io::{self, Read};
use std::path::Path;

pub use layout::{Form, Layout, Quoting, URL_COLUMN};
pub use row::{Block, Row};
pub use write::{push_cell, push_text_cell};

use crate::{Input, display_name, naming, open_text};

const BLOCK_BYTES: usize = 1 << 18;
const MAX_ROW_BYTES: usize = 64 << 20;

/// An open list or table.
pub struct Table {
    source: Source,
    layout: Layout,
    line: u64,
}

struct Source {
    name: String,
    input: Input,
    pending: Vec<u8>,
    ended: bool,
}

impl Source {
    fn error(&self, error: io::Error) -> io::Error {
        naming(Path::new(&self.name), "read")(error)
    }

    /// Takes what is there, so that a slow pipe gets its answers early; but a long row is not scanned over and over.
    fn read_more(&mut self) -> io::Result<()> {
        let held = self.pending.len();
        if held > MAX_ROW_BYTES {
            let cause = "a row is longer than the limit of 64 MiB; it lacks a line end or a closing quote, \
                and if quotes are text in this file, pass --quoting none";
            return Err(self.error(io::Error::other(cause)));
        }
        let read = if held > BLOCK_BYTES {
            self.input
                .by_ref()
                .take(held as u64)
                .read_to_end(&mut self.pending)
        } else {
            self.pending.resize(held + BLOCK_BYTES, 0);
            let read = self.input.read(&mut self.pending[held..]);
            self.pending
                .truncate(held + read.as_ref().map_or(0, |read| *read));
            read
        };
        match read {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            read => self.ended = read.map_err(|error| self.error(error))? == 0,
        }
        Ok(())
    }
}

impl Table {
    /// Opens a list of URLs, or a table with a URL column. `column` names it, if its header is not a usual one.
    pub fn of_urls(path: &Path, column: Option<&str>) -> io::Result<Self> {
        match column {
            Some(name) => Self::with_column(path, &[name]),
            None => Self::new(display_name(path), open_text(path)?, URL_COLUMN, true),
        }
    }

    /// Opens a table whose header has one of these names, the first being preferred.
    pub fn with_column(path: &Path, names: &[&str]) -> io::Result<Self> {
        Self::new(display_name(path), open_text(path)?, names, false)
    }

    /// Opens a file of lines, such as a log, with no look for a header. Read it through [`Block::bytes`].
    pub fn of_lines(path: &Path) -> io::Result<Self> {
        let source = Source {
            name: display_name(path),
            input: open_text(path)?,
            pending: Vec::new(),
            ended: false,
        };
        Ok(Self {
            source,
            layout: Layout::plain(),
            line: 1,
        })
    }

    fn new(
        name: String,
        input: Input,
        names: &[&str],
        header_is_optional: bool,
    ) -> io::Result<Self> {
        let mut source = Source {
            name,
            input,
            pending: Vec::new(),
            ended: false,
        };
        let layout = loop {
            source.read_more()?;
            match Layout::detect(&source.pending, source.ended, names, header_is_optional) {
                Some(layout) => {
                    break layout.map_err(|cause| source.error(io::Error::other(cause)))?;
                }
                None => continue,
            }
        };
        source.pending.drain(..layout.preamble.len());
        Ok(Self {
            source,
            line: 1 + split::count_lines(&layout.preamble),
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
        &self.source.name
    }

    /// Its form and columns.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The next run of whole rows.
    pub fn next_block(&mut self) -> io::Result<Option<Block>> {
        loop {
            let whole = split::whole_rows(&self.source.pending, &self.layout, self.source.ended);
            let whole = whole.map_err(|split::AmbiguousQuotes| self.ambiguous_quotes())?;
            if whole > 0 {
                let rest = self.source.pending.split_off(whole);
                let block = Block {
                    bytes: std::mem::replace(&mut self.source.pending, rest),
                    first_line: self.line,
                };
                self.line += split::count_lines(&block.bytes);
                return Ok(Some(block));
            }
            if self.source.ended {
                return Ok(None);
            }
            self.source.read_more()?;
        }
    }

    fn ambiguous_quotes(&self) -> io::Error {
        self.source.error(io::Error::other(format!(
            "line {} opens a quote that closes on a later line, and the lines between look like rows of their own; \
            pass --quoting none if quotes are text in this file, or --quoting csv if they enclose cells",
            self.line
        )))
    }

    /// Visits every row, stopping at the first error.
    pub fn for_each_row<E: From<io::Error>>(
        &mut self,
        mut visit: impl FnMut(Row) -> Result<(), E>,
    ) -> Result<(), E> {
        while let Some(block) = self.next_block()? {
            block.rows(&self.layout).try_for_each(&mut visit)?;
        }
        Ok(())
    }
}
