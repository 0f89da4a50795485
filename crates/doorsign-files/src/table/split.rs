//! Divides bytes into rows.
//!
//! In CSV a quoted cell may hold line ends. Many tab-separated files use no quoting, though, and there a caption that
//! starts with `"` and a later one that ends with it look like one such cell. The rows between would then pass as
//! part of the first, unjudged, so this module also looks at what a quoted cell would hide.

use super::layout::{Layout, Quoting, starts_like_url};

/// Where a row ends.
#[derive(Clone, Copy)]
pub(super) struct RowEnd {
    /// Where its text ends, before the line end.
    pub text: usize,
    /// Where the next row starts.
    pub next: usize,
    pub has_several_lines: bool,
}

/// The first row has a quoted cell whose lines may be rows of their own.
pub(super) struct AmbiguousQuotes;

pub(super) fn count_lines(bytes: &[u8]) -> u64 {
    let lone_returns = memchr::memchr_iter(b'\r', bytes)
        .filter(|&at| bytes.get(at + 1) != Some(&b'\n'))
        .count();
    (memchr::memchr_iter(b'\n', bytes).count() + lone_returns) as u64
}

#[inline]
fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |at| from + at)
}

/// The end of the first row. `None` if more bytes are needed to tell; `ended` says that there are no more.
#[inline]
pub(super) fn first_row(bytes: &[u8], layout: &Layout, ended: bool) -> Option<RowEnd> {
    let first_line_end = line_end(bytes, 0);
    let mut text = first_line_end;
    if let Some(separator) = layout.quoted_separator()
        && has_open_quote(&bytes[..first_line_end], separator)
        && !starts_with_unquoted_rows(bytes, layout)
    {
        match end_past_quotes(bytes, separator) {
            Some(later) => text = later,
            // A quote that is never closed costs its own line only.
            None if ended => {}
            None => return None,
        }
    }
    let next = match bytes[text..] {
        [b'\r', b'\n', ..] => text + 2,
        [] | [b'\r'] if ended && !bytes.is_empty() => bytes.len(),
        [] | [b'\r'] => return None,
        _ => text + 1,
    };
    Some(RowEnd {
        text,
        next,
        has_several_lines: text > first_line_end,
    })
}

/// Whether a cell of the text starts with a quote that the text does not close.
#[inline]
pub(super) fn has_open_quote(text: &[u8], separator: u8) -> bool {
    let mut at = 0;
    while let Some(quote) = opening_quote(text, at, separator) {
        match after_closing_quote(text, quote) {
            Some(after) => at = after,
            None => return true,
        }
    }
    false
}

/// The next quote that starts a cell.
#[inline]
fn opening_quote(text: &[u8], from: usize, separator: u8) -> Option<usize> {
    let mut quotes = memchr::memchr_iter(b'"', &text[from..]).map(|found| from + found);
    quotes.find(|&quote| quote == 0 || text[quote - 1] == separator)
}

/// Two quotes in a row stand for one, and close nothing.
fn after_closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        at += memchr::memchr(b'"', &bytes[at..])? + 1;
        if bytes.get(at) != Some(&b'"') {
            return Some(at);
        }
        at += 1;
    }
}

/// The first line end outside quoted cells. `None` if a quote is not closed.
fn end_past_quotes(bytes: &[u8], separator: u8) -> Option<usize> {
    let mut end = line_end(bytes, 0);
    let mut at = 0;
    while let Some(quote) = opening_quote(&bytes[..end], at, separator) {
        at = after_closing_quote(bytes, quote)?;
        if at > end {
            // A quote in the middle of a later cell shows that this one was a stray.
            let ends_cell = bytes
                .get(at)
                .is_none_or(|next| [separator, b'\r', b'\n'].contains(next));
            if !ends_cell {
                break;
            }
            end = line_end(bytes, at);
        }
    }
    Some(end)
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .filter(|line| !line.is_empty())
}

/// Reads lines with no quoting, to see whether they could be rows of the table.
struct PlainReading<'a> {
    layout: &'a Layout,
    separator: u8,
    /// In a table of whole URLs, a line that starts with a slash is text, such as a comment in code.
    takes_paths: bool,
}

impl<'a> PlainReading<'a> {
    /// `None` if the user has said what quotes mean.
    fn of(first_line: &[u8], layout: &'a Layout) -> Option<Self> {
        let separator = layout
            .quoted_separator()
            .filter(|_| layout.quoting == Quoting::Detect)?;
        let mut reading = Self {
            layout,
            separator,
            takes_paths: false,
        };
        reading.takes_paths = reading.key(first_line).starts_with(b"/");
        Some(reading)
    }

    fn key<'b>(&self, line: &'b [u8]) -> &'b [u8] {
        let cell = line
            .split(|&byte| byte == self.separator)
            .nth(self.layout.key)
            .unwrap_or_default();
        cell.strip_prefix(b"\"").unwrap_or(cell).trim_ascii_start()
    }

    fn has_url(&self, line: &[u8]) -> bool {
        let key = self.key(line);
        starts_like_url(key) && (self.takes_paths || !key.starts_with(b"/"))
    }

    fn width(&self, line: &[u8]) -> usize {
        1 + memchr::memchr_iter(self.separator, line).count()
    }
}

/// Whether a line of a tab-separated table leaves a quote open, and the next is a whole row that does not close it.
fn starts_with_unquoted_rows(bytes: &[u8], layout: &Layout) -> bool {
    let mut lines = lines(bytes);
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else {
        return false;
    };
    let Some(reading) =
        PlainReading::of(first, layout).filter(|reading| reading.separator == b'\t')
    else {
        return false;
    };
    let is_whole_row = |line| reading.width(line) == layout.columns.len() && reading.has_url(line);
    is_whole_row(first) && is_whole_row(second) && !second.contains(&b'"')
}

/// Whether a row of several lines may really be several rows, so that URLs in it would not be judged.
fn may_hide_rows(row: &[u8], layout: &Layout) -> bool {
    let Some(reading) = lines(row)
        .next()
        .and_then(|first| PlainReading::of(first, layout))
    else {
        return false;
    };
    let rows = lines(row)
        .filter(|line| reading.width(line) > 1 && reading.has_url(line))
        .count();
    // One line holds the row's own URL. Prose can have a line that starts with a URL and holds a comma, but not a tab.
    rows >= 2 && (reading.separator == b'\t' || 2 * rows > lines(row).count())
}

/// How many bytes the whole rows at the start take. It stops before an ambiguous row, and fails if that is the first.
pub(super) fn whole_rows(
    bytes: &[u8],
    layout: &Layout,
    ended: bool,
) -> Result<usize, AmbiguousQuotes> {
    let has_quotes = layout.quoted_separator().is_some() && memchr::memchr(b'"', bytes).is_some();
    let mut at = if has_quotes {
        0
    } else {
        memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1)
    };
    while let Some(end) = first_row(&bytes[at..], layout, ended) {
        if end.has_several_lines && may_hide_rows(&bytes[at..at + end.text], layout) {
            return if at == 0 {
                Err(AmbiguousQuotes)
            } else {
                Ok(at)
            };
        }
        at += end.next;
    }
    Ok(at)
}
