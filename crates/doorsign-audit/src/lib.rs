#![doc = include_str!("../README.md")]

mod audit;
mod checks;
mod crawling;
mod error;
mod finding;
mod inventory;
mod linting;
mod options;
mod outline;

pub use audit::Audit;
pub use checks::{all_checks, find_check, manual};
pub use crawling::{AuditCrawl, crawl_into};
pub use error::AuditError;
pub use finding::{AuditFinding, FindingGroup};
pub use linting::{LintedSitemap, lint_served_robots, lint_sitemaps};
pub use options::AuditOptions;
pub use outline::{Grid, GridRow, Section, StandingCounts};
