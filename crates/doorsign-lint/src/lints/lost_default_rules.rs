use std::cell::LazyCell;

use doorsign::agent::Catalogue;

use crate::file::{File, Report};
use crate::finding::{and_more, shown};
use crate::proof::{Found, Search};
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "lost-default-rules",
    Severity::Warning,
    "A robot that has a group of its own ignores the group for `*` altogether, so paths that are closed\n\
     to everyone else are open to it. This is only a note where the group says outright that all is open.\n\
     A site that closes everything to `*` and admits robots by name is not reported.",
    "repeat the rules for * in this group",
);

pub(super) fn check(file: &File, report: &mut Report) {
    let Some(default) = file
        .audience("*")
        .filter(|default| default.model.matcher.allows("/"))
    else {
        return;
    };
    let own = Search::new([default.model.reading(); 2], &file.budget);
    let closed = |rule: usize| {
        let decides = |winners: [_; 2]| winners[0] == Some(rule);
        Some((
            rule,
            (!default.model.rules[rule].allow)
                .then(|| own.alone(0, rule, decides))??
                .path,
        ))
    };
    let closed = LazyCell::new(|| {
        (0..default.model.rules.len())
            .filter_map(closed)
            .collect::<Vec<_>>()
    });
    for named in file
        .audiences
        .iter()
        .filter(|audience| !audience.is_default())
    {
        let closes_root = !named.model.matcher.allows("/") && !named.model.matcher.allows("/any");
        let heeds_default = |name: &String| {
            Catalogue::builtin()
                .find(name)
                .is_none_or(|robot| !robot.ignores_default)
        };
        if closes_root || !named.names.iter().any(heeds_default) {
            continue;
        }
        let search = Search::new(
            [default.model.reading(), named.model.reading()],
            &file.budget,
        );
        // An Allow that picks out the path is a choice. `Allow: /` is not.
        let by_oversight = |winner: Option<usize>| {
            winner.is_none_or(|rule| {
                matches!(named.model.rules[rule].pattern.text(), b"/" | b"/*" | b"*")
            })
        };
        let example = |rule: usize| {
            search.alone(0, rule, |winners| {
                winners[0] == Some(rule) && search.differ(winners) && by_oversight(winners[1])
            })
        };
        let is_lost = |(rule, path): &&(usize, String)| {
            // The path that was found once for all robots mostly settles it.
            let (reason, winner) = named.model.matcher.explain(path);
            file.budget.spend(10)
                && (reason.allows() && by_oversight(winner.map(|rule| rule.position()))
                    || example(*rule).is_some())
        };
        let lost: Vec<usize> = closed
            .iter()
            .filter(is_lost)
            .map(|(rule, _)| *rule)
            .collect();
        let Some((first, Found { path, .. })) =
            lost.iter().find_map(|&rule| Some((rule, example(rule)?)))
        else {
            continue;
        };
        let says_all_is_open =
            !named.records.is_empty() && named.model.rules.iter().all(|rule| rule.allow);
        let message = format!(
            "{} ignores the rules for *, and so may fetch {}{}",
            named.describe(),
            shown(&path),
            and_more(lost.len() - 1)
        );
        let finding = report
            .add(named.heading.span(), message)
            .note_if(says_all_is_open)
            .example(path);
        finding.related(
            file.place(default.record(first).span()),
            "this does not bind it",
        );
        let has_exceptions = default
            .model
            .rules
            .iter()
            .any(|rule| rule.allow && rule.pattern.text() != b"/");
        // Copying the exceptions too could lift the group's own bans.
        if let Some((rule, _)) = named
            .records
            .first()
            .filter(|_| !says_all_is_open && !has_exceptions && lost.len() <= 1000)
        {
            let copy = |rule: &usize| {
                [
                    b"Disallow: ",
                    default.record(*rule).value_bytes(),
                    file.line_end().as_bytes(),
                ]
                .concat()
            };
            finding.edit(
                Safety::Unsafe,
                rule.span().start..rule.span().start,
                lost.iter().flat_map(copy).collect::<Vec<u8>>(),
            );
        }
    }
}
