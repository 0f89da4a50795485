//! Why logs cannot be analysed.

use std::io;

/// A problem that stops an analysis. Lesser problems are [`Remark`](crate::Remark)s in the report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LogError {
    /// A file cannot be read. The message names it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// No line at the start of a file is in a known format.
    #[error(
        "{file} is in no known log format (common, combined, W3C extended, or Caddy's or Cloudflare's JSON); \
        it starts: {first_line}"
    )]
    UnknownFormat {
        /// The file's name.
        file: String,
        /// The start of its first line.
        first_line: String,
    },
    /// One robots.txt would be applied to the requests of several sites.
    #[error(
        "the log holds several sites, such as {}, but a robots.txt is for one; name that site with --host",
        hosts.join(", ")
    )]
    SeveralSites {
        /// Some of the sites.
        hosts: Vec<String>,
    },
    /// The period ends before it starts.
    #[error("--since is later than --until, so no request would be counted; swap the dates")]
    EmptyPeriod,
}
