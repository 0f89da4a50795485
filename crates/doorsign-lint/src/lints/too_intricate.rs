use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "too-intricate",
    Severity::Note,
    "The rules are too complex to check completely. The lints that compare rules with each other have a\n\
     limit on the work that they do, and this file reached it, so some findings may be missing.",
    "use fewer patterns that contain many * characters",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    if file.budget.is_spent() {
        let message = "the rules are too complex to check within the work limit, so some findings may be missing";
        findings.add(0..0, message);
    }
}
