//! Turns the lints of robots.txt and sitemaps into findings of the audit.

use doorsign_crawl::FileFinding;
use doorsign_lint::{Lint, Options, Severity, lint_robots};

use crate::AuditFinding;
use crate::inventory::Inventory;

/// This lint always speaks for Googlebot. The check `sitemap-url-disallowed` says the same for the audit's robot.
const SUPERSEDED_LINT: &str = "sitemap-entry-disallowed";

pub(super) fn robots_txt_findings(inventory: &Inventory) -> Vec<AuditFinding> {
    let mut findings = Vec::new();
    for origin in &inventory.origins {
        for finding in lint_robots(origin.robots_txt.file().body(), &Options::default()) {
            findings.push(AuditFinding {
                code: finding.code,
                severity: finding.severity,
                url: format!("{}robots.txt", origin.root),
                message: finding.message,
                help: finding.help,
                line: Some(finding.place.line),
            });
        }
    }
    findings
}

/// A finding that was made during the crawl. It is dropped if this release has no lint with its code.
pub(super) fn restore_finding(stored: FileFinding) -> Option<AuditFinding> {
    if stored.code == SUPERSEDED_LINT {
        return None;
    }
    let lint = Lint::find(&stored.code).ok()?;
    let mut finding = AuditFinding::new(lint, stored.url.into(), stored.message);
    finding.severity = parse_severity(&stored.severity).unwrap_or(lint.severity);
    finding.line = Some(stored.line);
    Some(finding)
}

fn parse_severity(name: &str) -> Option<Severity> {
    let severities = [Severity::Error, Severity::Warning, Severity::Note];
    severities
        .into_iter()
        .find(|severity| severity.name() == name)
}
