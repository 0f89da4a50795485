//! Divides bytes into rows. A row is a line, unless a quoted cell carries it on to later lines.

use memchr::{memchr, memchr_iter, memchr2, memrchr};

use super::csv::{after_closing_quote, has_open_quote, opening_quote};
use super::layout::Layout;
use super::stray_quotes::{may_hide_rows, starts_with_unquoted_rows};

/// Where a row ends.
#[derive(Clone, Copy)]
pub(super) struct RowEnd {
    /// Where its text ends, before the line end.
    pub text_end: usize,
    /// Where the next row starts.
    pub next_row: usize,
    pub has_several_lines: bool,
}

/// The first row has a quoted cell whose lines may be rows of their own.
pub(super) struct AmbiguousQuotes;

/// Counts the line ends, each of which is LF, CRLF or a lone CR.
pub(super) fn count_lines(bytes: &[u8]) -> u64 {
    let line_feeds = memchr_iter(b'\n', bytes).count();
    let lone_returns = memchr_iter(b'\r', bytes)
        .filter(|&position| bytes.get(position + 1) != Some(&b'\n'))
        .count();
    (line_feeds + lone_returns) as u64
}

/// Finds the end of the first row. `None` means that there is no row, or that more bytes are needed to tell.
///
/// `is_complete` says that no more bytes will follow.
#[inline]
pub(super) fn first_row(bytes: &[u8], layout: &Layout, is_complete: bool) -> Option<RowEnd> {
    let first_line_end = line_end(bytes, 0);
    let mut text_end = first_line_end;
    if let Some(separator) = layout.quoted_separator()
        && has_open_quote(&bytes[..first_line_end], separator)
        && !starts_with_unquoted_rows(bytes, layout)
    {
        match line_end_outside_quotes(bytes, separator) {
            Some(end) => text_end = end,
            // A quote that is never closed spoils its own line only.
            None if is_complete => {}
            None => return None,
        }
    }
    let next_row = match bytes[text_end..] {
        [b'\r', b'\n', ..] => text_end + 2,
        [] | [b'\r'] if is_complete && !bytes.is_empty() => bytes.len(),
        // The line end, or the LF after its CR, may be in the bytes that are still to come.
        [] | [b'\r'] => return None,
        _ => text_end + 1,
    };
    Some(RowEnd {
        text_end,
        next_row,
        has_several_lines: text_end > first_line_end,
    })
}

/// Measures the whole rows at the start of the bytes.
///
/// It stops before a row with ambiguous quotes, so that the rows above are still answered, and fails if that row is the first.
pub(super) fn whole_rows_length(
    bytes: &[u8],
    layout: &Layout,
    is_complete: bool,
) -> Result<usize, AmbiguousQuotes> {
    let mut length = 0;
    let has_quotes = layout.quoted_separator().is_some() && memchr(b'"', bytes).is_some();
    // Without quotes every line feed ends a row, so only the bytes after the last one need a closer look.
    if !has_quotes && let Some(last_line_feed) = memrchr(b'\n', bytes) {
        length = last_line_feed + 1;
    }
    while let Some(end) = first_row(&bytes[length..], layout, is_complete) {
        if end.has_several_lines && may_hide_rows(&bytes[length..][..end.text_end], layout) {
            if length == 0 {
                return Err(AmbiguousQuotes);
            }
            break;
        }
        length += end.next_row;
    }
    Ok(length)
}

#[inline]
fn line_end(bytes: &[u8], from: usize) -> usize {
    match memchr2(b'\n', b'\r', &bytes[from..]) {
        Some(offset) => from + offset,
        None => bytes.len(),
    }
}

/// Finds the first line end that is not inside a quoted cell. `None` means that a quote is not closed.
fn line_end_outside_quotes(bytes: &[u8], separator: u8) -> Option<usize> {
    let mut end = line_end(bytes, 0);
    let mut position = 0;
    while let Some(quote) = opening_quote(&bytes[..end], position, separator) {
        position = after_closing_quote(bytes, quote)?;
        if position <= end {
            continue;
        }
        // The quote closes on a later line. If it does so in the middle of a cell, both quotes are strays.
        let closes_cell = match bytes.get(position) {
            Some(&next) => next == separator || next == b'\r' || next == b'\n',
            None => true,
        };
        if !closes_cell {
            break;
        }
        end = line_end(bytes, position);
    }
    Some(end)
}
