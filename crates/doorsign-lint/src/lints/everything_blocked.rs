use std::ops::Range;

use crate::audience::Audience;
use crate::linted_file::LintedFile;
use crate::path_search::PathSearch;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "everything-blocked",
    Severity::Warning,
    "The whole site is blocked for all robots, or for a major search engine. This often means that a\n\
     staging site's file was released by mistake. It is only a note if the file blocks `*` but lets\n\
     search engines in by name.",
    "remove the rule, unless the site is meant to stay out of search engines",
);

const SEARCH_ENGINES: [&str; 2] = ["Googlebot", "bingbot"];

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    // The finding for `*` comes first, so that it is the one that is kept if a group also names a search engine.
    if let Some(default) = file.audience_of("*")
        && let Some(span) = rule_blocking_everything(file, default)
    {
        let message = if file.audiences.len() > 1 {
            "the whole site is blocked for every robot that has no group of its own"
        } else {
            "the whole site is blocked for every robot"
        };
        let finding = findings.add(span, message);
        if admits_a_search_engine(file) {
            finding.severity = Severity::Note;
        }
    }
    for name in SEARCH_ENGINES {
        if let Some(audience) = file.audience_of(name)
            && let Some(span) = rule_blocking_everything(file, audience)
        {
            findings.add(span, format!("the whole site is blocked for {name}"));
        }
    }
}

fn admits_a_search_engine(file: &LintedFile) -> bool {
    SEARCH_ENGINES
        .into_iter()
        .filter_map(|name| file.audience_of(name))
        .any(|audience| rule_blocking_everything(file, audience).is_none())
}

/// The span of a Disallow rule for the whole site, if no Allow rule makes an exception to it.
fn rule_blocking_everything(file: &LintedFile, audience: &Audience) -> Option<Range<usize>> {
    let disallow = audience
        .rules()
        .find(|rule| rule.is_disallow() && rule.matches_every_path())?;
    let search = PathSearch::within(audience, &file.budget);
    for allow in audience.rules().filter(|rule| rule.is_allow) {
        if search.path_decided_by(allow.position).is_some() {
            return None;
        }
    }
    Some(disallow.record.span())
}
