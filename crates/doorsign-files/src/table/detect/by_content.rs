//! Finds the URL column by what it holds, for a table whose header is missing or in another language.

use super::SEPARATORS;
use super::sample::{SampleRow, has_url, is_url};
use crate::table::error::TableError;
use crate::table::layout::{Layout, starts_like_url};

/// A row with a URL in it, split at one of the possible separators.
struct DataRow<'a> {
    text: &'a [u8],
    separator: u8,
    cells: Vec<String>,
    /// The row above, if the same separator gives it just as many cells.
    header: Option<&'a SampleRow<'a>>,
}

/// Returns `None` if the file is better read as a plain list.
pub(super) fn detect(rows: &[SampleRow]) -> Result<Option<Layout>, TableError> {
    let Some(row) = first_data_row(rows) else {
        return Ok(None);
    };
    if row.may_be_one_url() {
        return Ok(None);
    }
    let url_columns: Vec<usize> = (0..row.cells.len())
        .filter(|&column| is_url(&row.cells[column]))
        .collect();
    let [key] = url_columns[..] else {
        return Err(TableError::SeveralUrlColumns);
    };
    let layout = match row.header {
        Some(header) => {
            let columns = header.cells(row.separator);
            Layout::separated(row.separator, columns, key, header.file_so_far)
        }
        None => {
            let columns = vec![String::new(); row.cells.len()];
            Layout::separated(row.separator, columns, key, b"")
        }
    };
    Ok(Some(layout))
}

/// Finds the first row with a URL. Its separator is the one that suits the row above too, or else gives the most cells.
fn first_data_row<'a>(rows: &'a [SampleRow<'a>]) -> Option<DataRow<'a>> {
    let mut above = None;
    for row in rows.iter().filter(|row| !row.starts_with_hash()) {
        let best = SEPARATORS
            .into_iter()
            .filter_map(|separator| DataRow::split(row, above, separator))
            .max_by_key(|split| (split.header.is_some(), split.cells.len()));
        if best.is_some() {
            return best;
        }
        above = Some(row);
    }
    None
}

impl<'a> DataRow<'a> {
    /// Returns `None` if no cell is a URL.
    fn split(row: &SampleRow<'a>, above: Option<&'a SampleRow<'a>>, separator: u8) -> Option<Self> {
        let cells = row.cells(separator);
        if !has_url(&cells) {
            return None;
        }
        let width = cells.len();
        let header = above.filter(|above| width > 1 && above.cells(separator).len() == width);
        Some(Self {
            text: row.text,
            separator,
            cells,
            header,
        })
    }

    /// A URL can hold any separator but a tab, so without a header its line is not split.
    fn may_be_one_url(&self) -> bool {
        if self.cells.len() == 1 {
            return true;
        }
        self.header.is_none() && self.separator != b'\t' && starts_like_url(self.text)
    }
}
