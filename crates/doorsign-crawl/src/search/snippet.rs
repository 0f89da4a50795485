//! An excerpt around the first word that matches.

const USUAL_LENGTH: usize = 160;

/// At most `limit` characters, the marks of omission included.
pub(super) fn excerpt(text: &str, words: &[String], limit: Option<u32>) -> String {
    let length = limit.map_or(USUAL_LENGTH, |limit| USUAL_LENGTH.min(limit as usize));
    let pieces: Vec<&str> = text.split_whitespace().collect();
    // The index matches stems, so a word may be there with another ending.
    let stems = words.iter().map(|word| {
        word.char_indices()
            .nth(word.chars().count().saturating_sub(3).max(4))
            .map_or(&**word, |(end, _)| &word[..end])
    });
    let holding = |word: &str| {
        pieces
            .iter()
            .position(|piece| piece.to_lowercase().contains(word))
    };
    let hit = words
        .iter()
        .map(String::as_str)
        .chain(stems)
        .find_map(holding)
        .unwrap_or(0);
    let (mut start, mut lead) = (hit, 0);
    while start > 0 && lead + pieces[start - 1].chars().count() < length / 4 {
        (lead, start) = (lead + pieces[start - 1].chars().count() + 1, start - 1);
    }
    let mark = (start > 0).then_some('…');
    let rest = pieces[start..]
        .iter()
        .flat_map(|piece| [' '].into_iter().chain(piece.chars()))
        .skip(1);
    let mut kept: Vec<char> = mark.into_iter().chain(rest).take(length + 1).collect();
    if kept.len() > length {
        let whole_words = kept[..length]
            .iter()
            .rposition(|&c| c == ' ')
            .filter(|&end| end > length / 2);
        kept.truncate(whole_words.unwrap_or(length.saturating_sub(1)));
        kept.extend((length > 0).then_some('…'));
    }
    kept.into_iter().collect()
}
