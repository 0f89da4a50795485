use doorsign::robots::Key;

use crate::file::{File, Report};
use crate::finding::and_more;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "rule-outside-group",
    Severity::Error,
    "Rules and delays that stand before the first User-agent line bind no robot.",
    "put a User-agent line above it",
);

pub(super) fn check(file: &File, report: &mut Report) {
    let mut strays = file.records.iter().filter(|record| {
        !record.in_group() && (record.key().is_rule() || record.key().binds_names_above())
    });
    let Some(first) = strays.next() else { return };
    let strays: Vec<_> = strays.collect();
    let message = format!(
        "no User-agent line stands above this{}, so it binds no robot",
        and_more(strays.len())
    );
    let has_rule = first.key().is_rule() || strays.iter().any(|record| record.key().is_rule());
    let finding = report.add(first.span(), message).severity(if has_rule {
        Severity::Error
    } else {
        Severity::Warning
    });
    // With no rule after it, the new line would run into the first group. A misspelt heading has its own fix.
    if has_rule
        && !file
            .records
            .iter()
            .any(|&record| record.line() < first.line() && record.key() == Key::Unknown)
    {
        let start = file.line_span(first.line()).start;
        finding.edit(
            Safety::Unsafe,
            start..start,
            format!("User-agent: *{}", file.line_end()),
        );
    }
}
