//! Turns a URL into its *subject*: the path and query in comparable form, which patterns are matched with.
//!
//! [`subject_of`] builds the subject of any URL. Nearly every real URL already contains its subject
//! byte for byte, so [`Subject::borrow_from`] first tries to show that, and saves the copy.

use wide::{bytemuck, u64x4};

use super::dialect::{Dialect, Escapes};
use super::escape::{TextKind, is_plain, mark_unusual, normalise};
use super::head::{Head, WORD_BYTES, branchless_min, word_at};
use crate::window::{self, PlacedWindow, Window, equal};

/// Words that are tested for pairs of bytes start this far apart. They overlap by one byte, so
/// that every pair of neighbours lies within some word.
pub(super) const WORD_STRIDE: usize = WORD_BYTES - 1;
/// A window holds four such words.
const WINDOW_STRIDE: usize = 4 * WORD_STRIDE;

/// A URL's path and query in comparable form, prepared once for all the rules that it will meet.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub text: &'a [u8],
    pub head: Head,
}

impl<'a> Subject<'a> {
    /// Takes a text that is already in comparable form.
    #[inline(always)]
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            head: Head::of_text(text),
        }
    }

    /// The subject as a part of the URL itself, or `None` if the URL may need rewriting.
    #[inline(always)]
    pub fn borrow_from(url: &'a [u8], dialect: Dialect) -> Option<Self> {
        let subject = Self::new(after_authority(url, dialect));
        let is_comparable = subject.is_obviously_plain()
            || needs_no_rewriting(subject.text, dialect.spec().escapes);
        if is_comparable && subject.head.first_byte() == b'/' {
            Some(subject)
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn is_robots_txt(self) -> bool {
        // The first word is already in a register, and it rules out nearly every URL.
        self.head.first_word() == u64::from_le_bytes(*b"/robots.") && self.text == b"/robots.txt"
    }

    /// The quick test: the text has only plain bytes, and nothing that could end a dot segment.
    #[inline(always)]
    fn is_obviously_plain(self) -> bool {
        if self.text.ends_with(b".") {
            return false;
        }
        let Some(last_word_start) = self.text.len().checked_sub(WORD_BYTES) else {
            return mark_suspects([self.head.first_word(); 4]) == 0;
        };
        // Two windows are always tested, so that all URLs of up to 57 bytes take the same branches.
        let mut suspects = mark_suspects(self.words_from(0, last_word_start));
        suspects |= mark_suspects(self.words_from(WINDOW_STRIDE, last_word_start));
        let mut start = 2 * WINDOW_STRIDE;
        while start < last_word_start + WORD_STRIDE {
            suspects |= mark_suspects(self.words_from(start, last_word_start));
            start += WINDOW_STRIDE;
        }
        suspects == 0
    }

    /// Four overlapping words. The text's last word stands in for any that would cross its end.
    #[inline(always)]
    fn words_from(self, start: usize, last_word_start: usize) -> [u64; 4] {
        [0, 1, 2, 3].map(|index| {
            let word_start = branchless_min(start + index * WORD_STRIDE, last_word_start);
            word_at(self.text, word_start)
        })
    }
}

/// A mask of the bytes that are unusual, are a star, or are a dot before `/` or `?`.
#[inline(always)]
fn mark_suspects(words: [u64; 4]) -> u32 {
    let words = u64x4::from(words);
    let bytes: Window = bytemuck::cast(words);
    // Shifting each word by a byte puts every byte in the place of the one before it.
    let next_bytes: Window = bytemuck::cast(words >> 8);
    // `/` and `?` differ only in this bit.
    let before_delimiter = equal(next_bytes | Window::splat(0x10), b'?');
    let may_end_dot_segment = equal(bytes, b'.') & before_delimiter;
    (mark_unusual(bytes) | equal(bytes, b'*') | may_end_dot_segment).to_bitmask()
}

/// The closer test, which looks at each suspect byte. It passes `/caf%C3%A9` and `/~ann`.
#[inline(never)]
fn needs_no_rewriting(target: &[u8], escapes: Escapes) -> bool {
    for start in (0..target.len()).step_by(window::WIDTH) {
        let mut suspects = PlacedWindow::load(target, start)
            .mask(|bytes| mark_unusual(bytes) | equal(bytes, b'*') | equal(bytes, b'.'));
        while suspects != 0 {
            let position = start + suspects.trailing_zeros() as usize;
            if !is_surely_kept(target, position, escapes) {
                return false;
            }
            // This clears the lowest set bit.
            suspects &= suspects - 1;
        }
    }
    true
}

/// Whether the byte at a position is known to stay as it is in the comparable form.
#[inline(always)]
fn is_surely_kept(target: &[u8], position: usize, escapes: Escapes) -> bool {
    match target[position..] {
        // These are the common escapes: a byte that is not ASCII, in capitals, and the space.
        [
            b'%',
            b'8'..=b'9' | b'A'..=b'F',
            b'0'..=b'9' | b'A'..=b'F',
            ..,
        ]
        | [b'%', b'2', b'0', ..] => escapes != Escapes::DecodeAll,
        // After a slash, such a dot may start the segment `.` or `..`.
        [b'.'] | [b'.', b'.' | b'/' | b'?', ..] => !target[..position].ends_with(b"/"),
        _ => is_plain(target[position]),
    }
}

/// The path, query and fragment of a URL. A text that starts with `/` is taken whole.
///
/// `urls::UrlParts` does not serve here. This takes bytes that need not be UTF-8, accepts a URL with
/// no scheme, and ends the host at `;` for Google, as Google's matcher does.
#[inline(always)]
fn after_authority(url: &[u8], dialect: Dialect) -> &[u8] {
    if url.first() == Some(&b'/') {
        return url;
    }
    if url.starts_with(b"https://") {
        return &url[next_delimiter(url, "https://".len(), dialect)..];
    }
    // The first delimiter is either the first slash of `://` or the end of a host with no scheme.
    let first_delimiter = next_delimiter(url, 0, dialect);
    let has_scheme = url[first_delimiter.saturating_sub(1)..].starts_with(b"://");
    if has_scheme {
        &url[next_delimiter(url, first_delimiter + "//".len(), dialect)..]
    } else {
        &url[first_delimiter..]
    }
}

/// The first position from `start` on whose byte can end a host, or else the length of the URL.
#[inline(always)]
fn next_delimiter(url: &[u8], start: usize, dialect: Dialect) -> usize {
    // The other dialects repeat `/` here, so that the loop need not test the dialect.
    let extra_delimiter = if dialect == Dialect::Google {
        b';'
    } else {
        b'/'
    };
    let offset = url[start..]
        .iter()
        .position(|&byte| matches!(byte, b'/' | b'?' | b'#') || byte == extra_delimiter);
    offset.map_or(url.len(), |offset| start + offset)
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
    const ROOM_FOR_NEW_ESCAPES: usize = 16;

    let with_fragment = after_authority(url.as_ref(), dialect);
    let fragment_start = memchr::memchr(b'#', with_fragment).unwrap_or(with_fragment.len());
    let target = &with_fragment[..fragment_start];

    let mut subject = Vec::with_capacity(target.len() + ROOM_FOR_NEW_ESCAPES);
    if target.first() != Some(&b'/') {
        subject.push(b'/');
    }
    let escapes = dialect.spec().escapes;
    normalise(target, escapes, TextKind::Url, &mut subject);
    if escapes == Escapes::Normalise && subject.windows(2).any(|pair| pair == b"/.") {
        return without_dot_segments(&subject);
    }
    subject
}

/// Resolves `.` and `..` in a path that starts with `/`, as RFC 3986, section 5.2.4, lays down.
fn without_dot_segments(subject: &[u8]) -> Vec<u8> {
    let query_start = memchr::memchr(b'?', subject).unwrap_or(subject.len());
    let (path, query) = subject.split_at(query_start);
    let mut resolved = Vec::with_capacity(subject.len());
    for segment in path[1..].split(|&byte| byte == b'/') {
        match segment {
            b"." => {}
            b".." => {
                let parent_end = memchr::memrchr(b'/', &resolved).unwrap_or(0);
                resolved.truncate(parent_end);
            }
            _ => {
                resolved.push(b'/');
                resolved.extend_from_slice(segment);
            }
        }
    }
    // A final dot segment names a folder: `/a/b/..` is `/a/`.
    if path.ends_with(b"/.") || path.ends_with(b"/..") {
        resolved.push(b'/');
    }
    resolved.extend_from_slice(query);
    resolved
}
