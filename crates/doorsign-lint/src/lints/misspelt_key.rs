use doorsign::robots::{Key, Record};

use crate::finding::shortened;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "misspelt-key",
    Severity::Warning,
    "The key is misspelt. Google and doorsign accept a few common misspellings, but most robots accept\n\
     none. Any other misspelling of User-agent, Allow or Disallow is an error.",
    "spell the key as the standard does",
);

/// The known key that an unknown one resembles.
pub(super) struct IntendedKey {
    key: Key,
    /// Some keys have several spellings, and this is the closest.
    spelling: &'static str,
}

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for &record in &file.records {
        if record.repairs().misspelt {
            report_common_misspelling(file, record, findings);
        } else if let Some(intended) = intended_key(record) {
            report_unknown_key(record, intended, findings);
        }
    }
}

/// The parser has understood this key, so correcting it does not change what the file means.
fn report_common_misspelling(file: &LintedFile, record: Record, findings: &mut Findings) {
    let message = format!(
        "`{}` is misspelt, so many robots skip this line",
        shortened(record.name())
    );
    let finding = findings.add(record.name_span(), message);
    finding.fix_by_replacing(
        file.safety_of_tidying(),
        record.name_span(),
        record.key().name(),
    );
}

fn report_unknown_key(record: Record, intended: IntendedKey, findings: &mut Findings) {
    let message = format!(
        "`{}` is not a known key, so robots may skip this line",
        shortened(record.name())
    );
    let finding = findings.add(record.name_span(), message);
    finding.help = format!("write {}", intended.spelling);
    if intended.key == Key::UserAgent || intended.key.is_rule() {
        finding.severity = Severity::Error;
    }
    finding.fix_by_replacing(Safety::Unsafe, record.name_span(), intended.spelling);
}

pub(super) fn intended_key(record: Record) -> Option<IntendedKey> {
    if record.key() != Key::Unknown || record.repairs().missing_colon {
        return None;
    }
    let name = record.name().to_ascii_lowercase();
    // The lint `invisible-character` explains most keys that are not ASCII.
    if !name.is_ascii() {
        return None;
    }
    let (spelling, key) = Key::known().find(|(spelling, _)| is_similar(&name, spelling))?;
    Some(IntendedKey { key, spelling })
}

fn is_similar(name: &str, known: &str) -> bool {
    // A short key is only a few edits away from many unrelated words.
    let max_edits = match known.len() {
        0..=4 => 0,
        5..=7 => 1,
        _ => 2,
    };
    name.len().abs_diff(known.len()) <= max_edits
        && strsim::osa_distance(name, &known.to_ascii_lowercase()) <= max_edits
}
