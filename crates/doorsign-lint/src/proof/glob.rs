//! Patterns as globs: strings of literal bytes and gaps that match a whole subject, from start to end.
//!
//! A *subject* is a URL's path and query in the form that the matcher compares. In examples, `…`
//! is a gap. The pattern `/a*b` is the glob `/a…b…`, and `/a*b$` is `/a…b`.

use doorsign::robots::Pattern;

/// A pattern with more spellings than this is not reasoned about.
const MAX_SPELLINGS: usize = 1024;

/// One element of a glob.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Byte(u8),
    /// Any text, including none.
    Gap,
}

const SLASH: Symbol = Symbol::Byte(b'/');
const QUESTION_MARK: Symbol = Symbol::Byte(b'?');

/// A glob never has two gaps in a row.
pub(super) type Glob = Vec<Symbol>;

/// Appends a gap, unless the glob already ends in one.
pub(super) fn push_gap(glob: &mut Glob) {
    if glob.last() != Some(&Symbol::Gap) {
        glob.push(Symbol::Gap);
    }
}

/// The globs that between them match the same subjects as the pattern. Each starts with a slash.
pub(super) fn of_pattern(pattern: &Pattern) -> Vec<Glob> {
    let mut glob = Glob::with_capacity(pattern.text().len() + 1);
    for piece in pattern.pieces() {
        glob.extend(piece.iter().copied().map(Symbol::Byte));
        push_gap(&mut glob);
    }
    if pattern.is_anchored() && !pattern.text().ends_with(b"*$") {
        glob.pop();
    }

    // Every subject starts with a slash. A leading gap either covers that slash, or is empty and
    // leaves it to the pattern's own: `*/a` stands for both `/a…` and `/…/a…`.
    match glob[..] {
        [Symbol::Gap, SLASH, ..] => vec![glob[1..].to_vec(), with_leading_slash(&glob)],
        [Symbol::Gap, ..] => vec![with_leading_slash(&glob)],
        _ => vec![glob],
    }
}

fn with_leading_slash(glob: &[Symbol]) -> Glob {
    [&[SLASH], glob].concat()
}

/// Every way in which a subject can spell the glob of a pattern that is compared with the decoded query.
///
/// There each `:` or `/` of the query also matches its escape, so `/?a/…` stands for `/?a%2F…` too.
/// Returns `None` if there are too many spellings.
pub(super) fn spellings(glob: &[Symbol]) -> Option<Vec<Glob>> {
    let query_start = glob.iter().position(|&symbol| symbol == QUESTION_MARK)?;
    let mut all = spell_query(glob, MAX_SPELLINGS)?;

    // The URL's query may also begin within a gap before the pattern's own question mark. The
    // delimiters after that gap are then in the query too.
    for position in 0..query_start {
        if glob[position] == Symbol::Gap {
            let split_gap = [&glob[..=position], &[QUESTION_MARK], &glob[position..]].concat();
            let more = spell_query(&split_gap, MAX_SPELLINGS - all.len())?;
            all.extend(more);
        }
    }
    Some(all)
}

/// The glob with each delimiter after its first `?` written both ways, or `None` past `limit` spellings.
fn spell_query(glob: &[Symbol], limit: usize) -> Option<Vec<Glob>> {
    let mut spellings = vec![Glob::new()];
    let mut is_in_query = false;
    for &symbol in glob {
        if symbol == QUESTION_MARK {
            is_in_query = true;
        }
        let mut with_escape = Vec::new();
        if is_in_query && let Some(escape) = escape_of_delimiter(symbol) {
            for start in &spellings {
                with_escape.push([&start[..], &escape].concat());
            }
        }
        for start in &mut spellings {
            start.push(symbol);
        }
        spellings.extend(with_escape);
        if spellings.len() > limit {
            return None;
        }
    }
    Some(spellings)
}

fn escape_of_delimiter(symbol: Symbol) -> Option<[Symbol; 3]> {
    match symbol {
        Symbol::Byte(b':') => Some(b"%3A".map(Symbol::Byte)),
        Symbol::Byte(b'/') => Some(b"%2F".map(Symbol::Byte)),
        _ => None,
    }
}

/// The text that results from writing `filler` into every gap.
pub(super) fn fill(glob: &[Symbol], filler: &[u8]) -> Vec<u8> {
    const ROOM_FOR_FILLERS: usize = 8;

    let mut text = Vec::with_capacity(glob.len() + ROOM_FOR_FILLERS);
    for symbol in glob {
        match symbol {
            Symbol::Byte(byte) => text.push(*byte),
            Symbol::Gap => text.extend_from_slice(filler),
        }
    }
    text
}

/// Writes a glob as the documentation does.
#[cfg(test)]
pub(super) fn show(glob: &Glob) -> String {
    String::from_utf8(fill(glob, "…".as_bytes())).unwrap()
}

#[cfg(test)]
mod tests {
    use doorsign::Dialect;

    use super::*;

    fn globs(pattern: &str) -> Vec<Glob> {
        of_pattern(&Pattern::new(pattern, Dialect::Standard).unwrap())
    }

    fn shown(globs: &[Glob]) -> Vec<String> {
        globs.iter().map(show).collect()
    }

    #[test]
    fn a_glob_covers_the_whole_subject() {
        assert_eq!(shown(&globs("/a**b")), ["/a…b…"]);
        assert_eq!(shown(&globs("/a*b$")), ["/a…b"]);
        assert_eq!(shown(&globs("/a*$")), ["/a…"]);
        assert_eq!(shown(&globs("*/a")), ["/a…", "/…/a…"]);
    }

    #[test]
    fn delimiters_in_the_query_have_two_spellings() {
        let found = spellings(&globs("/?a/")[0]).unwrap();
        assert_eq!(shown(&found), ["/?a/…", "/?a%2F…"]);
        assert_eq!(spellings(&globs("/?///////////")[0]), None);
    }
}
