//! Cuts an excerpt from around the first word that matches. All lengths are in characters.

const DEFAULT_LENGTH: usize = 160;
const ELLIPSIS: char = '…';

/// An excerpt of at most `max_snippet` characters, ellipses included. `query_words` are in lower case.
pub(super) fn excerpt(text: &str, query_words: &[String], max_snippet: Option<u32>) -> String {
    let length = match max_snippet {
        Some(limit) => DEFAULT_LENGTH.min(limit as usize),
        None => DEFAULT_LENGTH,
    };
    if length == 0 {
        return String::new();
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    let first_match = find_match(&words, query_words).unwrap_or(0);
    let start = start_of_context(&words, first_match, length / 4);

    let mut characters = Vec::new();
    if start > 0 {
        characters.push(ELLIPSIS);
    }
    for (position, word) in words[start..].iter().enumerate() {
        if position > 0 {
            characters.push(' ');
        }
        // In a script without spaces, one word can be the whole page.
        characters.extend(word.chars().take(length + 1));
        if characters.len() > length {
            shorten(&mut characters, length);
            break;
        }
    }
    characters.into_iter().collect()
}

/// The position of a word that holds a query word. The index matches stems, so other endings are tried next.
fn find_match(words: &[&str], query_words: &[String]) -> Option<usize> {
    let whole_words = query_words.iter().map(String::as_str);
    let stems = whole_words.clone().map(rough_stem);
    whole_words.chain(stems).find_map(|wanted| {
        words
            .iter()
            .position(|word| word.to_lowercase().contains(wanted))
    })
}

/// A word without its last three characters, but no shorter than four.
fn rough_stem(word: &str) -> &str {
    let stem_length = word.chars().count().saturating_sub(3).max(4);
    match word.char_indices().nth(stem_length) {
        Some((end, _)) => &word[..end],
        None => word,
    }
}

/// Steps back from the matching word, as far as whole words fit into `max_length`.
fn start_of_context(words: &[&str], first_match: usize, max_length: usize) -> usize {
    let mut start = first_match;
    let mut length = 0;
    while start > 0 {
        length += words[start - 1].chars().count() + 1;
        if length > max_length {
            break;
        }
        start -= 1;
    }
    start
}

/// Cuts to `length` with an ellipsis. The cut falls between words, unless that would lose half of the excerpt.
fn shorten(characters: &mut Vec<char>, length: usize) {
    let last_space = characters[..length]
        .iter()
        .rposition(|&character| character == ' ');
    let end = match last_space {
        Some(space) if space > length / 2 => space,
        _ => length - 1,
    };
    characters.truncate(end);
    characters.push(ELLIPSIS);
}

#[test]
fn an_excerpt_keeps_to_its_limit_and_shows_the_match() {
    let text = "Along the old wall of the harbour hang lanterns on winter evenings.";
    let query = ["lanterning".to_owned()];
    assert_eq!(excerpt(text, &query, None), text);
    assert_eq!(excerpt(text, &query, Some(24)), "…hang lanterns on…");
    assert_eq!(excerpt(text, &query, Some(1)), "…");
    assert_eq!(excerpt(text, &query, Some(0)), "");
}
