//! Parsing and answering: `robots FOLDER`.

use std::hint::black_box;

use doorsign::{Agent, Rules};
use doorsign_bench::{AGENT, PATHS_PER_SITE, Site, corpus, race, report};
use fast_robots::RobotsTxt;
use robotxt::Robots;
use texting_robots::Robot;

fn allowed(paths: &[String], answer: impl Fn(&str) -> bool) -> usize {
    paths.iter().filter(|path| answer(black_box(path))).count()
}

fn parse_and_answer(sites: &[Site], agent: &Agent, count: usize, work: &str, target: f64) {
    let each = |answer: &dyn Fn(&str, &[String]) -> usize| {
        sites
            .iter()
            .map(|site| answer(&site.body, &site.paths[..count]))
            .sum()
    };
    let [ours, plain, matcher, robotxt, texting] = race(
        sites.len(),
        [
            &mut || {
                each(&|body, paths| {
                    let rules = Rules::parse(body, agent);
                    allowed(paths, |path| rules.allows(path))
                })
            },
            &mut || {
                each(&|body, paths| {
                    let file = RobotsTxt::parse(body);
                    allowed(paths, |path| file.is_allowed(AGENT, path))
                })
            },
            &mut || {
                each(&|body, paths| {
                    let file = RobotsTxt::parse(body);
                    let matcher = file.matcher();
                    allowed(paths, |path| matcher.is_allowed(AGENT, path))
                })
            },
            &mut || {
                each(&|body, paths| {
                    let file = Robots::parse(body.as_bytes(), AGENT);
                    allowed(paths, |path| file.is_allowed(path))
                })
            },
            &mut || {
                each(&|body, paths| {
                    Robot::new(AGENT, body.as_bytes())
                        .map_or(0, |robot| allowed(paths, |path| robot.allowed(path)))
                })
            },
        ],
    );
    let peers = [
        ("fast-robots", plain),
        ("its matcher()", matcher),
        ("robotxt", robotxt),
        ("texting_robots", texting),
    ];
    report(work, "ns", ours, &peers, target);
}

fn answer<T>(sites: &[Site], parsed: &[T], answer: impl Fn(&T, &str) -> bool) -> usize {
    sites
        .iter()
        .zip(parsed)
        .map(|(site, parsed)| allowed(&site.paths, |path| answer(parsed, path)))
        .sum()
}

fn main() {
    let (sites, agent) = (corpus(), Agent::new(AGENT));
    parse_and_answer(&sites, &agent, 1, "Parse a file and answer one path", 2.0);
    parse_and_answer(
        &sites,
        &agent,
        PATHS_PER_SITE,
        "Parse and answer 100 paths",
        4.0,
    );

    let bodies = || sites.iter().map(|site| &site.body);
    let rules: Vec<_> = bodies().map(|body| Rules::parse(body, &agent)).collect();
    let files: Vec<_> = bodies().map(|body| RobotsTxt::parse(body)).collect();
    let matchers: Vec<_> = files.iter().map(RobotsTxt::matcher).collect();
    let robots: Vec<_> = bodies()
        .map(|body| Robots::parse(body.as_bytes(), AGENT))
        .collect();
    let texting: Vec<_> = bodies()
        .map(|body| Robot::new(AGENT, body.as_bytes()).ok())
        .collect();
    let [ours, matcher, robotxt, texting] = race(
        sites.len() * PATHS_PER_SITE,
        [
            &mut || answer(&sites, &rules, |rules, path| rules.allows(path)),
            &mut || {
                answer(&sites, &matchers, |matcher, path| {
                    matcher.is_allowed(AGENT, path)
                })
            },
            &mut || answer(&sites, &robots, |robots, path| robots.is_allowed(path)),
            &mut || {
                answer(&sites, &texting, |robot, path| {
                    robot.as_ref().is_none_or(|robot| robot.allowed(path))
                })
            },
        ],
    );
    let peers = [
        ("fast-robots matcher()", matcher),
        ("robotxt", robotxt),
        ("texting_robots", texting),
    ];
    report("Answer a path, already parsed", "ns", ours, &peers, 4.0);
}
