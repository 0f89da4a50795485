use doorsign::robots::Key;

use crate::file::{File, Report};
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "not-robots-txt",
    Severity::Error,
    "The file is a web page, JSON or other data. Servers that answer every address with their home page\n\
     cause this. Robots read only the lines that look like rules, so most often nothing is closed.",
    "serve a plain-text robots.txt at this address, or answer 404",
);

fn is_other_data(file: &File) -> bool {
    let has_text = file
        .records
        .iter()
        .any(|record| record.key() == Key::Malformed);
    let has_record = file
        .records
        .iter()
        .any(|record| !matches!(record.key(), Key::Malformed | Key::Unknown));
    !has_record && (has_text || matches!(file.text.trim_ascii_start(), [b'{' | b'[', ..]))
}

pub(crate) fn has_no_rules_to_judge(file: &File) -> bool {
    is_other_data(file) || file.document.looks_like_html() && file.audiences.is_empty()
}

pub(super) fn check(file: &File, report: &mut Report) {
    let what = match () {
        () if file.document.looks_like_html() => "this is an HTML page, not a robots.txt",
        () if is_other_data(file) && file.text.contains(&0) => {
            "this is binary data, or UTF-16 without a byte order mark"
        }
        () if is_other_data(file) => "this is not a robots.txt: it has text, but no record",
        () => return,
    };
    let effect = if file.audiences.is_empty() {
        "robots find no rules, and fetch everything"
    } else {
        "robots obey only the lines that look like rules"
    };
    report.add(
        file.records.first().map_or(0..0, |record| record.span()),
        format!("{what}; {effect}"),
    );
}
