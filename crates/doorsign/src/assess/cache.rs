//! One site's signs, read once for each robot that is asked about.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{SiteRules, SiteSigns};
use crate::{Agent, Dialect, RobotsOutcome, Rules, Verdict};

/// A log or a table can name any number of robots, so the cache starts afresh when it holds this many.
const MAX_ROBOTS: usize = 1000;

/// Keeps the [`SiteRules`] of each robot, for callers who meet many robots in any order.
///
/// ```
/// use doorsign::assess::{RulesCache, SiteSigns};
/// use doorsign::{Agent, RobotsOutcome};
///
/// let mut site = RulesCache::new(SiteSigns::new(RobotsOutcome::of_file("User-agent: a\nDisallow: /")));
/// assert!(!site.for_robot(&Agent::new("a")).allows("/"));
/// assert!(site.for_robot(&Agent::new("b")).allows("/"));
/// ```
#[derive(Debug)]
pub struct RulesCache {
    signs: SiteSigns,
    by_robot: HashMap<Agent, CachedRobot>,
    /// Most robots fall under `*`, so they share one copy of its rules.
    distinct_rules: HashSet<Arc<Rules>>,
}

#[derive(Debug)]
struct CachedRobot {
    rules: SiteRules,
    plain_readings: Option<PlainReadings>,
}

/// The file as two dialects read it for one name, with no fallback names.
#[derive(Debug)]
struct PlainReadings {
    own_dialect: Rules,
    google: Rules,
}

impl RulesCache {
    /// An empty cache for one site.
    pub fn new(signs: SiteSigns) -> Self {
        Self {
            signs,
            by_robot: HashMap::default(),
            distinct_rules: HashSet::default(),
        }
    }

    /// The site's signs, read for a robot.
    pub fn for_robot(&mut self, agent: &Agent) -> &SiteRules {
        if !self.by_robot.contains_key(agent) {
            self.add(agent);
        }
        &self.by_robot[agent].rules
    }

    fn add(&mut self, agent: &Agent) {
        if self.by_robot.len() >= MAX_ROBOTS {
            self.by_robot.clear();
            // Rules that a caller still holds go on being shared.
            self.distinct_rules
                .retain(|rules| Arc::strong_count(rules) > 1);
        }
        let parsed = self.signs.parse_rules(agent);
        let shared = match self.distinct_rules.get(&parsed) {
            Some(shared) => shared.clone(),
            None => {
                let shared = Arc::new(parsed);
                self.distinct_rules.insert(shared.clone());
                shared
            }
        };
        let rules = self.signs.with_parsed_rules(agent, shared);
        self.by_robot.insert(
            agent.clone(),
            CachedRobot {
                rules,
                plain_readings: None,
            },
        );
    }

    /// Google's verdict on the same file and name, if its dialect alone turns the robot's `verdict` round.
    pub fn googles_opposite_verdict(
        &mut self,
        agent: &Agent,
        url: &str,
        verdict: &Verdict,
    ) -> Option<Verdict> {
        if agent.dialect() == Dialect::Google {
            return None;
        }
        if !self.by_robot.contains_key(agent) {
            self.add(agent);
        }
        let Some(RobotsOutcome::File(file)) = self.signs.robots_txt() else {
            return None;
        };
        let readings = self
            .by_robot
            .get_mut(agent)?
            .plain_readings
            .get_or_insert_with(|| PlainReadings {
                own_dialect: file.rules(&agent.clone().with_dialect(agent.dialect())),
                google: file.rules(&agent.clone().with_dialect(Dialect::Google)),
            });
        if readings.google.allows(url) == verdict.allowed {
            return None;
        }
        // If the plain reading differs from the verdict too, a fallback name is the cause and not the dialect.
        (readings.own_dialect.allows(url) == verdict.allowed).then(|| readings.google.check(url))
    }
}
