//! Robots' names within User-agent values.

use doorsign::agent::Catalogue;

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

/// The well-known robot from whose name this one is a single slip away, unless it is a known name itself.
///
/// ```
/// assert_eq!(doorsign_lint::robot_meant_by("Googelbot"), Some("Googlebot"));
/// ```
pub fn robot_meant_by(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let is_near = |known: &&str| {
        name.len().abs_diff(known.len()) <= 1
            && name.as_bytes().first() == Some(&known.as_bytes()[0].to_ascii_lowercase())
            && strsim::osa_distance(&name, &known.to_ascii_lowercase()) == 1
    };
    WELL_KNOWN
        .into_iter()
        .find(is_near)
        .filter(|_| Catalogue::builtin().find(&name).is_none())
}

/// The name that a part of a User-agent value means: `Slurp` for `Slurp/2.0`.
pub(crate) fn meant(part: &str) -> &str {
    let name = part
        .split(['/', '('])
        .next()
        .unwrap_or(part)
        .trim_end_matches(['*', ' ', '\t']);
    if name.is_empty() { part } else { name }
}

pub(crate) fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

/// Whether a name can be written on a User-agent line as it is.
pub(crate) fn is_plain(name: &str) -> bool {
    name.chars()
        .all(|c| is_name_character(c) || matches!(c, ' ' | '.'))
}

/// What is left of a value when Google has cut it.
pub(crate) fn as_google_cuts(value: &str) -> &str {
    &value[..value
        .find(|c: char| !is_name_character(c) || c.is_ascii_digit())
        .unwrap_or(value.len())]
}

/// Every name that a part addresses in `standard` or `google`: `Sogou web spider` also addresses `Sogou`.
pub(crate) fn addressed(part: &str) -> impl Iterator<Item = &str> {
    let shorter = part
        .char_indices()
        .filter(|&(_, c)| !is_name_character(c))
        .map(|(end, _)| &part[..end]);
    shorter
        .chain([part, as_google_cuts(part)])
        .filter(|name| !name.is_empty() && !name.contains(['/', '(']))
}
