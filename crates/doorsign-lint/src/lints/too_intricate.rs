use crate::file::{File, Report};
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "too-intricate",
    Severity::Note,
    "The reasoning behind the lints about meaning has a budget of work, and this file used it up.\n\
     Findings may be missing.",
    "use fewer patterns with many stars",
);

pub(super) fn check(file: &File, report: &mut Report) {
    if file.budget.is_spent() {
        report.add(
            0..0,
            "the rules are past the limit of what can be reasoned about, so some findings may be missing",
        );
    }
}
