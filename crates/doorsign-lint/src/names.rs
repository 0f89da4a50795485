//! Robots' names within User-agent values.

/// The name that a part of a User-agent value means: `Slurp` for `Slurp/2.0`.
pub(crate) fn meant(part: &str) -> &str {
    let name = part.split(['/', '(']).next().unwrap_or(part).trim_end_matches(['*', ' ', '\t']);
    if name.is_empty() { part } else { name }
}

pub(crate) fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

/// What is left of a value when Google has cut it.
pub(crate) fn as_google_cuts(value: &str) -> &str {
    &value[..value.find(|c: char| !is_name_character(c) || c.is_ascii_digit()).unwrap_or(value.len())]
}

/// Every name that a part addresses in `standard` or `google`: `Sogou web spider` also addresses `Sogou`.
pub(crate) fn addressed(part: &str) -> impl Iterator<Item = &str> {
    let shorter = part.char_indices().filter(|&(_, c)| !is_name_character(c)).map(|(end, _)| &part[..end]);
    shorter.chain([part, as_google_cuts(part)]).filter(|name| !name.is_empty() && !name.contains(['/', '(']))
}
