use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "utf-16",
    Severity::Error,
    "The file is UTF-16, which some Windows programs use for text. Google and most other robots find no\n\
     rules in it.",
    "save the file as UTF-8",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    let has_utf_16_mark = matches!(file.document.body(), [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    if has_utf_16_mark {
        let finding = findings.add(0..0, "the file is UTF-16, so Google finds no rules in it");
        // Fixes edit the decoded text and write it as UTF-8, so an empty edit is enough to convert the file.
        finding.fix_by_inserting(Safety::Unsafe, 0, "");
    }
}
