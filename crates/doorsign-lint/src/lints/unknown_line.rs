use std::collections::HashSet;

use doorsign::robots::{Key, Record};

use super::{key_read_by_prefix, missing_colon, misspelt_key};
use crate::finding::shortened;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "unknown-line",
    Severity::Note,
    "The line is not of the form `key: value`, or its key is unknown, so robots skip it. Only the first\n\
     line with each key is reported.",
    "remove the line, or start it with # to make it a comment",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    // The lint `not-robots-txt` reports a web page once, as a whole.
    if file.document.looks_like_html() {
        return;
    }
    let mut seen_keys = HashSet::new();
    for &record in &file.records {
        if !matches!(record.key(), Key::Unknown | Key::Malformed) {
            continue;
        }
        let has_key = record.key() == Key::Unknown && !record.repairs().missing_colon;
        // All lines without a key count as having the same, empty one.
        let key = if has_key {
            shortened(record.name())
        } else {
            String::new()
        };
        let is_first_with_key = seen_keys.insert(key.to_ascii_lowercase());
        if !is_first_with_key || is_reported_by_another_lint(file, record) {
            continue;
        }
        let message = if has_key {
            format!("`{key}` is not a known key, so robots skip this line")
        } else {
            "this line is not of the form `key: value`, so robots skip it".to_owned()
        };
        findings.add(record.span(), message);
    }
}

fn is_reported_by_another_lint(file: &LintedFile, record: Record) -> bool {
    misspelt_key::intended_key(record).is_some()
        || missing_colon::key_without_colon(file, record).is_some()
        || key_read_by_prefix::key_read_by_google(file, record).is_some()
}
