//! The records of robots.txt that do not decide fetching, as typed values.

mod clean_param;
mod group;
mod host;
mod timing;

pub use clean_param::{CleanParam, CleanParams};
pub use group::{GroupRecords, Noindex};
pub use host::is_host;
pub use timing::{RequestRate, TimeWindow, parse_period, parse_seconds};
