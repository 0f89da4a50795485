//! The one line scanner. Matcher, linter and fixer all read robots.txt through it.

use std::ops::Range;

use super::dialect::Syntax;
use super::key::Key;
use super::pattern::Shape;
use super::source::mark_length;
use crate::window::{self, below, equal};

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
    /// Known if the value is a pattern that needs no rewriting.
    pub shape: Option<Shape>,
    pub after_blank_line: bool,
    pub repairs: Repairs,
}

/// Gives `visit` each record in order. A callback, so that the plain line's path inlines into its caller.
#[inline(always)]
pub(super) fn scan(text: &[u8], syntax: Syntax, mut visit: impl FnMut(&Scanned)) {
    let (mut at, mut line, mut after_blank_line) = (mark_length(text), 1, false);
    while at < text.len() {
        let rest = &text[at..];
        let plain = |key, length: usize, value, shape| Scanned {
            key,
            line,
            name: at..at + length,
            value,
            shape,
            after_blank_line,
            repairs: Repairs::default(),
        };
        let end;
        if let Some((key, length)) = rule_key(rest)
            && let Some((value, shape)) = plain_pattern(text, at, length)
        {
            end = value.end;
            visit(&plain(key, length, value, Some(shape)));
            after_blank_line = false;
        } else if matches!(rest[0], b'\n' | b'\r') {
            (end, after_blank_line) = (at, true);
        } else if let Some((key, length)) = common_key(rest)
            && let Some((value, line_end)) = plain_value(text, at, length)
        {
            end = line_end;
            let whole = |(end, shape)| (end == value.end).then_some(shape);
            let shape = key
                .is_rule()
                .then(|| Shape::of_plain(text, value.start).and_then(whole))
                .flatten();
            visit(&plain(key, length, value, shape));
            after_blank_line = false;
        } else {
            end = window::find(text, at, |bytes| equal(bytes, b'\n') | equal(bytes, b'\r'));
            if rest[0] != b'#' {
                after_blank_line =
                    any_line(text, at..end, line, after_blank_line, syntax, &mut visit);
            }
        }
        at = end + 1;
        if text.get(end) == Some(&b'\r') {
            at += usize::from(text.get(at) == Some(&b'\n'));
        }
        line += 1;
    }
}

#[inline(always)]
fn rule_key(line: &[u8]) -> Option<(Key, usize)> {
    if starts_with_key(line, b"disallow: ") {
        return Some((Key::Disallow, 8));
    }
    starts_with_key(line, b"allow: ").then_some((Key::Allow, 5))
}

#[inline(always)]
fn common_key(line: &[u8]) -> Option<(Key, usize)> {
    if starts_with_key(line, b"user-agent:") {
        Some((Key::UserAgent, 10))
    } else if starts_with_key(line, b"sitemap:") {
        Some((Key::Sitemap, 7))
    } else if starts_with_key(line, b"disallow:") {
        Some((Key::Disallow, 8))
    } else if starts_with_key(line, b"allow:") {
        Some((Key::Allow, 5))
    } else {
        starts_with_key(line, b"crawl-delay:").then_some((Key::CrawlDelay, 11))
    }
}

#[inline(always)]
fn ends_plain_line(text: &[u8], line: Range<usize>) -> bool {
    matches!(text.get(line.end), None | Some(b'\n' | b'\r')) && line.len() <= GOOGLE_LINE_BYTES
}

/// Most lines: a rule whose pattern no dialect rewrites.
#[inline(always)]
fn plain_pattern(text: &[u8], at: usize, key_length: usize) -> Option<(Range<usize>, Shape)> {
    let start = at + key_length + 2;
    let (end, shape) = Shape::of_plain(text, start)?;
    ends_plain_line(text, at..end).then_some((start..end, shape))
}

/// Most other lines: a value of printable ASCII, which all dialects read alike. With the line's end.
#[inline(always)]
fn plain_value(text: &[u8], at: usize, key_length: usize) -> Option<(Range<usize>, usize)> {
    let start = at + key_length + 1 + usize::from(text.get(at + key_length + 1) == Some(&b' '));
    let mut end = window::find(text, start, |bytes| below(bytes, b'!') | equal(bytes, b'#'));
    let mut value = start..end;
    if text.get(end) == Some(&b' ') {
        // With no colon after the blank, no second record can start there.
        end = window::find(text, end, |bytes| {
            below(bytes, b' ') | equal(bytes, b'#') | equal(bytes, b':')
        });
        value = trim(text, start..end, Syntax::Strict);
    }
    // `Disallow: Allow:/a` is two records, though its value is one word.
    (ends_plain_line(text, at..end) && !Key::starts_record(&text[value.clone()]))
        .then_some((value, end))
}

/// Compares as two overlapping words, with the letters in any case.
#[inline(always)]
fn starts_with_key<const N: usize>(text: &[u8], key: &[u8; N]) -> bool {
    let matches = |from: usize| {
        let (mut wanted, mut fold, mut used) = ([0; 8], [0; 8], [0; 8]);
        for (slot, &byte) in key[from..].iter().take(8).enumerate() {
            (wanted[slot], fold[slot], used[slot]) =
                (byte, u8::from(byte.is_ascii_lowercase()) << 5, 0xFF);
        }
        let [wanted, fold, used] = [wanted, fold, used].map(u64::from_le_bytes);
        let found = text.get(from..).and_then(|rest| rest.first_chunk());
        found.is_some_and(|found| (u64::from_le_bytes(*found) | fold) & used == wanted)
    };
    matches(0) && matches(N.saturating_sub(8))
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
        let end = if syntax == Syntax::Repairing {
            next_record(text, rest.clone())
        } else {
            rest.end
        };
        let piece = trim(text, rest.start..end, syntax);
        let (key, name, value, repairs) = key_and_value(text, piece, syntax);
        let repairs = Repairs {
            run_together,
            ..repairs
        };
        visit(&Scanned {
            key,
            line,
            name,
            value,
            shape: None,
            after_blank_line,
            repairs,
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
        let gap = bytes
            .iter()
            .position(is_blank)
            .filter(|_| syntax != Syntax::Strict)?;
        (!bytes[gap..]
            .iter()
            .skip_while(|byte| is_blank(byte))
            .any(is_blank))
        .then_some(gap)
    });
    let Some(separator) = separator.filter(|&at| at > 0).map(|at| span.start + at) else {
        return (
            Key::Malformed,
            span.start..span.start,
            span,
            Repairs::default(),
        );
    };
    let name = trim(text, span.start..separator, syntax);
    let value = trim(text, separator + 1..span.end, syntax);
    let (key, misspelt) = Key::recognise(&text[name.clone()], syntax);
    (
        key,
        name,
        value,
        Repairs {
            misspelt,
            missing_colon: colon.is_none(),
            run_together: false,
        },
    )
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
