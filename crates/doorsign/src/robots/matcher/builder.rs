//! Turns the values of Allow and Disallow records into a [`RuleSet`].

use std::ops::Range;

use super::rule_set::{RuleSet, WrittenValue};
use super::table::UnpackedRow;
use crate::robots::dialect::{DialectSpec, Syntax};
use crate::robots::key::Key;
use crate::robots::scanner::{ScannedRecord, is_space};
use crate::robots::shape::{Shape, can_match};

/// A pattern up to this length is copied as a block of exactly this size, and the excess is then
/// cut off. A copy of fixed size needs no call to `memcpy`.
const COPY_BLOCK_BYTES: usize = 32;

/// Few rules have a shorter line, so room for one row per this many bytes is nearly always enough.
const SHORT_LINE_BYTES: usize = 16;

/// Collects rules in the file's order.
#[derive(Default)]
pub(in crate::robots) struct RuleSetBuilder {
    /// The patterns in comparable form, one after another.
    patterns: Vec<u8>,
    rows: Vec<UnpackedRow>,
    written_values: Vec<WrittenValue>,
}

/// What all the rules that come from one record share.
#[derive(Clone, Copy)]
struct RuleOrigin {
    allows: bool,
    line: u32,
}

impl RuleSetBuilder {
    /// Forgets the rules so far, but keeps their memory.
    pub fn clear(&mut self) {
        self.patterns.clear();
        self.rows.clear();
        self.written_values.clear();
    }

    pub fn rule_count(&self) -> usize {
        self.rows.len()
    }

    /// As [`add`](Self::add), for a value that does not come from the scanner.
    pub fn add_value(&mut self, value: &[u8], allows: bool, line: u32, spec: &DialectSpec) {
        self.add_any_value(value, RuleOrigin { allows, line }, spec);
    }

    /// Adds what a record of `text` stands for: no rule, one or several.
    #[inline(always)]
    pub fn add(&mut self, text: &[u8], record: &ScannedRecord, spec: &DialectSpec) {
        let origin = RuleOrigin {
            allows: record.key == Key::Allow,
            line: record.line,
        };
        // The scanner's shape assumes wildcards, and it does not look for Google's index pages.
        if let Some(shape) = record.shape
            && spec.has_wildcards
            && !(origin.allows && spec.index_page_opens_folder)
        {
            self.copy_pattern(text, record.value.clone());
            self.push_row(shape, origin);
        } else {
            self.add_any_value(&text[record.value.clone()], origin, spec);
        }
    }

    /// Appends a pattern that is already in comparable form.
    #[inline(always)]
    fn copy_pattern(&mut self, text: &[u8], pattern: Range<usize>) {
        if self.rows.len() == self.rows.capacity() {
            self.reserve_for(text.len() - pattern.start);
        }
        let end = self.patterns.len() + pattern.len();
        match text[pattern.start..].first_chunk::<COPY_BLOCK_BYTES>() {
            Some(block) if pattern.len() <= COPY_BLOCK_BYTES => {
                self.patterns.extend_from_slice(block)
            }
            _ => self.patterns.extend_from_slice(&text[pattern]),
        }
        self.patterns.truncate(end);
    }

    /// Makes room for all the rules that the rest of the file is likely to hold.
    #[inline(never)]
    fn reserve_for(&mut self, bytes_left: usize) {
        self.patterns.reserve(bytes_left + COPY_BLOCK_BYTES);
        self.rows.reserve(bytes_left / SHORT_LINE_BYTES + 2);
    }

    #[inline(never)]
    fn add_any_value(&mut self, value: &[u8], origin: RuleOrigin, spec: &DialectSpec) {
        if !can_match(value, spec) {
            return;
        }
        if spec.syntax == Syntax::Repairing && is_list_of_paths(value) {
            for path in words(value) {
                self.add_rule(path, path, origin, spec);
            }
            return;
        }
        self.add_rule(value, value, origin, spec);

        // For Google, `Allow: /docs/index.html` also stands for `Allow: /docs/$`.
        if origin.allows
            && spec.index_page_opens_folder
            && let Some(folder) = folder_of_index_page(value)
        {
            let exactly_the_folder = [folder, b"$"].concat();
            self.add_rule(&exactly_the_folder, value, origin, spec);
        }
    }

    /// Adds one rule that matches as `pattern` does and is quoted as `written`.
    fn add_rule(&mut self, pattern: &[u8], written: &[u8], origin: RuleOrigin, spec: &DialectSpec) {
        let start = self.patterns.len();
        let shape = Shape::compile(pattern, spec, &mut self.patterns);
        if self.patterns[start..] != *written {
            self.written_values.push(WrittenValue {
                position: self.rows.len() as u32,
                value: written.into(),
            });
        }
        self.push_row(shape, origin);
    }

    /// Completes the rule whose pattern was just appended.
    #[inline(always)]
    fn push_row(&mut self, shape: Shape, origin: RuleOrigin) {
        let row = UnpackedRow::new(self.patterns.len(), shape, origin.allows, origin.line);
        self.rows.push(row);
    }

    #[inline]
    pub fn finish(self) -> RuleSet {
        RuleSet::new(self.patterns, &self.rows, self.written_values)
    }
}

/// Whether the value is several words that all start with `/`, as in `Disallow: /a /b`.
fn is_list_of_paths(value: &[u8]) -> bool {
    // This loop has no early exit, so the compiler can test many bytes at once.
    let mut has_space = false;
    for &byte in value {
        has_space |= is_space(byte);
    }
    has_space && words(value).all(|word| word.starts_with(b"/"))
}

fn words(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    value
        .split(|&byte| is_space(byte))
        .filter(|word| !word.is_empty())
}

/// The value up to its last slash, if the name after that starts with `index.htm`.
fn folder_of_index_page(value: &[u8]) -> Option<&[u8]> {
    let last_slash = value.iter().rposition(|&byte| byte == b'/')?;
    let (folder, name) = value.split_at(last_slash + 1);
    name.starts_with(b"index.htm").then_some(folder)
}
