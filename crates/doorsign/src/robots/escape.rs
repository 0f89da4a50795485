//! Brings the percent-escapes of patterns and URLs to one form, the *comparable form*.
//!
//! A byte is *plain* if no dialect ever rewrites it. Text of plain bytes is its own comparable form.

use std::borrow::Cow;

use super::dialect::Escapes;
use crate::window::{Window, below, equal};

/// The length of an escape such as `%2F`.
const ESCAPE_BYTES: usize = 3;

/// What a text is. `*` and `$` are special in a pattern, and ordinary characters in a URL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TextKind {
    Pattern,
    Url,
}

/// Whether RFC 3986 lets the byte stand for its own escape anywhere in a URL.
const fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'~')
}

/// Whether no dialect rewrites the byte.
#[inline(always)]
pub(super) fn is_plain(byte: u8) -> bool {
    /// RFC 3986's reserved characters, less `*`, `$` and `#`, which mean something to the matcher.
    const PLAIN_DELIMITERS: &[u8] = b":/?[]@!&'()+,;=";
    const PLAIN: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < table.len() {
            table[byte] = is_unreserved(byte as u8);
            byte += 1;
        }
        let mut index = 0;
        while index < PLAIN_DELIMITERS.len() {
            table[PLAIN_DELIMITERS[index] as usize] = true;
            index += 1;
        }
        table
    };
    PLAIN[usize::from(byte)]
}

/// Marks every byte that is not plain, except `*`.
///
/// To get by with four comparisons it also marks `!`, `[`, `]` and `~`, which are plain but rare.
/// That only sends a text down the slower path.
#[inline(always)]
pub(super) fn mark_unusual(bytes: Window) -> Window {
    let one = Window::splat(1);
    // Adding one makes DEL negative, so one signed comparison finds it, the bytes that are not
    // ASCII, the controls, the space and `!"#$%`.
    let low_or_not_ascii = below(bytes + one, b'&' + 1);
    // `<` and `>` differ only in this bit.
    let angle_brackets = equal(bytes | Window::splat(0x02), b'>');
    let backtick = equal(bytes, b'`');
    // Setting this bit maps `[\]^` onto `{|}~`. It maps `_` onto DEL, which adding one then removes.
    let folded = (bytes | Window::splat(0x20)) + one;
    let brackets_and_bars = folded.simd_gt(Window::splat(b'{' as i8));
    low_or_not_ascii | angle_brackets | backtick | brackets_and_bars
}

/// Appends the comparable form of `text` to `output`.
pub(super) fn normalise(text: &[u8], escapes: Escapes, kind: TextKind, output: &mut Vec<u8>) {
    // Google leaves the escapes of a URL exactly as they are, so there `%` is a byte like any other.
    let reads_escapes = !(escapes == Escapes::EncodeOnly && kind == TextKind::Url);
    let mut rest = text;
    loop {
        let plain_length = rest.iter().take_while(|&&byte| is_plain(byte)).count();
        output.extend_from_slice(&rest[..plain_length]);
        rest = &rest[plain_length..];
        let Some(&byte) = rest.first() else { return };

        if reads_escapes && let Some(decoded) = leading_escape(rest) {
            if is_escape_decoded(decoded, escapes) {
                output.push(decoded);
            } else {
                push_escape(output, decoded);
            }
            rest = &rest[ESCAPE_BYTES..];
        } else {
            let is_last = rest.len() == 1;
            if stays_unescaped(byte, is_last, escapes, kind) {
                output.push(byte);
            } else {
                push_escape(output, byte);
            }
            rest = &rest[1..];
        }
    }
}

/// The byte that the escape at the start of the text stands for, if there is one.
fn leading_escape(text: &[u8]) -> Option<u8> {
    let [b'%', high, low, ..] = *text else {
        return None;
    };
    let high = char::from(high).to_digit(16)?;
    let low = char::from(low).to_digit(16)?;
    Some((high << 4 | low) as u8)
}

/// Whether the escape of a byte is replaced by that byte.
fn is_escape_decoded(byte: u8, escapes: Escapes) -> bool {
    match escapes {
        Escapes::Normalise => is_unreserved(byte),
        Escapes::EncodeOnly => false,
        Escapes::DecodeAll => byte != b'/',
    }
}

/// Whether a byte that is neither plain nor the start of an escape is left as it is.
fn stays_unescaped(byte: u8, is_last: bool, escapes: Escapes, kind: TextKind) -> bool {
    match (escapes, kind) {
        (Escapes::DecodeAll, _) => true,
        (Escapes::EncodeOnly, TextKind::Pattern) => byte.is_ascii(),
        (Escapes::EncodeOnly, TextKind::Url) => byte.is_ascii_graphic(),
        (Escapes::Normalise, TextKind::Pattern) => {
            matches!(byte, b'%' | b'*') || (byte == b'$' && is_last)
        }
        (Escapes::Normalise, TextKind::Url) => byte == b'%',
    }
}

fn push_escape(output: &mut Vec<u8>, byte: u8) {
    const HEX_DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    let high = HEX_DIGITS[usize::from(byte >> 4)];
    let low = HEX_DIGITS[usize::from(byte & 0x0F)];
    output.extend_from_slice(&[b'%', high, low]);
}

/// A URL's path and query with their escapes in the form of the `standard` dialect.
pub(crate) fn normalise_escapes(text: &str) -> Cow<'_, str> {
    if text.bytes().all(is_plain) {
        return Cow::Borrowed(text);
    }
    let mut normalised = Vec::with_capacity(text.len());
    normalise(
        text.as_bytes(),
        Escapes::Normalise,
        TextKind::Url,
        &mut normalised,
    );
    Cow::Owned(String::from_utf8(normalised).expect("every byte that is not ASCII was escaped"))
}

/// Decodes `%3A` and `%2F` after the first `?` of normalised text. Returns `None` if there are none.
///
/// `standard` compares this form of a URL with the patterns that have `:` or `/` in their own query.
///
/// ```
/// use doorsign::robots::decode_query_delimiters;
/// assert_eq!(decode_query_delimiters(b"/a%2F?to=b%3A%2F").unwrap(), b"/a%2F?to=b:/");
/// ```
pub fn decode_query_delimiters(text: &[u8]) -> Option<Vec<u8>> {
    let query_start = memchr::memchr(b'?', text)?;
    let mut decoded = Vec::new();
    let mut copied_up_to = 0;
    for offset in memchr::memchr_iter(b'%', &text[query_start..]) {
        let escape_start = query_start + offset;
        let delimiter = match text[escape_start..] {
            [b'%', b'3', b'A', ..] => b':',
            [b'%', b'2', b'F', ..] => b'/',
            _ => continue,
        };
        // The result is never longer than the text, so it is allocated once.
        if decoded.is_empty() {
            decoded.reserve_exact(text.len());
        }
        decoded.extend_from_slice(&text[copied_up_to..escape_start]);
        decoded.push(delimiter);
        copied_up_to = escape_start + ESCAPE_BYTES;
    }
    if decoded.is_empty() {
        return None;
    }
    decoded.extend_from_slice(&text[copied_up_to..]);
    Some(decoded)
}

/// Whether a pattern in comparable form has `:` or `/` in its query.
pub(super) fn has_query_delimiters(pattern: &[u8]) -> bool {
    let mut query = pattern.iter().skip_while(|&&byte| byte != b'?');
    query.any(|byte| matches!(byte, b':' | b'/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wide_test_marks_exactly_the_bytes_that_it_claims_to() {
        for byte in 0..=u8::MAX {
            let is_marked = mark_unusual(Window::splat(byte as i8)).to_bitmask() != 0;
            let expected = (!is_plain(byte) && byte != b'*') || b"![]~".contains(&byte);
            assert_eq!(is_marked, expected, "{byte:#04x}");
        }
    }
}
