//! How a live robots.txt is served.

use doorsign::Dialect;
use doorsign::robots::Access;

use crate::{Finding, Lint, Options, Place, Severity};

pub(crate) static LINT: Lint = Lint::new(
    "robots-txt-served-badly",
    Severity::Error,
    "The site's answer for /robots.txt is not 200 with `text/plain`. After 408, 429, 5xx or no answer, robots must fetch\n\
     nothing at all. After 401 or 403 they take the whole site as open, except for those that follow the 1996 draft. A\n\
     plain 404 or 410 is only a note: it means that there are no rules.",
    "serve the file with status 200 and Content-Type: text/plain",
);

/// Judges the answer to a request for /robots.txt: its status and Content-Type, or why there was none.
pub fn lint_served(
    answer: Result<(u16, Option<&str>), String>,
    options: &Options,
) -> Option<Finding> {
    let (severity, message) = match answer {
        Ok((200..300, Some(kind)))
            if kind.trim().to_ascii_lowercase().starts_with("text/plain") =>
        {
            return None;
        }
        Ok((200..300, kind)) => (
            Severity::Warning,
            format!(
                "robots.txt is served as {}, and some robots read only text/plain",
                kind.unwrap_or("no type")
            ),
        ),
        Ok((status @ (404 | 410), _)) => (
            Severity::Note,
            format!("there is no robots.txt (HTTP {status}), so everything may be fetched"),
        ),
        Ok((status @ 400..500, _)) if Dialect::Standard.access(status) == Access::Open => (
            Severity::Warning,
            format!("robots.txt answers HTTP {status}, so robots take the whole site as open"),
        ),
        Ok((status, _)) => (
            Severity::Error,
            format!("robots.txt answers HTTP {status}, so robots fetch nothing"),
        ),
        Err(cause) => (
            Severity::Error,
            format!("robots.txt cannot be fetched ({cause}), so robots fetch nothing"),
        ),
    };
    let finding = Finding {
        severity,
        ..Finding::new(
            &LINT,
            Place {
                line: 1,
                column: 1,
                end_column: 1,
            },
            message,
        )
    };
    (!options.ignored.contains(&LINT.code)).then_some(finding)
}
