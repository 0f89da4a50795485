//! Proves that no robot can tell two files apart.

use doorsign::{Agent, Dialect, GroupKind, RobotsTxt};

use crate::diff::{Change, addressed_names, diff};

pub(super) enum Neutrality {
    Proved,
    Refuted,
    Undecided,
}

/// Whether the files mean the same to a robot of any name that reads `standard` or `google`.
///
/// Every robot obeys the groups of one name or those of `*`, so it is enough to compare the files for each name that
/// they address, and to check that the same names have groups.
pub(super) fn neutrality(old: &RobotsTxt, new: &RobotsTxt) -> Neutrality {
    let mut robots = Vec::new();
    for name in addressed_names(&[old, new])
        .iter()
        .map(String::as_str)
        .chain(["*"])
    {
        for dialect in [Dialect::Standard, Dialect::Google] {
            robots.push(Agent::new(name).with_dialect(dialect));
        }
    }
    let found = diff(old, new, &robots);
    if found.rows().any(|(_, change)| *change != Change::Undecided) {
        return Neutrality::Refuted;
    }
    if !found.is_empty() {
        return Neutrality::Undecided;
    }
    // Whether a name has a group at all decides which groups other robots fall back to.
    let has_group = |file: &RobotsTxt, robot: &Agent| file.rules(robot).group() == GroupKind::Named;
    if robots
        .iter()
        .all(|robot| has_group(old, robot) == has_group(new, robot))
    {
        Neutrality::Proved
    } else {
        Neutrality::Refuted
    }
}
