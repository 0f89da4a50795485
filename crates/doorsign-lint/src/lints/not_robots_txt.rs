use doorsign::robots::Key;

use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(crate) static LINT: Lint = Lint::new(
    "not-robots-txt",
    Severity::Error,
    "The file is a web page, JSON or other data. This happens when a server answers every address with\n\
     its home page. Robots read only the lines that look like rules, so usually nothing is blocked.",
    "serve a plain-text robots.txt at this address, or return 404",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    let problem = if file.document.looks_like_html() {
        "this is an HTML page, not a robots.txt"
    } else if !is_other_data(file) {
        return;
    } else if file.text.contains(&0) {
        "this is binary data, or UTF-16 without a byte order mark"
    } else {
        "this file has text but no robots.txt records"
    };
    let effect = if file.audiences.is_empty() {
        "robots find no rules, so they may fetch everything"
    } else {
        "robots obey only the lines that look like rules"
    };
    let span = match file.records.first() {
        Some(record) => record.span(),
        None => 0..0,
    };
    findings.add(span, format!("{problem}; {effect}"));
}

/// Whether the file is something else altogether, with no groups for the other lints to check.
pub(crate) fn has_nothing_to_lint(file: &LintedFile) -> bool {
    let is_page_without_groups = file.document.looks_like_html() && file.audiences.is_empty();
    is_page_without_groups || is_other_data(file)
}

/// A file with only unknown keys does not count, because they may be misspellings.
fn is_other_data(file: &LintedFile) -> bool {
    let has_known_record = file
        .records
        .iter()
        .any(|record| !matches!(record.key(), Key::Malformed | Key::Unknown));
    if has_known_record {
        return false;
    }
    let has_free_text = file.records_with_key(Key::Malformed).next().is_some();
    let looks_like_json = matches!(file.text.trim_ascii_start(), [b'{' | b'[', ..]);
    has_free_text || looks_like_json
}
