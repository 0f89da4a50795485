//! 64-bit summaries of a text. A pattern can match a URL only if the URL's summary has all the pattern's bits.
//!
//! A prefix is summed up by its first bytes, and any other pattern by its pairs of bytes: each bit then says
//! "some byte of one class is followed by some byte of another".

use super::subject::Subject;
use crate::window::{Head, head_mask};

/// Two bits for each byte of the first word, one for each later byte, and their opposites; all within `length`.
#[inline(always)]
pub(super) fn of_prefix(head: Head, length: usize) -> u64 {
    let pack = |[first, second, third]: Head| {
        const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
        first & (3 * LOW_BITS) | (second & LOW_BITS) << 2 | (third & LOW_BITS) << 3
    };
    let (bits, within) = (
        pack(head.map(|word| word ^ word >> 2)),
        pack(head_mask(length)),
    );
    bits & within | (!bits & within) << 4
}

const CLASSES: usize = 7;
/// Bytes rare enough in URLs to deserve a bit of their own.
const RARE: &[u8; 15] = b"?&=._-;,:%zxqjw";

const fn class(byte: usize) -> usize {
    (byte + (byte >> 5)) % CLASSES
}

/// For each byte, the bits that it can set as the first of a pair and as the second.
static BITS: [[u64; 2]; 256] = {
    let mut table = [[0; 2]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut first, mut second, mut index) = (0, 0, 0);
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
        table[byte] = [first, second];
        byte += 1;
    }
    table
};

/// The bits that need nothing of the byte before.
const SINGLES: u64 = ((1 << RARE.len()) - 1) << (CLASSES * CLASSES);

#[inline(always)]
pub(super) fn of_pairs(text: &[u8]) -> u64 {
    let (mut signature, mut before) = (0, SINGLES);
    for &byte in text {
        let [first, second] = BITS[usize::from(byte)];
        signature |= before & second;
        before = first;
    }
    signature
}

/// Takes eight bytes at a step, the last step overlapping, so that the length costs one mispredicted branch.
#[inline(always)]
pub(super) fn of_url_pairs(Subject { text, head }: Subject) -> u64 {
    // Bits too many do no harm.
    let Some(last) = text.last_chunk::<8>() else {
        return of_pairs(&head[0].to_le_bytes());
    };
    let (mut signature, mut rest) = (of_pairs(last), text);
    while let Some(word) = rest.first_chunk::<8>().filter(|_| rest.len() > 8) {
        signature |= of_pairs(word);
        rest = &rest[7..];
    }
    signature
}
