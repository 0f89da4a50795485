#![doc = include_str!("../README.md")]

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
