//! Finds robots in access logs, checks them against the site's robots.txt, and verifies who they are.
//!
//! ```no_run
//! use doorsign_logs::{Analysis, Settings};
//!
//! let mut settings = Settings::default();
//! settings.robots = Some(doorsign::RobotsTxt::parse(std::fs::read("robots.txt")?));
//! let analysis = Analysis::read(&["access.log".into()], &settings, &Default::default())?;
//! for robot in analysis.report(&Default::default()).robots {
//!     println!("{}: {} requests, {} violations", robot.bot, robot.requests, robot.violations);
//! }
//! # Ok::<(), std::io::Error>(())
//! ```

mod analysis;
mod counter;
mod formats;
mod identity;
mod report;
mod tally;
mod verify;

pub use analysis::{Analysis, Settings};
pub use identity::{Identity, identify};
pub use report::{Report, RobotReport, RuleReport};
pub use tally::Example;
pub use verify::{Authenticity, IpList, Verdicts, Verifier};
