//! Prints what the logs show.

use std::io::{self, Write};

use doorsign_logs::{Report, RobotReport};

use crate::output::{BOLD, DIM, Format, Paint, Rows, Safe, aligned, count};

const COLUMNS: &[&str] = &[
    "bot",
    "requests",
    "violations",
    "known",
    "operator",
    "purpose",
    "bytes",
    "statuses",
    "first",
    "last",
    "robots_txt_requests",
    "peak_per_minute",
    "top_paths",
    "rules",
    "crawl_delay",
    "delay_breaches",
    "genuine_requests",
    "unverified_requests",
    "impostor_requests",
    "impostor_violations",
];
const ROBOTS_SHOWN: usize = 50;
const RULES_SHOWN: usize = 5;

#[derive(Clone, Copy)]
pub struct Asked {
    pub rules: bool,
    pub verify: bool,
}

pub fn print(format: Format, report: &Report, asked: Asked) -> io::Result<()> {
    let mut rows = Rows::new(format, COLUMNS)?;
    if rows.is_text() {
        text(&mut rows.out, report, asked)?;
        return rows.finish();
    }
    for robot in &report.robots {
        let verified = |requests: u64| asked.verify.then_some(requests);
        rows.write(&[
            &robot.bot,
            &robot.requests,
            &asked.rules.then_some(robot.violations),
            &robot.known,
            &robot.operator,
            &robot.purpose,
            &robot.bytes,
            &robot.statuses,
            &robot.first,
            &robot.last,
            &robot.robots_txt_requests,
            &robot.peak_per_minute,
            &robot.top_paths,
            &robot.rules,
            &robot.crawl_delay,
            &robot.crawl_delay.map(|_| robot.delay_breaches),
            &verified(robot.genuine_requests),
            &verified(robot.requests - robot.genuine_requests),
            &verified(robot.impostor_requests),
            &verified(robot.impostor_violations).filter(|_| asked.rules),
        ])?;
    }
    rows.finish()
}

fn size(bytes: u64) -> String {
    let unit = (bytes.max(1).ilog10() / 3).min(4);
    format!(
        "{:.*} {}",
        usize::from(unit > 0),
        bytes as f64 / 1000f64.powi(unit as i32),
        ["B", "kB", "MB", "GB", "TB"][unit as usize]
    )
}

fn text(out: &mut impl Write, report: &Report, asked: Asked) -> io::Result<()> {
    type Column = (&'static str, bool, fn(&RobotReport) -> String);
    let columns: [Column; 12] = [
        ("Robot", true, |robot| robot.bot.clone()),
        ("Purpose", true, |robot| {
            robot
                .purpose
                .unwrap_or(if robot.known { "" } else { "likely robot" })
                .to_owned()
        }),
        (">Requests", true, |robot| robot.requests.to_string()),
        (">Violations", asked.rules, |robot| {
            robot.violations.to_string()
        }),
        (">Too soon", asked.rules, |robot| {
            robot
                .crawl_delay
                .map_or(String::new(), |_| robot.delay_breaches.to_string())
        }),
        (">Genuine", asked.verify, |robot| {
            robot.genuine_requests.to_string()
        }),
        (">Impostors", asked.verify, |robot| {
            robot.impostor_requests.to_string()
        }),
        (">Sent", true, |robot| size(robot.bytes)),
        (">Errors", true, |robot| {
            robot
                .statuses
                .range(400..)
                .map(|(_, count)| count)
                .sum::<u64>()
                .to_string()
        }),
        (">Peak/min", true, |robot| robot.peak_per_minute.to_string()),
        ("robots.txt", true, |robot| {
            if robot.robots_txt_requests > 0 {
                "asked"
            } else {
                "never"
            }
            .to_owned()
        }),
        ("Seen", true, |robot| {
            [&robot.first, &robot.last]
                .iter()
                .filter_map(|date| date.as_deref()?.get(..10))
                .collect::<Vec<_>>()
                .join(" to ")
        }),
    ];
    let (shown, robots) = (
        || columns.iter().filter(|(_, is_shown, _)| *is_shown),
        &report.robots[..report.robots.len().min(ROBOTS_SHOWN)],
    );
    let table = [shown().map(|(name, ..)| name.to_string()).collect()]
        .into_iter()
        .chain(
            robots
                .iter()
                .map(|robot| shown().map(|(.., cell)| cell(robot)).collect()),
        );
    aligned(
        out,
        &table.filter(|_| !robots.is_empty()).collect::<Vec<_>>(),
    )?;
    for robot in robots.iter().filter(|robot| robot.violations > 0) {
        writeln!(
            out,
            "\n{}",
            Paint(
                BOLD,
                Safe(format_args!(
                    "{} made {} that the rules forbid",
                    robot.bot,
                    count(robot.violations, "request")
                ))
            )
        )?;
        for rule in robot.rules.iter().take(RULES_SHOWN) {
            let (line, share) = (
                rule.line
                    .map_or(String::new(), |line| format!("line {line}: ")),
                100.0 * rule.requests as f64 / robot.requests as f64,
            );
            writeln!(
                out,
                "  {line}{}  {}, {share:.0}% of its traffic, {}",
                Safe(&rule.rule),
                count(rule.requests, "request"),
                size(rule.bytes)
            )?;
            for example in &rule.examples {
                writeln!(
                    out,
                    "    {}",
                    Paint(
                        DIM,
                        Safe(format_args!(
                            "{} {} {}",
                            example.date(),
                            example.address,
                            example.path
                        ))
                    )
                )?;
            }
        }
    }
    let by_robots: u64 = report
        .robots
        .iter()
        .map(|robot| robot.requests + robot.impostor_requests)
        .sum();
    let rest = if report.robots.len() > ROBOTS_SHOWN {
        "; --format csv lists all"
    } else {
        ""
    };
    writeln!(
        out,
        "\n{by_robots} of {} came from {}{rest}",
        count(report.requests, "request"),
        count(report.robots.len(), "robot")
    )
}
