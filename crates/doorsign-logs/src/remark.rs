//! The ways in which a report can be incomplete.

use std::fmt;
use std::io;

/// Something that a reader of the report should know before trusting its figures.
#[derive(Debug)]
#[non_exhaustive]
pub enum Remark {
    /// A file could not be read to its end.
    FileCutShort(io::Error),
    /// More than half of the requests have no User-Agent.
    FewUserAgents,
    /// One site was asked for, but the log's format does not name sites.
    NoSiteNames,
    /// Some requests under a known robot's name have no address to verify.
    UnverifiableRequests {
        /// How many there are.
        count: u64,
    },
    /// Some lines are in no known format.
    BadLines {
        /// How many there are.
        count: u64,
        /// The name of the file that holds the first.
        file: String,
        /// The number of that line.
        line: u64,
        /// The start of that line.
        excerpt: String,
    },
    /// The least active of the agents that are not in the catalogue were forgotten, to bound memory.
    TooManyUnknownAgents,
    /// The least requested paths were forgotten, to bound memory.
    TooManyPaths,
}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FileCutShort(error) => write!(formatter, "{error}; only what came before is counted"),
            Self::FewUserAgents => formatter.write_str(
                "most lines have no User-Agent, so robots cannot be recognised by name; log in the combined format",
            ),
            Self::NoSiteNames => formatter.write_str("no line names its site, so all lines are counted"),
            Self::UnverifiableRequests { count } => write!(
                formatter,
                "robots' requests that cannot be verified: {count}; \
                they have no IP address, or are past the limit of 50,000 addresses"
            ),
            Self::BadLines { count, file, line, excerpt } => write!(
                formatter,
                "lines that could not be read: {count}; the first is {file}, line {line}: {excerpt}"
            ),
            Self::TooManyUnknownAgents => formatter.write_str(
                "the logs are past the limit of 10,000 unknown agents, so those agents' counts may be too low",
            ),
            Self::TooManyPaths => formatter.write_str(
                "the logs are past the limit of 100,000 paths, so the counts of top paths may be too low",
            ),
        }
    }
}
