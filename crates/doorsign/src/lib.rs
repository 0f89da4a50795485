//! Reads the signs that sites put up for robots, and says what decided each answer.
//!
//! ```
//! use doorsign::{Agent, Reason, Rules};
//!
//! let body = b"User-agent: *\nDisallow: /private/\nAllow: /private/press/\n";
//! let rules = Rules::parse(body, &Agent::new("ExampleBot"));
//! assert!(rules.allows("https://example.com/private/press/2027"));
//!
//! let verdict = rules.check("/private/payroll");
//! assert!(!verdict.allowed);
//! assert_eq!(verdict.reason, Reason::DisallowRule);
//! assert_eq!(verdict.line, Some(2));
//! assert_eq!(verdict.rule.as_deref(), Some("Disallow: /private/"));
//! ```
//!
//! [`Rules`] keeps what binds one robot; [`RobotsTxt`] is the whole document. Parsing cannot fail.
//! The module `assess` combines robots.txt with a site's and a page's other signs into one answer.
//! This crate touches no network, file or clock: `doorsign-gate` fetches, caches and paces.

pub mod agent;
#[cfg(feature = "page")]
pub mod assess;
#[cfg(any(feature = "page", feature = "sitemap"))]
pub mod date;
#[cfg(feature = "page")]
mod media_type;
#[cfg(feature = "page")]
pub mod page;
mod progress;
pub mod records;
pub mod robots;
#[cfg(feature = "sitemap")]
pub mod sitemap;
pub mod urls;
pub mod usage;
mod window;

pub use agent::Agent;
#[cfg(feature = "page")]
pub use media_type::MediaType;
pub use progress::Progress;
pub use robots::{Dialect, GroupKind, Reason, RobotsOutcome, RobotsTxt, Rules, Verdict};
