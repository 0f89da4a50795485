#![doc = include_str!("../README.md")]

mod analysis;
mod count;
mod error;
mod formats;
mod identity;
mod reader;
mod remark;
mod report;
mod settings;
mod verify;

pub use analysis::Analysis;
pub use error::LogError;
pub use identity::{Identity, identify};
pub use remark::Remark;
pub use report::{Example, LogReport, PathCount, RobotReport, RuleReport, TimeScale};
pub use settings::{Period, Settings};
pub use verify::{Authenticity, IpList, RobotClaim, Verdicts, Verifier};
