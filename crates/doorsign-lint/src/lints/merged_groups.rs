use doorsign::robots::{Group, Key, Record};

use crate::finding::shortened;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "merged-groups",
    Severity::Warning,
    "A group that has no Allow or Disallow line merges with the next group, and gets that group's rules.\n\
     Lines such as Crawl-delay and Sitemap do not end a group, and neither do blank lines.",
    "end the first group with a rule; an empty `Disallow:` is enough",
);

/// A place inside a group where the author seems to have meant a new group to start.
struct IntendedBreak<'a> {
    before: Record<'a>,
    user_agent: Record<'a>,
}

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for group in file.document.groups() {
        check_group(file, group, findings);
    }
}

fn check_group(file: &LintedFile, group: Group, findings: &mut Findings) {
    // The merge is harmless unless the group blocks something.
    let Some(disallow) = group
        .rules()
        .find(|rule| rule.key() == Key::Disallow && !rule.value_bytes().is_empty())
    else {
        return;
    };
    let records: Vec<Record> = group.records().collect();
    let breaks = intended_breaks(&records);
    let Some(first_break) = breaks.first() else {
        return;
    };

    let first_user_agent = records[0];
    let message = format!(
        "the group for {} has no rule, so it merges with the group for {} and gets its `Disallow: {}`",
        shortened(first_user_agent.value()),
        shortened(first_break.user_agent.value()),
        shortened(disallow.value()),
    );
    let finding = findings.add(first_user_agent.span(), message);
    finding.relate_to(file.place(disallow.span()), "this rule applies to both");
    for IntendedBreak { before, user_agent } in breaks {
        // A line cannot be inserted between two records that share a line.
        if user_agent.line() > before.line() {
            let offset = file.line_span(before.line()).end;
            let empty_rule = format!("Disallow:{}", file.line_ending());
            finding.fix_by_inserting(Safety::Unsafe, offset, empty_rule);
        }
    }
}

/// Finds each User-agent record that follows a record of another kind.
fn intended_breaks<'a>(records: &[Record<'a>]) -> Vec<IntendedBreak<'a>> {
    let mut breaks = Vec::new();
    for &[before, next] in records.array_windows() {
        if before.key() != Key::UserAgent && next.key() == Key::UserAgent {
            breaks.push(IntendedBreak {
                before,
                user_agent: next,
            });
        }
    }
    breaks
}
