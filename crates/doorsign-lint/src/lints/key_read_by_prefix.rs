use doorsign::robots::{Key, Record};
use doorsign::{Dialect, RobotsTxt};

use super::missing_colon;
use crate::finding::shortened;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "key-read-by-prefix",
    Severity::Warning,
    "Google recognises a key by how it starts, so it reads `DisallowAITraining: /` as `Disallow: /`.\n\
     Other robots skip such a line.",
    "remove the line, or use a key that does not start like a standard one",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for record in file.records_with_key(Key::Unknown) {
        // The lint `missing-colon` has the better explanation for such a line.
        if missing_colon::key_without_colon(file, record).is_some() {
            continue;
        }
        let Some(key) = key_read_by_google(file, record) else {
            continue;
        };
        let message = format!(
            "Google reads this line as `{}: {}`, and other robots skip it",
            key.name(),
            shortened(record.value())
        );
        findings.add(record.name_span(), message);
    }
}

/// The key that Google sees in a record with an unknown key, if that key affects verdicts.
pub(super) fn key_read_by_google(file: &LintedFile, record: Record) -> Option<Key> {
    if record.key() != Key::Unknown {
        return None;
    }
    let googles_line = RobotsTxt::parse_as(&file.text[record.span()], Dialect::Google);
    let key = googles_line.records().next()?.key();
    (key.is_rule() || key == Key::UserAgent).then_some(key)
}
