//! Turns any text into an FTS5 expression. Every term is quoted, so that nothing a user types is an operator.

use std::borrow::Cow;

/// A longer query is cut here, since SQLite limits the depth of an expression.
const MAX_TERMS: usize = 64;

pub(super) struct Query {
    /// The query in FTS5's syntax.
    pub expression: String,
    /// Its single words in lower case, for choosing an excerpt.
    pub words: Vec<String>,
}

impl Query {
    /// `None` if there is no word in the text.
    pub fn parse(text: &str) -> Option<Self> {
        let terms = split_terms(text);
        if terms.is_empty() {
            return None;
        }
        let mut quoted_terms = Vec::new();
        let mut words = Vec::new();
        for term in terms {
            // SQLite would take a NUL for the end of the expression.
            let cleaned = separate_unspaced_words(term).replace('\0', " ");
            quoted_terms.push(format!("\"{cleaned}\""));
            for word in term.split(|character: char| !character.is_alphanumeric()) {
                if !word.is_empty() {
                    words.push(word.to_lowercase());
                }
            }
        }
        Some(Self {
            expression: quoted_terms.join(" "),
            words,
        })
    }
}

/// A term is a phrase in quotes, or a word outside them.
fn split_terms(text: &str) -> Vec<&str> {
    let mut terms = Vec::new();
    let mut is_in_quotes = false;
    for part in text.split('"') {
        if is_in_quotes {
            terms.push(part);
        } else {
            terms.extend(part.split_whitespace());
        }
        is_in_quotes = !is_in_quotes;
    }
    terms.retain(|term| term.contains(char::is_alphanumeric));
    terms.truncate(MAX_TERMS);
    terms
}

/// Makes each Chinese or Japanese character a word, so that a phrase query finds any run of them.
pub(super) fn separate_unspaced_words(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(is_in_unspaced_script) {
        return Cow::Borrowed(text);
    }
    let mut separated = String::with_capacity(text.len());
    for character in text.chars() {
        if is_in_unspaced_script(character) {
            separated.extend([' ', character, ' ']);
        } else {
            separated.push(character);
        }
    }
    Cow::Owned(separated)
}

/// Kana and the Han ideographs are written with no spaces between words.
fn is_in_unspaced_script(character: char) -> bool {
    matches!(
        character,
        '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{2FFFF}'
    )
}

#[test]
fn every_term_is_quoted() {
    let query = Query::parse(r#"Title:x OR * "opening hours" 港"#).unwrap();
    assert_eq!(query.expression, r#""Title:x" "OR" "opening hours" " 港 ""#);
    assert_eq!(query.words, ["title", "x", "or", "opening", "hours", "港"]);
    assert!(Query::parse("\" * -").is_none());
}
