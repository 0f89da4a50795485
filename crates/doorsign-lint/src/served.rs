//! The lint for the way in which a live robots.txt is served.

use doorsign::robots::Access;
use doorsign::{Dialect, MediaType};

use crate::{Finding, Lint, Options, Place, Severity};

pub(crate) static LINT: Lint = Lint::new(
    "robots-txt-served-badly",
    Severity::Error,
    "The site does not answer the request for /robots.txt with status 200 and `text/plain`. After 408,\n\
     429, 5xx or no answer, robots must not fetch anything from the site. After 401 or 403 they treat the\n\
     whole site as allowed, unless they follow the 1996 draft. A 404 or 410 is only a note, because it\n\
     just means that there are no rules.",
    "serve the file with status 200 and Content-Type: text/plain",
);

/// The finding is about the whole file, so it points at the file's start.
const START_OF_FILE: Place = Place {
    line: 1,
    column: 1,
    end_column: 1,
};

/// How a request for /robots.txt ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Served<'a> {
    /// The site responded.
    Response {
        /// The status, after any redirects.
        status: u16,
        /// The Content-Type header.
        content_type: Option<&'a str>,
    },
    /// There was no response.
    Failure {
        /// Why the request failed, in words.
        cause: &'a str,
    },
}

/// The finding on how a robots.txt was served, if there is a problem.
///
/// ```
/// use doorsign_lint::{Options, Served, Severity, lint_served};
///
/// let served = Served::Response { status: 503, content_type: None };
/// assert_eq!(lint_served(served, &Options::default()).unwrap().severity, Severity::Error);
/// ```
pub fn lint_served(served: Served, options: &Options) -> Option<Finding> {
    if !options.is_enabled(&LINT) {
        return None;
    }
    match served {
        Served::Response {
            status: 200..300,
            content_type,
        } => lint_content_type(content_type),
        Served::Response { status, .. } => Some(lint_error_status(status)),
        Served::Failure { cause } => {
            let message = format!(
                "robots.txt cannot be fetched ({cause}), so robots must not fetch any page"
            );
            Some(finding(Severity::Error, message))
        }
    }
}

fn lint_content_type(content_type: Option<&str>) -> Option<Finding> {
    let media_type = content_type.and_then(MediaType::parse);
    if media_type.is_some_and(|media_type| media_type.is_plain_text()) {
        return None;
    }
    let problem = match content_type {
        Some(content_type) => format!("robots.txt is served as {content_type}"),
        None => "robots.txt is served without a Content-Type".to_owned(),
    };
    let message = format!("{problem}, and some robots accept only text/plain");
    Some(finding(Severity::Warning, message))
}

fn lint_error_status(status: u16) -> Finding {
    if matches!(status, 404 | 410) {
        let message =
            format!("there is no robots.txt (HTTP {status}), so robots may fetch every page");
        finding(Severity::Note, message)
    } else if Dialect::Standard.access(status) == Access::Open {
        let message =
            format!("robots.txt returns HTTP {status}, so robots treat the whole site as allowed");
        finding(Severity::Warning, message)
    } else {
        let message =
            format!("robots.txt returns HTTP {status}, so robots must not fetch any page");
        finding(Severity::Error, message)
    }
}

fn finding(severity: Severity, message: String) -> Finding {
    Finding {
        severity,
        ..Finding::new(&LINT, START_OF_FILE, message)
    }
}
