//! The first rows of a file, from which its layout is worked out.

use crate::table::csv::{Cells, is_blank};
use crate::table::layout::{Layout, starts_like_url};
use crate::table::split::first_row;

/// A header is looked for in this many rows, because exports often put a title above it.
pub(super) const MAX_SAMPLE_ROWS: usize = 30;

/// A line that is not blank.
pub(super) struct SampleRow<'a> {
    pub text: &'a [u8],
    /// The file up to and including this row's line end. It becomes the preamble if this row is the header.
    pub file_so_far: &'a [u8],
}

impl SampleRow<'_> {
    /// Its trimmed cells, if the table has this separator.
    pub fn cells(&self, separator: u8) -> Vec<String> {
        Cells::with_quoting(self.text, separator)
            .map(|cell| String::from_utf8_lossy(&cell.content()).trim().to_owned())
            .collect()
    }

    pub fn starts_with_hash(&self) -> bool {
        self.text.starts_with(b"#")
    }
}

/// Takes the first rows. `None` means that more bytes are needed.
///
/// No header can follow a row that is plainly data, so the sample ends there and a slow pipe is not kept waiting.
pub(super) fn sample_rows(bytes: &[u8], is_complete: bool) -> Option<Vec<SampleRow<'_>>> {
    let line_by_line = Layout::plain_list();
    let mut rows = Vec::new();
    let mut position = 0;
    while rows.len() < MAX_SAMPLE_ROWS {
        let rest = &bytes[position..];
        if is_complete && rest.is_empty() {
            break;
        }
        let end = first_row(rest, &line_by_line, is_complete)?;
        let text = &rest[..end.text_end];
        position += end.next_row;
        if !is_blank(text) {
            let file_so_far = &bytes[..position];
            rows.push(SampleRow { text, file_so_far });
        }
        if starts_like_url(text) || text.starts_with(b"{") {
            break;
        }
    }
    Some(rows)
}

pub(super) fn is_url(cell: &str) -> bool {
    starts_like_url(cell.as_bytes())
}

pub(super) fn has_url(cells: &[String]) -> bool {
    cells.iter().any(|cell| is_url(cell))
}
