//! What a change to robots.txt changes, for every URL.

mod records;
mod robots;
mod verdicts;

use std::collections::HashMap;

use doorsign::{Agent, RobotsTxt, Rules};
use serde::Serialize;

use self::records::{file_records, record_changes};
pub(crate) use self::robots::addressed_names;
pub use self::robots::{named_robots, robots_to_compare};
pub(crate) use self::verdicts::verdict_changes;
use crate::proof::Budget;

/// How one file decides an example URL.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The verdict.
    pub allowed: bool,
    /// The deciding line, if a rule decides.
    pub line: Option<u32>,
    /// The deciding rule.
    pub rule: Option<String>,
}

impl From<doorsign::Verdict> for Decision {
    fn from(verdict: doorsign::Verdict) -> Self {
        Self {
            allowed: verdict.allowed,
            line: verdict.line,
            rule: verdict.rule,
        }
    }
}

/// One difference between two files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// Some URLs get another verdict.
    Verdict {
        /// A short example.
        path: String,
        /// Before.
        old: Decision,
        /// After.
        new: Decision,
    },
    /// A record other than a rule was added, removed or changed.
    Record {
        /// Its key.
        key: String,
        /// Its value before.
        old: Option<String>,
        /// Its value after.
        new: Option<String>,
    },
    /// Verdicts other than those reported may differ too: the rules are too intricate for a proof.
    Undecided,
}

impl Change {
    /// Sorts the broadest change first. A shorter example stands for more of the site, and `/` for the most.
    fn narrowness(&self) -> usize {
        match self {
            Self::Verdict { path, .. } => path.len(),
            Self::Record { .. } | Self::Undecided => usize::MAX,
        }
    }
}

/// The changes that some robots share.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The robots, as positions in the list given to [`diff`].
    pub robots: Vec<usize>,
    /// The broadest comes first. It is never empty.
    pub changes: Vec<Change>,
}

/// All that differs. For a robot that is not listed, it is proved that nothing does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// By robot. The one with the broadest change comes first.
    pub differences: Vec<Difference>,
    /// In the records that belong to the file, such as Sitemap.
    pub file_changes: Vec<Change>,
}

impl Diff {
    /// Whether the files are proved to mean the same.
    pub fn is_empty(&self) -> bool {
        self.differences.is_empty() && self.file_changes.is_empty()
    }

    /// Each change once for each robot that it concerns, by position; then those of the file, with `None`.
    pub fn rows(&self) -> impl Iterator<Item = (Option<usize>, &Change)> {
        let by_robot = self
            .differences
            .iter()
            .flat_map(|Difference { robots, changes }| {
                robots
                    .iter()
                    .flat_map(move |&robot| changes.iter().map(move |change| (Some(robot), change)))
            });
        by_robot.chain(self.file_changes.iter().map(|change| (None, change)))
    }
}

/// Compares two files for each robot, in that robot's dialect, by reasoning over their patterns.
///
/// ```
/// use doorsign::{Agent, RobotsTxt};
/// use doorsign_lint::{Change, diff};
///
/// let old = RobotsTxt::parse("User-agent: *\nDisallow: /a\nDisallow: /a/b");
/// assert!(diff(&old, &RobotsTxt::parse("User-agent: *\nDisallow: /a*"), &[Agent::unnamed()]).is_empty());
///
/// let changed = diff(&old, &RobotsTxt::parse("User-agent: *\nDisallow: /a/"), &[Agent::unnamed()]);
/// assert!(matches!(&changed.differences[0].changes[..], [Change::Verdict { path, .. }] if path == "/a"));
/// ```
pub fn diff(old: &RobotsTxt, new: &RobotsTxt, robots: &[Agent]) -> Diff {
    if old.body() == new.body() {
        return Diff::default();
    }
    let mut comparison = Comparison {
        old,
        new,
        budget: Budget::default(),
        known: HashMap::new(),
    };
    let mut differences: Vec<Difference> = Vec::new();
    let mut position_by_changes: HashMap<Vec<Change>, usize> = HashMap::new();
    for (robot_position, robot) in robots.iter().enumerate() {
        let changes = comparison.changes_for(robot);
        if changes.is_empty() {
            continue;
        }
        let position = *position_by_changes
            .entry(changes.clone())
            .or_insert(differences.len());
        if position == differences.len() {
            differences.push(Difference {
                robots: Vec::new(),
                changes,
            });
        }
        differences[position].robots.push(robot_position);
    }
    differences.sort_by_key(|difference| difference.changes[0].narrowness());
    Diff {
        differences,
        file_changes: record_changes(&file_records(old), &file_records(new)),
    }
}

/// Compares two files robot by robot, within one budget.
struct Comparison<'a> {
    old: &'a RobotsTxt,
    new: &'a RobotsTxt,
    budget: Budget,
    /// Many robots are bound by the same old and new rules, so each pair is compared once.
    known: HashMap<[Rules; 2], Vec<Change>>,
}

impl Comparison<'_> {
    fn changes_for(&mut self, robot: &Agent) -> Vec<Change> {
        let parsing_cost = (self.old.body().len() + self.new.body().len()) / 4;
        if !self.budget.spend(parsing_cost) {
            return vec![Change::Undecided];
        }
        let old = self.old.rules(robot);
        let new = self.new.rules(robot);
        let known = self
            .known
            .entry([old, new])
            .or_insert_with_key(|[old, new]| {
                let mut changes = verdict_changes(old.clone(), new.clone(), &self.budget);
                changes.extend(record_changes(
                    &old.records().lines(),
                    &new.records().lines(),
                ));
                changes
            });
        known.clone()
    }
}
