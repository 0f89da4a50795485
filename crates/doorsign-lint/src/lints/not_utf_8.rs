use crate::file::{File, Report};
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "not-utf-8",
    Severity::Warning,
    "The path holds bytes that are not UTF-8, as when a file with accents is saved as Windows-1252. Links\n\
     spell such letters in UTF-8, so the rule misses them.",
    "save the file as UTF-8",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for rule in file
        .rules()
        .filter(|rule| str::from_utf8(rule.value_bytes()).is_err())
    {
        report.add(
            rule.value_span(),
            "this path is not UTF-8, so it does not match the URL that it looks like",
        );
    }
}
