use doorsign::robots::Key;

use crate::file::{File, Report};
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "relative-sitemap",
    Severity::Warning,
    "A Sitemap value must be an absolute URL. Search engines skip a relative one.",
    "give the sitemap's whole URL, with https://",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for record in file
        .with_key(Key::Sitemap)
        .filter(|record| !record.value_bytes().is_empty())
    {
        if super::url_in_rule::path_of(&record.value()).is_none() {
            report.add(
                record.value_span(),
                "this is not an absolute URL, so search engines skip it",
            );
        }
    }
}
