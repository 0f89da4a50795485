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
    robots: Vec<CachedRobot>,
    /// Where each robot stands in `robots`. A map of the values themselves would take two lookups to find or add one.
    positions: HashMap<Agent, usize>,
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
            robots: Vec::new(),
            positions: HashMap::default(),
            distinct_rules: HashSet::default(),
        }
    }

    /// The site's signs, read for a robot.
    pub fn for_robot(&mut self, agent: &Agent) -> &SiteRules {
        let position = self.position_of(agent);
        &self.robots[position].rules
    }

    fn position_of(&mut self, agent: &Agent) -> usize {
        match self.positions.get(agent) {
            Some(&position) => position,
            None => self.add(agent),
        }
    }

    #[cold]
    fn add(&mut self, agent: &Agent) -> usize {
        if self.robots.len() >= MAX_ROBOTS {
            self.robots.clear();
            self.positions.clear();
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
        let position = self.robots.len();
        self.positions.insert(agent.clone(), position);
        self.robots.push(CachedRobot {
            rules: self.signs.with_parsed_rules(agent, shared),
            plain_readings: None,
        });
        position
    }

    /// Google's verdict on the same file and name, if it is the opposite of `verdict` and only the dialect is the cause.
    pub fn googles_opposite_verdict(
        &mut self,
        agent: &Agent,
        url: &str,
        verdict: &Verdict,
    ) -> Option<Verdict> {
        if agent.dialect() == Dialect::Google {
            return None;
        }
        let position = self.position_of(agent);
        let Some(RobotsOutcome::File(file)) = self.signs.robots_txt() else {
            return None;
        };
        let readings = self.robots[position]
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
