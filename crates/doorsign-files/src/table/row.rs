//! One row of a table, and its cells.

use std::borrow::Cow;

use super::csv::{Cell, Cells, has_open_quote, is_blank, unquote};
use super::error::RowError;
use super::json;
use super::layout::{Form, Layout, Quoting};

/// One row. Its cells are found only when they are asked for.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// Its bytes, line end included.
    pub raw: &'a [u8],
    /// The number of its first line, counted from 1.
    pub line: u64,
    text_end: usize,
    layout: &'a Layout,
}

impl<'a> Row<'a> {
    #[inline]
    pub(super) fn new(raw: &'a [u8], text_end: usize, line: u64, layout: &'a Layout) -> Self {
        Self {
            raw,
            line,
            text_end,
            layout,
        }
    }

    /// Its bytes without the line end.
    #[inline]
    pub fn text(&self) -> &'a [u8] {
        &self.raw[..self.text_end]
    }

    /// Its line end, which the last row of a file may lack.
    pub fn line_end(&self) -> &'a [u8] {
        &self.raw[self.text_end..]
    }

    /// Whether it is neither empty nor a comment. CSV has no comments.
    #[inline]
    pub(super) fn holds_data(&self) -> bool {
        let text = self.text();
        let is_comment = match self.layout.form {
            Form::Separated(_) => false,
            Form::Lines | Form::Json => text.trim_ascii_start().starts_with(b"#"),
        };
        !is_comment && !is_blank(text)
    }

    /// The cell of the column by which the table was opened.
    #[inline]
    pub fn key(&self) -> Result<Cow<'a, str>, RowError> {
        self.cell(self.layout.key)
    }

    /// The cell of a column that the table may lack. An empty cell is `None` too.
    pub fn optional(&self, column: Option<usize>) -> Result<Option<Cow<'a, str>>, RowError> {
        let Some(column) = column else {
            return Ok(None);
        };
        let cell = self.cell(column)?;
        Ok((!cell.is_empty()).then_some(cell))
    }

    /// A cell, without its quotes and the white space around it. It is empty if the row ends before that column.
    pub fn cell(&self, column: usize) -> Result<Cow<'a, str>, RowError> {
        let bytes = match self.layout.form {
            Form::Json => {
                let name = &self.layout.columns[column];
                return json::field(self.text(), name).map_err(RowError::NotJsonObject);
            }
            Form::Lines => list_value(self.text())?,
            Form::Separated(separator) => self.csv_cell(separator, column)?.content(),
        };
        Ok(match bytes {
            Cow::Borrowed(bytes) => Cow::Borrowed(trim_cell(str::from_utf8(bytes)?)),
            Cow::Owned(bytes) => Cow::Owned(trim_cell(str::from_utf8(&bytes)?).to_owned()),
        })
    }

    /// How many cells it has. A row that is not CSV counts as one cell.
    pub fn width(&self) -> usize {
        let Form::Separated(separator) = self.layout.form else {
            return 1;
        };
        let cells = self
            .cells(separator)
            .unwrap_or_else(|_| Cells::with_quoting(self.text(), separator));
        cells.count()
    }

    /// Whether it is a JSON object with a field of this name.
    pub fn has_field(&self, name: &str) -> bool {
        // A search for the name spares parsing nearly every row.
        if memchr::memmem::find(self.raw, name.as_bytes()).is_none() {
            return false;
        }
        let names = json::field_names(self.text()).unwrap_or_default();
        names.iter().any(|field| field == name)
    }

    /// Decides what the quotes in this row mean, and splits it accordingly.
    #[inline]
    fn cells(&self, separator: u8) -> Result<Cells<'a>, RowError> {
        let text = self.text();
        match self.layout.quoting {
            Quoting::None => Ok(Cells::without_quoting(text, separator)),
            _ if !has_open_quote(text, separator) => Ok(Cells::with_quoting(text, separator)),
            // Tab-separated files are often written with no quoting, so a quote that is left open is text there.
            Quoting::Detect if separator == b'\t' => Ok(Cells::without_quoting(text, separator)),
            Quoting::Detect | Quoting::Csv => Err(RowError::UnclosedQuote),
        }
    }

    /// The whole row is read, because a surplus cell means that a separator in some cell has shifted the columns.
    fn csv_cell(&self, separator: u8, column: usize) -> Result<Cell<'a>, RowError> {
        let columns = self.layout.columns.len();
        let mut wanted = Cell::default();
        for (position, cell) in self.cells(separator)?.enumerate() {
            if position >= columns && !is_blank(cell.raw) {
                return Err(RowError::TooManyCells { columns });
            }
            if position == column {
                wanted = cell;
            }
        }
        Ok(wanted)
    }
}

/// The value on a line of a plain list. A spreadsheet that saves one column puts quotes around values with commas.
#[inline]
fn list_value(line: &[u8]) -> Result<Cow<'_, [u8]>, RowError> {
    match line.trim_ascii() {
        quoted @ [b'"', .., b'"'] => Ok(unquote(quoted)),
        line => Ok(Cow::Borrowed(without_comment(line)?)),
    }
}

/// A line of a plain list may end in a comment, but it holds one URL only.
#[inline]
fn without_comment(line: &[u8]) -> Result<&[u8], RowError> {
    for space in memchr::memchr_iter(b' ', line) {
        let rest = &line[space + 1..];
        if rest.starts_with(b"#") {
            return Ok(&line[..space]);
        }
        if rest.starts_with(b"http://") || rest.starts_with(b"https://") {
            return Err(RowError::SeveralUrls);
        }
    }
    Ok(line)
}

/// Drops white space, and the quotes that CSV takes for text: those that follow a space, and curly ones.
#[inline]
fn trim_cell(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix(['"', '“'])
        .and_then(|rest| rest.strip_suffix(['"', '”']))
        .unwrap_or(cell)
}
