use doorsign::robots::{Key, Record};

use crate::file::{File, Report};
use crate::finding::shown;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "misspelt-key",
    Severity::Warning,
    "Google and doorsign forgive a few misspellings, and most robots none. A key that is further off is\n\
     skipped by all, which is an error.",
    "spell the key as the standard does",
);

/// The key that an unknown one is probably meant to be.
pub(super) fn intended(record: Record) -> Option<&'static str> {
    let name = record.name().to_ascii_lowercase();
    let is_near = |known: &str| {
        let most = if known.len() > 7 {
            2
        } else {
            usize::from(known.len() > 4)
        };
        name.len().abs_diff(known.len()) <= most
            && strsim::osa_distance(&name, &known.to_ascii_lowercase()) <= most
    };
    let is_spelled_out =
        record.key() == Key::Unknown && !record.repairs().missing_colon && name.is_ascii();
    Key::known()
        .map(|(known, _)| known)
        .find(|known| is_spelled_out && is_near(known))
}

pub(super) fn check(file: &File, report: &mut Report) {
    for &record in &file.records {
        let name = shown(record.name());
        if record.repairs().misspelt {
            let message = format!("many robots do not know `{name}`, and skip this line");
            report.add(record.name_span(), message).edit(
                file.safe_if_read_alike(),
                record.name_span(),
                record.key().name(),
            );
        } else if let Some(key) = intended(record) {
            let finding = report
                .add(
                    record.name_span(),
                    format!("`{name}` is not a key, so robots may skip this line"),
                )
                .help(format!("write {key}"));
            let matters = ["User-agent", "Disallow", "Allow"].contains(&key);
            finding
                .severity(if matters {
                    Severity::Error
                } else {
                    Severity::Warning
                })
                .edit(Safety::Unsafe, record.name_span(), key);
        }
    }
}
