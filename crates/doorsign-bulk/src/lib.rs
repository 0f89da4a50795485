//! Opt-outs at data-set scale: record what sites say in WARC files, and apply it to tables of URLs.
//!
//! ```
//! use doorsign::{Agent, Reason};
//! use doorsign_bulk::{Capture, Judge, Question};
//!
//! let mut question = Question::new(vec![Agent::new("ExampleBot")], Vec::new());
//! let body = question.parse(b"User-agent: *\nDisallow: /private/");
//! let capture = Capture { origin: "https://example.com".into(), status: Some(200), date: Default::default(), body };
//! let judge = Judge::new(question, [capture]);
//! assert_eq!(judge.decide("https://example.com/private/a").reason, Reason::DisallowRule);
//! assert_eq!(judge.decide("http://example.com/").reason, Reason::NoCapture);
//! ```

mod archive;
mod fetch;
mod filter;
mod judge;
pub mod warc;

pub use archive::{Archive, Capture, TOO_MANY_REDIRECTS};
pub use fetch::{Fetch, Fetched};
pub use filter::{Filter, Tally};
pub use jiff::Timestamp;
pub use judge::{Decision, Judge, Parsed, Question};
