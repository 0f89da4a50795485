//! Linting a corpus, beside merely parsing it: `lint FOLDER`.

use std::hint::black_box;

use doorsign_bench::{corpus, race, report};
use doorsign_lint::{Options, lint_robots};

fn main() {
    let (sites, options) = (corpus(), Options::default());
    let [ours, parse] = race(
        sites.len(),
        [
            &mut || {
                sites
                    .iter()
                    .map(|site| lint_robots(site.body.as_bytes(), &options).len())
                    .sum()
            },
            &mut || {
                sites
                    .iter()
                    .filter_map(|site| black_box(Some(fast_robots::RobotsTxt::parse(&site.body))))
                    .count()
            },
        ],
    );
    report(
        "Lint a file",
        "ns",
        ours,
        &[("100 parses by fast-robots", 100.0 * parse)],
        1.0,
    );
}
