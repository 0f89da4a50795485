//! Whether a site admits, limits or bans a robot.

use doorsign::{Agent, RobotsTxt};

use crate::{Change, diff};

/// How much of a site is open to a robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Admission {
    /// Every URL.
    Admitted,
    /// Some URLs, or it could not be proved to be all or none.
    Limited,
    /// None.
    Banned,
}

impl Admission {
    /// In lower case.
    pub fn name(self) -> &'static str {
        ["admitted", "limited", "banned"][self as usize]
    }
}

/// The admission of each robot, proved by comparing the file with one that opens all and one that closes all.
pub fn admissions(file: &RobotsTxt, robots: &[Agent]) -> Vec<Admission> {
    // Some robots ignore `*`, and have to be named.
    let named = robots
        .iter()
        .filter(|robot| robot.robot().is_some_and(|robot| robot.ignores_default));
    let closed = named.fold(String::new(), |text, robot| {
        format!("{text}User-agent: {robot}\n")
    }) + "User-agent: *\nDisallow: /\n";
    let mut admissions = vec![Admission::Limited; robots.len()];
    // The verdict on the root rules out one of the two proofs.
    let (open, shut): (Vec<usize>, _) =
        (0..robots.len()).partition(|&robot| file.rules(&robots[robot]).allows("/"));
    for (baseline, admission, positions) in [
        (&*closed, Admission::Banned, shut),
        ("", Admission::Admitted, open),
    ] {
        positions
            .iter()
            .for_each(|&robot| admissions[robot] = admission);
        let asked: Vec<Agent> = positions
            .iter()
            .map(|&robot| robots[robot].clone())
            .collect();
        for difference in diff(&RobotsTxt::parse(baseline), file, &asked).differences {
            if difference
                .changes
                .iter()
                .any(|change| !matches!(change, Change::Record { .. }))
            {
                difference
                    .robots
                    .iter()
                    .for_each(|&at| admissions[positions[at]] = Admission::Limited);
            }
        }
    }
    admissions
}
