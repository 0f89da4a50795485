//! The result of an audit, and how it is put together.

use std::path::Path;

use doorsign_lint::Severity;
use doorsign_store::Database;
use serde::Serialize;

use crate::inventory::Inventory;
use crate::{AuditError, AuditFinding, AuditOptions, FindingGroup, Grid, Section, checks, outline};

/// What an audit found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The first URL of the crawl.
    pub site: String,
    /// The robot for which the site was judged.
    pub agent: String,
    /// Why some pages that the robot may fetch were not read, if so.
    ///
    /// Problems may then have been missed, and the checks that need every link were not run.
    pub incomplete: Option<String>,
    /// The findings, with the worst first.
    pub findings: Vec<AuditFinding>,
    /// The runs of findings that share a severity and a code, in the same order.
    pub groups: Vec<FindingGroup>,
    /// The site's folders.
    pub sections: Section,
    /// How much of each main folder the main robots may fetch.
    pub grid: Grid,
}

impl Audit {
    /// Audits a stored crawl. The options for the crawl and its database play no part.
    pub fn of_database(path: &Path, options: &AuditOptions) -> Result<Self, AuditError> {
        Self::of(&Database::open(path)?, options)
    }

    pub(crate) fn of(database: &Database, options: &AuditOptions) -> Result<Self, AuditError> {
        let inventory = Inventory::read(database, &options.agent)?;
        let mut findings = checks::run_all(&inventory, database.findings()?);
        findings.retain(|finding| !options.ignored_codes.contains(&finding.code));
        findings.sort_by(AuditFinding::report_order);
        findings.dedup();
        tracing::debug!(
            urls = inventory.urls.len(),
            findings = findings.len(),
            "audited a crawl"
        );

        let site_urls = outline::site_urls(&inventory);
        let first_url = inventory.urls.first().map(|first| first.url.clone());
        Ok(Self {
            site: first_url.unwrap_or_default(),
            agent: options.agent.to_string(),
            groups: FindingGroup::of_sorted(&findings),
            findings,
            sections: Section::of_site(&site_urls),
            grid: Grid::of_site(&site_urls, &inventory),
            incomplete: inventory.incomplete,
        })
    }

    /// The findings of one of the [`groups`](Self::groups).
    pub fn findings_in(&self, group: &FindingGroup) -> &[AuditFinding] {
        &self.findings[group.positions.clone()]
    }

    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        let findings = self.findings.iter();
        findings
            .filter(|finding| finding.severity == severity)
            .count()
    }

    /// Whether there are errors or warnings. This fails if there are none only because no page could be read.
    pub fn has_problems(&self) -> Result<bool, AuditError> {
        if self
            .findings
            .iter()
            .any(|finding| finding.severity != Severity::Note)
        {
            return Ok(true);
        }
        let counts = &self.sections.counts;
        if counts.indexable + counts.noindex == 0 {
            return Err(AuditError::NothingAudited {
                site: self.site.clone(),
                agent: self.agent.clone(),
            });
        }
        Ok(false)
    }
}
