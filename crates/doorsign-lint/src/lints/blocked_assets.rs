use crate::file::{File, Report};
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "blocked-assets",
    Severity::Warning,
    "Search engines render pages. If Googlebot may not fetch their style sheets and scripts, it sees them\n\
     broken or empty.",
    "allow the style sheets and scripts that pages need",
);

const SAMPLES: [&str; 10] = [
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

pub(super) fn check(file: &File, report: &mut Report) {
    let Some(audience) = file.audience("Googlebot").or_else(|| file.audience("*")) else {
        return;
    };
    let matcher = &audience.model.matcher;
    for sample in SAMPLES {
        // A rule that closes pages of any name is not aimed at these files.
        let (_, Some(rule)) = matcher.explain(sample) else {
            continue;
        };
        if !rule.allows()
            && matcher.allows("/any/page")
            && matcher.allows("/page.html")
            && rule.value().len() > 2
        {
            let message = format!(
                "Googlebot may not fetch files such as {sample}, so it cannot render pages that use them"
            );
            report
                .add(audience.record(rule.position()).span(), message)
                .example(sample.to_owned());
        }
    }
}
