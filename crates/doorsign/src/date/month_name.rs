//! Dates that name their month: `Fri, 25 Jun 2010 15:00:00 GMT`, `25-Jun-10`, `June 25, 2010`.

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/// Puts the words in the order of RFC 2822, and leaves the rest to jiff's parser for that format.
pub(super) fn parse(text: &str) -> Option<Timestamp> {
    let text = text.to_ascii_lowercase();
    let mut month = None;
    let mut numbers = Vec::new();
    let mut clock = "00:00";
    let mut zone = "gmt".to_owned();
    for word in text.split([' ', ',']).flat_map(split_at_hyphens) {
        if matches!(word, "" | "utc" | "z") {
            continue;
        }
        if word.starts_with(['+', '-']) {
            zone = word.replace(':', "");
        } else if word.contains(':') {
            clock = word;
        } else if word.starts_with(|first: char| first.is_ascii_digit()) {
            numbers.push(word);
        } else if let Some(name) = abbreviation(word, &MONTHS) {
            month = Some(name);
        } else if abbreviation(word, &WEEKDAYS).is_none() {
            // Weekdays are dropped, because jiff refuses a date whose weekday is wrong.
            zone = word.to_owned();
        }
    }
    let month = month?;
    let [day, year] = numbers[..] else {
        return None;
    };
    let ordered = format!("{day} {month} {year} {clock} {zone}");
    DateTimeParser::new().parse_timestamp(ordered).ok()
}

/// Splits `25-jun-10` into three words, but leaves a zone such as `-0300` whole.
fn split_at_hyphens(word: &str) -> impl Iterator<Item = &str> {
    let is_zone = word.starts_with('-');
    word.split(move |character| character == '-' && !is_zone)
}

/// The abbreviation with which a word starts.
fn abbreviation(word: &str, abbreviations: &[&'static str]) -> Option<&'static str> {
    abbreviations
        .iter()
        .copied()
        .find(|name| word.starts_with(name))
}
