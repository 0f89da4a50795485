use std::collections::{BTreeMap, HashMap, HashSet};

use crate::audience::{Audience, AudienceRule};
use crate::linted_file::LintedFile;
use crate::path_search::PathSearch;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "redundant-rule",
    Severity::Note,
    "The rule repeats another, or blocks only what a shorter rule already blocks. Every verdict would\n\
     be the same without it.",
    "remove the line",
);

struct Redundancy<'a> {
    rule: AudienceRule<'a>,
    /// The rule that makes `rule` unnecessary.
    sufficient_rule: AudienceRule<'a>,
    is_duplicate: bool,
}

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    // A record can apply to several audiences, and is redundant only if it is redundant for each of them.
    // Both collections identify a record by the offset at which it starts.
    let mut redundancies = BTreeMap::new();
    let mut needed_records = HashSet::new();
    for audience in &file.audiences {
        let mut search = PathSearch::within(audience, &file.budget);
        let mut first_positions = HashMap::new();
        for rule in audience.rules() {
            let first_position = *first_positions
                .entry((rule.is_allow, rule.pattern))
                .or_insert(rule.position);
            let is_duplicate = first_position < rule.position;
            let sufficient_position = if is_duplicate {
                Some(first_position)
            } else {
                covering_rule(audience, rule, &mut search)
            };

            let offset = rule.record.span().start;
            if let Some(position) = sufficient_position {
                redundancies.entry(offset).or_insert(Redundancy {
                    rule,
                    sufficient_rule: audience.rule(position),
                    is_duplicate,
                });
            } else {
                needed_records.insert(offset);
            }
        }
    }
    for (offset, redundancy) in redundancies {
        if !needed_records.contains(&offset) {
            report(file, &redundancy, findings);
        }
    }
}

/// The position of a shorter Disallow rule that takes over from `rule`, if removing `rule` changes no verdict.
fn covering_rule(
    audience: &Audience,
    rule: AudienceRule,
    search: &mut PathSearch,
) -> Option<usize> {
    if rule.is_allow {
        return None;
    }
    search.remove_from_other(rule.position);
    let example = search.path_matched_by(rule.position, |deciding| {
        let Some(replacement) = deciding.other else {
            return false;
        };
        let replacement = audience.rule(replacement);
        deciding.own == Some(rule.position)
            && replacement.is_disallow()
            && replacement.pattern.text().len() < rule.pattern.text().len()
    })?;
    if !search.is_removal_harmless(rule.position) {
        return None;
    }
    example.deciding.other
}

fn report(file: &LintedFile, redundancy: &Redundancy, findings: &mut Findings) {
    let record = redundancy.rule.record;
    let sufficient_record = redundancy.sufficient_rule.record;
    let message = if redundancy.is_duplicate {
        "this rule repeats an earlier one"
    } else {
        "a shorter rule already blocks everything that this one does"
    };
    let finding = findings.add(record.span(), message);
    finding.relate_to(file.place(sufficient_record.span()), "this rule is enough");

    // Only an exact copy in the same group is sure to be redundant in every dialect.
    let is_exact_copy = redundancy.is_duplicate
        && redundancy.rule.group == redundancy.sufficient_rule.group
        && record.value_bytes() == sufficient_record.value_bytes();
    // Deleting the line must not delete a comment or another record.
    let line_span = file.line_span(record.line());
    let is_alone_on_line = file.text[line_span.clone()].trim_ascii() == &file.text[record.span()];
    if is_exact_copy && is_alone_on_line {
        finding.fix_by_deleting(file.safety_of_tidying(), line_span);
    }
}
