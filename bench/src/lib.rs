//! What the benchmarks share: the corpus, its paths, the clock and the table.

use std::hint::black_box;
use std::time::{Duration, Instant};

pub const AGENT: &str = "ExampleBot";
pub const PATHS_PER_SITE: usize = 100;

pub struct Site {
    /// Decoded beforehand for every contestant, because fast-robots takes UTF-8 only.
    pub body: String,
    pub paths: Vec<String>,
}

/// The files of the folder that the first argument names, each with seeded paths.
pub fn corpus() -> Vec<Site> {
    let folder = std::env::args()
        .nth(1)
        .expect("give a folder of robots.txt files");
    let mut files: Vec<_> = std::fs::read_dir(folder)
        .expect("cannot read the folder")
        .flatten()
        .map(|entry| entry.path())
        .collect();
    files.sort();
    let mut random = fastrand::Rng::with_seed(9309);
    let site = |file| {
        let body = String::from_utf8_lossy(&std::fs::read(file).ok()?).into_owned();
        let values = body
            .lines()
            .filter_map(|line| line.split_once("llow:")?.1.split_whitespace().next());
        let patterns: Vec<&str> = values
            .filter(|value| value.starts_with(['/', '*']))
            .collect();
        let paths = (0..PATHS_PER_SITE)
            .map(|_| path(&patterns, &mut random))
            .collect();
        Some(Site { body, paths })
    };
    files.into_iter().filter_map(site).collect()
}

/// Three paths in ten are made from the site's own rules. A quarter have a query, and one in twenty an escape.
fn path(patterns: &[&str], random: &mut fastrand::Rng) -> String {
    const WORDS: [&str; 14] = [
        "news",
        "en",
        "shop",
        "2026",
        "search",
        "account",
        "blog",
        "48213",
        "api",
        "images",
        "topics",
        "story",
        "a-walk-along-the-northern-coast",
        "ten-quick-suppers",
    ];
    let word = |random: &mut fastrand::Rng| WORDS[random.usize(..WORDS.len())];
    let mut path = match random.choice(patterns).filter(|_| random.u8(..10) < 3) {
        Some(pattern) => {
            format!(
                "/{}",
                pattern
                    .replace('*', word(random))
                    .trim_start_matches('/')
                    .trim_end_matches('$')
            )
        }
        None => {
            let segments: Vec<_> = (0..random.u8(..5)).map(|_| word(random)).collect();
            format!(
                "/{}{}",
                segments.join("/"),
                ["", "", "", ".html", ".jpg"][random.usize(..5)]
            )
        }
    };
    match random.u8(..20) {
        0 => path += "?q=cr%C3%A8me&sort=new",
        1 => path += "?utm_source=feed&utm_medium=rss",
        2..5 => path += "?page=3",
        _ => {}
    }
    path
}

/// The best time of each contestant, in nanoseconds per item. They take turns, so that noise hits all alike,
/// and each turn is two runs, so that none is timed only in the caches and heap that another has left.
pub fn race<const N: usize>(
    items: usize,
    mut contestants: [&mut dyn FnMut() -> usize; N],
) -> [f64; N] {
    let (mut best, started) = ([Duration::MAX; N], Instant::now());
    for round in 0..40 {
        if round >= 3 && started.elapsed().as_secs() >= 6 {
            break;
        }
        for (contestant, best) in contestants.iter_mut().zip(&mut best) {
            for _ in 0..2 {
                let start = Instant::now();
                black_box(contestant());
                *best = start.elapsed().min(*best);
            }
        }
    }
    best.map(|time| time.as_nanos() as f64 / items as f64)
}

/// Prints doorsign's figure, each peer's, and the ratio to the best peer.
pub fn report(work: &str, unit: &str, ours: f64, peers: &[(&str, f64)], target: f64) {
    let ratio = peers
        .iter()
        .map(|(_, figure)| figure / ours)
        .fold(f64::MAX, f64::min);
    let peers: Vec<_> = peers
        .iter()
        .map(|(name, figure)| format!("{name} {figure:.0}"))
        .collect();
    let outcome = if ratio >= target { "met" } else { "MISSED" };
    println!(
        "{work:<52} {ratio:>7.2}x  target {target}x {outcome:<6}  doorsign {ours:.0} {unit}; {}",
        peers.join(", ")
    );
}
