//! Tells a quoted cell of several lines from rows that merely have stray quotes.
//!
//! In CSV a quoted cell may hold line ends. Many tab-separated files use no quoting, though, and there a caption that
//! starts with `"` and a later one that ends with it look like one such cell. The rows between would then pass as
//! part of the first, unjudged. So these tests read the lines with no quoting, and see whether they look like rows.

use super::csv::Cells;
use super::layout::{Layout, Quoting, starts_like_url};

/// Whether the open quote on the first line of a tab-separated table is plain text.
///
/// It is if that line and the next are both whole rows, and the next has no quote that could close it.
pub(super) fn starts_with_unquoted_rows(bytes: &[u8], layout: &Layout) -> bool {
    let mut lines = non_empty_lines(bytes);
    let Some(first) = lines.next() else {
        return false;
    };
    let Some(reader) = UnquotedReader::new(first, layout) else {
        return false;
    };
    if reader.separator != b'\t' {
        return false;
    }
    let Some(second) = lines.next() else {
        return false;
    };
    reader.is_whole_row(first) && reader.is_whole_row(second) && !second.contains(&b'"')
}

/// Whether a row of several lines may really be several rows, whose URLs would not be judged.
pub(super) fn may_hide_rows(row: &[u8], layout: &Layout) -> bool {
    let Some(first) = non_empty_lines(row).next() else {
        return false;
    };
    let Some(reader) = UnquotedReader::new(first, layout) else {
        return false;
    };
    let lines_like_rows = non_empty_lines(row)
        .filter(|line| reader.width(line) > 1 && reader.has_url(line))
        .count();
    // One such line is expected, because it holds the row's own URL.
    if lines_like_rows < 2 {
        return false;
    }
    // Prose has no tabs, but it can have the odd line that starts with a URL and holds a comma.
    reader.separator == b'\t' || 2 * lines_like_rows > non_empty_lines(row).count()
}

fn non_empty_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .filter(|line| !line.is_empty())
}

/// Reads lines as if the table had no quoting.
struct UnquotedReader<'a> {
    layout: &'a Layout,
    separator: u8,
    /// In a table of whole URLs, a line that starts with a slash is text, such as a comment in code.
    accepts_paths: bool,
}

impl<'a> UnquotedReader<'a> {
    /// Returns `None` if the user has said what quotes mean, which leaves nothing to guess.
    fn new(first_line: &[u8], layout: &'a Layout) -> Option<Self> {
        if layout.quoting != Quoting::Detect {
            return None;
        }
        let mut reader = Self {
            layout,
            separator: layout.quoted_separator()?,
            accepts_paths: false,
        };
        reader.accepts_paths = reader.key(first_line).starts_with(b"/");
        Some(reader)
    }

    /// The line's cell in the URL column, without an opening quote.
    fn key<'b>(&self, line: &'b [u8]) -> &'b [u8] {
        let mut cells = Cells::without_quoting(line, self.separator);
        let cell = cells.nth(self.layout.key).unwrap_or_default().raw;
        cell.strip_prefix(b"\"").unwrap_or(cell).trim_ascii_start()
    }

    fn has_url(&self, line: &[u8]) -> bool {
        let key = self.key(line);
        starts_like_url(key) && (self.accepts_paths || !key.starts_with(b"/"))
    }

    fn width(&self, line: &[u8]) -> usize {
        Cells::without_quoting(line, self.separator).count()
    }

    fn is_whole_row(&self, line: &[u8]) -> bool {
        self.width(line) == self.layout.columns.len() && self.has_url(line)
    }
}
