//! Lints a sitemap: the reader's own faults, and what only the whole file or its site shows.

mod context;
mod dates;
mod findings;
mod linter;
mod lints;
mod listed;

pub use context::SitemapContext;
use doorsign::sitemap::Reader;
pub use linter::SitemapLinter;
pub(crate) use lints::all as lints;

use crate::suppression::Suppressions;
use crate::{Finding, Options};

/// How much of a file [`is_sitemap`] looks at.
const SNIFFED_BYTES: usize = 4096;

/// Whether decompressed bytes are a sitemap rather than a robots.txt.
pub fn is_sitemap(body: &[u8]) -> bool {
    // Keeping only ASCII other than NUL drops byte order marks, and makes UTF-16 readable.
    let start: String = body
        .iter()
        .take(SNIFFED_BYTES)
        .filter(|&&byte| byte.is_ascii() && byte != 0)
        .map(|byte| char::from(byte.to_ascii_lowercase()))
        .collect();
    let start = start.trim_start();
    if start.contains("user-agent:") {
        return false;
    }
    let names_root_element = ["urlset", "sitemapindex", "<rss", "<feed"]
        .iter()
        .any(|root| start.contains(root));
    let is_xml = names_root_element && start.contains('<');
    let is_url_list = start.starts_with("http");
    let is_aliweb = start.starts_with("template-type:");
    is_xml || is_url_list || is_aliweb
}

/// The findings on a sitemap, in order of position.
pub fn lint_sitemap(body: &[u8], context: &SitemapContext, options: &Options) -> Vec<Finding> {
    let mut linter = SitemapLinter::new(context.clone());
    for item in Reader::new(body, context.url.clone()) {
        linter.add(&item);
    }
    let mut findings = linter.finish(options);
    let suppressions = Suppressions::read(body);
    findings.retain(|finding| !suppressions.covers(finding));
    findings
}
