//! Prints the nanoseconds that fast-robots takes to parse a file of a folder, for targets that are set by that.

use doorsign_bench::{corpus, parse_with_fast_robots, race};

fn main() {
    let sites = corpus();
    let [nanoseconds] = race(sites.len(), [&mut || parse_with_fast_robots(&sites)]);
    println!("{nanoseconds}");
}
