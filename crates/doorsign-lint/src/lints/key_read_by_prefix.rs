use doorsign::robots::{Key, Record};
use doorsign::{Dialect, RobotsTxt};

use crate::file::{File, Report};
use crate::finding::shown;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "key-read-by-prefix",
    Severity::Warning,
    "Google matches keys by how they start, so it takes `DisallowAITraining: /` as `Disallow: /`. Other\n\
     robots skip such a line.",
    "remove the line, or use a key that does not start like a standard one",
);

pub(super) fn google_key(file: &File, record: Record) -> Option<Key> {
    let line = &file.text[record.span()];
    let read = || {
        RobotsTxt::parse_as(line, Dialect::Google)
            .records()
            .next()
            .map(|record| record.key())
    };
    (record.key() == Key::Unknown)
        .then(read)
        .flatten()
        .filter(|&key| key.is_rule() || key == Key::UserAgent)
}

pub(super) fn check(file: &File, report: &mut Report) {
    for &record in file
        .records
        .iter()
        .filter(|&&record| super::missing_colon::unread_key(file, record).is_none())
    {
        if let Some(key) = google_key(file, record) {
            let message = format!(
                "Google reads this as `{}: {}`, and other robots skip it",
                key.name(),
                shown(record.value())
            );
            report.add(record.name_span(), message);
        }
    }
}
