//! Turns any text into an FTS5 expression in which every word is quoted.

use std::borrow::Cow;

/// A longer query is cut here, since SQLite limits the depth of an expression.
const MOST_TERMS: usize = 64;

pub(super) struct Query {
    pub expression: String,
    /// In lower case.
    pub words: Vec<String>,
}

/// Scripts that put no spaces between words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{2FFFF}')
}

/// Makes each Chinese or Japanese character a word, so that a phrase query finds any run of them.
pub(super) fn spaced(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(is_unspaced) {
        return text.into();
    }
    text.chars()
        .flat_map(|c| {
            [
                is_unspaced(c).then_some(' '),
                Some(c),
                is_unspaced(c).then_some(' '),
            ]
        })
        .flatten()
        .collect()
}

impl Query {
    /// `None` if there is no word in it.
    pub fn parse(text: &str) -> Option<Self> {
        let terms = text
            .split('"')
            .enumerate()
            .flat_map(|(position, part)| match position % 2 {
                0 => part.split_whitespace().collect(),
                _ => vec![part],
            });
        let terms: Vec<&str> = terms
            .filter(|term| term.contains(char::is_alphanumeric))
            .take(MOST_TERMS)
            .collect();
        let words = terms
            .iter()
            .flat_map(|term| term.split(|c: char| !c.is_alphanumeric()))
            .filter(|word| !word.is_empty());
        let quoted: Vec<String> = terms
            .iter()
            .map(|term| format!("\"{}\"", spaced(term).replace('\0', " ")))
            .collect();
        (!terms.is_empty()).then(|| Self {
            expression: quoted.join(" "),
            words: words.map(str::to_lowercase).collect(),
        })
    }
}
