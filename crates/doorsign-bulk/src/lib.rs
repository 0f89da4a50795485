#![doc = include_str!("../README.md")]

mod archive;
#[cfg(feature = "fetch")]
mod fetch;
mod filter;
mod judge;
mod question;
pub mod warc;

pub use archive::{Archive, Capture, TOO_MANY_REDIRECTS};
#[cfg(feature = "fetch")]
pub use fetch::{Fetch, FetchError, FetchSummary, InvalidRow, Origins, OriginsError};
pub use filter::{Annotation, Filter, FilterError, FilterSummary, MalformedRow, ReasonCount};
pub use jiff::Timestamp;
pub use judge::{Decision, Judge};
pub use question::{Parsed, Question};
