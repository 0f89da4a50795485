//! Finds a header row that names the key column.

use super::sample::{SampleRow, has_url, is_url};
use super::{KeyColumn, SEPARATORS};
use crate::table::error::TableError;
use crate::table::layout::{Layout, find_column, is_same_name};

/// A row of the sample that could be the header.
struct Header {
    /// Its position in the sample.
    row: usize,
    separator: u8,
    columns: Vec<String>,
    key: usize,
}

/// Returns `None` if no row has one of the key column's names.
pub(super) fn detect(rows: &[SampleRow], key: KeyColumn) -> Result<Option<Layout>, TableError> {
    let Some(header) = widest_header(rows, key.names()) else {
        return Ok(None);
    };
    let key_name = &header.columns[header.key];
    if header.has_duplicate_key() {
        return Err(TableError::DuplicateColumn(key_name.clone()));
    }
    // Words such as "link" and "path" also head other things, or are data themselves. Only "url" is trusted outright.
    let is_guess = matches!(key, KeyColumn::Urls) && !is_same_name(key_name, "url");
    if is_guess && header.is_contradicted_by(rows) {
        return Err(TableError::UrlsInOtherColumn(key_name.clone()));
    }
    let preamble = rows[header.row].file_so_far;
    let layout = Layout::separated(header.separator, header.columns, header.key, preamble);
    Ok(Some(layout))
}

/// A title can happen to hold the name too, but the real header names more columns. The first of equals wins.
fn widest_header(rows: &[SampleRow], key_names: &[&str]) -> Option<Header> {
    let mut widest: Option<Header> = None;
    for position in 0..rows.len() {
        let Some(header) = Header::read(rows, position, key_names) else {
            continue;
        };
        match &widest {
            Some(best) if best.named_columns() >= header.named_columns() => {}
            _ => widest = Some(header),
        }
    }
    widest
}

impl Header {
    /// Reads a row as a header, with the separator that gives it the most columns.
    fn read(rows: &[SampleRow], row: usize, key_names: &[&str]) -> Option<Self> {
        // A `#` that a separator follows heads a column of row numbers.
        let is_comment = matches!(rows[row].text, [b'#', next, ..] if !SEPARATORS.contains(next));
        if is_comment {
            return None;
        }
        let mut candidates = Vec::new();
        for separator in SEPARATORS {
            let columns = rows[row].cells(separator);
            if let Some(key) = find_column(&columns, key_names)
                && !has_url(&columns)
            {
                candidates.push(Self {
                    row,
                    separator,
                    columns,
                    key,
                });
            }
        }
        candidates
            .into_iter()
            .max_by_key(|header| header.columns.len())
    }

    fn named_columns(&self) -> usize {
        self.columns.iter().filter(|name| !name.is_empty()).count()
    }

    fn has_duplicate_key(&self) -> bool {
        let key_name = &self.columns[self.key];
        let same_names = self
            .columns
            .iter()
            .filter(|name| is_same_name(name, key_name));
        same_names.count() > 1
    }

    /// Whether the sample shows that the URLs are not in the key column.
    fn is_contradicted_by(&self, rows: &[SampleRow]) -> bool {
        let below = self.rows_with_urls(&rows[self.row + 1..]);
        if below.is_empty() {
            // If a row above has a URL and is just as wide, this "header" is only another row of data.
            let above = self.rows_with_urls(&rows[..self.row]);
            return above.iter().any(|cells| cells.len() == self.columns.len());
        }
        below.iter().all(|cells| match cells.get(self.key) {
            Some(cell) => !cell.is_empty() && !is_url(cell),
            None => false,
        })
    }

    /// The cells of each of these rows that has a URL in any column.
    fn rows_with_urls(&self, rows: &[SampleRow]) -> Vec<Vec<String>> {
        rows.iter()
            .map(|row| row.cells(self.separator))
            .filter(|cells| has_url(cells))
            .collect()
    }
}
