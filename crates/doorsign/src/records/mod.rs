//! The records of robots.txt that do not decide fetching, as typed values.

mod clean_param;
mod duration;
mod group;
mod host;
mod request_rate;
mod time_window;

pub use clean_param::{CleanParam, CleanParams};
pub use duration::{parse_period, parse_seconds};
pub use group::{GroupRecords, Noindex};
pub use host::is_host;
pub use request_rate::RequestRate;
pub use time_window::TimeWindow;
