use doorsign::robots::{Key, Record};

use crate::finding::and_more;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "rule-outside-group",
    Severity::Error,
    "Rules and delays that come before the first User-agent line apply to no robot.",
    "put a User-agent line above it",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    let ungrouped: Vec<&Record> = file
        .records
        .iter()
        .filter(|record| !record.in_group() && needs_group(record.key()))
        .collect();
    let Some((first, others)) = ungrouped.split_first() else {
        return;
    };
    let message = format!(
        "this line{} comes before any User-agent line, so it applies to no robot",
        and_more(others.len())
    );
    let finding = findings.add(first.span(), message);

    let has_rule = ungrouped.iter().any(|record| record.key().is_rule());
    if !has_rule {
        // No fix is offered, because a new group without a rule would merge with the next group.
        finding.severity = Severity::Warning;
        return;
    }
    // An unknown key above may be a misspelt User-agent, for which `misspelt-key` has the right fix.
    let follows_unknown_key = file
        .records_with_key(Key::Unknown)
        .any(|record| record.line() < first.line());
    if !follows_unknown_key {
        let offset = file.line_span(first.line()).start;
        let user_agent = format!("User-agent: *{}", file.line_ending());
        finding.fix_by_inserting(Safety::Unsafe, offset, user_agent);
    }
}

fn needs_group(key: Key) -> bool {
    key.is_rule() || key.binds_names_above()
}
