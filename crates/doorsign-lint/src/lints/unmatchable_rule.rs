use crate::file::{File, Report};
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "unmatchable-rule",
    Severity::Warning,
    "No URL can match the rule, or none that the site is likely to have. URLs lose `.` and `..` segments\n\
     before they are compared, a `$` counts as the end only in last place, and robots.txt has no regular\n\
     expressions.",
    "write the path as it appears in a URL; only * and a final $ are special",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for audience in &file.audiences {
        for (at, rule) in audience.model.rules.iter().enumerate() {
            let record = audience.record(at);
            let holds = |marks: &[&str]| marks.iter().any(|mark| record.value().contains(mark));
            let message = match () {
                () if rule.is_unmatchable => {
                    "no URL has a . or .. segment, so this matches nothing"
                }
                () if !record
                    .value_bytes()
                    .iter()
                    .any(|byte| b"$\\[(".contains(byte)) =>
                {
                    continue;
                }
                () if holds(&["$*", "$/"]) && !holds(&["/$*", "/$/"]) => {
                    "a $ that is not last matches only a dollar sign"
                }
                () if holds(&["\\.", "\\?", "\\d", "[0-9]", "[a-z]", "(.*)"]) => {
                    "robots.txt has no regular expressions, so these characters match only themselves"
                }
                () => continue,
            };
            report.add(record.value_span(), message);
        }
    }
}
