//! The value of Content-Signal (Cloudflare), such as `search=yes, ai-train=no`.
//!
//! No grammar is published, so any case, spacing and separators are accepted, and a no beats a yes.

use super::preferences::Preferences;

/// Returns `None` if nothing in the value is recognised.
pub(super) fn parse(value: &str) -> Option<Preferences> {
    let value = value.to_ascii_lowercase();
    let words: Vec<&str> = value
        .split([',', ';', '=', ' ', '\t'])
        .filter(|word| !word.is_empty())
        .collect();
    let preferences = Preferences {
        search: answer_to("search", &words),
        ai_input: answer_to("ai-input", &words),
        ai_training: answer_to("ai-train", &words),
    };
    // The vocabulary also has a `use` key. It is valid, though it is about none of the three uses.
    let is_recognised = preferences != Preferences::default() || words.contains(&"use");
    is_recognised.then_some(preferences)
}

/// The yes or no that follows `key`.
fn answer_to(key: &str, words: &[&str]) -> Option<bool> {
    let mut answer = None;
    for pair in words.windows(2) {
        match *pair {
            [name, "no"] if name == key => return Some(false),
            [name, "yes"] if name == key => answer = Some(true),
            _ => {}
        }
    }
    answer
}
