//! Real robots.txt files, each with paths to ask about.

use std::path::PathBuf;

use fastrand::Rng;

pub const PATHS_PER_SITE: usize = 100;

const SEED: u64 = 9309;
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
const EXTENSIONS: [&str; 5] = ["", "", "", ".html", ".jpg"];

pub struct Site {
    /// It is decoded beforehand for every contestant, because fast-robots takes UTF-8 only.
    pub body: String,
    pub paths: Vec<String>,
}

/// The files of the folder that the program's first argument names, each with seeded paths.
pub fn corpus() -> Vec<Site> {
    let folder = std::env::args()
        .nth(1)
        .expect("give a folder of robots.txt files");
    let entries = std::fs::read_dir(folder).expect("cannot read the folder");
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.sort();

    let mut random = Rng::with_seed(SEED);
    let mut sites = Vec::new();
    for file in files {
        let Ok(bytes) = std::fs::read(file) else {
            continue;
        };
        let body = String::from_utf8_lossy(&bytes).into_owned();
        let patterns: Vec<&str> = body.lines().filter_map(pattern_of).collect();
        let paths = (0..PATHS_PER_SITE)
            .map(|_| random_path(&patterns, &mut random))
            .collect();
        sites.push(Site { body, paths });
    }
    sites
}

/// The pattern of an Allow or Disallow line. No contestant's parser is used, so that the paths favour none.
fn pattern_of(line: &str) -> Option<&str> {
    let (_, value) = line.split_once("llow:")?;
    let pattern = value.split_whitespace().next()?;
    pattern.starts_with(['/', '*']).then_some(pattern)
}

/// Three paths in ten are made from the site's own rules. A quarter have a query, and one in twenty an escape.
fn random_path(patterns: &[&str], random: &mut Rng) -> String {
    let mut path = match random.choice(patterns) {
        Some(pattern) if random.u8(..10) < 3 => path_matching(pattern, random),
        _ => unrelated_path(random),
    };
    match random.u8(..20) {
        0 => path += "?q=cr%C3%A8me&sort=new",
        1 => path += "?utm_source=feed&utm_medium=rss",
        2..5 => path += "?page=3",
        _ => {}
    }
    path
}

fn path_matching(pattern: &str, random: &mut Rng) -> String {
    let filled = pattern.replace('*', random_word(random));
    format!("/{}", filled.trim_start_matches('/').trim_end_matches('$'))
}

fn unrelated_path(random: &mut Rng) -> String {
    let depth = random.u8(..5);
    let segments: Vec<&str> = (0..depth).map(|_| random_word(random)).collect();
    let extension = EXTENSIONS[random.usize(..EXTENSIONS.len())];
    format!("/{}{extension}", segments.join("/"))
}

fn random_word(random: &mut Rng) -> &'static str {
    WORDS[random.usize(..WORDS.len())]
}
