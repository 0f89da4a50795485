use std::collections::BTreeMap;

use doorsign::robots::Record;

use crate::audience::{Audience, AudienceRule};
use crate::finding::shortened;
use crate::linted_file::LintedFile;
use crate::path_search::{ExamplePath, PathSearch};
use crate::run::Findings;
use crate::{Finding, Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "order-dependent",
    Severity::Warning,
    "A general rule comes before its exception, so robots disagree about the exception. Google and other\n\
     robots that follow RFC 9309 obey the longest matching rule. Wget 1.21 and Python 3.11's\n\
     urllib.robotparser obey the first one, as the 1996 draft prescribed. This is only a note for\n\
     WordPress's default pair of lines, and for two patterns that only partly overlap.",
    "put the more specific rule first; this changes nothing for robots that obey the longest match",
);

/// A rule that matches first on paths where a later, longer rule gives the opposite verdict.
struct Conflict {
    example: ExamplePath,
    /// The positions of those later rules, in the file's order. The first one decides the example.
    exceptions: Vec<usize>,
}

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for audience in &file.audiences {
        if !audience.has_allow_rule() {
            continue;
        }
        let search = PathSearch::against_first_match(audience, &file.budget);
        for (position, conflict) in find_conflicts(audience, &search) {
            let early_rule = audience.rule(position);
            let finding = findings.add(early_rule.record.span(), message(early_rule, &conflict));
            if is_wordpress_default(&conflict) || is_partial_overlap(&conflict, &search) {
                finding.severity = Severity::Note;
            }
            let longest_match = audience.rule(conflict.exceptions[0]).record;
            finding.relate_to(file.place(longest_match.span()), "the longest match");
            finding.example = Some(conflict.example.path);
            for exception in conflict.exceptions {
                offer_to_move_up(
                    file,
                    audience,
                    audience.rule(exception),
                    early_rule,
                    finding,
                );
            }
        }
    }
}

/// The conflicts, by the position of the rule that comes too early.
fn find_conflicts(audience: &Audience, search: &PathSearch) -> BTreeMap<usize, Conflict> {
    let mut conflicts = BTreeMap::new();
    // A rule can only be hidden by an earlier rule of the opposite kind, so the opening run of one kind is skipped.
    let starts_with_allow = audience.rule(0).is_allow;
    let candidates = audience
        .rules()
        .skip_while(|rule| rule.is_allow == starts_with_allow);
    for rule in candidates {
        let Some(example) = search.disagreement_decided_by(rule.position) else {
            continue;
        };
        let Some(first_match) = example.deciding.other else {
            continue;
        };
        let conflict = conflicts.entry(first_match).or_insert(Conflict {
            example,
            exceptions: Vec::new(),
        });
        conflict.exceptions.push(rule.position);
    }
    conflicts
}

fn message(early_rule: AudienceRule, conflict: &Conflict) -> String {
    let path = shortened(&conflict.example.path);
    let first_match_robots =
        "robots that obey the first matching rule (Wget, Python 3.11's robotparser)";
    let longest_match_robots = "those that obey the longest (Google, RFC 9309)";
    if early_rule.is_allow {
        format!(
            "{path} is allowed for {first_match_robots}, but blocked for {longest_match_robots}"
        )
    } else {
        format!(
            "{path} is blocked for {first_match_robots}, but allowed for {longest_match_robots}"
        )
    }
}

/// WordPress writes `Disallow: /wp-admin/` and then `Allow: /wp-admin/admin-ajax.php` on every site.
fn is_wordpress_default(conflict: &Conflict) -> bool {
    conflict.exceptions.len() == 1 && conflict.example.path.ends_with("/admin-ajax.php")
}

/// Whether robots agree on the exception's typical paths, and differ only where the two patterns happen to meet.
fn is_partial_overlap(conflict: &Conflict, search: &PathSearch) -> bool {
    let exception = conflict.exceptions[0];
    let typical_disagreement =
        search.path_matched_by(exception, |deciding| search.verdicts_differ(deciding));
    typical_disagreement.is_none()
}

/// Adds the edits that move an exception's line above the rule that hides it.
fn offer_to_move_up(
    file: &LintedFile,
    audience: &Audience,
    exception: AudienceRule,
    early_rule: AudienceRule,
    finding: &mut Finding,
) {
    // Another group may name other robots as well, so a rule cannot move into it.
    if exception.group != early_rule.group {
        return;
    }
    // Moving past every shorter wildcard rule at once saves a round of fixes for each of them.
    let mut rules_above = audience.rules().take(early_rule.position);
    let highest_wildcard = rules_above.find(|above| {
        above.group == early_rule.group
            && above.is_allow == early_rule.is_allow
            && is_shorter_wildcard(above.record, exception.record)
    });
    let target = highest_wildcard.unwrap_or(early_rule).record;
    if !is_only_rule_on_line(file, exception.record) || !is_only_rule_on_line(file, target) {
        return;
    }

    let old_span = file.line_span(exception.record.line());
    let new_offset = file.line_span(target.line()).start;
    // The file's last line may have no line ending of its own.
    let mut line = file.text[old_span.clone()].trim_ascii_end().to_vec();
    line.extend_from_slice(file.line_ending().as_bytes());
    let safety = file.safety_of_tidying();
    finding.fix_by_inserting(safety, new_offset, line);
    finding.fix_by_deleting(safety, old_span);
}

fn is_shorter_wildcard(rule: Record, other: Record) -> bool {
    rule.value_bytes().contains(&b'*') && rule.value_bytes().len() < other.value_bytes().len()
}

fn is_only_rule_on_line(file: &LintedFile, record: Record) -> bool {
    let follows_another_record = record.repairs().run_together;
    let may_list_several_paths = record.value_bytes().iter().any(u8::is_ascii_whitespace);
    let next_position = file
        .records
        .partition_point(|other| other.span().start <= record.span().start);
    let next_record = file.records.get(next_position);
    let precedes_another_record = next_record.is_some_and(|next| next.line() == record.line());
    !follows_another_record && !may_list_several_paths && !precedes_another_record
}
