use std::collections::{BTreeMap, HashMap, HashSet};

use crate::file::{File, Report};
use crate::proof::Search;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "redundant-rule",
    Severity::Note,
    "The rule repeats another, or closes only what a shorter rule closes already. Without it, every\n\
     verdict stays the same.",
    "remove the line",
);

pub(super) fn check(file: &File, report: &mut Report) {
    // A group can serve several audiences, and its rule is redundant only if it is so for each.
    let (mut redundant, mut needed) = (BTreeMap::new(), HashSet::new());
    for audience in &file.audiences {
        let (model, mut first_of) = (&audience.model, HashMap::new());
        let mut search = Search::new([model.reading(); 2], &file.budget);
        for (at, rule) in model.rules.iter().enumerate() {
            let first = *first_of.entry((rule.allow, &rule.pattern)).or_insert(at);
            search.leave_out(at);
            let covering = || {
                let is_shorter_ban = |other: usize| {
                    !model.rules[other].allow && model.rules[other].rank() < rule.rank()
                };
                let cover = search
                    .alone(0, at, |[with, without]| {
                        with == Some(at) && without.is_some_and(is_shorter_ban)
                    })?
                    .winners[1];
                cover.filter(|_| search.is_never_missed(at))
            };
            let (record, group) = audience.source(at);
            match if first < at {
                Some(first)
            } else {
                (!rule.allow).then(covering).flatten()
            } {
                Some(other) => drop(redundant.entry(record.span().start).or_insert((
                    record,
                    audience.source(other),
                    first < at,
                    group,
                ))),
                None => drop(needed.insert(record.span().start)),
            }
        }
    }
    for (record, (other, other_group), is_repeat, group) in redundant
        .into_values()
        .filter(|(record, ..)| !needed.contains(&record.span().start))
    {
        let message = if is_repeat {
            "this rule is a repeat"
        } else {
            "a shorter rule closes all that this one does"
        };
        let finding = report
            .add(record.span(), message)
            .related(file.place(other.span()), "this is enough");
        let line = file.line_span(record.line());
        let is_whole_line = file.text[line.clone()].trim_ascii() == &file.text[record.span()];
        if is_repeat
            && group == other_group
            && is_whole_line
            && record.value_bytes() == other.value_bytes()
        {
            finding.edit(file.safe_if_read_alike(), line, "");
        }
    }
}
