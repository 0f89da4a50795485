//! Robots' names, as User-agent lines write them.

use std::collections::HashSet;

use doorsign::agent::Catalogue;

/// A list of names for people shows this many, and counts the rest.
const MAX_LISTED_NAMES: usize = 8;

/// Typos are looked for against these names only, because many real robots differ from each other by one letter.
const WELL_KNOWN: [&str; 22] = [
    "Googlebot",
    "Googlebot-Image",
    "Googlebot-News",
    "Googlebot-Video",
    "Google-Extended",
    "AdsBot-Google",
    "Mediapartners-Google",
    "bingbot",
    "Applebot",
    "Applebot-Extended",
    "Baiduspider",
    "DuckDuckBot",
    "YandexBot",
    "GPTBot",
    "ChatGPT-User",
    "ClaudeBot",
    "PerplexityBot",
    "Bytespider",
    "AhrefsBot",
    "SemrushBot",
    "Twitterbot",
    "facebookexternalhit",
];

/// The well-known robot whose name is one typo away from this one. A name in the catalogue is never taken for a typo.
///
/// ```
/// assert_eq!(doorsign_lint::robot_meant_by("Googelbot"), Some("Googlebot"));
/// ```
pub fn robot_meant_by(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let meant = WELL_KNOWN
        .into_iter()
        .find(|known| is_typo_of(&name, known))?;
    if Catalogue::builtin().find(&name).is_some() {
        return None;
    }
    Some(meant)
}

/// Whether a lower-case name is one edit away from a known one. Another first letter suggests another robot.
fn is_typo_of(name: &str, known: &str) -> bool {
    let first_letter = known.as_bytes()[0].to_ascii_lowercase();
    name.len().abs_diff(known.len()) <= 1
        && name.as_bytes().first() == Some(&first_letter)
        && strsim::osa_distance(name, &known.to_ascii_lowercase()) == 1
}

/// Joins names with commas, and only counts those after the first eight.
///
/// ```
/// let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
/// assert_eq!(doorsign_lint::list_names(names), "a, b, c, d, e, f, g, h and 2 more");
/// ```
pub fn list_names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let listed: Vec<&str> = names.by_ref().take(MAX_LISTED_NAMES).collect();
    let listed = listed.join(", ");
    match names.count() {
        0 => listed,
        others => format!("{listed} and {others} more"),
    }
}

/// The robot's name without a version, a comment or a trailing star: `Slurp` for `Slurp/2.0`.
pub(crate) fn product_token(agent: &str) -> &str {
    let end = agent.find(['/', '(']).unwrap_or(agent.len());
    let token = agent[..end].trim_end_matches(['*', ' ', '\t']);
    if token.is_empty() { agent } else { token }
}

fn is_token_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

/// Whether a name can be written on a User-agent line without starting a comment, a list or another line.
pub(crate) fn is_safe_to_write(name: &str) -> bool {
    name.chars()
        .all(|character| is_token_character(character) || matches!(character, ' ' | '.'))
}

/// The part of a User-agent value that Google reads: the letters, `_` and `-` at its start.
pub(crate) fn name_read_by_google(value: &str) -> &str {
    let end = value.find(|character| !is_token_character(character) || character.is_ascii_digit());
    &value[..end.unwrap_or(value.len())]
}

/// Every name that `agent` addresses in the `standard` or the `google` dialect.
///
/// `Sogou web spider` also addresses robots called `Sogou` and `Sogou web`.
pub(crate) fn addressed_by(agent: &str) -> impl Iterator<Item = &str> {
    let prefixes = agent
        .match_indices(|character| !is_token_character(character))
        .map(|(end, _)| &agent[..end]);
    prefixes
        .chain([agent, name_read_by_google(agent)])
        .filter(|name| !name.is_empty() && !name.contains(['/', '(']))
}

/// Names in the order in which they were first added. Names that differ only in case count as one.
#[derive(Default)]
pub(crate) struct NameList {
    names: Vec<String>,
    lower_case: HashSet<String>,
}

impl NameList {
    /// Returns whether the name was new.
    pub fn add(&mut self, name: &str) -> bool {
        let is_new = self.lower_case.insert(name.to_ascii_lowercase());
        if is_new {
            self.names.push(name.to_owned());
        }
        is_new
    }

    pub fn contains(&self, name: &str) -> bool {
        self.lower_case.contains(&name.to_ascii_lowercase())
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub fn into_names(self) -> Vec<String> {
        self.names
    }
}
