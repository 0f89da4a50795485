//! Compares two robots.txt files for every URL at once.

mod change;
mod listed_urls;
mod records;
mod robots;
mod row;
mod verdicts;

use std::collections::{BTreeSet, HashMap};

use doorsign::{Agent, RobotsTxt, Rules};

pub use self::change::{Change, Decision};
pub(crate) use self::listed_urls::is_url_or_path;
pub use self::listed_urls::{NotAUrl, UrlChange, UrlComparison};
use self::records::{file_record_changes, group_record_changes};
pub(crate) use self::robots::{addressed_names, has_googlebot_group};
pub use self::robots::{named_robots, robots_to_compare};
pub use self::row::{ChangeKind, ChangedValue, DiffRow};
pub(crate) use self::verdicts::verdict_changes;
use crate::proof::Budget;

/// Parsing this many bytes costs one step of the budget.
const BYTES_PARSED_PER_STEP: usize = 4;

/// One of the two files that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileVersion {
    /// The file before the change.
    Old,
    /// The file after the change.
    New,
}

/// The changes that some robots have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The robots, as positions in the list given to [`diff`].
    pub robots: Vec<usize>,
    /// The changes, of which there is at least one. The broadest comes first.
    pub changes: Vec<Change>,
}

/// One change for one robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RobotChange<'a> {
    /// The robot's position in the list given to [`diff`], or `None` if the change belongs to the whole file.
    pub robot: Option<usize>,
    /// The change.
    pub change: &'a Change,
}

/// Everything that differs between two files. For a robot that is not listed, it is proved that nothing does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// The changes for particular robots. The difference with the broadest change comes first.
    pub differences: Vec<Difference>,
    /// The changes to records that belong to the whole file, such as Sitemap.
    pub file_changes: Vec<Change>,
    /// The files that have text but no robots.txt record, if that may be the only reason why nothing differs.
    ///
    /// A table or a sitemap that is given by mistake has no rules, so it equals any other file that has none.
    pub files_without_records: Vec<FileVersion>,
}

impl Diff {
    /// Whether the files are proved to mean the same.
    pub fn is_empty(&self) -> bool {
        self.differences.is_empty() && self.file_changes.is_empty()
    }

    /// Each change once for each robot that it concerns, and then the changes to the whole file.
    pub fn changes(&self) -> impl Iterator<Item = RobotChange<'_>> {
        let for_robots = self.differences.iter().flat_map(Difference::for_each_robot);
        let for_file = self.file_changes.iter().map(|change| RobotChange {
            robot: None,
            change,
        });
        for_robots.chain(for_file)
    }

    /// The [`changes`](Self::changes) as rows. `names` has a name for each robot that was given to [`diff`].
    pub fn rows(&self, names: &[impl AsRef<str>]) -> impl Iterator<Item = DiffRow> {
        self.changes().map(|RobotChange { robot, change }| {
            let agent = robot.map(|position| names[position].as_ref());
            DiffRow::new(agent, change)
        })
    }

    /// The positions of the robots for which it is proved that nothing changes, out of the `robot_count` compared.
    pub fn unchanged_robots(&self, robot_count: usize) -> Vec<usize> {
        let mut unchanged: BTreeSet<usize> = (0..robot_count).collect();
        for difference in &self.differences {
            for robot in &difference.robots {
                unchanged.remove(robot);
            }
        }
        unchanged.into_iter().collect()
    }
}

impl Difference {
    fn for_each_robot(&self) -> impl Iterator<Item = RobotChange<'_>> {
        self.robots.iter().flat_map(|&robot| {
            self.changes.iter().map(move |change| RobotChange {
                robot: Some(robot),
                change,
            })
        })
    }
}

/// Compares two files for each robot, in that robot's dialect, by reasoning about their patterns.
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
    let mut diff = Diff {
        differences: differences(old, new, robots),
        file_changes: file_record_changes(old, new),
        files_without_records: Vec::new(),
    };
    if diff.is_empty() && old.is_other_text() {
        diff.files_without_records.push(FileVersion::Old);
    }
    if diff.is_empty() && new.is_other_text() {
        diff.files_without_records.push(FileVersion::New);
    }
    diff
}

/// Compares the files for each robot, and groups the robots whose changes are the same.
fn differences(old: &RobotsTxt, new: &RobotsTxt, robots: &[Agent]) -> Vec<Difference> {
    let mut comparison = Comparison {
        old,
        new,
        budget: Budget::default(),
        changes_by_rules: HashMap::new(),
    };
    let mut robots_by_changes: HashMap<Vec<Change>, Vec<usize>> = HashMap::new();
    for (position, robot) in robots.iter().enumerate() {
        let changes = comparison.changes_for(robot);
        if !changes.is_empty() {
            robots_by_changes.entry(changes).or_default().push(position);
        }
    }
    let mut differences: Vec<Difference> = robots_by_changes
        .into_iter()
        .map(|(changes, robots)| Difference { robots, changes })
        .collect();
    differences
        .sort_by_key(|difference| (difference.changes[0].narrowness(), difference.robots[0]));
    differences
}

/// Compares two files robot by robot, within one budget.
struct Comparison<'a> {
    old: &'a RobotsTxt,
    new: &'a RobotsTxt,
    budget: Budget,
    /// Many robots obey the same old and new rules, so each pair is compared only once.
    changes_by_rules: HashMap<RulesPair, Vec<Change>>,
}

#[derive(PartialEq, Eq, Hash)]
struct RulesPair {
    old: Rules,
    new: Rules,
}

impl Comparison<'_> {
    fn changes_for(&mut self, robot: &Agent) -> Vec<Change> {
        let bytes_to_parse = self.old.body().len() + self.new.body().len();
        if !self.budget.spend(bytes_to_parse / BYTES_PARSED_PER_STEP) {
            return vec![Change::Undecided];
        }
        let pair = RulesPair {
            old: self.old.rules(robot),
            new: self.new.rules(robot),
        };
        let changes = self
            .changes_by_rules
            .entry(pair)
            .or_insert_with_key(|pair| {
                let mut changes = verdict_changes(pair.old.clone(), pair.new.clone(), &self.budget);
                changes.extend(group_record_changes(&pair.old, &pair.new));
                changes
            });
        changes.clone()
    }
}
