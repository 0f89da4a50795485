//! Decides whether the crawl read every page that the robot could. If it did not, links may be missing.

use doorsign_crawl::VisitCode;
use doorsign_store::{Database, StoreError};

use super::{AuditedUrl, Standing};

/// Why the crawl is not a whole picture of the site, if it is not.
pub(super) fn reason_if_incomplete(
    urls: &[AuditedUrl],
    database: &Database,
) -> Result<Option<String>, StoreError> {
    if let Some(reason) = describe_missed_urls(urls) {
        return Ok(Some(reason));
    }
    for origin in database.origins()? {
        if origin.is_seeded && !origin.has_sitemaps_read {
            return Ok(Some(format!(
                "the sitemaps of {} were not read",
                origin.root
            )));
        }
    }
    Ok(None)
}

fn describe_missed_urls(urls: &[AuditedUrl]) -> Option<String> {
    let mut missed = urls.iter().filter(|url| is_missed(url));
    let first = missed.next()?;
    let count = 1 + missed.count();
    let cause = describe_cause(first.code.unwrap_or(VisitCode::Interrupted));
    Some(format!(
        "{count} of the URLs went unread, such as {} ({cause})",
        first.url
    ))
}

fn describe_cause(code: VisitCode) -> &'static str {
    match code {
        VisitCode::RobotsTxt => {
            "robots.txt closes it to the crawling robot; use --ignore-robots to read it"
        }
        VisitCode::RobotsTxtUnreachable => "its robots.txt is unreachable",
        VisitCode::Timeout => "it timed out; --timeout allows longer",
        VisitCode::Network => "the connection failed",
        VisitCode::ServerError => "the server answered with an error",
        VisitCode::TooLarge => "it is longer than the limit of 16 MiB",
        VisitCode::MaxDepth => "the crawl reached --max-depth",
        VisitCode::MaxPages => "the crawl reached --max-pages",
        VisitCode::MaxTime => "the crawl reached --max-time",
        VisitCode::Parked => "its host is down, or asked for too long a wait",
        VisitCode::Interrupted => "the crawl was stopped first",
        VisitCode::NotAsked => "the request failed on our side",
        other => other.name(),
    }
}

/// Whether the robot could find a page at this URL that the crawl did not read.
fn is_missed(url: &AuditedUrl) -> bool {
    match url.code {
        // These failures say nothing of what the page holds.
        Some(
            VisitCode::Timeout
            | VisitCode::Network
            | VisitCode::ServerError
            | VisitCode::TooLarge
            | VisitCode::RobotsTxtUnreachable,
        ) => true,
        // The robot would leave these URLs out too.
        Some(
            VisitCode::OffSite
            | VisitCode::Nofollow
            | VisitCode::Trap
            | VisitCode::CleanParam
            | VisitCode::InvalidUrl
            | VisitCode::PrivateAddress,
        ) => false,
        _ => url.standing == Standing::NotFetched,
    }
}
