use std::collections::HashMap;

use crate::file::{File, Report};
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "cancelled-ban",
    Severity::Error,
    "Groups with the same name merge, and Allow wins a tie. So an Allow cancels an equal Disallow, even\n\
     in another group. A block that a CDN puts ahead of the site's own file, with `Allow: /`, undoes\n\
     `Disallow: /` in this way.",
    "remove one of the two rules",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for audience in &file.audiences {
        let rules = || audience.model.rules.iter().enumerate();
        let allows: HashMap<_, _> = rules()
            .filter(|(_, rule)| rule.allow)
            .map(|(at, rule)| (&rule.pattern, at))
            .collect();
        for (ban, rule) in rules().filter(|(_, rule)| !rule.allow && !allows.is_empty()) {
            let Some(&allow) = allows.get(&rule.pattern) else {
                continue;
            };
            let place = if audience.source(ban).1 == audience.source(allow).1 {
                "the same group"
            } else {
                "another group"
            };
            let message = format!(
                "this closes nothing to {}: an equal Allow in {place} wins the tie",
                audience.describe()
            );
            report
                .add(audience.record(ban).span(), message)
                .related(file.place(audience.record(allow).span()), "this wins");
        }
    }
}
