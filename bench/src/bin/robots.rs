//! Parsing and answering: `robots FOLDER`.

use std::hint::black_box;

use doorsign::{Agent, Rules};
use doorsign_bench::{AGENT, PATHS_PER_SITE, Site, corpus, race, report};
use fast_robots::RobotsTxt;
use robotxt::Robots;
use texting_robots::Robot;

/// How many of the paths are allowed. Returning the count keeps the compiler from dropping the work.
fn count_allowed(paths: &[String], allows: impl Fn(&str) -> bool) -> usize {
    paths.iter().filter(|path| allows(black_box(path))).count()
}

/// Times parsing each site's file and answering its first `path_count` paths.
fn parse_and_answer(sites: &[Site], agent: &Agent, path_count: usize, work: &str, target: f64) {
    let each_site = |run: &dyn Fn(&str, &[String]) -> usize| {
        let counts = sites
            .iter()
            .map(|site| run(&site.body, &site.paths[..path_count]));
        counts.sum()
    };
    let mut ours = || {
        each_site(&|body, paths| {
            let rules = Rules::parse(body, agent);
            count_allowed(paths, |path| rules.allows(path))
        })
    };
    let mut plain = || {
        each_site(&|body, paths| {
            let file = RobotsTxt::parse(body);
            count_allowed(paths, |path| file.is_allowed(AGENT, path))
        })
    };
    let mut matcher = || {
        each_site(&|body, paths| {
            let file = RobotsTxt::parse(body);
            let matcher = file.matcher();
            count_allowed(paths, |path| matcher.is_allowed(AGENT, path))
        })
    };
    let mut robotxt = || {
        each_site(&|body, paths| {
            let file = Robots::parse(body.as_bytes(), AGENT);
            count_allowed(paths, |path| file.is_allowed(path))
        })
    };
    let mut texting = || {
        each_site(&|body, paths| match Robot::new(AGENT, body.as_bytes()) {
            Ok(robot) => count_allowed(paths, |path| robot.allowed(path)),
            Err(_) => 0,
        })
    };
    let [ours, plain, matcher, robotxt, texting] = race(
        sites.len(),
        [
            &mut ours,
            &mut plain,
            &mut matcher,
            &mut robotxt,
            &mut texting,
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

/// Answers every site's paths. `parsed` has a parsed file for each site.
fn answer_all<T>(sites: &[Site], parsed: &[T], allows: impl Fn(&T, &str) -> bool) -> usize {
    let mut allowed = 0;
    for (site, file) in sites.iter().zip(parsed) {
        allowed += count_allowed(&site.paths, |path| allows(file, path));
    }
    allowed
}

/// Times answers from files that are parsed already.
fn answer_only(sites: &[Site], agent: &Agent) {
    let bodies = || sites.iter().map(|site| &site.body);
    let rules: Vec<_> = bodies().map(|body| Rules::parse(body, agent)).collect();
    let files: Vec<_> = bodies().map(|body| RobotsTxt::parse(body)).collect();
    let matchers: Vec<_> = files.iter().map(RobotsTxt::matcher).collect();
    let robotxt_files: Vec<_> = bodies()
        .map(|body| Robots::parse(body.as_bytes(), AGENT))
        .collect();
    let texting_files: Vec<_> = bodies()
        .map(|body| Robot::new(AGENT, body.as_bytes()).ok())
        .collect();

    let mut ours = || answer_all(sites, &rules, |rules, path| rules.allows(path));
    let mut matcher = || {
        answer_all(sites, &matchers, |matcher, path| {
            matcher.is_allowed(AGENT, path)
        })
    };
    let mut robotxt = || answer_all(sites, &robotxt_files, |file, path| file.is_allowed(path));
    let mut texting = || {
        answer_all(sites, &texting_files, |robot, path| {
            robot.as_ref().is_none_or(|robot| robot.allowed(path))
        })
    };
    let answers = sites.len() * PATHS_PER_SITE;
    let [ours, matcher, robotxt, texting] = race(
        answers,
        [&mut ours, &mut matcher, &mut robotxt, &mut texting],
    );
    let peers = [
        ("fast-robots matcher()", matcher),
        ("robotxt", robotxt),
        ("texting_robots", texting),
    ];
    report("Answer a path, already parsed", "ns", ours, &peers, 4.0);
}

fn main() {
    let sites = corpus();
    let agent = Agent::new(AGENT);
    parse_and_answer(&sites, &agent, 1, "Parse a file and answer one path", 2.0);
    parse_and_answer(
        &sites,
        &agent,
        PATHS_PER_SITE,
        "Parse and answer 100 paths",
        4.0,
    );
    answer_only(&sites, &agent);
}
