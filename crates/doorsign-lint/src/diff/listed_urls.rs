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
    affected_robots: Vec<AffectedRobot>,
}

#[derive(Debug)]
struct AffectedRobot {
    position: usize,
    old: SiteRules,
    new: SiteRules,
}

impl UrlComparison {
    /// `diff` is that of the same files and robots. The robots for which it proves that nothing changes are skipped.
    pub fn new(old: &RobotsTxt, new: &RobotsTxt, robots: &[Agent], diff: &Diff) -> Self {
        let mut old_site = RulesCache::new(SiteSigns::new(RobotsOutcome::of_file(old.body())));
        let mut new_site = RulesCache::new(SiteSigns::new(RobotsOutcome::of_file(new.body())));
        let mut affected_robots = Vec::new();
        for difference in &diff.differences {
            for &position in &difference.robots {
                affected_robots.push(AffectedRobot {
                    position,
                    old: old_site.for_robot(&robots[position]).clone(),
                    new: new_site.for_robot(&robots[position]).clone(),
                });
            }
        }
        Self { affected_robots }
    }

    /// The changes in the verdict on one URL or path.
    pub fn changes(&self, url: &str) -> Result<Vec<UrlChange>, NotAUrl> {
        if !is_url_or_path(url) {
            return Err(NotAUrl(url.to_owned()));
        }
        let mut changes: Vec<UrlChange> = Vec::new();
        for robot in &self.affected_robots {
            if robot.old.allows(url) == robot.new.allows(url) {
                continue;
            }
            let change = Change::Verdict {
                path: url.to_owned(),
                old: robot.old.check(url).into(),
                new: robot.new.check(url).into(),
            };
            match changes.iter_mut().find(|known| known.change == change) {
                Some(known) => known.robots.push(robot.position),
                None => changes.push(UrlChange {
                    change,
                    robots: vec![robot.position],
                }),
            }
        }
        Ok(changes)
    }
}
