//! Memory per parsed site after 100 answers: `memory FOLDER`. It is a program of its own, because counting would slow the timings.

use std::alloc::System;
use std::hint::black_box;

use cap::Cap;
use doorsign::{Agent, Rules};
use doorsign_bench::{AGENT, Site, corpus, report};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

fn per_site<'a, T>(
    sites: &'a [Site],
    parse: impl Fn(&'a Site) -> T,
    answer: impl Fn(&T, &str) -> bool,
) -> f64 {
    let before = HEAP.allocated();
    let parsed: Vec<T> = sites.iter().map(parse).collect();
    for (site, parsed) in sites.iter().zip(&parsed) {
        for path in &site.paths {
            black_box(answer(parsed, path));
        }
    }
    (HEAP.allocated() - before) as f64 / sites.len() as f64
}

fn main() {
    let sites = corpus();
    let agent = Agent::new(AGENT);
    let ours = per_site(
        &sites,
        |site| Rules::parse(&site.body, &agent),
        |rules, path| rules.allows(path),
    );
    let robotxt = per_site(
        &sites,
        |site| robotxt::Robots::parse(site.body.as_bytes(), AGENT),
        |robots, path| robots.is_allowed(path),
    );
    let texting = per_site(
        &sites,
        |site| texting_robots::Robot::new(AGENT, site.body.as_bytes()).ok(),
        |robot, path| robot.as_ref().is_none_or(|robot| robot.allowed(path)),
    );
    let matcher = per_site(
        &sites,
        |site| Box::leak(Box::new(fast_robots::RobotsTxt::parse(&site.body))).matcher(),
        |matcher, path| matcher.is_allowed(AGENT, path),
    );
    let peers = [
        ("robotxt", robotxt),
        ("texting_robots", texting),
        ("fast-robots matcher()", matcher),
    ];
    report("Memory per parsed site", "B", ours, &peers, 2.0);
}
