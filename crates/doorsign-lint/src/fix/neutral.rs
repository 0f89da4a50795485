//! Proves that no robot can tell two files apart.

use doorsign::{Agent, Dialect, GroupKind, RobotsTxt};

use crate::diff::{Change, addressed_names, diff};

pub(super) enum Neutrality {
    /// The files mean the same to every robot.
    Proved,
    /// Some robot can tell them apart.
    Refuted,
    /// The rules are too complex for a proof.
    Undecided,
}

/// Whether the files mean the same to a robot of any name that reads the `standard` or the `google` dialect.
///
/// Every robot obeys the groups of one name or those of `*`, so it is enough to compare the files for each name that
/// they address, and to check that the same names have groups.
pub(super) fn neutrality(old: &RobotsTxt, new: &RobotsTxt) -> Neutrality {
    let mut names = addressed_names(&[old, new]);
    names.add("*");
    let mut robots = Vec::new();
    for name in names.iter() {
        robots.push(Agent::new(name).with_dialect(Dialect::Standard));
        robots.push(Agent::new(name).with_dialect(Dialect::Google));
    }

    let diff = diff(old, new, &robots);
    if diff
        .changes()
        .any(|found| *found.change != Change::Undecided)
    {
        return Neutrality::Refuted;
    }
    if !diff.is_empty() {
        return Neutrality::Undecided;
    }
    // Whether a name has a group at all decides which groups other robots fall back to.
    for robot in &robots {
        if has_own_group(old, robot) != has_own_group(new, robot) {
            return Neutrality::Refuted;
        }
    }
    Neutrality::Proved
}

fn has_own_group(file: &RobotsTxt, robot: &Agent) -> bool {
    file.rules(robot).group() == GroupKind::Named
}
