use std::collections::HashMap;

use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "cancelled-ban",
    Severity::Error,
    "An Allow rule cancels a Disallow rule with the same path. This holds across groups too, because\n\
     groups that name the same robot are merged. For example, a CDN that puts `Allow: /` ahead of the\n\
     site's own file cancels that file's `Disallow: /`.",
    "remove one of the two rules",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for audience in &file.audiences {
        let mut allow_by_pattern = HashMap::new();
        for allow in audience.rules().filter(|rule| rule.is_allow) {
            allow_by_pattern.insert(allow.pattern, allow);
        }
        for disallow in audience.rules().filter(|rule| rule.is_disallow()) {
            let Some(allow) = allow_by_pattern.get(disallow.pattern) else {
                continue;
            };
            let location = if allow.group == disallow.group {
                "the same group"
            } else {
                "another group"
            };
            let message = format!(
                "this rule blocks nothing for {}, because an Allow rule in {location} has the same path",
                audience.describe()
            );
            let finding = findings.add(disallow.record.span(), message);
            finding.relate_to(file.place(allow.record.span()), "this rule wins");
        }
    }
}
