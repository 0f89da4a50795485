//! The robots and uses that a data set is checked for, and robots.txt files parsed for those robots.

use std::sync::Arc;

use doorsign::assess::{SiteRules, SiteSigns};
use doorsign::usage::Use;
use doorsign::{Agent, RobotsOutcome};
use foldhash::HashMap;
use sha2::{Digest, Sha256};

type Sha256Digest = [u8; 32];

/// Which robots must be allowed to fetch a URL, and which uses of it must not be refused.
#[derive(Debug)]
pub struct Question {
    pub(crate) agents: Vec<Agent>,
    pub(crate) uses: Vec<Use>,
    /// Many sites serve the same file. The key is its digest, so that the bodies need not be kept.
    pub(crate) parsed_bodies: HashMap<Sha256Digest, Parsed>,
}

impl Question {
    /// With no robots, the question is asked for a robot that only the rules for `*` bind.
    pub fn new(mut agents: Vec<Agent>, uses: Vec<Use>) -> Self {
        if agents.is_empty() {
            agents.push(Agent::unnamed());
        }
        Self {
            agents,
            uses,
            parsed_bodies: HashMap::default(),
        }
    }

    /// Reads a robots.txt for each robot. Identical bodies share their rules.
    pub fn parse(&mut self, body: &[u8]) -> Parsed {
        let digest = Sha256::digest(body).into();
        self.parsed_bodies
            .entry(digest)
            .or_insert_with(|| Parsed::new(RobotsOutcome::of_file(body), &self.agents))
            .clone()
    }
}

/// One robots.txt, read for each robot of a [`Question`]. Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// These are in the order of the question's robots, so there is at least one.
    pub(crate) rules_per_robot: Arc<[SiteRules]>,
}

impl Parsed {
    pub(crate) fn new(outcome: RobotsOutcome, agents: &[Agent]) -> Self {
        let signs = SiteSigns::new(outcome);
        Self {
            rules_per_robot: agents.iter().map(|agent| signs.for_robot(agent)).collect(),
        }
    }
}
