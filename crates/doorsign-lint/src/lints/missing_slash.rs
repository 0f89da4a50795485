use crate::file::{File, Report};
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "missing-slash",
    Severity::Error,
    "A pattern that starts with neither `/` nor `*` matches nothing.",
    "start the path with /",
);

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

pub(super) fn check(file: &File, report: &mut Report) {
    for rule in file.rules().filter(|rule| rule.lacks_slash()) {
        let (value, start) = (rule.value(), rule.value_span().start);
        if super::url_in_rule::path_of(&value).is_none() {
            let finding = report.add(
                rule.value_span(),
                "this does not start with / or *, so it matches nothing",
            );
            match value.as_bytes()[0] {
                b'?' | b'&' => finding.help("start the pattern with /*").edit(
                    Safety::Unsafe,
                    start..start,
                    "/*",
                ),
                first if first.is_ascii_alphanumeric() || first == b'_' => {
                    finding.edit(Safety::Unsafe, start..start, "/")
                }
                _ if value.starts_with(QUOTES) => finding.help("remove the quotes").edit(
                    Safety::Unsafe,
                    rule.value_span(),
                    value.trim_matches(QUOTES),
                ),
                _ => finding,
            };
        }
    }
}
