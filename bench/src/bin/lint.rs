//! Linting a corpus, beside merely parsing it: `lint FOLDER`.

use doorsign_bench::{corpus, parse_with_fast_robots, race, report};
use doorsign_lint::{Options, lint_robots};

fn main() {
    let sites = corpus();
    let options = Options::default();
    let mut lint_all = || {
        let mut findings = 0;
        for site in &sites {
            findings += lint_robots(site.body.as_bytes(), &options).len();
        }
        findings
    };
    let mut parse_all = || parse_with_fast_robots(&sites);
    let [ours, parse] = race(sites.len(), [&mut lint_all, &mut parse_all]);
    let peers = [("100 parses by fast-robots", 100.0 * parse)];
    report("Lint a file", "ns", ours, &peers, 1.0);
}
