//! Why a request was not made, or failed.

use doorsign::Verdict;
use doorsign::urls::UrlError;

use crate::Wait;

/// Why a request was not made, or failed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not an http or https URL within the length limit.
    #[error(transparent)]
    InvalidUrl(#[from] UrlError),
    /// robots.txt forbids the request.
    #[error("robots.txt forbids it: {0}")]
    Disallowed(Box<Verdict>),
    /// robots.txt could not be fetched, so nothing may be.
    #[error("robots.txt is unreachable ({0}), so nothing may be fetched")]
    Unreachable(String),
    /// The address is not public, and the origin is not trusted.
    #[error("{0} is not a public address")]
    PrivateAddress(String),
    /// The site asks for a longer wait than the gate's `max_wait`.
    #[error("{0}, which is longer than the longest wait allowed")]
    LongWait(Wait),
    /// No whole answer came in time.
    #[error("no whole answer within {0:?}")]
    Timeout(std::time::Duration),
    /// The connection failed, or the body was cut short.
    #[error("{0}")]
    Network(String),
    /// A redirect had no usable target.
    #[error("{0}")]
    Redirect(String),
    /// The redirects went on past this limit.
    #[error("more than {0} redirects")]
    TooManyRedirects(usize),
    /// The request failed on our side, as with a proxy that refuses us or no free file handles.
    /// It says nothing of the site.
    #[error("{0}")]
    Local(String),
    /// The gate cannot be set up as asked.
    #[error("{0}")]
    Setup(String),
}
