//! The audit's checks. Each looks at one URL, and gives its evidence if it finds a problem.

mod links;
mod lints;
mod pages;
mod sitemap;

use doorsign_crawl::FileFinding;
use doorsign_lint::Lint;

use crate::inventory::{AuditedUrl, Inventory};
use crate::{AuditError, AuditFinding};

/// A check, with the texts that describe it.
pub(crate) struct Check {
    /// Its code, severity, explanation and remedy.
    lint: Lint,
    /// The problem in words that follow the number 1.
    problem_once: &'static str,
    /// The problem in words that follow a larger number.
    problem_often: &'static str,
    find_evidence: fn(&Inventory, &AuditedUrl) -> Option<String>,
}

impl Check {
    /// States the problem for this many findings.
    pub fn heading(&self, count: usize) -> String {
        match count {
            1 => format!("1 {}", self.problem_once),
            _ => format!("{count} {}", self.problem_often),
        }
    }
}

/// The manual lists the checks in this order.
static CHECKS: &[&Check] = &[
    &sitemap::SITEMAP_URL_DISALLOWED,
    &sitemap::SITEMAP_URL_NOINDEX,
    &sitemap::SITEMAP_URL_BROKEN,
    &sitemap::SITEMAP_URL_REDIRECTS,
    &sitemap::SITEMAP_URL_NOT_CANONICAL,
    &sitemap::MISSING_FROM_SITEMAP,
    &pages::HIDDEN_NOINDEX,
    &pages::BLOCKED_RESOURCE,
    &pages::BAD_CANONICAL,
    &pages::DIRECTIVE_CONFLICT,
    &pages::UNKNOWN_DIRECTIVE,
    &pages::HREFLANG_NO_RETURN,
    &pages::AI_SIGNAL_CONFLICT,
    &links::ORPHAN_PAGE,
    &links::ONLY_NOFOLLOW_LINKS,
    &links::BLOCKED_BUT_LINKED,
    &links::BROKEN_LINK,
    &links::OPEN_TRAP,
];

/// The audit's own checks. It also reports every lint of robots.txt and sitemaps.
pub fn all_checks() -> impl Iterator<Item = &'static Lint> {
    CHECKS.iter().map(|check| &check.lint)
}

/// The check or the lint that has this code.
pub fn find_check(code: &str) -> Result<&'static Lint, AuditError> {
    match own_check(code) {
        Some(check) => Ok(&check.lint),
        None => Lint::find(code).map_err(AuditError::UnknownCode),
    }
}

/// The description of every check, in Markdown.
pub fn manual() -> String {
    let mut manual = "# Audit checks\n\n\
        `doorsign audit --explain all` prints this page. An audit also reports every [lint](lints.md).\n"
        .to_owned();
    for check in all_checks() {
        manual.push('\n');
        manual.push_str(&check.page());
    }
    manual
}

pub(crate) fn own_check(code: &str) -> Option<&'static Check> {
    CHECKS.iter().copied().find(|check| check.lint.code == code)
}

/// The findings of all checks and lints, in no order. `stored` are those that were made during the crawl.
pub(crate) fn run_all(inventory: &Inventory, stored: Vec<FileFinding>) -> Vec<AuditFinding> {
    let mut findings = lints::robots_txt_findings(inventory);
    findings.extend(stored.into_iter().filter_map(lints::restore_finding));
    for check in CHECKS {
        for url in &inventory.urls {
            if let Some(evidence) = (check.find_evidence)(inventory, url) {
                findings.push(AuditFinding::new(&check.lint, url.url.clone(), evidence));
            }
        }
    }
    findings
}
