use doorsign::robots::Record;

use super::url_in_rule;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Finding, Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "missing-slash",
    Severity::Error,
    "The path starts with neither `/` nor `*`, so the rule matches no URL.",
    "start the path with /",
);

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for rule in file.rules().filter(|rule| rule.lacks_slash()) {
        // The lint `url-in-rule` reports whole URLs.
        if url_in_rule::is_http_url(&rule.value()) {
            continue;
        }
        let message = "this path does not start with / or *, so it matches nothing";
        let finding = findings.add(rule.value_span(), message);
        offer_fix(rule, finding);
    }
}

/// Offers a fix where the first character shows what the author meant.
fn offer_fix(rule: Record, finding: &mut Finding) {
    let value = rule.value();
    let span = rule.value_span();
    if value.starts_with(['?', '&']) {
        finding.help = "start the pattern with /*".to_owned();
        finding.fix_by_inserting(Safety::Unsafe, span.start, "/*");
    } else if value.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_') {
        finding.fix_by_inserting(Safety::Unsafe, span.start, "/");
    } else if value.starts_with(QUOTES) {
        finding.help = "remove the quotes".to_owned();
        finding.fix_by_replacing(Safety::Unsafe, span, value.trim_matches(QUOTES));
    }
}
