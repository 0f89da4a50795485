//! A 64-bit summary of the byte pairs in a text, taken in one pass.
//!
//! Each bit says "some byte of one class is followed by some byte of another". A pattern can match a URL only if
//! the URL has all the pattern's bits, and one more bit says whether the URL needs normalising at all.

use super::escape::is_plain;

/// The text holds a byte that some dialect rewrites.
pub(super) const NOT_PLAIN: u64 = 1 << 63;
/// The text holds `/.`, so perhaps a dot segment.
pub(super) const SLASH_DOT: u64 = 1 << 62;

const CLASSES: usize = 7;
/// Bytes rare enough in URLs to deserve a bit of their own.
const RARE: &[u8; 13] = b"?&=._-;,:zxqj";

const fn class(byte: usize) -> usize {
    (byte + (byte >> 5)) % CLASSES
}

/// For each byte, the bits that it can set as the first of a pair and as the second.
static BITS: [[u64; 2]; 256] = {
    let mut table = [[0; 2]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut first, mut second, mut index) = (NOT_PLAIN, 0, 0);
        // A star stands for any text, so it is part of no pair.
        while index < CLASSES && byte != b'*' as usize {
            first |= 1 << (class(byte) * CLASSES + index);
            second |= 1 << (index * CLASSES + class(byte));
            index += 1;
        }
        index = 0;
        while index < RARE.len() {
            first |= 1 << (CLASSES * CLASSES + index);
            second |= ((RARE[index] as usize == byte) as u64) << (CLASSES * CLASSES + index);
            index += 1;
        }
        first |= if byte == b'/' as usize { SLASH_DOT } else { 0 };
        second |= if byte == b'.' as usize { SLASH_DOT } else { 0 };
        second |= if is_plain(byte as u8) { 0 } else { NOT_PLAIN };
        table[byte] = [first, second];
        byte += 1;
    }
    table
};

/// The bits that need nothing of the byte before.
const SINGLES: u64 = NOT_PLAIN | ((1 << RARE.len()) - 1) << (CLASSES * CLASSES);

#[inline(always)]
fn of_text(text: &[u8]) -> u64 {
    let (mut signature, mut before) = (0, SINGLES);
    for &byte in text {
        let [first, second] = BITS[usize::from(byte)];
        signature |= before & second;
        before = first;
    }
    signature
}

/// The bits that any text which a pattern matches must have.
#[inline]
pub(super) fn of_pattern(pattern: &[u8]) -> u64 {
    of_text(pattern) & !NOT_PLAIN
}

/// Takes eight bytes at a step, the last step overlapping, so that the length costs one mispredicted branch.
#[inline(always)]
pub(super) fn of_url(text: &[u8], head: u64) -> u64 {
    let Some(last) = text.last_chunk::<8>() else {
        // Bits too many do no harm, and a letter is plain.
        return of_text(&(head | u64::from_le_bytes([b'a'; 8]) << (8 * text.len())).to_le_bytes());
    };
    let (mut signature, mut rest) = (of_text(last), text);
    while let Some(word) = rest.first_chunk::<8>().filter(|_| rest.len() > 8) {
        signature |= of_text(word);
        rest = &rest[7..];
    }
    signature
}
