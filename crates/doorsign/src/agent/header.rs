//! The products in a User-Agent header.

const SEPARATORS: [char; 7] = [' ', '\t', ';', '(', ')', ',', '"'];

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// The header from its own product on: the one after `compatible;`, else the first.
pub(super) fn own_product_onward(header: &str) -> &str {
    const MARK: &[u8] = b"compatible;";
    let marks = header
        .as_bytes()
        .windows(MARK.len())
        .enumerate()
        .filter(|(_, part)| part.eq_ignore_ascii_case(MARK));
    let after_marks = marks.map(|(at, _)| header[at + MARK.len()..].trim_start_matches(SEPARATORS));
    // Internet Explorer's own mark comes first in the headers of robots that imitate it.
    let mut products = after_marks.filter(|rest| !rest.is_empty() && !is_address(rest));
    let first = products
        .next()
        .unwrap_or_else(|| header.trim_start_matches(SEPARATORS));
    if first.starts_with("MSIE") {
        products.next().unwrap_or(first)
    } else {
        first
    }
}

pub(super) fn product(header: &str) -> &str {
    let rest = own_product_onward(header);
    &rest[..rest
        .find(|c| c == '/' || SEPARATORS.contains(&c))
        .unwrap_or(rest.len())]
}

/// Whether the next word is a web or mail address, in which a robot's name means nothing.
fn is_address(rest: &str) -> bool {
    let word = &rest[..rest.find(SEPARATORS).unwrap_or(rest.len())];
    word.trim_start_matches('+').starts_with("www.")
        || word.contains('@')
        || word
            .split('/')
            .next()
            .is_some_and(|start| start.ends_with(':'))
}

/// The header from each word on, but for words after "like": `TelegramBot (like TwitterBot)` is not Twitter's.
pub(super) fn words_onward(header: &str) -> impl Iterator<Item = &str> {
    let (mut at, mut after_like) = (0, false);
    header.split(SEPARATORS).filter_map(move |word| {
        let rest = &header[at..];
        at += word.len() + 1;
        let skipped = word.is_empty()
            || std::mem::replace(&mut after_like, word.eq_ignore_ascii_case("like"));
        (!skipped).then(|| rest.trim_start_matches('+'))
    })
}

/// Whether `rest` starts with `token` as a whole name.
pub(super) fn starts_with_token(rest: &str, token: &str) -> bool {
    rest.as_bytes()
        .split_at_checked(token.len())
        .is_some_and(|(start, after)| {
            let continues = match after {
                [b'.', next, ..] => next.is_ascii_alphabetic(),
                _ => after.first().is_some_and(|&next| is_name_byte(next)),
            };
            start.eq_ignore_ascii_case(token.as_bytes()) && !continues && !is_address(rest)
        })
}
