use doorsign::urls::UrlParts;

use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "url-in-rule",
    Severity::Error,
    "The rule contains a full URL, but robots compare rules with paths. A rule that starts with\n\
     `https://` matches nothing.",
    "write only the path",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for rule in file.rules().filter(|rule| rule.lacks_slash()) {
        let value = rule.value();
        let Some(url) = UrlParts::of(&value).filter(UrlParts::is_http) else {
            continue;
        };
        let message = "this rule has a full URL instead of a path, so it matches nothing";
        let finding = findings.add(rule.value_span(), message);
        // If the URL is another host's home page, reducing it to `/` would block this whole site.
        let is_below_root = url.rest.starts_with('/') && url.rest.trim_end_matches('*') != "/";
        if is_below_root {
            finding.fix_by_replacing(Safety::Unsafe, rule.value_span(), url.rest);
        }
    }
}

pub(super) fn is_http_url(value: &str) -> bool {
    UrlParts::of(value).is_some_and(|url| url.is_http())
}
