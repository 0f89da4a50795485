//! Prints the differences between two robots.txt files as text for people.
//!
//! Each function that takes `names` expects a name for each robot that was compared.

use std::fmt::Display;
use std::io::{self, Write};

use doorsign::{Agent, RobotsTxt};
use doorsign_lint::{Change, Decision, Diff, UrlChange, list_names, robots_to_compare};

use super::{BAD, BOLD, DIM, GOOD, Paint, Safe, WARN, count};

/// The width of the column that says what happened, such as "now denied".
const LABEL_WIDTH: usize = 12;

pub fn write_diff(out: &mut impl Write, diff: &Diff, names: &[String]) -> io::Result<()> {
    for difference in &diff.differences {
        let heading = format!("For {}", names_at(&difference.robots, names));
        write_section(out, &heading, &difference.changes)?;
    }
    if !diff.file_changes.is_empty() {
        write_section(out, "For the file", &diff.file_changes)?;
    }

    let has_examples = diff
        .changes()
        .any(|found| matches!(found.change, Change::Verdict { .. }));
    if has_examples {
        writeln!(
            out,
            "The URLs are examples: each stands for all the URLs that the same rules decide."
        )?;
    }
    let unchanged = diff.unchanged_robots(names.len());
    if !unchanged.is_empty() {
        writeln!(
            out,
            "Proved the same on every URL for {}: {}",
            count(unchanged.len(), "robot"),
            Safe(names_at(&unchanged, names))
        )?;
    }
    Ok(())
}

/// Shows what a fix changed, for every robot that either version of the file addresses.
pub fn write_effect_of_fix(
    out: &mut impl Write,
    old: &RobotsTxt,
    new: &RobotsTxt,
) -> io::Result<()> {
    let names = robots_to_compare(old, new);
    let robots: Vec<Agent> = names.iter().map(|name| Agent::new(name)).collect();
    write_diff(out, &doorsign_lint::diff(old, new, &robots), &names)
}

pub fn write_url_change(
    out: &mut impl Write,
    change: &UrlChange,
    names: &[String],
) -> io::Result<()> {
    write_change(out, &change.change)?;
    write_labelled(
        out,
        "",
        format_args!("for {}", Safe(names_at(&change.robots, names))),
    )
}

fn names_at(positions: &[usize], names: &[String]) -> String {
    list_names(positions.iter().map(|&position| names[position].as_str()))
}

fn write_section(out: &mut impl Write, heading: &str, changes: &[Change]) -> io::Result<()> {
    writeln!(out, "{}", Paint(BOLD, Safe(heading)))?;
    for change in changes {
        write_change(out, change)?;
    }
    Ok(())
}

fn write_change(out: &mut impl Write, change: &Change) -> io::Result<()> {
    match change {
        Change::Verdict { path, old, new } => {
            let label = if new.allowed {
                Paint(GOOD, "now allowed")
            } else {
                Paint(BAD, "now denied")
            };
            let rules = format!("was {}; now {}", deciding_rule(old), deciding_rule(new));
            write_labelled(
                out,
                label,
                format_args!("{}  {}", Safe(path), Paint(DIM, Safe(rules))),
            )
        }
        Change::Record { key, old, new } => match (old, new) {
            (Some(old), Some(new)) => write_labelled(
                out,
                "changed",
                Safe(format_args!("{key}: {new} (was {old})")),
            ),
            (None, Some(new)) => write_labelled(out, "added", Safe(format_args!("{key}: {new}"))),
            (Some(old), None) => write_labelled(out, "removed", Safe(format_args!("{key}: {old}"))),
            (None, None) => Ok(()),
        },
        Change::Undecided => write_labelled(
            out,
            Paint(WARN, "undecided"),
            "the rules are too complex to compare within the work limit, so more may differ",
        ),
    }
}

fn write_labelled(out: &mut impl Write, label: impl Display, text: impl Display) -> io::Result<()> {
    writeln!(out, "  {label:<LABEL_WIDTH$}{text}")
}

fn deciding_rule(decision: &Decision) -> String {
    match (decision.line, &decision.rule) {
        (Some(line), Some(rule)) => format!("line {line}: {rule}"),
        _ => "no rule".to_owned(),
    }
}
