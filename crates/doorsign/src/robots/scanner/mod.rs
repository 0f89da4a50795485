//! The one line scanner. The matcher, the linter and the fixer all read robots.txt through it.
//!
//! Nearly every line of a real file is *plain*: a common key at the very start, a colon, and a value
//! of printable ASCII with no comment. All dialects read such a line alike, and [`plain`] does so
//! with a few wide comparisons. Every other line goes to [`general`], which knows each dialect's
//! repairs. The general reader gives the same record for a plain line, so the split is only for speed.

mod general;
mod plain;
mod space;

use std::ops::Range;

pub(super) use self::space::{is_blank, is_space, trim};
use super::dialect::Syntax;
use super::file_text::byte_order_mark_length;
use super::key::Key;
use super::shape::Shape;
use crate::window::{self, equal};

/// Google reads this many bytes of a line: its line buffer, less the terminator.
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
    /// Only white space separates the key from the value.
    pub missing_colon: bool,
    /// The record follows another on the same line.
    pub run_together: bool,
}

/// One record, as positions in the text.
#[derive(Clone, Debug)]
pub(super) struct ScannedRecord {
    pub key: Key,
    pub line: u32,
    /// Where the key is written.
    pub name: Range<usize>,
    /// Where the value is written, without the white space and any comment around it.
    pub value: Range<usize>,
    /// The value's shape, if the scanner has already seen that it is a pattern in comparable form.
    pub shape: Option<Shape>,
    /// A blank line stands between this record and the one before.
    pub after_blank_line: bool,
    pub repairs: Repairs,
}

/// The line that the scanner is about to read.
#[derive(Clone, Copy)]
struct Line {
    start: usize,
    /// Lines are counted from 1.
    number: u32,
    /// There has been a blank line since the last record.
    after_blank_line: bool,
}

/// Passes each record to `visit`, in order.
///
/// This takes a callback rather than being an iterator, so that the caller's work on a plain line is
/// inlined right where that kind of line is recognised.
#[inline(always)]
pub(super) fn scan(text: &[u8], syntax: Syntax, mut visit: impl FnMut(&ScannedRecord)) {
    let mut line = Line {
        start: byte_order_mark_length(text),
        number: 1,
        after_blank_line: false,
    };
    while line.start < text.len() {
        let first_byte = text[line.start];
        let line_end;
        if let Some(plain) = plain::read_rule(text, line) {
            visit(&plain.record);
            line_end = plain.line_end;
            line.after_blank_line = false;
        } else if matches!(first_byte, b'\n' | b'\r') {
            line_end = line.start;
            line.after_blank_line = true;
        } else if let Some(plain) = plain::read_common_record(text, line) {
            visit(&plain.record);
            line_end = plain.line_end;
            line.after_blank_line = false;
        } else {
            line_end = find_line_end(text, line.start);
            if first_byte != b'#' {
                line.after_blank_line =
                    general::read_line(text, line, line_end, syntax, &mut visit);
            }
        }
        line.start = next_line_start(text, line_end);
        line.number += 1;
    }
}

#[inline(always)]
fn find_line_end(text: &[u8], start: usize) -> usize {
    window::find(text, start, |bytes| {
        equal(bytes, b'\n') | equal(bytes, b'\r')
    })
}

/// Steps over a CR, an LF or a CRLF.
#[inline(always)]
fn next_line_start(text: &[u8], line_end: usize) -> usize {
    let is_crlf = text.get(line_end) == Some(&b'\r') && text.get(line_end + 1) == Some(&b'\n');
    if is_crlf { line_end + 2 } else { line_end + 1 }
}
