//! What a site's own files say to all robots.

use std::sync::Arc;

use super::SiteRules;
use crate::usage::TdmFile;
use crate::{Agent, RobotsOutcome, Rules};

/// The signs that hold for a whole site. The default is a site of which nothing is known.
///
/// Cloning one is cheap.
#[derive(Clone, Debug, Default)]
pub struct SiteSigns {
    robots_txt: Option<RobotsOutcome>,
    /// This is `None` for the many sites that have no such signs, because a data set holds millions of sites.
    usage: Option<Arc<UsageSigns>>,
}

/// The signs about the use of content that are the same for every robot.
#[derive(Clone, Debug, Default)]
pub(super) struct UsageSigns {
    pub licenses: Vec<String>,
    pub tdm_file: TdmFile,
}

impl SiteSigns {
    /// The signs of a site whose robots.txt had this outcome.
    pub fn new(robots_txt: RobotsOutcome) -> Self {
        let licenses = robots_txt.file().licenses();
        let usage = if licenses.is_empty() {
            None
        } else {
            Some(Arc::new(UsageSigns {
                licenses,
                ..UsageSigns::default()
            }))
        };
        Self {
            robots_txt: Some(robots_txt),
            usage,
        }
    }

    /// The same signs, with the site's `/.well-known/tdmrep.json`. `None` changes nothing.
    #[must_use]
    pub fn with_tdm_file(mut self, tdm_file: impl Into<Option<TdmFile>>) -> Self {
        if let Some(tdm_file) = tdm_file.into() {
            let usage = self.usage.get_or_insert_default();
            Arc::make_mut(usage).tdm_file = tdm_file;
        }
        self
    }

    /// The outcome of its robots.txt, if that was looked at.
    pub fn robots_txt(&self) -> Option<&RobotsOutcome> {
        self.robots_txt.as_ref()
    }

    /// Reads the signs for one robot, in its own dialect.
    pub fn for_robot(&self, agent: &Agent) -> SiteRules {
        self.with_parsed_rules(agent, Arc::new(self.parse_rules(agent)))
    }

    pub(super) fn parse_rules(&self, agent: &Agent) -> Rules {
        match &self.robots_txt {
            Some(outcome) => outcome.file().rules(agent),
            None => Rules::parse("", agent),
        }
    }

    pub(super) fn with_parsed_rules(&self, agent: &Agent, rules: Arc<Rules>) -> SiteRules {
        let outcome = self.robots_txt.as_ref();
        SiteRules {
            agent: agent.clone(),
            rules,
            has_robots_txt_outcome: outcome.is_some(),
            blanket_reason: outcome.and_then(|outcome| outcome.blanket_reason(agent.dialect())),
            usage: self.usage.clone(),
        }
    }
}
