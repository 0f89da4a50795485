use std::collections::BTreeMap;

use doorsign::robots::Record;

use crate::file::{File, Report};
use crate::finding::shown;
use crate::proof::{Found, Reading, Search};
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "order-dependent",
    Severity::Warning,
    "RFC 9309 and Google let the longest matching rule decide. Older robots and libraries stop at the\n\
     first that matches. Where a general rule stands above its exception, they disagree. It is only a note for\n\
     WordPress's stock pair of lines, and for two patterns that merely overlap.",
    "put the more specific rule first; that changes nothing for robots that take the longest match",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for audience in file
        .audiences
        .iter()
        .filter(|audience| audience.model.rules.iter().any(|rule| rule.allow))
    {
        let (model, longest) = (&audience.model, audience.model.reading());
        let search = Search::new(
            [
                longest,
                Reading {
                    first_match_wins: true,
                    ..longest
                },
            ],
            &file.budget,
        );
        // For each rule that comes too early: an example, and the rules that it gets ahead of.
        let mut early = BTreeMap::<usize, (Found, Vec<usize>)>::new();
        let first = |allow: bool| {
            model
                .rules
                .iter()
                .position(|rule| rule.allow == allow)
                .unwrap_or(usize::MAX)
        };
        let first_opposite = [first(true), first(false)];
        for rule in (0..model.rules.len())
            .filter(|&rule| rule > first_opposite[usize::from(model.rules[rule].allow)])
        {
            let Some(found) = search.against(0, rule, |_| true) else {
                continue;
            };
            let Some(ahead) = found.winners[1] else {
                continue;
            };
            early
                .entry(ahead)
                .or_insert((found, Vec::new()))
                .1
                .push(rule);
        }
        for (rule, (found, exceptions)) in early {
            let ((record, group), last) = (audience.source(rule), exceptions[exceptions.len() - 1]);
            let [first_says, longest_says] = if model.rules[rule].allow {
                ["may", "may not"]
            } else {
                ["may not", "may"]
            };
            let message = format!(
                "robots that take the first match {first_says} fetch {}, and those that take the longest {longest_says}",
                shown(&found.path)
            );
            let is_stock =
                found.path.ends_with("/admin-ajax.php") && found.winners[0] == Some(last);
            let by_chance = found.winners[0].is_some_and(|longest| {
                search
                    .alone(0, longest, |winners| search.differ(winners))
                    .is_none()
            });
            let exception = audience.record(found.winners[0].unwrap_or(last));
            let finding = report
                .add(record.span(), message)
                .note_if(is_stock || by_chance)
                .example(found.path);
            finding.related(file.place(exception.span()), "the longest match");
            for exception in exceptions {
                let (moved, own_group) = audience.source(exception);
                // Going past every wildcard rule that it outranks saves a round of fixes for each.
                let may_hide = |&other: &usize| {
                    let (above, its_group) = audience.source(other);
                    let is_wider = above.value_bytes().contains(&b'*')
                        && above.value_bytes().len() < moved.value_bytes().len();
                    its_group == group
                        && model.rules[other].allow == model.rules[rule].allow
                        && is_wider
                };
                let target = (0..rule)
                    .find(may_hide)
                    .map_or(record, |other| audience.record(other));
                if group == own_group && is_whole_line(file, moved) && is_whole_line(file, target) {
                    let (from, to) = (
                        file.line_span(moved.line()),
                        file.line_span(target.line()).start,
                    );
                    let line = [
                        file.text[from.clone()].trim_ascii_end(),
                        file.line_end().as_bytes(),
                    ]
                    .concat();
                    let safety = file.safe_if_read_alike();
                    finding.edit(safety, to..to, line).edit(safety, from, "");
                }
            }
        }
    }
}

fn is_whole_line(file: &File, record: Record) -> bool {
    let at = file
        .records
        .binary_search_by_key(&record.span().start, |other| other.span().start);
    let is_last = at.is_ok_and(|at| {
        file.records
            .get(at + 1)
            .is_none_or(|next| next.line() > record.line())
    });
    let has_blank = record.value_bytes().iter().any(u8::is_ascii_whitespace);
    is_last && !has_blank && !record.repairs().run_together
}
