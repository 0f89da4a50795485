//! The plainest matcher that could be written. It shares no code with the real one, and ignores speed.

use std::cmp::Reverse;

use doorsign::Dialect;

/// One Allow or Disallow line.
#[derive(Clone, Debug)]
pub struct WrittenRule {
    pub allows: bool,
    pub value: String,
}

#[derive(Clone, Copy)]
pub struct Expected {
    pub allowed: bool,
    /// The position of the deciding rule.
    pub position: Option<usize>,
}

/// A rule that matches. The fields are in order of precedence, so the greatest match wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Match {
    length: usize,
    allows: bool,
    position: Reverse<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum TextKind {
    Pattern,
    Path,
}

pub fn decide(rules: &[WrittenRule], path: &str, dialect: Dialect) -> Expected {
    let path = normalise(path, dialect, TextKind::Path);
    let position = match dialect {
        Dialect::Standard | Dialect::Google => longest_match(rules, &path, dialect),
        Dialect::Draft1996 | Dialect::Original1994 => first_match(rules, &path, dialect),
    };
    Expected {
        allowed: position.is_none_or(|position| rules[position].allows),
        position,
    }
}

fn first_match(rules: &[WrittenRule], path: &str, dialect: Dialect) -> Option<usize> {
    rules.iter().position(|rule| {
        let is_ignored = rule.allows && dialect == Dialect::Original1994;
        let pattern = normalise(&rule.value, dialect, TextKind::Pattern);
        !is_ignored && rule.value.starts_with('/') && path.starts_with(&pattern)
    })
}

fn longest_match(rules: &[WrittenRule], path: &str, dialect: Dialect) -> Option<usize> {
    let mut matches = Vec::new();
    for (position, rule) in rules.iter().enumerate() {
        if !rule.value.starts_with(['/', '*']) {
            continue;
        }
        for pattern in patterns_of(rule, dialect) {
            let path = path_for(&pattern, path, dialect);
            if glob_matches(pattern.as_bytes(), path.as_bytes()) {
                matches.push(Match {
                    length: pattern.len(),
                    allows: rule.allows,
                    position: Reverse(position),
                });
            }
        }
    }
    let winner = matches.into_iter().max()?;
    Some(winner.position.0)
}

/// A rule stands for one pattern, except that Google lets an index page open its folder too.
fn patterns_of(rule: &WrittenRule, dialect: Dialect) -> Vec<String> {
    let pattern = normalise(&rule.value, dialect, TextKind::Pattern);
    if dialect == Dialect::Standard {
        return vec![decode_query_delimiters(&pattern)];
    }
    let (folder, page) = pattern.split_at(pattern.rfind('/').unwrap_or(0));
    if rule.allows && page.starts_with("/index.htm") {
        vec![pattern.clone(), format!("{folder}/$")]
    } else {
        vec![pattern]
    }
}

/// The form of a normalised path that a pattern is compared with.
fn path_for(pattern: &str, path: &str, dialect: Dialect) -> String {
    if dialect != Dialect::Standard {
        return path.to_owned();
    }
    let path = without_dot_segments(path);
    let (_, pattern_query) = split_at_query(pattern);
    if pattern_query.contains([':', '/']) {
        decode_query_delimiters(&path)
    } else {
        path
    }
}

fn glob_matches(pattern: &[u8], text: &[u8]) -> bool {
    match pattern {
        [] => true,
        [b'$'] => text.is_empty(),
        [b'*', rest @ ..] => (0..=text.len()).any(|skipped| glob_matches(rest, &text[skipped..])),
        [first, rest @ ..] => text.first() == Some(first) && glob_matches(rest, &text[1..]),
    }
}

/// Brings escapes to the dialect's form. In the result, one `char` stands for one byte.
fn normalise(text: &str, dialect: Dialect, kind: TextKind) -> String {
    let reads_escapes = kind == TextKind::Pattern || dialect != Dialect::Google;
    let mut normalised = String::new();
    let mut rest = text.as_bytes();
    while let Some(&first) = rest.first() {
        if reads_escapes && let Some(byte) = leading_escape(rest) {
            rest = &rest[3..];
            push_byte(&mut normalised, byte, is_decoded(byte, dialect));
        } else {
            rest = &rest[1..];
            let is_last = rest.is_empty();
            push_byte(
                &mut normalised,
                first,
                stays_raw(first, is_last, dialect, kind),
            );
        }
    }
    normalised
}

fn push_byte(text: &mut String, byte: u8, is_raw: bool) {
    if is_raw {
        text.push(char::from(byte));
    } else {
        text.push_str(&format!("%{byte:02X}"));
    }
}

fn leading_escape(bytes: &[u8]) -> Option<u8> {
    let digits = bytes.strip_prefix(b"%")?.get(..2)?;
    if !digits.iter().all(u8::is_ascii_hexdigit) {
        return None;
    }
    u8::from_str_radix(str::from_utf8(digits).unwrap(), 16).ok()
}

fn is_decoded(byte: u8, dialect: Dialect) -> bool {
    match dialect {
        Dialect::Standard => is_unreserved(byte),
        Dialect::Google => false,
        Dialect::Draft1996 | Dialect::Original1994 => byte != b'/',
    }
}

fn stays_raw(byte: u8, is_last: bool, dialect: Dialect, kind: TextKind) -> bool {
    let is_pattern = kind == TextKind::Pattern;
    match dialect {
        Dialect::Standard if byte == b'*' => is_pattern,
        Dialect::Standard if byte == b'$' => is_pattern && is_last,
        Dialect::Standard => is_unreserved(byte) || b":/?#[]@!&'()+,;=%".contains(&byte),
        Dialect::Google if is_pattern => byte < 0x80,
        Dialect::Google => (0x21..0x7F).contains(&byte),
        Dialect::Draft1996 | Dialect::Original1994 => true,
    }
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~".contains(&byte)
}

fn without_dot_segments(text: &str) -> String {
    let (path, query) = split_at_query(text);
    let mut segments = Vec::new();
    for segment in path.split('/').skip(1) {
        if segment == ".." {
            segments.pop();
        } else if segment != "." {
            segments.push(segment);
        }
    }
    if path.ends_with("/.") || path.ends_with("/..") {
        segments.push("");
    }
    format!("/{}{query}", segments.join("/"))
}

fn decode_query_delimiters(text: &str) -> String {
    let (path, query) = split_at_query(text);
    format!("{path}{}", query.replace("%3A", ":").replace("%2F", "/"))
}

fn split_at_query(text: &str) -> (&str, &str) {
    text.split_at(text.find('?').unwrap_or(text.len()))
}
