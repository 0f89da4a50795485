//! The rows of a table, and their cells.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::json;
use super::layout::{Form, Layout, Quoting};
use super::split::{count_lines, first_row, has_open_quote};

pub(super) fn cells(text: &[u8], separator: u8) -> Vec<Vec<u8>> {
    thread_local! {
        /// Building a reader costs as much as reading a hundred rows.
        static READERS: RefCell<HashMap<u8, Reader>> = RefCell::default();
    }
    READERS.with_borrow_mut(|readers| {
        read_cells(
            text,
            readers
                .entry(separator)
                .or_insert_with(|| ReaderBuilder::new().delimiter(separator).build()),
        )
    })
}

fn read_cells(text: &[u8], reader: &mut Reader) -> Vec<Vec<u8>> {
    reader.reset();
    let (mut cells, mut buffer, mut rest, mut filled) =
        (Vec::new(), vec![0; text.len() + 1], text, 0);
    loop {
        let (result, read, written) = reader.read_field(rest, &mut buffer[filled..]);
        (rest, filled) = (&rest[read..], filled + written);
        match result {
            ReadFieldResult::Field { .. } => {
                cells.push(buffer[..std::mem::take(&mut filled)].to_vec())
            }
            ReadFieldResult::InputEmpty => {}
            ReadFieldResult::End | ReadFieldResult::OutputFull => return cells,
        }
    }
}

/// Whole rows of a table.
#[derive(Debug)]
pub struct Block {
    pub(super) bytes: Vec<u8>,
    pub(super) first_line: u64,
}

impl Block {
    /// Its rows as the file has them, in UTF-8 if it was UTF-16.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The number of its first line.
    pub fn first_line(&self) -> u64 {
        self.first_line
    }

    /// Its rows, but for empty ones and comments, which CSV does not have.
    pub fn rows<'a>(&'a self, layout: &'a Layout) -> impl Iterator<Item = Row<'a>> {
        let (mut rest, mut line) = (&self.bytes[..], self.first_line);
        let all = std::iter::from_fn(move || {
            let end = first_row(rest, layout, true)?;
            let quoted = uses_quotes(&rest[..end.text], layout);
            let row = Row {
                raw: &rest[..end.next],
                end: end.text,
                line,
                quoted,
                layout,
            };
            line += if end.has_several_lines {
                count_lines(row.raw)
            } else {
                1
            };
            rest = &rest[end.next..];
            Some(row)
        });
        all.filter(|row| {
            let is_comment = !matches!(layout.form, Form::Separated(_))
                && row.text().trim_ascii_start().starts_with(b"#");
            !is_blank(row.text()) && !is_comment
        })
    }
}

/// Whether a row has quotes that are CSV's, and not just text.
#[inline]
fn uses_quotes(text: &[u8], layout: &Layout) -> bool {
    let Some(separator) = layout.quoted_separator() else {
        return false;
    };
    if memchr::memchr(b'"', text).is_none() {
        return false;
    }
    // Tab-separated files are often written with no quoting, so a quote that is left open is text there.
    let may_be_unquoted = separator == b'\t' && layout.quoting == Quoting::Detect;
    !(may_be_unquoted && has_open_quote(text, separator))
}

/// A line of a plain list may end in a comment, but holds one URL only.
#[inline]
fn without_comment(line: &[u8]) -> Result<&[u8], String> {
    for blank in memchr::memchr_iter(b' ', line) {
        match &line[blank + 1..] {
            [b'#', ..] => return Ok(&line[..blank]),
            rest if rest.starts_with(b"http://") || rest.starts_with(b"https://") => {
                return Err(
                    "the line holds more than one URL, or other words first; give each URL a line"
                        .to_owned(),
                );
            }
            _ => {}
        }
    }
    Ok(line)
}

/// People type quotes after a blank, where CSV takes them as text, and word processors curl them.
#[inline]
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix(['"', '“'])
        .and_then(|rest| rest.strip_suffix(['"', '”']))
        .unwrap_or(cell)
}

/// Spreadsheets write an empty row as its separators.
pub(super) fn is_blank(text: &[u8]) -> bool {
    text.iter().all(|byte| b" \t,;|\"\x1A".contains(byte))
}

/// One row.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// Its bytes, line end included.
    pub raw: &'a [u8],
    /// Its first line, counted from 1.
    pub line: u64,
    end: usize,
    quoted: bool,
    layout: &'a Layout,
}

impl<'a> Row<'a> {
    /// Its bytes without the line end.
    pub fn text(&self) -> &'a [u8] {
        &self.raw[..self.end]
    }

    /// The cell of the column by which the table was opened.
    #[inline]
    pub fn key(&self) -> Result<Cow<'a, str>, String> {
        self.cell(self.layout.key)
    }

    /// How many cells it has, if it is CSV.
    pub fn width(&self) -> usize {
        match self.layout.form {
            Form::Separated(separator) if self.quoted => cells(self.text(), separator).len(),
            Form::Separated(separator) => 1 + memchr::memchr_iter(separator, self.text()).count(),
            Form::Lines | Form::Json => 1,
        }
    }

    /// Whether it is a JSON object with a field of this name.
    pub fn has_field(&self, name: &str) -> bool {
        memchr::memmem::find(self.raw, name.as_bytes()).is_some()
            && json::names(self.text()).is_some_and(|names| names.iter().any(|own| own == name))
    }

    /// A cell of a column that the table may lack. An empty cell is `None` too.
    pub fn optional(&self, column: Option<usize>) -> Result<Option<Cow<'a, str>>, String> {
        Ok(column
            .map(|column| self.cell(column))
            .transpose()?
            .filter(|cell| !cell.is_empty()))
    }

    /// A cell, trimmed. The error says what is wrong with the row.
    pub fn cell(&self, column: usize) -> Result<Cow<'a, str>, String> {
        let text = self.text();
        let bytes = match self.layout.form {
            Form::Json => return json::field(text, &self.layout.columns[column]),
            Form::Lines => match text.trim_ascii() {
                quoted @ [b'"', .., b'"'] => Cow::Owned(cells(quoted, 0).concat()),
                line => Cow::Borrowed(without_comment(line)?),
            },
            Form::Separated(separator) if self.quoted => {
                if has_open_quote(text, separator) {
                    return Err(
                        "a quote is opened and never closed; if quotes are text here, pass --quoting none"
                            .to_owned(),
                    );
                }
                Cow::Owned(self.pick(cells(text, separator).into_iter(), column)?)
            }
            Form::Separated(separator) => {
                Cow::Borrowed(self.pick(text.split(|&byte| byte == separator), column)?)
            }
        };
        let advice = |_| "the text is not UTF-8; save the file as UTF-8".to_owned();
        Ok(match bytes {
            Cow::Borrowed(bytes) => Cow::Borrowed(unquoted(str::from_utf8(bytes).map_err(advice)?)),
            Cow::Owned(bytes) => {
                Cow::Owned(unquoted(str::from_utf8(&bytes).map_err(advice)?).to_owned())
            }
        })
    }

    fn pick<T: AsRef<[u8]> + Default>(
        &self,
        cells: impl Iterator<Item = T>,
        column: usize,
    ) -> Result<T, String> {
        let (mut picked, width) = (T::default(), self.layout.columns.len());
        for (position, cell) in cells.enumerate() {
            if position >= width && !is_blank(cell.as_ref()) {
                return Err(format!(
                    "the row has more than the table's {width} cells; quote a cell that holds the separator"
                ));
            }
            picked = if position == column { cell } else { picked };
        }
        Ok(picked)
    }
}
