//! The counts that concern the logs as a whole, rather than one visitor.

use std::collections::BTreeSet;

use crate::formats::{Request, excerpt};

/// Hosts are kept only to show that there are several, so a few are enough.
const MAX_HOSTS: usize = 5;

#[derive(Default)]
pub(crate) struct Totals {
    pub requests: u64,
    /// Requests with no size are not counted here, because an error log gives neither a size nor an agent.
    pub requests_without_agent: u64,
    /// Known robots' requests whose addresses were wanted but could not be kept.
    pub unverifiable_requests: u64,
    pub bad_lines: u64,
    pub first_bad_line: Option<BadLine>,
    /// Some of the sites that the counted lines name, in lower case.
    pub hosts: BTreeSet<String>,
    pub has_dropped_agents: bool,
    pub has_dropped_paths: bool,
}

/// A line that could not be parsed. Such lines are ordered by where they stand in the input.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BadLine {
    /// The file's position in the list of files.
    pub file: usize,
    pub number: u64,
    pub excerpt: String,
}

impl Totals {
    pub fn add_request(&mut self, request: &Request, site: &str) {
        self.requests += 1;
        if !request.has_agent() && request.bytes > 0 {
            self.requests_without_agent += 1;
        }
        if !site.is_empty() && self.hosts.len() < MAX_HOSTS && !self.hosts.contains(site) {
            self.hosts.insert(site.to_ascii_lowercase());
        }
    }

    pub fn add_bad_line(&mut self, file: usize, number: u64, line: &str) {
        self.bad_lines += 1;
        if self.first_bad_line.is_none() {
            self.first_bad_line = Some(BadLine {
                file,
                number,
                excerpt: excerpt(line),
            });
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.requests += other.requests;
        self.requests_without_agent += other.requests_without_agent;
        self.unverifiable_requests += other.unverifiable_requests;
        self.bad_lines += other.bad_lines;
        if let Some(theirs) = other.first_bad_line
            && self
                .first_bad_line
                .as_ref()
                .is_none_or(|ours| theirs < *ours)
        {
            self.first_bad_line = Some(theirs);
        }
        self.hosts.extend(other.hosts);
        self.has_dropped_agents |= other.has_dropped_agents;
        self.has_dropped_paths |= other.has_dropped_paths;
    }
}
