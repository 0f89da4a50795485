//! The logic of the web tester, which judges a draft robots.txt while it is being typed.
//!
//! Each request and response is a serde type. The server only moves them over HTTP.
//!
//! ```
//! use doorsign_lint::tester::{JudgeRequest, judge};
//!
//! let request = JudgeRequest::new("User-agent: *\nDisallow: /cart/").with_urls(["/cart/1"]);
//! let response = judge(&request).unwrap();
//! let verdicts = response.verdicts[0].as_ref().unwrap();
//! assert!(!verdicts[0].allowed);
//! assert_eq!(verdicts[0].line, Some(2));
//! ```

mod draft;
mod judge;

use doorsign::agent::RobotListError;

pub use self::draft::{Draft, FixRequest, LoadRequest, fix};
pub use self::judge::{GridVerdict, JudgeRequest, JudgeResponse, SharedChange, judge};
use self::judge::{MAX_ROBOTS, MAX_VERDICTS};
use crate::FixError;

/// Why the tester could not answer a request.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TesterError {
    /// One of the request's `agents` is neither a robot's name nor a purpose.
    #[error(transparent)]
    InvalidAgent(#[from] RobotListError),
    /// The request asks for too many verdicts.
    #[error(
        "the table would be over the limit of {MAX_ROBOTS} robots or {MAX_VERDICTS} verdicts; use `doorsign check --urls`"
    )]
    GridTooLarge,
    /// The draft has changed since the finding was reported, or the finding has no fix.
    #[error("the draft has no fixable finding at that place; check the draft again")]
    NoSuchFix,
    /// The fix could not be made.
    #[error(transparent)]
    Fix(#[from] FixError),
    /// Editing part of a file and downloading it would lose the rest.
    #[error("the file is longer than the limit of 4 MiB; shorten it first")]
    FileTooLarge,
    /// The site has no robots.txt to start from.
    #[error("{url} returns HTTP {status}, so the site has no rules")]
    NoRobotsTxt {
        /// The address of the robots.txt.
        url: String,
        /// The status of the response.
        status: u16,
    },
}
