//! Reads any line at all, with the repairs that the dialect makes.

use std::ops::Range;

use super::{GOOGLE_LINE_BYTES, Line, Repairs, ScannedRecord, is_blank, trim};
use crate::robots::dialect::Syntax;
use crate::robots::key::Key;
use crate::window::{self, equal};

/// Passes each record of the line to `visit`. Returns whether the next record follows a blank line.
///
/// This is kept out of line so that the loop over plain lines stays small.
#[inline(never)]
pub(super) fn read_line(
    text: &[u8],
    mut line: Line,
    mut line_end: usize,
    syntax: Syntax,
    visit: &mut dyn FnMut(&ScannedRecord),
) -> bool {
    if syntax == Syntax::Google {
        line_end = end_for_google(text, line.start..line_end);
    }
    let comment_start = window::find(&text[..line_end], line.start, |bytes| equal(bytes, b'#'));
    let content = trim(text, line.start..comment_start, syntax);
    if content.is_empty() {
        // A line that holds only a comment is not blank, but it does not undo a blank line above.
        let is_blank_line = comment_start == line_end;
        return line.after_blank_line || is_blank_line;
    }

    let mut record_start = content.start;
    while record_start < content.end {
        let record_end = match syntax {
            Syntax::Repairing => next_record_start(text, record_start..content.end),
            Syntax::Google | Syntax::Strict => content.end,
        };
        let span = trim(text, record_start..record_end, syntax);
        let mut record = read_record(text, span, line, syntax);
        record.repairs.run_together = record_start > content.start;
        visit(&record);
        line.after_blank_line = false;
        record_start = record_end;
    }
    false
}

/// Google copies a line into a buffer of fixed size and reads it as a C string, which a NUL ends.
fn end_for_google(text: &[u8], line: Range<usize>) -> usize {
    let buffer_end = line.end.min(line.start + GOOGLE_LINE_BYTES);
    window::find(&text[..buffer_end], line.start, |bytes| equal(bytes, 0))
}

/// Where a second record starts within the span, as in `User-agent: * Disallow: /`, or else its end.
fn next_record_start(text: &[u8], span: Range<usize>) -> usize {
    let text = &text[..span.end];
    let mut word_start = span.start;
    while word_start < span.end {
        let blank = window::find(text, word_start, |bytes| {
            equal(bytes, b' ') | equal(bytes, b'\t')
        });
        word_start = blank + 1;
        if text.get(word_start..).is_some_and(Key::starts_record) {
            return word_start;
        }
    }
    span.end
}

/// Splits a trimmed span into a key and a value. Text that has no key is a malformed record.
fn read_record(text: &[u8], span: Range<usize>, line: Line, syntax: Syntax) -> ScannedRecord {
    let mut record = ScannedRecord {
        key: Key::Malformed,
        line: line.number,
        name: span.start..span.start,
        value: span.clone(),
        shape: None,
        after_blank_line: line.after_blank_line,
        repairs: Repairs::default(),
    };
    let separator = match find_separator(&text[span.clone()], syntax) {
        None | Some(0) => return record,
        Some(offset) => span.start + offset,
    };
    record.name = trim(text, span.start..separator, syntax);
    record.value = trim(text, separator + 1..span.end, syntax);
    record.repairs.missing_colon = text[separator] != b':';

    let name = &text[record.name.clone()];
    if let Some(key) = Key::from_name(name) {
        record.key = key;
    } else if let Some(key) = Key::from_misspelling(name, syntax) {
        record.key = key;
        record.repairs.misspelt = true;
    } else {
        record.key = Key::Unknown;
    }
    record
}

/// The first colon or, where the dialect forgives a missing one, the gap between exactly two words.
fn find_separator(record: &[u8], syntax: Syntax) -> Option<usize> {
    let colon = record.iter().position(|&byte| byte == b':');
    if colon.is_some() || syntax == Syntax::Strict {
        return colon;
    }
    let gap = record.iter().position(|&byte| is_blank(byte))?;
    let mut after_gap = record[gap..].iter().skip_while(|&&byte| is_blank(byte));
    let has_third_word = after_gap.any(|&byte| is_blank(byte));
    if has_third_word { None } else { Some(gap) }
}
