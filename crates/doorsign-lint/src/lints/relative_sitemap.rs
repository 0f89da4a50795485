use doorsign::robots::Key;

use super::url_in_rule;
use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "relative-sitemap",
    Severity::Warning,
    "The Sitemap value is not an absolute URL, so search engines skip it.",
    "write the sitemap's full URL, starting with https://",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for record in file.records_with_key(Key::Sitemap) {
        let value = record.value();
        // The lint `bad-value` reports an empty value.
        if !value.is_empty() && !url_in_rule::is_http_url(&value) {
            let message = "this is not an absolute URL, so search engines skip it";
            findings.add(record.value_span(), message);
        }
    }
}
