//! Notices URL spaces that have no end.

use std::hash::BuildHasher;

use doorsign_gate::Url;
use foldhash::{HashMap, HashSet};

const MOST_SEGMENT_REPEATS: usize = 3;
const MOST_SEGMENTS: usize = 24;
const MOST_VARIANTS: usize = 50;
/// The longest chain of like URLs, each found on the one before: in a calendar, with a date, and otherwise.
const LONGEST_CHAINS: [u32; 3] = [24, 120, 1000];
const CALENDAR_WORDS: [&str; 9] = [
    "calendar",
    "calendars",
    "cal",
    "event",
    "events",
    "agenda",
    "month",
    "date",
    "day",
];
const SEARCH_PARAMETERS: [&str; 12] = [
    "q",
    "s",
    "query",
    "search",
    "keyword",
    "keywords",
    "term",
    "sid",
    "session",
    "sessionid",
    "phpsessid",
    "jsessionid",
];

#[derive(Default)]
pub(super) struct Traps {
    /// For each path: its search or session URLs so far, and the sets of parameter names.
    variants: HashMap<String, (usize, HashSet<u64>)>,
    hasher: foldhash::fast::RandomState,
}

/// Whether two URLs differ in their numbers only.
pub(super) fn are_alike(one: &str, other: &str) -> bool {
    fn letters(url: &str) -> impl Iterator<Item = u8> {
        url.bytes().filter(|byte| !byte.is_ascii_digit())
    }
    letters(one).eq(letters(other))
}

fn has_word(text: &str, words: &[&str]) -> bool {
    text.split(|c: char| !c.is_ascii_alphabetic())
        .any(|found| words.iter().any(|word| found.eq_ignore_ascii_case(word)))
}

impl Traps {
    /// The kind of trap that a new URL belongs to. `chain` is how many like URLs led to it.
    pub fn check(&mut self, url: &Url, chain: u32) -> Option<&'static str> {
        let segments = || url.path().split('/').skip(1);
        let repeats = |segment: &str| {
            !segment.bytes().all(|byte| byte.is_ascii_digit())
                && segments().filter(|other| *other == segment).count() > MOST_SEGMENT_REPEATS
        };
        let depth = segments().count();
        if depth > MOST_SEGMENTS || depth > MOST_SEGMENT_REPEATS && segments().any(repeats) {
            return Some("path segments that repeat");
        }
        if chain > LONGEST_CHAINS[0] {
            let target = url[url::Position::BeforePath..].to_ascii_lowercase();
            let is_year = |digits: &str| {
                matches!(digits.len(), 4 | 6 | 8) && matches!(&digits[..2], "19" | "20")
            };
            if has_word(&target, &CALENDAR_WORDS)
                || chain > LONGEST_CHAINS[1]
                    && target.split(|c: char| !c.is_ascii_digit()).any(is_year)
            {
                return Some("an endless calendar");
            }
        }
        if chain > LONGEST_CHAINS[2] {
            return Some("an endless chain of numbered pages");
        }
        let mut pairs: Vec<(&str, &str)> = url
            .query()?
            .split('&')
            .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
            .collect();
        // Some sites route every page through `?q=a/path`.
        let searches = |(name, value): &(&str, &str)| {
            !value.contains('/')
                && SEARCH_PARAMETERS
                    .iter()
                    .any(|known| name.eq_ignore_ascii_case(known))
        };
        let is_search = has_word(url.path(), &["search"]) || pairs.iter().any(searches);
        if !is_search && pairs.len() == 1 {
            return None;
        }
        pairs.iter_mut().for_each(|(_, value)| *value = "");
        let (searches, combinations) = self
            .variants
            .entry(url[..url::Position::AfterPath].to_owned())
            .or_default();
        *searches += usize::from(is_search);
        let combination = self.hasher.hash_one(pairs);
        if combinations.len() >= MOST_VARIANTS && !combinations.contains(&combination) {
            return Some("endless combinations of filters");
        }
        combinations.insert(combination);
        (is_search && *searches > MOST_VARIANTS).then_some("endless search or session pages")
    }
}
