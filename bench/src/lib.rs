//! What the benchmarks share.

mod corpus;
mod timing;

pub use corpus::{PATHS_PER_SITE, Site, corpus};
pub use timing::{race, report};

pub const AGENT: &str = "ExampleBot";

/// Parses every file with fast-robots, whose time some targets are a multiple of.
pub fn parse_with_fast_robots(sites: &[Site]) -> usize {
    for site in sites {
        std::hint::black_box(fast_robots::RobotsTxt::parse(&site.body));
    }
    sites.len()
}
