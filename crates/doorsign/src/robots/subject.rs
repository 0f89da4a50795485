//! From a URL to the text that patterns are compared with.

use super::dialect::{Dialect, Escapes};
use super::escape::{Side, is_settled, normalise, unusual};
use crate::window::{self, Head, Window, equal, least};

/// A URL's path and query in comparable form.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub text: &'a [u8],
    /// Past the text's end, anything may stand in it.
    pub head: Head,
}

impl<'a> Subject<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8]) -> Self {
        // Repeating the last byte adds nothing that needs rewriting.
        let byte = |at| {
            text.get(least(at, text.len().wrapping_sub(1)))
                .copied()
                .unwrap_or(0)
        };
        let repeated = || u64::from_le_bytes(std::array::from_fn(byte));
        let head = match text.len().checked_sub(8) {
            Some(last) => [0, 8, 16].map(|at| {
                let from = least(at, last);
                window::word(text, from).wrapping_shr(8 * (at - from) as u32)
            }),
            None => [repeated(); 3],
        };
        Self { text, head }
    }

    /// The URL's own bytes, if they are already in comparable form. Nearly all are.
    #[inline(always)]
    pub fn plain(url: &'a [u8], dialect: Dialect) -> Option<Self> {
        let subject = Self::new(after_authority(url, dialect));
        let is_plain = subject.looks_plain() || is_settled(subject.text, dialect.reading().escapes);
        (is_plain && subject.head[0] as u8 == b'/').then_some(subject)
    }

    /// Words overlap by a byte, so that each pair lies within one, and pile up at the end, so that most lengths take
    /// the same branches.
    #[inline(always)]
    fn looks_plain(self) -> bool {
        let suspects = |words: [u64; 4]| {
            let (bytes, next) = window::with_next(words);
            // Setting a bit folds `/` into `?`.
            let may_end_dot_segment = equal(bytes, b'.') & equal(next | Window::splat(0x10), b'?');
            (unusual(bytes) | equal(bytes, b'*') | may_end_dot_segment).to_bitmask()
        };
        if self.text.ends_with(b".") {
            return false;
        }
        let Some(last) = self.text.len().checked_sub(8) else {
            return suspects([self.head[0]; 4]) == 0;
        };
        let from = |at: usize| {
            suspects([0, 7, 14, 21].map(|step| window::word(self.text, least(at + step, last))))
        };
        let (mut found, mut at) = (from(0) | from(28), 56);
        while at < last + 7 {
            (found, at) = (found | from(at), at + 28);
        }
        found == 0
    }
}

#[inline(always)]
fn after_authority(url: &[u8], dialect: Dialect) -> &[u8] {
    if url.first() == Some(&b'/') {
        return url;
    }
    let last_delimiter = if dialect == Dialect::Google {
        b';'
    } else {
        b'/'
    };
    let delimiter = |from: usize| {
        let found = url[from..]
            .iter()
            .position(|&byte| matches!(byte, b'/' | b'?' | b'#') || byte == last_delimiter);
        found.map_or(url.len(), |at| from + at)
    };
    if url.starts_with(b"https://") {
        return &url[delimiter("https://".len())..];
    }
    let first = delimiter(0);
    let has_scheme = url[first.saturating_sub(1)..].starts_with(b"://");
    &url[if has_scheme {
        delimiter(first + 2)
    } else {
        first
    }..]
}

/// The text that a dialect compares patterns with: the path and query, with escapes in one form.
///
/// ```
/// use doorsign::{Dialect, robots::subject_of};
/// let url = "https://example.com/a/../%7eb/é?c#d";
/// assert_eq!(subject_of(url, Dialect::Standard), b"/~b/%C3%A9?c");
/// assert_eq!(subject_of(url, Dialect::Google), b"/a/../%7eb/%C3%A9?c");
/// ```
pub fn subject_of(url: impl AsRef<[u8]>, dialect: Dialect) -> Vec<u8> {
    let target = after_authority(url.as_ref(), dialect);
    let target = &target[..memchr::memchr(b'#', target).unwrap_or(target.len())];
    let mut text = Vec::with_capacity(target.len() + 16);
    if target.first() != Some(&b'/') {
        text.push(b'/');
    }
    let escapes = dialect.reading().escapes;
    normalise(target, escapes, Side::Url, &mut text);
    if escapes == Escapes::Normalise && text.windows(2).any(|pair| pair == b"/.") {
        text = without_dot_segments(&text);
    }
    text
}

/// RFC 3986, section 5.2.4.
fn without_dot_segments(text: &[u8]) -> Vec<u8> {
    let (path, query) = text.split_at(memchr::memchr(b'?', text).unwrap_or(text.len()));
    let mut out = Vec::with_capacity(text.len());
    let mut ends_in_dots = false;
    for segment in path[1..].split(|&byte| byte == b'/') {
        ends_in_dots = matches!(segment, b"." | b"..");
        if segment == b".." {
            out.truncate(memchr::memrchr(b'/', &out).unwrap_or(0));
        } else if !ends_in_dots {
            out.push(b'/');
            out.extend_from_slice(segment);
        }
    }
    out.extend(ends_in_dots.then_some(b'/'));
    out.extend_from_slice(query);
    out
}

/// Decodes `%3A` and `%2F` after the first `?` of normalised text; `None` if there are none.
///
/// `standard` compares this form of a URL with the patterns that have `:` or `/` in their own query.
///
/// ```
/// use doorsign::robots::decode_query_delimiters;
/// assert_eq!(decode_query_delimiters(b"/a%2F?to=b%3A%2F").unwrap(), b"/a%2F?to=b:/");
/// ```
pub fn decode_query_delimiters(text: &[u8]) -> Option<Vec<u8>> {
    let query = memchr::memchr(b'?', text)?;
    let (mut out, mut copied) = (Vec::new(), 0);
    for at in memchr::memchr_iter(b'%', &text[query..]).map(|at| query + at) {
        let meant = match text[at..] {
            [_, b'3', b'A', ..] => b':',
            [_, b'2', b'F', ..] => b'/',
            _ => continue,
        };
        out.extend_from_slice(&text[copied..at]);
        out.push(meant);
        copied = at + 3;
    }
    (copied > 0).then(|| [&out, &text[copied..]].concat())
}
