use crate::file::{File, Report};
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "utf-16",
    Severity::Error,
    "The file is UTF-16, as some Windows programs save text. Google and most other robots find no rule in\n\
     it.",
    "save the file as UTF-8",
);

pub(super) fn check(file: &File, report: &mut Report) {
    if matches!(file.document.body(), [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        // Any edit writes the decoded text back.
        report
            .add(0..0, "the file is UTF-16, in which Google finds no rules")
            .edit(Safety::Unsafe, 0..0, "");
    }
}
