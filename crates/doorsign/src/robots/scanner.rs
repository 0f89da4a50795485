//! The one line scanner. Matcher, linter and fixer all read robots.txt through it.

use std::ops::Range;

use super::dialect::Syntax;
use super::key::Key;
use super::source::mark_length;
use super::window::{self, below, equal};

/// Google's line buffer, less its terminator.
const GOOGLE_LINE_BYTES: usize = 16_663;

/// How a record departs from RFC 9309's grammar.
///
/// ```
/// let file = doorsign::RobotsTxt::parse("Disalow /a");
/// let repairs = file.records().next().unwrap().repairs();
/// assert!(repairs.misspelt && repairs.missing_colon && !repairs.run_together);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repairs {
    /// The key is a known misspelling or, for Google, merely starts like a key.
    pub misspelt: bool,
    /// Only white space parts key and value.
    pub missing_colon: bool,
    /// The record follows another on the same line.
    pub run_together: bool,
}

/// One record, as positions in the text.
#[derive(Clone, Debug)]
pub(super) struct Scanned {
    pub key: Key,
    pub line: u32,
    pub name: Range<usize>,
    pub value: Range<usize>,
    pub after_blank_line: bool,
    pub repairs: Repairs,
}

/// Gives `visit` each record in order. A callback, so that the plain line's path inlines into its caller.
#[inline(always)]
pub(super) fn scan(text: &[u8], syntax: Syntax, mut visit: impl FnMut(&Scanned)) {
    let (mut at, mut line, mut after_blank_line) = (mark_length(text), 1, false);
    while let Some(&first) = text.get(at) {
        let end;
        if let Some((key, name, value)) = plain_record(text, at) {
            end = value.end;
            visit(&Scanned { key, line, name, value, after_blank_line, repairs: Repairs::default() });
            after_blank_line = false;
        } else if first == b'\n' || first == b'\r' {
            (end, after_blank_line) = (at, true);
        } else {
            end = window::find(text, at, |bytes| equal(bytes, b'\n') | equal(bytes, b'\r'));
            if first != b'#' {
                after_blank_line = any_line(text, at..end, line, after_blank_line, syntax, &mut visit);
            }
        }
        at = end + 1 + usize::from(text.get(end..end + 2) == Some(b"\r\n"));
        line += 1;
    }
}

/// Nine lines in ten: a common key, a colon, and one word of printable ASCII. All dialects read those alike.
#[inline(always)]
fn plain_record(text: &[u8], at: usize) -> Option<(Key, Range<usize>, Range<usize>)> {
    let head: &[u8; 13] = text[at..].first_chunk()?;
    let (key, length) = if starts_with_key(head, b"disallow:") {
        (Key::Disallow, 8)
    } else if starts_with_key(head, b"user-agent:") {
        (Key::UserAgent, 10)
    } else if starts_with_key(head, b"allow:") {
        (Key::Allow, 5)
    } else if starts_with_key(head, b"sitemap:") {
        (Key::Sitemap, 7)
    } else if starts_with_key(head, b"crawl-delay:") {
        (Key::CrawlDelay, 11)
    } else {
        return None;
    };
    let start = at + length + 1 + usize::from(head[length + 1] == b' ');
    let end = window::find(text, start, |bytes| below(bytes, b'!') | equal(bytes, b'#'));
    let whole = matches!(text.get(end), None | Some(b'\n' | b'\r'));
    // `Disallow: Allow:/a` is two records, though its value is one word.
    let value = &text[start..end];
    let second_record =
        value.first() != Some(&b'/') && value.len() >= "allow:".len() && Key::starts_record(value);
    (whole && end - at <= GOOGLE_LINE_BYTES && !second_record).then_some((key, at..at + length, start..end))
}

#[inline(always)]
fn starts_with_key<const N: usize>(head: &[u8; 13], key: &[u8; N]) -> bool {
    let matches = |from: usize| {
        let (mut found, mut wanted, mut fold) = ([0; 8], [0; 8], [0; 8]);
        for (slot, at) in (from..N.min(from + 8)).enumerate() {
            (found[slot], wanted[slot]) = (head[at], key[at]);
            fold[slot] = if key[at].is_ascii_lowercase() { 0x20 } else { 0 };
        }
        u64::from_ne_bytes(found) | u64::from_ne_bytes(fold) == u64::from_ne_bytes(wanted)
    };
    matches(0) && matches(8)
}

/// Reads any line at all. Returns whether a blank line precedes the next record.
#[inline(never)]
fn any_line(
    text: &[u8],
    mut span: Range<usize>,
    line: u32,
    mut after_blank_line: bool,
    syntax: Syntax,
    visit: &mut dyn FnMut(&Scanned),
) -> bool {
    if syntax == Syntax::Google {
        span.end = span.end.min(span.start + GOOGLE_LINE_BYTES);
        span.end = window::find(&text[..span.end], span.start, |bytes| equal(bytes, 0));
    }
    let content_end = window::find(&text[..span.end], span.start, |bytes| equal(bytes, b'#'));
    let mut rest = trim(text, span.start..content_end, syntax);
    if rest.is_empty() {
        return after_blank_line || content_end == span.end;
    }
    let mut run_together = false;
    while !rest.is_empty() {
        let end = if syntax == Syntax::Repairing { next_record(text, rest.clone()) } else { rest.end };
        let piece = trim(text, rest.start..end, syntax);
        let (key, name, value, repairs) = key_and_value(text, piece, syntax);
        visit(&Scanned {
            key,
            line,
            name,
            value,
            after_blank_line,
            repairs: Repairs { run_together, ..repairs },
        });
        (rest.start, run_together, after_blank_line) = (end, true, false);
    }
    false
}

/// Where a second record starts within `span`, or its end.
fn next_record(text: &[u8], span: Range<usize>) -> usize {
    let (text, mut at) = (&text[..span.end], span.start);
    while at < span.end {
        at = window::find(text, at, |bytes| equal(bytes, b' ') | equal(bytes, b'\t')) + 1;
        if text.get(at..).is_some_and(Key::starts_record) {
            return at;
        }
    }
    span.end
}

fn key_and_value(
    text: &[u8],
    span: Range<usize>,
    syntax: Syntax,
) -> (Key, Range<usize>, Range<usize>, Repairs) {
    let bytes = &text[span.clone()];
    let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t');
    let colon = bytes.iter().position(|&byte| byte == b':');
    let separator = colon.or_else(|| {
        let gap = bytes.iter().position(is_blank).filter(|_| syntax != Syntax::Strict)?;
        (!bytes[gap..].iter().skip_while(|byte| is_blank(byte)).any(is_blank)).then_some(gap)
    });
    let Some(separator) = separator.filter(|&at| at > 0).map(|at| span.start + at) else {
        return (Key::Malformed, span.start..span.start, span, Repairs::default());
    };
    let name = trim(text, span.start..separator, syntax);
    let value = trim(text, separator + 1..span.end, syntax);
    let (key, misspelt) = Key::recognise(&text[name.clone()], syntax);
    (key, name, value, Repairs { misspelt, missing_colon: colon.is_none(), run_together: false })
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub(super) fn trim(text: &[u8], span: Range<usize>, syntax: Syntax) -> Range<usize> {
    let no_break_space = syntax == Syntax::Repairing;
    let (mut start, mut end) = (span.start, span.end);
    loop {
        match text[start..end] {
            [first, ..] if is_space(first) => start += 1,
            [.., last] if is_space(last) => end -= 1,
            [0xC2, 0xA0, ..] if no_break_space => start += 2,
            [.., 0xC2, 0xA0] if no_break_space => end -= 2,
            _ => return start..end,
        }
    }
}
