//! Prints differences.

use std::io::{self, Write};

use doorsign::{Agent, RobotsTxt};
use doorsign_lint::{Change, Decision, Diff, robots_to_compare};

use super::{BAD, BOLD, DIM, GOOD, Paint, Rows, Safe, WARN, count, names};

pub const COLUMNS: &[&str] = &[
    "kind",
    "agent",
    "url",
    "old",
    "new",
    "record",
    "old_line",
    "old_rule",
    "new_line",
    "new_rule",
    "is_example",
];

/// Where the URL of a changed verdict comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UrlSource {
    /// It was made up to stand for all the URLs that the same rules decide.
    Example,
    UsersList,
}

pub fn rows(rows: &mut Rows, diff: &Diff, robots: &[String]) -> io::Result<()> {
    for (robot, change) in diff.rows() {
        row(
            rows,
            robot.map(|position| &*robots[position]),
            change,
            UrlSource::Example,
        )?;
    }
    Ok(())
}

pub fn row(
    rows: &mut Rows,
    agent: Option<&str>,
    change: &Change,
    source: UrlSource,
) -> io::Result<()> {
    match change {
        Change::Verdict { path, old, new } => rows.write(&[
            &"verdict",
            &agent,
            path,
            &old.allowed,
            &new.allowed,
            &(),
            &old.line,
            &old.rule,
            &new.line,
            &new.rule,
            &(source == UrlSource::Example),
        ]),
        Change::Record { key, old, new } => rows.write(&[
            &"record",
            &agent,
            &(),
            old,
            new,
            key,
            &(),
            &(),
            &(),
            &(),
            &(),
        ]),
        Change::Undecided => rows.write(&[
            &"undecided",
            &agent,
            &(),
            &(),
            &(),
            &(),
            &(),
            &(),
            &(),
            &(),
            &(),
        ]),
    }
}

pub fn text(out: &mut impl Write, diff: &Diff, robots: &[String]) -> io::Result<()> {
    let mut is_unchanged = vec![true; robots.len()];
    for difference in &diff.differences {
        difference
            .robots
            .iter()
            .for_each(|&robot| is_unchanged[robot] = false);
        let heading = format!(
            "For {}",
            names(difference.robots.iter().map(|&robot| &*robots[robot]))
        );
        writeln!(out, "{}", Paint(BOLD, Safe(heading)))?;
        difference
            .changes
            .iter()
            .try_for_each(|change| line(out, change))?;
    }
    if !diff.file_changes.is_empty() {
        writeln!(out, "{}", Paint(BOLD, "For the file"))?;
        diff.file_changes
            .iter()
            .try_for_each(|change| line(out, change))?;
    }
    if diff
        .rows()
        .any(|(_, change)| matches!(change, Change::Verdict { .. }))
    {
        writeln!(
            out,
            "The URLs are examples: each stands for all the URLs that the same rules decide."
        )?;
    }
    let unchanged: Vec<&str> = robots
        .iter()
        .zip(is_unchanged)
        .filter(|(_, same)| *same)
        .map(|(robot, _)| &**robot)
        .collect();
    if !unchanged.is_empty() {
        writeln!(
            out,
            "Proved the same on every URL for {}: {}",
            count(unchanged.len(), "robot"),
            Safe(names(unchanged.into_iter()))
        )?;
    }
    Ok(())
}

/// What a fix changed, for every robot that the files speak to.
pub fn of_fix(out: &mut impl Write, old: &RobotsTxt, new: &RobotsTxt) -> io::Result<()> {
    let robots = robots_to_compare(old, new);
    let agents: Vec<Agent> = robots.iter().map(|name| Agent::new(name)).collect();
    text(out, &doorsign_lint::diff(old, new, &agents), &robots)
}

pub fn listed_url(out: &mut impl Write, change: &Change, robots: &[&str]) -> io::Result<()> {
    line(out, change)?;
    writeln!(out, "{:14}for {}", "", Safe(names(robots.iter().copied())))
}

fn line(out: &mut impl Write, change: &Change) -> io::Result<()> {
    let cause = |decision: &Decision| {
        decision
            .line
            .zip(decision.rule.as_ref())
            .map_or("no rule".to_owned(), |(line, rule)| {
                format!("line {line}: {rule}")
            })
    };
    match change {
        Change::Verdict { path, old, new } => {
            let what = if new.allowed {
                Paint(GOOD, "now allowed")
            } else {
                Paint(BAD, "now denied")
            };
            writeln!(
                out,
                "  {what:<12}{}  {}",
                Safe(path),
                Paint(
                    DIM,
                    Safe(format_args!("was {}; now {}", cause(old), cause(new)))
                )
            )
        }
        Change::Record {
            key,
            old: Some(old),
            new: Some(new),
        } => {
            writeln!(
                out,
                "  changed     {key}: {} (was {})",
                Safe(new),
                Safe(old)
            )
        }
        Change::Record { key, old, new } => {
            let (what, value) = if new.is_some() {
                ("added", new)
            } else {
                ("removed", old)
            };
            writeln!(
                out,
                "  {what:<12}{key}: {}",
                Safe(value.as_deref().unwrap_or_default())
            )
        }
        Change::Undecided => writeln!(
            out,
            "  {:<12}the rules are past the limit of what can be proved; more may differ",
            Paint(WARN, "undecided")
        ),
    }
}
