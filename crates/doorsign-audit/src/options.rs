//! What an audit covers, and for whom it judges.

use std::path::PathBuf;

use doorsign::Agent;

use crate::{AuditError, find_check};

/// What an audit covers, and for whom it judges. The default is every check, for Googlebot.
#[derive(Clone, Debug)]
pub struct AuditOptions {
    pub(crate) agent: Agent,
    pub(crate) ignored_codes: Vec<&'static str>,
    pub(crate) crawl: doorsign_crawl::Options,
    pub(crate) database: Option<PathBuf>,
}

impl Default for AuditOptions {
    fn default() -> Self {
        Self {
            agent: Agent::new("Googlebot"),
            ignored_codes: Vec::new(),
            crawl: doorsign_crawl::Options::default(),
            database: None,
        }
    }
}

impl AuditOptions {
    /// Judges the site for this robot. The crawl never poses as it.
    #[must_use]
    pub fn agent(mut self, agent: Agent) -> Self {
        self.agent = agent;
        self
    }

    /// Turns a check or a lint off. This fails if none has the code.
    pub fn ignore(mut self, code: &str) -> Result<Self, AuditError> {
        self.ignored_codes.push(find_check(code)?.code);
        Ok(self)
    }

    /// Sets the limits and the scope of the crawl.
    #[must_use]
    pub fn crawl(mut self, options: doorsign_crawl::Options) -> Self {
        self.crawl = options;
        self
    }

    /// Stores the crawl in this file. Without one, it is kept in memory.
    #[must_use]
    pub fn database(mut self, path: impl Into<Option<PathBuf>>) -> Self {
        self.database = path.into();
        self
    }
}
