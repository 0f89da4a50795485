//! Brings the percent-escapes of patterns and URLs to one form.

use std::borrow::Cow;

use super::dialect::Escapes;
use crate::window::{self, Window, below, equal};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Pattern,
    Url,
}

pub(super) const fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'~')
}

/// Bytes that no dialect rewrites. `*` and `$` are reserved too, but are not among them.
const fn is_plain(byte: u8) -> bool {
    is_unreserved(byte)
        || matches!(
            byte,
            b':' | b'/' | b'?' | b'[' | b']' | b'@' | b'!' | b'&'
                ..=b')' | b'+' | b',' | b';' | b'='
        )
}

/// Marks each byte that is not plain, but for `*`, and the plain `!`, `[`, `]` and `~` too.
#[inline(always)]
pub(super) fn unusual(bytes: Window) -> Window {
    let (one, set) = (Window::splat(1), |bit| bytes | Window::splat(bit));
    // Adding one wraps DEL round. Setting a bit folds `<` into `>`, and `\` and `^` in among `{|}~`.
    below(bytes + one, b'&' + 1)
        | equal(set(2), b'>')
        | equal(bytes, b'`')
        | (set(0x20) + one).simd_gt(Window::splat(b'{' as i8))
}

const PLAIN: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = is_plain(byte as u8);
        byte += 1;
    }
    table
};

fn escaped_byte(bytes: &[u8]) -> Option<u8> {
    let [b'%', high, low, ..] = *bytes else {
        return None;
    };
    Some((char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8)
}

fn push_escape(out: &mut Vec<u8>, byte: u8) {
    const HEX: &[u8; 16] = b"0123456789ABCDEF";
    out.extend_from_slice(&[
        b'%',
        HEX[usize::from(byte >> 4)],
        HEX[usize::from(byte & 15)],
    ]);
}

/// Appends `bytes` to `out` in the form in which they are compared.
pub(super) fn normalise(mut bytes: &[u8], escapes: Escapes, side: Side, out: &mut Vec<u8>) {
    loop {
        let plain = bytes
            .iter()
            .take_while(|&&byte| PLAIN[usize::from(byte)])
            .count();
        out.extend_from_slice(&bytes[..plain]);
        bytes = &bytes[plain..];
        let Some(&byte) = bytes.first() else { return };
        match (escaped_byte(bytes), escapes, side) {
            (None, ..) | (_, Escapes::EncodeOnly, Side::Url) => {
                let keep = match (escapes, side) {
                    (Escapes::DecodeAll, _) => true,
                    (Escapes::EncodeOnly, Side::Pattern) => byte.is_ascii(),
                    (Escapes::EncodeOnly, Side::Url) => byte.is_ascii_graphic(),
                    (Escapes::Normalise, Side::Pattern) => {
                        matches!(bytes, [b'%' | b'*', ..] | [b'$'])
                    }
                    (Escapes::Normalise, Side::Url) => byte == b'%',
                };
                if keep {
                    out.push(byte)
                } else {
                    push_escape(out, byte)
                }
                bytes = &bytes[1..];
            }
            (Some(meant), ..) => {
                let decode = match escapes {
                    Escapes::Normalise => is_unreserved(meant),
                    Escapes::EncodeOnly => false,
                    Escapes::DecodeAll => meant != b'/',
                };
                if decode {
                    out.push(meant)
                } else {
                    push_escape(out, meant)
                }
                bytes = &bytes[3..];
            }
        }
    }
}

/// Whether a URL has no dot segment, and all in it that is not plain is escapes that stay, as in `/caf%C3%A9`.
#[inline(never)]
pub(super) fn is_settled(url: &[u8], escapes: Escapes) -> bool {
    (0..url.len()).step_by(window::WIDTH).all(|start| {
        let (bytes, shift) = window::load(url, start);
        let mut marked =
            (unusual(bytes) | equal(bytes, b'*') | equal(bytes, b'.')).to_bitmask() >> shift;
        while marked != 0 {
            let at = start + marked.trailing_zeros() as usize;
            let stays = match url[at..] {
                [
                    b'%',
                    b'8'..=b'9' | b'A'..=b'F',
                    b'0'..=b'9' | b'A'..=b'F',
                    ..,
                ]
                | [b'%', b'2', b'0', ..] => escapes != Escapes::DecodeAll,
                [b'.'] | [b'.', b'.' | b'/' | b'?', ..] => !url[..at].ends_with(b"/"),
                _ => PLAIN[usize::from(url[at])],
            };
            if !stays {
                return false;
            }
            marked &= marked - 1;
        }
        true
    })
}

/// A URL's path and query with their escapes in the form of the `standard` dialect.
pub(crate) fn normalise_escapes(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| PLAIN[usize::from(byte)]) {
        return Cow::Borrowed(text);
    }
    let mut normalised = Vec::with_capacity(text.len());
    normalise(
        text.as_bytes(),
        Escapes::Normalise,
        Side::Url,
        &mut normalised,
    );
    Cow::Owned(String::from_utf8(normalised).expect("every byte that is not ASCII was escaped"))
}
