//! Notices sets of URLs that have no end, such as a calendar with a link to the next month.

use std::fmt;
use std::hash::BuildHasher;

use doorsign::urls::Url;
use foldhash::{HashMap, HashSet};
use url::Position;

const MAX_SEGMENTS: usize = 24;
const MAX_SEGMENT_REPEATS: usize = 3;

// A chain is a run of URLs, each found on the one before, that differ only in their numbers. Ordinary paging makes
// chains too, so the less a URL looks like a calendar, the longer its chain may grow.
const MAX_CHAIN_WITH_CALENDAR_WORD: u32 = 24;
const MAX_CHAIN_WITH_YEAR: u32 = 120;
const MAX_CHAIN: u32 = 1000;

const MAX_SEARCHES_PER_PATH: usize = 50;
const MAX_PARAMETER_SETS_PER_PATH: usize = 50;

const CALENDAR_WORDS: &[&str] = &[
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
const SEARCH_AND_SESSION_PARAMETERS: &[&str] = &[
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trap {
    RepeatingPath,
    Calendar,
    NumberedPages,
    Filters,
    Searches,
}

impl fmt::Display for Trap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RepeatingPath => "path segments that repeat",
            Self::Calendar => "an endless calendar",
            Self::NumberedPages => "an endless chain of numbered pages",
            Self::Filters => "endless combinations of filters",
            Self::Searches => "endless search or session pages",
        })
    }
}

#[derive(Default)]
pub(super) struct TrapDetector {
    /// Each key is a URL without its query.
    queries_by_path: HashMap<String, SeenQueries>,
    hasher: foldhash::fast::RandomState,
}

/// The queries that have been seen on one path.
#[derive(Default)]
struct SeenQueries {
    searches: usize,
    /// Each is the hash of a query's parameter names, in their order.
    parameter_sets: HashSet<u64>,
}

impl TrapDetector {
    /// The trap that a new URL belongs to. `chain_length` counts the URLs of its chain that led to it.
    pub fn check(&mut self, url: &Url, chain_length: u32) -> Option<Trap> {
        if has_repeating_path(url) {
            Some(Trap::RepeatingPath)
        } else if is_endless_calendar(url, chain_length) {
            Some(Trap::Calendar)
        } else if chain_length > MAX_CHAIN {
            Some(Trap::NumberedPages)
        } else {
            self.check_query(url)
        }
    }

    fn check_query(&mut self, url: &Url) -> Option<Trap> {
        let mut names = Vec::new();
        let mut is_search = false;
        for parameter in url.query()?.split('&') {
            let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            names.push(name);
            is_search |= is_search_parameter(name, value);
        }
        is_search |= has_word(url.path(), &["search"]);
        // One plain parameter, as in `?id=7`, is how many sites address their ordinary pages.
        if !is_search && names.len() == 1 {
            return None;
        }

        let path = url[..Position::AfterPath].to_owned();
        let seen = self.queries_by_path.entry(path).or_default();
        if is_search {
            seen.searches += 1;
        }
        let parameter_set = self.hasher.hash_one(names);
        let is_new_set = !seen.parameter_sets.contains(&parameter_set);
        if is_new_set && seen.parameter_sets.len() >= MAX_PARAMETER_SETS_PER_PATH {
            return Some(Trap::Filters);
        }
        seen.parameter_sets.insert(parameter_set);
        (is_search && seen.searches > MAX_SEARCHES_PER_PATH).then_some(Trap::Searches)
    }
}

/// Whether two URLs could be links of one chain.
pub(super) fn differ_only_in_numbers(one: &str, other: &str) -> bool {
    without_digits(one).eq(without_digits(other))
}

fn without_digits(url: &str) -> impl Iterator<Item = u8> {
    url.bytes().filter(|byte| !byte.is_ascii_digit())
}

/// A relative link that every page repeats makes paths such as `/a/a/a/a/`.
fn has_repeating_path(url: &Url) -> bool {
    let segments = url.path().split('/').skip(1);
    let depth = segments.clone().count();
    if depth > MAX_SEGMENTS {
        return true;
    }
    if depth <= MAX_SEGMENT_REPEATS {
        return false;
    }
    segments.clone().any(|segment| {
        // Numbers repeat by chance, as in `/1/1/1/1`.
        let is_number = segment.bytes().all(|byte| byte.is_ascii_digit());
        !is_number
            && segments.clone().filter(|other| *other == segment).count() > MAX_SEGMENT_REPEATS
    })
}

fn is_endless_calendar(url: &Url, chain_length: u32) -> bool {
    let path_and_query = &url[Position::BeforePath..];
    if chain_length > MAX_CHAIN_WITH_CALENDAR_WORD && has_word(path_and_query, CALENDAR_WORDS) {
        return true;
    }
    chain_length > MAX_CHAIN_WITH_YEAR && has_year(path_and_query)
}

/// Whether a text holds a number such as 2027, 202701 or 20270131.
fn has_year(text: &str) -> bool {
    let mut numbers = text.split(|character: char| !character.is_ascii_digit());
    numbers.any(|digits| matches!(digits.len(), 4 | 6 | 8) && matches!(&digits[..2], "19" | "20"))
}

fn has_word(text: &str, wanted: &[&str]) -> bool {
    let mut words = text.split(|character: char| !character.is_ascii_alphabetic());
    words.any(|word| is_one_of(word, wanted))
}

fn is_search_parameter(name: &str, value: &str) -> bool {
    // Some sites route every page through `?q=a/path`.
    !value.contains('/') && is_one_of(name, SEARCH_AND_SESSION_PARAMETERS)
}

fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| word.eq_ignore_ascii_case(listed))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(detector: &mut TrapDetector, path: &str, chain_length: u32) -> Option<Trap> {
        let url = Url::parse(&format!("https://a.test{path}")).unwrap();
        detector.check(&url, chain_length)
    }

    #[test]
    fn paths_and_chains_have_their_limits() {
        let cases = [
            ("/a/a/a/b", 0, None),
            ("/a/a/a/a", 0, Some(Trap::RepeatingPath)),
            ("/1/1/1/1", 0, None),
            ("/Calendar/7", 24, None),
            ("/Calendar/7", 25, Some(Trap::Calendar)),
            ("/news/202701", 120, None),
            ("/news/202701", 121, Some(Trap::Calendar)),
            ("/page/7", 1000, None),
            ("/page/7", 1001, Some(Trap::NumberedPages)),
        ];
        for (path, chain_length, expected) in cases {
            let found = check(&mut TrapDetector::default(), path, chain_length);
            assert_eq!(found, expected, "{path} after {chain_length}");
        }
    }

    #[test]
    fn the_fifty_first_search_or_set_of_filters_is_a_trap() {
        let mut detector = TrapDetector::default();
        for number in 0..50 {
            assert_eq!(check(&mut detector, &format!("/find?q={number}"), 0), None);
            assert_eq!(
                check(&mut detector, &format!("/shop?a=1&f{number}=1"), 0),
                None
            );
        }
        assert_eq!(check(&mut detector, "/find?q=x", 0), Some(Trap::Searches));
        assert_eq!(
            check(&mut detector, "/shop?a=1&z=1", 0),
            Some(Trap::Filters)
        );
        assert_eq!(check(&mut detector, "/shop?a=2&f7=2", 0), None);
    }
}
