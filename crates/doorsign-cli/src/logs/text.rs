//! Prints what the logs show, for people.

use std::io::{self, Write};

use doorsign_logs::{LogReport, RobotReport, RuleReport};

use crate::output::{BOLD, DIM, Heading, Paint, Safe, aligned, count};

const ROBOTS_SHOWN: usize = 50;
const RULES_SHOWN: usize = 5;

/// A column of the table of robots.
struct Column {
    heading: Heading,
    cell: fn(&RobotReport) -> String,
}

impl Column {
    fn text(title: &'static str, cell: fn(&RobotReport) -> String) -> Self {
        Self {
            heading: Heading::left(title),
            cell,
        }
    }

    fn number(title: &'static str, cell: fn(&RobotReport) -> String) -> Self {
        Self {
            heading: Heading::right(title),
            cell,
        }
    }
}

pub fn write(out: &mut impl Write, report: &LogReport) -> io::Result<()> {
    let shown = &report.robots[..report.robots.len().min(ROBOTS_SHOWN)];
    if !shown.is_empty() {
        write_table(out, &columns_for(report), shown)?;
    }
    for robot in shown {
        write_violations(out, robot)?;
    }
    write!(
        out,
        "\n{} of {} came from {}",
        report.robot_requests(),
        count(report.requests, "request"),
        count(report.robots.len(), "robot")
    )?;
    if shown.len() < report.robots.len() {
        write!(out, "; --format csv lists all")?;
    }
    writeln!(out)
}

fn columns_for(report: &LogReport) -> Vec<Column> {
    let mut columns = vec![
        Column::text("Robot", |robot| robot.bot.clone()),
        Column::text("Purpose", purpose),
        Column::number("Requests", |robot| robot.requests.to_string()),
    ];
    if report.has_rules {
        columns.extend([
            Column::number("Violations", |robot| number_or_blank(robot.violations)),
            Column::number("Too soon", |robot| number_or_blank(robot.delay_breaches)),
        ]);
    }
    if report.is_verified {
        columns.extend([
            Column::number("Genuine", |robot| number_or_blank(robot.genuine_requests)),
            Column::number("Impostors", |robot| {
                number_or_blank(robot.impostor_requests)
            }),
        ]);
    }
    columns.extend([
        Column::number("Sent", |robot| format_size(robot.bytes)),
        Column::number("Errors", |robot| robot.errors().to_string()),
        Column::number("Peak/min", |robot| robot.peak_per_minute.to_string()),
        Column::text("robots.txt", asked_for_robots_txt),
        Column::text("Seen", days_seen),
    ]);
    columns
}

fn write_table(out: &mut impl Write, columns: &[Column], robots: &[RobotReport]) -> io::Result<()> {
    let headings: Vec<Heading> = columns.iter().map(|column| column.heading).collect();
    let mut rows = Vec::new();
    for robot in robots {
        rows.push(columns.iter().map(|column| (column.cell)(robot)).collect());
    }
    aligned(out, &headings, &rows)
}

fn write_violations(out: &mut impl Write, robot: &RobotReport) -> io::Result<()> {
    let Some(violations @ 1..) = robot.violations else {
        return Ok(());
    };
    let heading = format!(
        "{} made {} that the rules forbid",
        robot.bot,
        count(violations, "request")
    );
    writeln!(out, "\n{}", Paint(BOLD, Safe(heading)))?;
    for rule in robot.rules.iter().take(RULES_SHOWN) {
        write_rule(out, rule, robot.requests)?;
    }
    Ok(())
}

fn write_rule(out: &mut impl Write, rule: &RuleReport, robot_requests: u64) -> io::Result<()> {
    write!(out, "  ")?;
    if let Some(line) = rule.line {
        write!(out, "line {line}: ")?;
    }
    let percent = 100.0 * rule.requests as f64 / robot_requests as f64;
    writeln!(
        out,
        "{}  {}, {percent:.0}% of its traffic, {}",
        Safe(&rule.rule),
        count(rule.requests, "request"),
        format_size(rule.bytes)
    )?;
    for example in &rule.examples {
        let request = format!("{} {} {}", example.date(), example.address, example.path);
        writeln!(out, "    {}", Paint(DIM, Safe(request)))?;
    }
    Ok(())
}

fn purpose(robot: &RobotReport) -> String {
    match robot.purpose {
        Some(purpose) => purpose.to_owned(),
        None if robot.known => String::new(),
        None => "likely robot".to_owned(),
    }
}

fn asked_for_robots_txt(robot: &RobotReport) -> String {
    let answer = if robot.robots_txt_requests > 0 {
        "asked"
    } else {
        "never"
    };
    answer.to_owned()
}

/// The cell is blank for a robot whose requests all came from impostors.
fn days_seen(robot: &RobotReport) -> String {
    match (&robot.first, &robot.last) {
        (Some(first), Some(last)) => format!("{} to {}", day_of(first), day_of(last)),
        _ => String::new(),
    }
}

fn day_of(time: &str) -> &str {
    time.split_once('T').map_or(time, |(day, _clock)| day)
}

fn number_or_blank(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

/// Formats a size as `512 B` or `14.3 kB`.
fn format_size(bytes: u64) -> String {
    const UNITS: [(&str, u64); 4] = [
        ("TB", 1_000_000_000_000),
        ("GB", 1_000_000_000),
        ("MB", 1_000_000),
        ("kB", 1_000),
    ];
    for (unit, unit_bytes) in UNITS {
        if bytes >= unit_bytes {
            return format!("{:.1} {unit}", bytes as f64 / unit_bytes as f64);
        }
    }
    format!("{bytes} B")
}
