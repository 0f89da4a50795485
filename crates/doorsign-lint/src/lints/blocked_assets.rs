use crate::linted_file::LintedFile;
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "blocked-assets",
    Severity::Warning,
    "The rule blocks style sheets or scripts. Search engines render pages, so if Googlebot may not fetch\n\
     these files, it sees the pages broken or empty.",
    "allow the style sheets and scripts that your pages need",
);

/// Typical paths of style sheets and scripts.
const ASSET_PATHS: [&str; 10] = [
    "/site.css",
    "/site.js",
    "/css/site.css",
    "/js/site.js",
    "/assets/site.css",
    "/static/site.js",
    "/_next/static/site.js",
    "/wp-includes/js/site.js",
    "/wp-content/themes/site/style.css",
    "/javascripts/site.js",
];

/// A rule as short as `/s` matches `/site.css` only by chance.
const MIN_RULE_LENGTH: usize = 3;

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    let Some(audience) = file
        .audience_of("Googlebot")
        .or_else(|| file.audience_of("*"))
    else {
        return;
    };
    let matcher = audience.matcher();
    // If ordinary pages are blocked too, the rules are not aimed at assets.
    if !matcher.allows("/any/page") || !matcher.allows("/page.html") {
        return;
    }
    for path in ASSET_PATHS {
        let (_, Some(rule)) = matcher.explain(path) else {
            continue;
        };
        if rule.allows() || rule.value().len() < MIN_RULE_LENGTH {
            continue;
        }
        let message = format!(
            "Googlebot may not fetch files such as {path}, so it cannot render pages that use them"
        );
        let record = audience.rule(rule.position()).record;
        let finding = findings.add(record.span(), message);
        finding.example = Some(path.to_owned());
    }
}
