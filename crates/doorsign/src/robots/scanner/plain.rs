//! The scanner's fast paths, for lines that every dialect reads alike.
//!
//! Each reader returns `None` at the first thing out of the ordinary, and the general reader then
//! takes the line from its start.

use std::ops::Range;

use super::{GOOGLE_LINE_BYTES, Line, Repairs, ScannedRecord, trim};
use crate::robots::dialect::Syntax;
use crate::robots::head::WORD_BYTES;
use crate::robots::key::Key;
use crate::robots::shape::Shape;
use crate::window::{self, below, equal};

/// The bit that turns an ASCII capital into its lower-case letter.
const LOWER_CASE_BIT: u8 = 0x20;

/// A line that holds exactly one record.
pub(super) struct PlainLine {
    pub record: ScannedRecord,
    pub line_end: usize,
}

/// A key at the start of a line.
#[derive(Clone, Copy)]
struct LeadingKey {
    key: Key,
    /// The colon is not counted.
    length: usize,
}

impl LeadingKey {
    #[inline(always)]
    fn new(key: Key, name: &str) -> Self {
        Self {
            key,
            length: name.len(),
        }
    }

    #[inline(always)]
    fn record(self, line: Line, value: Range<usize>, shape: Option<Shape>) -> ScannedRecord {
        ScannedRecord {
            key: self.key,
            line: line.number,
            name: line.start..line.start + self.length,
            value,
            shape,
            after_blank_line: line.after_blank_line,
            repairs: Repairs::default(),
        }
    }
}

/// Reads the commonest line: `Disallow: ` or `Allow: `, and a pattern that no dialect rewrites.
#[inline(always)]
pub(super) fn read_rule(text: &[u8], line: Line) -> Option<PlainLine> {
    let key = rule_key(&text[line.start..])?;
    let value_start = line.start + key.length + ": ".len();
    let pattern = Shape::scan_plain(text, value_start)?;
    if !is_whole_line(text, line.start..pattern.end) {
        return None;
    }
    Some(PlainLine {
        record: key.record(line, value_start..pattern.end, Some(pattern.shape)),
        line_end: pattern.end,
    })
}

/// Reads most other lines: a common key, a colon, and a value of printable ASCII.
#[inline(always)]
pub(super) fn read_common_record(text: &[u8], line: Line) -> Option<PlainLine> {
    let key = common_key(&text[line.start..])?;
    let mut value_start = line.start + key.length + ":".len();
    if text.get(value_start) == Some(&b' ') {
        value_start += 1;
    }

    let mut line_end = window::find(text, value_start, |bytes| {
        below(bytes, b'!') | equal(bytes, b'#')
    });
    let mut value = value_start..line_end;
    if text.get(line_end) == Some(&b' ') {
        // The value has more than one word. A colon among the later words could belong to a second
        // record, so the search stops there and the line then fails the test below.
        line_end = window::find(text, line_end, |bytes| {
            below(bytes, b' ') | equal(bytes, b'#') | equal(bytes, b':')
        });
        value = trim(text, value_start..line_end, Syntax::Strict);
    }
    if !is_whole_line(text, line.start..line_end) {
        return None;
    }
    // `Disallow: Allow:/a` is two records, although its value is one word.
    if Key::starts_record(&text[value.clone()]) {
        return None;
    }

    let shape = if key.key.is_rule() {
        shape_if_plain(text, value.clone())
    } else {
        None
    };
    Some(PlainLine {
        record: key.record(line, value, shape),
        line_end,
    })
}

#[inline(always)]
fn shape_if_plain(text: &[u8], value: Range<usize>) -> Option<Shape> {
    let pattern = Shape::scan_plain(text, value.start)?;
    (pattern.end == value.end).then_some(pattern.shape)
}

/// Whether the span reaches the end of its line, and is short enough for Google to read all of it.
#[inline(always)]
fn is_whole_line(text: &[u8], span: Range<usize>) -> bool {
    matches!(text.get(span.end), None | Some(b'\n' | b'\r')) && span.len() <= GOOGLE_LINE_BYTES
}

#[inline(always)]
fn rule_key(line: &[u8]) -> Option<LeadingKey> {
    if starts_with_in_any_case(line, b"disallow: ") {
        Some(LeadingKey::new(Key::Disallow, "disallow"))
    } else if starts_with_in_any_case(line, b"allow: ") {
        Some(LeadingKey::new(Key::Allow, "allow"))
    } else {
        None
    }
}

#[inline(always)]
fn common_key(line: &[u8]) -> Option<LeadingKey> {
    if starts_with_in_any_case(line, b"user-agent:") {
        Some(LeadingKey::new(Key::UserAgent, "user-agent"))
    } else if starts_with_in_any_case(line, b"sitemap:") {
        Some(LeadingKey::new(Key::Sitemap, "sitemap"))
    } else if starts_with_in_any_case(line, b"disallow:") {
        Some(LeadingKey::new(Key::Disallow, "disallow"))
    } else if starts_with_in_any_case(line, b"allow:") {
        Some(LeadingKey::new(Key::Allow, "allow"))
    } else if starts_with_in_any_case(line, b"crawl-delay:") {
        Some(LeadingKey::new(Key::CrawlDelay, "crawl-delay"))
    } else {
        None
    }
}

/// Compares with a lower-case prefix of at most 16 bytes, as two words that may overlap.
///
/// A text that is shorter than a word never matches, which only sends it to the general reader.
#[inline(always)]
fn starts_with_in_any_case<const LENGTH: usize>(text: &[u8], prefix: &[u8; LENGTH]) -> bool {
    let last_word_start = LENGTH.saturating_sub(WORD_BYTES);
    word_matches(text, prefix, 0) && word_matches(text, prefix, last_word_start)
}

/// Compares the word of the text at `start` with the same part of the prefix.
///
/// The prefix is a constant, so the loop runs at compile time. One load and one comparison remain.
#[inline(always)]
fn word_matches<const LENGTH: usize>(text: &[u8], prefix: &[u8; LENGTH], start: usize) -> bool {
    let mut expected = [0; WORD_BYTES];
    let mut case_bits = [0; WORD_BYTES];
    let mut compared_bits = [0; WORD_BYTES];
    for (index, &byte) in prefix[start..].iter().take(WORD_BYTES).enumerate() {
        expected[index] = byte;
        compared_bits[index] = 0xFF;
        if byte.is_ascii_lowercase() {
            case_bits[index] = LOWER_CASE_BIT;
        }
    }

    let Some(found) = text.get(start..).and_then(|rest| rest.first_chunk()) else {
        return false;
    };
    let lower_case = u64::from_le_bytes(*found) | u64::from_le_bytes(case_bits);
    lower_case & u64::from_le_bytes(compared_bits) == u64::from_le_bytes(expected)
}
