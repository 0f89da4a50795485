//! `doorsign bots`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::Result;
use doorsign::Agent;
use doorsign::agent::{Catalogue, Purpose, Robot};
use doorsign_lint::{Admission, admissions};
use doorsign_logs::{Identity, identify};

use crate::options::{CatalogueOption, NetworkOptions};
use crate::output::{self, BAD, BOLD, FormatOption, GOOD, Paint, Rows, Safe, WARN, aligned, names};
use crate::{Outcome, robots_source};

const COLUMNS: &[&str] = &[
    "name",
    "operator",
    "purpose",
    "purposes",
    "retired",
    "dialect",
    "obeys",
    "header_tokens",
    "hosts",
    "ip_list",
    "admission",
];

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign bots @ai-training\n  doorsign bots 'Mozilla/5.0 (compatible; bingbot/2.0)'\n  \
    doorsign bots --robots https://example.com/"
)]
pub struct Arguments {
    /// Part of a name or an operator, a purpose such as @search, or a whole User-Agent header
    name: Option<String>,
    /// Show whom this robots.txt admits, limits or bans
    #[arg(long, short, value_name = "FILE|URL")]
    robots: Option<String>,
    #[command(flatten)]
    catalogue: CatalogueOption,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    network: NetworkOptions,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let catalogue = arguments.catalogue.load()?;
    let robots = arguments.name.as_deref().map_or_else(
        || Ok(catalogue.robots().iter().collect()),
        |text| select(&catalogue, text),
    )?;
    let file = arguments
        .robots
        .as_deref()
        .map(|source| robots_source::load_known(source, &arguments.network))
        .transpose()?;
    let admissions = file.map(|file| {
        admissions(
            file.file(),
            &robots
                .iter()
                .map(|&robot| Agent::from(robot))
                .collect::<Vec<_>>(),
        )
    });
    let mut rows = Rows::new(
        arguments.output.format,
        &COLUMNS[..COLUMNS.len() - usize::from(admissions.is_none())],
    )?;
    match (&admissions, &robots[..]) {
        _ if !rows.is_text() => {
            for (position, robot) in robots.iter().enumerate() {
                let (purposes, admission) = (
                    purposes(robot),
                    admissions.as_ref().map(|all| all[position].name()),
                );
                let Robot {
                    name,
                    operator,
                    retired,
                    dialect,
                    hosts,
                    ip_list,
                    ..
                } = robot;
                let (obeys, tokens) = (obeys(robot), header_tokens(robot));
                rows.write(&[
                    name,
                    operator,
                    &purposes.first(),
                    &purposes,
                    retired,
                    &dialect.name(),
                    &obeys,
                    &tokens,
                    hosts,
                    ip_list,
                    &admission,
                ])?;
            }
        }
        (Some(admissions), _) => by_purpose(&mut rows.out, &robots, admissions)?,
        (None, []) => {}
        (None, [robot]) => details(&mut rows.out, robot)?,
        (None, _) => {
            let row = |robot: &&Robot| {
                let retired = if robot.retired { " (retired)" } else { "" };
                vec![
                    robot.name.clone(),
                    robot.operator.clone().unwrap_or_default(),
                    purposes(robot).join(", ") + retired,
                ]
            };
            let header = ["Name", "Operator", "Purpose"].map(String::from).to_vec();
            aligned(
                &mut rows.out,
                &[header]
                    .into_iter()
                    .chain(robots.iter().map(row))
                    .collect::<Vec<_>>(),
            )?;
        }
    }
    rows.finish()?;
    Ok(Outcome::Fine)
}

fn select<'a>(catalogue: &'a Catalogue, text: &str) -> Result<Vec<&'a Robot>> {
    if text.starts_with('@') || text.parse::<Purpose>().is_ok() && text.contains('-') {
        return Ok(catalogue.with_purpose(text.parse()?).collect());
    }
    let part = text.to_lowercase();
    let has_part = |robot: &&Robot| {
        robot
            .operator
            .iter()
            .chain([&robot.name])
            .any(|own| own.to_lowercase().contains(&part))
    };
    let mut found: Vec<&Robot> = catalogue.robots().iter().filter(has_part).collect();
    found.sort_by_key(|robot| !robot.name.eq_ignore_ascii_case(text));
    match identify(text, catalogue) {
        _ if !found.is_empty() => {}
        Identity::Known(robot) => found.push(robot),
        Identity::Browser => {
            output::note("that is an ordinary browser's header, or one that passes for it")
        }
        Identity::Declared(name) | Identity::Program(name) => {
            output::note(format_args!("{name} is not in the catalogue"))
        }
    }
    Ok(found)
}

fn purposes(robot: &Robot) -> Vec<&'static str> {
    robot
        .purposes
        .iter()
        .map(|purpose| purpose.name())
        .collect()
}

fn obeys(robot: &Robot) -> Vec<&str> {
    [&robot.name]
        .into_iter()
        .chain(&robot.fallback)
        .map(String::as_str)
        .chain((!robot.ignores_default).then_some("*"))
        .collect()
}

fn header_tokens(robot: &Robot) -> Vec<&str> {
    [&robot.name]
        .into_iter()
        .chain(&robot.aliases)
        .map(String::as_str)
        .filter(|_| !robot.control_token)
        .collect()
}

fn details(out: &mut impl Write, robot: &Robot) -> io::Result<()> {
    writeln!(
        out,
        "{}{}",
        Paint(BOLD, Safe(&robot.name)),
        if robot.retired { " (retired)" } else { "" }
    )?;
    let facts = [
        ("operator", robot.operator.clone().unwrap_or_default()),
        ("purpose", purposes(robot).join(", ")),
        (
            "in a header",
            if robot.control_token {
                "never; the name is for robots.txt only".to_owned()
            } else {
                header_tokens(robot).join(", ")
            },
        ),
        ("groups", obeys(robot).join(", then ")),
        ("dialect", robot.dialect.to_string()),
        ("hosts", robot.hosts.join(", ")),
        ("IP list", robot.ip_list.clone().unwrap_or_default()),
    ];
    facts.iter().try_for_each(|(what, fact)| {
        writeln!(
            out,
            "  {what:<13}{}",
            Safe(if fact.is_empty() { "unknown" } else { fact })
        )
    })
}

fn by_purpose(out: &mut impl Write, robots: &[&Robot], admissions: &[Admission]) -> io::Result<()> {
    let mut groups = BTreeMap::<(bool, Option<Purpose>), BTreeMap<Admission, Vec<&str>>>::new();
    for (robot, admission) in robots
        .iter()
        .zip(admissions)
        .filter(|(robot, _)| !robot.retired || robots.len() == 1)
    {
        for purpose in robot
            .purposes
            .iter()
            .copied()
            .map(Some)
            .chain(robot.purposes.is_empty().then_some(None))
        {
            groups
                .entry((purpose.is_none(), purpose))
                .or_default()
                .entry(*admission)
                .or_default()
                .push(&robot.name);
        }
    }
    for ((_, purpose), by_admission) in groups {
        writeln!(
            out,
            "{}",
            Paint(BOLD, purpose.map_or("unknown purpose", Purpose::name))
        )?;
        for (admission, robots) in by_admission {
            let word = Paint([GOOD, WARN, BAD][admission as usize], admission.name());
            writeln!(
                out,
                "  {word:<9}{:>3}  {}",
                robots.len(),
                Safe(names(robots.iter().copied()))
            )?;
        }
    }
    Ok(())
}
