//! The values of Content-Usage (IETF AIPREF) and Content-Signal (Cloudflare).

use super::Use;
use crate::robots::Key;

/// Yes, no or nothing for each of [`Use::ALL`].
pub(crate) type Statement = [Option<bool>; 3];

/// `None` if the value breaks its grammar.
pub(super) fn parse(key: Key, text: &str) -> Option<Statement> {
    if key == Key::ContentUsage {
        content_usage(text)
    } else {
        content_signal(text)
    }
}

/// An RFC 9651 dictionary: one bad key voids the whole, and a repeated key takes its last value.
fn content_usage(text: &str) -> Option<Statement> {
    let (mut statement, mut quoted, mut escaped) = (Statement::default(), false, false);
    let between_members = |c: char| {
        (quoted, escaped) = (quoted ^ (c == '"' && !escaped), c == '\\' && !escaped);
        c == ',' && !quoted
    };
    for member in text
        .split(between_members)
        .map(|member| member.trim_matches([' ', '\t']))
    {
        let (key, rest) = member.split_at(member.find(['=', ';']).unwrap_or(member.len()));
        let value = rest
            .strip_prefix('=')
            .map_or("?1", |value| value.split(';').next().unwrap_or(""));
        let is_key = key.starts_with(|c| matches!(c, 'a'..='z' | '*'))
            && key
                .chars()
                .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-' | '.' | '*'));
        if !is_key
            || value.is_empty()
            || value.contains([' ', '=']) && !value.starts_with(['"', '(', ':'])
        {
            return None;
        }
        let what = match key {
            "search" => Use::Search,
            "train-ai" => Use::AiTraining,
            _ => continue,
        };
        statement[what as usize] = matches!(value, "y" | "n").then_some(value == "y");
    }
    Some(statement)
}

/// No grammar is published, so case, spacing and separators are forgiven, and a no beats a yes.
fn content_signal(text: &str) -> Option<Statement> {
    let text = text.to_ascii_lowercase();
    let words: Vec<&str> = text
        .split([',', ';', '=', ' ', '\t'])
        .filter(|word| !word.is_empty())
        .collect();
    let answer = |key: &str| {
        let values = words
            .windows(2)
            .filter(|pair| pair[0] == key)
            .map(|pair| pair[1]);
        values
            .filter(|value| matches!(*value, "yes" | "no"))
            .map(|value| value == "yes")
            .min()
    };
    let statement = ["search", "ai-input", "ai-train"].map(answer);
    (statement != [None; 3] || words.contains(&"use")).then_some(statement)
}
