//! Prints the nanoseconds that fast-robots takes to parse a file of a folder, for targets that are set by that.

use std::hint::black_box;

use doorsign_bench::{corpus, race};

fn main() {
    let sites = corpus();
    let mut parse = || {
        sites
            .iter()
            .filter_map(|site| black_box(Some(fast_robots::RobotsTxt::parse(&site.body))))
            .count()
    };
    println!("{}", race(sites.len(), [&mut parse])[0]);
}
