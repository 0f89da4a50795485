//! Judges signs: findings and fixes, proofs of what a change changes, and files written from a policy. No I/O.
//!
//! ```
//! use doorsign_lint::{Options, lint_robots};
//!
//! let body = b"User-agent: *\nCrawl-delay: 5\n\nUser-agent: BadBot\nDisallow: /\n";
//! let findings = lint_robots(body, &Options::default());
//! assert!(findings.iter().any(|finding| finding.code == "merged-groups"));
//! ```

mod admission;
mod audience;
mod diff;
mod file;
mod finding;
mod fix;
mod lints;
mod names;
mod proof;
mod registry;
mod served;
mod sitemap;
mod suppression;
mod write;

pub use admission::{Admission, admissions};
pub use diff::{Change, Decision, Diff, Difference, diff, named_robots, robots_to_compare};
pub use finding::{Finding, Fix, Place, Safety, Severity};
pub use fix::{Applied, FixError, Fixed, apply, fix};
pub use names::robot_meant_by;
pub use registry::{Lint, Options, all_lints, lint_robots, manual};
pub use served::lint_served;
pub use sitemap::{SitemapContext, SitemapLinter, is_sitemap, lint_sitemap};
pub use write::{Author, GroupPolicy, Policy, Written, generate, merge, update_block};
