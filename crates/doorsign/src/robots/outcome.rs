//! How a request for robots.txt ended, as a plain value.

use std::sync::{Arc, LazyLock};

use super::{Access, Dialect, Reason, RobotsTxt};

/// What is known of a site's robots.txt, whether it was fetched just now, archived, or read from disk.
///
/// Cloning one is cheap.
///
/// ```
/// use doorsign::{Dialect, Reason, RobotsOutcome};
/// let missing = RobotsOutcome::of_response(404, "<h1>Not found</h1>");
/// assert_eq!(missing.blanket_reason(Dialect::Standard), Some(Reason::NoRobotsTxt));
/// assert!(missing.is_answer() && missing.file().body().is_empty());
/// ```
#[derive(Clone, Debug)]
pub enum RobotsOutcome {
    /// The site has this file.
    File(Arc<RobotsTxt>),
    /// The site answered with this status, which is not 2xx.
    Status(u16),
    /// The site sent a sixth redirect.
    TooManyRedirects,
    /// No whole answer came.
    NoAnswer,
    /// The site was not asked, because its address is not public.
    PrivateAddress,
}

impl RobotsOutcome {
    /// The outcome for a file that is at hand, such as a draft.
    pub fn of_file(body: impl AsRef<[u8]>) -> Self {
        Self::File(Arc::new(RobotsTxt::parse(body)))
    }

    /// The outcome for the last response, after any redirects. Only a 2xx has a body that counts.
    pub fn of_response(status: u16, body: impl AsRef<[u8]>) -> Self {
        match Dialect::Standard.access(status) {
            Access::Obey => Self::of_file(body),
            _ => Self::Status(status),
        }
    }

    /// The file. It is empty if there is none.
    pub fn file(&self) -> &RobotsTxt {
        static EMPTY: LazyLock<RobotsTxt> = LazyLock::new(|| RobotsTxt::parse(""));
        match self {
            Self::File(file) => file,
            _ => &EMPTY,
        }
    }

    /// Whether the site gave its rules, or said that it has none.
    pub fn is_answer(&self) -> bool {
        let reason = self.blanket_reason(Dialect::Standard);
        !matches!(reason, Some(Reason::Unreachable | Reason::PrivateAddress))
    }

    /// What decides every URL of the site for a robot of this dialect, if the file's rules do not.
    pub fn blanket_reason(&self, dialect: Dialect) -> Option<Reason> {
        match self {
            Self::File(_) => None,
            Self::Status(status) => dialect.access(*status).reason(),
            // Google takes a sixth redirect for a 404.
            Self::TooManyRedirects if dialect == Dialect::Google => Some(Reason::NoRobotsTxt),
            Self::TooManyRedirects | Self::NoAnswer => Some(Reason::Unreachable),
            Self::PrivateAddress => Some(Reason::PrivateAddress),
        }
    }

    /// The outcome that governs our own requests. They stay out after a sixth redirect, whatever robot we are.
    #[must_use]
    pub fn for_own_requests(&self) -> Self {
        match self {
            Self::TooManyRedirects => Self::NoAnswer,
            other => other.clone(),
        }
    }
}
