use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "not-utf-8",
    Severity::Warning,
    "The path contains bytes that are not UTF-8, as when a file with accents is saved as Windows-1252.\n\
     Links spell such letters in UTF-8, so the rule does not match them.",
    "save the file as UTF-8",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for rule in file.rules() {
        if str::from_utf8(rule.value_bytes()).is_err() {
            let message = "this path is not UTF-8, so it does not match the URL that it looks like";
            findings.add(rule.value_span(), message);
        }
    }
}
