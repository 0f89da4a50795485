use std::collections::HashSet;

use doorsign::robots::Key;

use crate::file::{File, Report};
use crate::finding::shown;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "unknown-line",
    Severity::Note,
    "Robots skip a line that is not a record, or whose key they do not know. Only the first line with\n\
     each key is reported.",
    "remove the line, or start it with #",
);

pub(super) fn check(file: &File, report: &mut Report) {
    let mut seen = HashSet::new();
    for &record in file
        .records
        .iter()
        .filter(|record| matches!(record.key(), Key::Unknown | Key::Malformed))
    {
        let is_explained = || {
            super::misspelt_key::intended(record).is_some()
                || super::missing_colon::unread_key(file, record).is_some()
                || super::key_read_by_prefix::google_key(file, record).is_some()
        };
        let is_record = record.key() == Key::Unknown && !record.repairs().missing_colon;
        let name = if is_record {
            shown(record.name())
        } else {
            String::new()
        };
        if !file.document.looks_like_html()
            && seen.insert(name.to_ascii_lowercase())
            && !is_explained()
        {
            let what = if is_record {
                format!("`{name}` is not a known key")
            } else {
                "this is not a record".to_owned()
            };
            report.add(record.span(), format!("{what}, so robots skip it"));
        }
    }
}
