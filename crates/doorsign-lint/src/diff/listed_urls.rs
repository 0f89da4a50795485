//! Compares two files on real URLs that the caller supplies.

use doorsign::assess::{RulesCache, SiteRules, SiteSigns};
use doorsign::{Agent, RobotsOutcome, RobotsTxt};

use super::{Change, Diff, DiffRow};

/// The text is neither an absolute URL nor a path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a URL or a path")]
pub struct NotAUrl(String);

/// Whether rules can be asked about this text. They would give a verdict on anything, so other text is refused first.
pub(crate) fn is_url_or_path(text: &str) -> bool {
    text.starts_with('/') || text.contains("://")
}

/// A change in the verdict on one URL, with the robots that share it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UrlChange {
    /// The change, which is always a [`Change::Verdict`].
    pub change: Change,
    /// The robots, as positions in the list given to [`UrlComparison::new`].
    pub robots: Vec<usize>,
}

impl UrlChange {
    /// One row for each of the robots. `names` has a name for each robot that was given to [`UrlComparison::new`].
    pub fn rows(&self, names: &[impl AsRef<str>]) -> impl Iterator<Item = DiffRow> {
        self.robots.iter().map(|&robot| DiffRow {
            is_example: Some(false),
            ..DiffRow::new(Some(names[robot].as_ref()), &self.change)
        })
    }
}

/// Says which of a site's real URLs get another verdict from a new robots.txt.
///
/// ```
/// use doorsign::{Agent, RobotsTxt};
/// use doorsign_lint::{UrlComparison, diff};
///
/// let old = RobotsTxt::parse("");
/// let new = RobotsTxt::parse("User-agent: b\nDisallow: /cart/");
/// let robots = ["a", "b"].map(Agent::new);
/// let comparison = UrlComparison::new(&old, &new, &robots, &diff(&old, &new, &robots));
/// assert_eq!(comparison.changes("/cart/1").unwrap()[0].robots, [1]);
/// assert!(comparison.changes("/hats").unwrap().is_empty());
/// ```
#[derive(Debug)]
pub struct UrlComparison {
    /// Many robots obey the same old and new rules, so each distinct pair is asked only once about a URL.
    pairs: Vec<RulesPair>,
    affected_robots: Vec<AffectedRobot>,
}

#[derive(Debug)]
struct RulesPair {
    old: SiteRules,
    new: SiteRules,
}

impl RulesPair {
    fn is_same_as(&self, other: &Self) -> bool {
        self.old.robots_txt() == other.old.robots_txt()
            && self.new.robots_txt() == other.new.robots_txt()
    }

    fn change(&self, url: &str) -> Option<Change> {
        if self.old.allows(url) == self.new.allows(url) {
            return None;
        }
        Some(Change::Verdict {
            path: url.to_owned(),
            old: self.old.check(url).into(),
            new: self.new.check(url).into(),
        })
    }
}

#[derive(Debug)]
struct AffectedRobot {
    /// Its position in the caller's list.
    position: usize,
    /// The position of its rules in `pairs`.
    pair: usize,
}

impl UrlComparison {
    /// `diff` is that of the same files and robots. The robots for which it proves that nothing changes are skipped.
    pub fn new(old: &RobotsTxt, new: &RobotsTxt, robots: &[Agent], diff: &Diff) -> Self {
        let mut old_site = RulesCache::new(SiteSigns::new(RobotsOutcome::of_file(old.body())));
        let mut new_site = RulesCache::new(SiteSigns::new(RobotsOutcome::of_file(new.body())));
        let mut comparison = Self {
            pairs: Vec::new(),
            affected_robots: Vec::new(),
        };
        for difference in &diff.differences {
            for &position in &difference.robots {
                let pair = comparison.find_or_add(RulesPair {
                    old: old_site.for_robot(&robots[position]).clone(),
                    new: new_site.for_robot(&robots[position]).clone(),
                });
                comparison
                    .affected_robots
                    .push(AffectedRobot { position, pair });
            }
        }
        comparison
    }

    fn find_or_add(&mut self, pair: RulesPair) -> usize {
        if let Some(position) = self.pairs.iter().position(|known| known.is_same_as(&pair)) {
            return position;
        }
        self.pairs.push(pair);
        self.pairs.len() - 1
    }

    /// The changes in the verdict on one URL or path.
    pub fn changes(&self, url: &str) -> Result<Vec<UrlChange>, NotAUrl> {
        if !is_url_or_path(url) {
            return Err(NotAUrl(url.to_owned()));
        }
        let change_by_pair: Vec<Option<Change>> =
            self.pairs.iter().map(|pair| pair.change(url)).collect();
        let mut changes: Vec<UrlChange> = Vec::new();
        for robot in &self.affected_robots {
            let Some(change) = &change_by_pair[robot.pair] else {
                continue;
            };
            match changes.iter_mut().find(|known| known.change == *change) {
                Some(known) => known.robots.push(robot.position),
                None => changes.push(UrlChange {
                    change: change.clone(),
                    robots: vec![robot.position],
                }),
            }
        }
        Ok(changes)
    }
}
