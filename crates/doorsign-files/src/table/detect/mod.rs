//! Works out a table's form, header and key column from its first rows.
//!
//! These are tried in order: JSON lines, a header with a known name, a column whose cells are URLs, and a plain list.

mod by_content;
mod by_header;
mod json_lines;
mod sample;

use super::csv::Cells;
use super::error::TableError;
use super::layout::{Layout, URL_COLUMN, starts_like_url};
use sample::{MAX_SAMPLE_ROWS, SampleRow, sample_rows};

/// The separators that are tried. Where two fit equally well, the later one wins.
const SEPARATORS: [u8; 4] = [b'|', b';', b',', b'\t'];

/// The column by which a table is opened.
#[derive(Clone, Copy)]
pub(super) enum KeyColumn<'a> {
    /// It is whichever column holds URLs. The table needs no header.
    Urls,
    /// It has one of these names in the header.
    Named(&'a [&'a str]),
}

impl<'a> KeyColumn<'a> {
    /// The headers to look for, best first.
    fn names(self) -> &'a [&'a str] {
        match self {
            Self::Urls => URL_COLUMN,
            Self::Named(names) => names,
        }
    }
}

/// Finds the layout of a file that starts with `bytes`. `None` means that more bytes are needed to tell.
pub(super) fn detect_layout(
    bytes: &[u8],
    is_complete: bool,
    key: KeyColumn,
) -> Result<Option<Layout>, TableError> {
    match sample_rows(bytes, is_complete) {
        Some(rows) => layout_of(&rows, bytes, key).map(Some),
        None => Ok(None),
    }
}

fn layout_of(rows: &[SampleRow], bytes: &[u8], key: KeyColumn) -> Result<Layout, TableError> {
    let Some(first) = rows.first() else {
        return Ok(Layout::plain_list());
    };
    if first.text.contains(&0) {
        return Err(TableError::NotText);
    }
    if let Some(layout) = json_lines::detect(rows, bytes, key.names())? {
        return Ok(layout);
    }
    if json_lines::looks_like_json(first.text) {
        return Err(TableError::NotJsonLines);
    }
    if let Some(layout) = by_header::detect(rows, key)? {
        return Ok(layout);
    }
    if let KeyColumn::Named(names) = key {
        let first_row = String::from_utf8_lossy(first.text);
        return Err(TableError::missing_column(names[0], &first_row));
    }
    if let Some(layout) = by_content::detect(rows)? {
        return Ok(layout);
    }
    Ok(Layout {
        may_be_table: lines_divide_alike(bytes),
        ..Layout::plain_list()
    })
}

/// Whether the first URLs of a plain list all have the same number of commas, or of semicolons.
fn lines_divide_alike(bytes: &[u8]) -> bool {
    let lines: Vec<&[u8]> = bytes
        .split(|&byte| byte == b'\n')
        .filter(|line| starts_like_url(line))
        .take(MAX_SAMPLE_ROWS)
        .collect();
    // Two lines can agree by chance.
    if lines.len() < 3 {
        return false;
    }
    have_same_columns(&lines, b',') || have_same_columns(&lines, b';')
}

fn have_same_columns(lines: &[&[u8]], separator: u8) -> bool {
    let mut widths = lines
        .iter()
        .map(|line| Cells::with_quoting(line, separator).count());
    let first_width = widths.next().unwrap_or(0);
    first_width > 1 && widths.all(|width| width == first_width)
}
