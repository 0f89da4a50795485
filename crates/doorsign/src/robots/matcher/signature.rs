//! 64-bit summaries of patterns and URLs, which rule out most matches with a single `&`.
//!
//! Each bit states a fact about a text. A pattern's signature holds facts that are true of every
//! URL that it matches, so it can match only if the URL's signature has all of its bits. The reverse
//! does not hold, and a rule that passes is still compared in full. A URL's signature may therefore
//! have bits too many, but never too few.
//!
//! # Prefix signatures
//!
//! A prefix pattern is summed up by its first 24 bytes. Each byte is hashed to two bits, which are
//! the lowest of `byte ^ byte >> 2`. Byte `n` of the signature then holds:
//!
//! | Bits | Content |
//! |------|---------|
//! | 0–1  | both hash bits of the text's byte `n` |
//! | 2    | the low hash bit of byte `n + 8` |
//! | 3    | the low hash bit of byte `n + 16` |
//! | 4–7  | bits 0–3, inverted |
//!
//! The test can only demand that a bit is set, so the inverted copy is what demands that a hash bit
//! is clear. Past the end of the prefix both copies are zero, which demands nothing:
//!
//! ```text
//!               byte 0       byte 1       byte 2
//! pattern /a    0011 0000    0010 0001    0000 0000
//! URL /ab       ..11 ..00    ..10 ..01    ..01 ..10    has every bit of the pattern
//! URL /b        ..11 ..00    ..01 ..10    .... ....    lacks both bits in byte 1
//! ```
//!
//! # Pair signatures
//!
//! The literal pieces of any other pattern may stand anywhere in the URL, so its facts must not
//! depend on a position. The bytes are divided into seven classes:
//!
//! | Bits  | Meaning |
//! |-------|---------|
//! | 0–48  | Bit `7 * a + b` says that a byte of class `a` is directly followed by one of class `b`. |
//! | 49–63 | Each bit says that one of the 15 [`RARE_BYTES`] occurs. |
//!
//! The pattern `/*.php$` has the bits of the pairs `.p`, `ph` and `hp`, and that of the rare byte
//! `.`. No pair includes the star. The URL `/about` has no dot, so it is ruled out.

use crate::robots::head::{Head, WORD_BYTES};
use crate::robots::subject::{Subject, WORD_STRIDE};

/// The prefix signature of the first `length` bytes of a text.
#[inline(always)]
pub(super) fn of_prefix(head: Head, length: usize) -> u64 {
    let hashes = pack_low_bits(head.words.map(|word| word ^ word >> 2));
    let within_prefix = pack_low_bits(Head::mask(length).words);
    let set_bits = hashes & within_prefix;
    let clear_bits = !hashes & within_prefix;
    set_bits | clear_bits << 4
}

/// The prefix signature of a URL. The arbitrary bytes past the end of a short one only add bits.
#[inline(always)]
pub(super) fn of_subject_prefix(subject: Subject) -> u64 {
    of_prefix(subject.head, Head::BYTES)
}

/// Gathers two bits from each byte of the first word and one from each later byte, as bits 0–3.
#[inline(always)]
fn pack_low_bits([first, second, third]: [u64; 3]) -> u64 {
    const ONE_BIT_PER_BYTE: u64 = u64::from_le_bytes([0b01; WORD_BYTES]);
    const TWO_BITS_PER_BYTE: u64 = u64::from_le_bytes([0b11; WORD_BYTES]);
    (first & TWO_BITS_PER_BYTE) | (second & ONE_BIT_PER_BYTE) << 2 | (third & ONE_BIT_PER_BYTE) << 3
}

const CLASSES: usize = 7;
/// These bytes are rare enough in URLs to deserve a bit of their own.
const RARE_BYTES: &[u8; 15] = b"?&=._-;,:%zxqjw";
const FIRST_RARE_BIT: usize = CLASSES * CLASSES;
const ALL_RARE_BITS: u64 = u64::MAX << FIRST_RARE_BIT;

/// The bits that a byte can contribute to a pair signature.
///
/// Think of bits 0–48 as a grid of seven rows and seven columns. The first byte of a pair selects
/// a row and the second a column, so `&` leaves the one bit where they cross. Every byte also has
/// all the rare bits in `as_first`, which lets the rare bit of the byte after it through.
#[derive(Clone, Copy)]
struct PairBits {
    as_first: u64,
    as_second: u64,
}

impl PairBits {
    const NONE: Self = Self {
        as_first: ALL_RARE_BITS,
        as_second: 0,
    };

    const fn of(byte: u8) -> Self {
        let mut bits = Self::NONE;
        // A star stands for any text, so it is part of no pair.
        if byte == b'*' {
            return bits;
        }
        let class = (byte as usize + (byte as usize >> 5)) % CLASSES;
        let mut other_class = 0;
        while other_class < CLASSES {
            bits.as_first |= 1 << (class * CLASSES + other_class);
            bits.as_second |= 1 << (other_class * CLASSES + class);
            other_class += 1;
        }
        let mut index = 0;
        while index < RARE_BYTES.len() {
            if RARE_BYTES[index] == byte {
                bits.as_second |= 1 << (FIRST_RARE_BIT + index);
            }
            index += 1;
        }
        bits
    }
}

static PAIR_BITS: [PairBits; 256] = {
    let mut table = [PairBits::NONE; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = PairBits::of(byte as u8);
        byte += 1;
    }
    table
};

/// The pair signature of a text.
#[inline(always)]
pub(super) fn of_pairs(text: &[u8]) -> u64 {
    let mut signature = 0;
    let mut previous = PairBits::NONE;
    for &byte in text {
        let current = PAIR_BITS[usize::from(byte)];
        signature |= previous.as_first & current.as_second;
        previous = current;
    }
    signature
}

/// The pair signature of a URL.
///
/// This reads overlapping words rather than single bytes. The loop over a word is unrolled, so the
/// URL's length costs only one mispredicted branch.
#[inline(always)]
pub(super) fn of_subject_pairs(subject: Subject) -> u64 {
    let Some(last_word) = subject.text.last_chunk::<WORD_BYTES>() else {
        // The padding of a short text only adds bits.
        return of_pairs(&subject.head.first_word().to_le_bytes());
    };
    let mut signature = of_pairs(last_word);
    let mut rest = subject.text;
    while rest.len() > WORD_BYTES {
        signature |= of_pairs(&rest[..WORD_BYTES]);
        rest = &rest[WORD_STRIDE..];
    }
    signature
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has_all_bits(subject: u64, pattern: u64) -> bool {
        pattern & !subject == 0
    }

    #[test]
    fn the_documented_prefix_example() {
        let pattern = of_prefix(Head::of_text(b"/a"), 2);
        assert_eq!(pattern.to_le_bytes()[..3], [0b0011_0000, 0b0010_0001, 0]);
        assert!(has_all_bits(
            of_subject_prefix(Subject::new(b"/ab")),
            pattern
        ));
        assert!(!has_all_bits(
            of_subject_prefix(Subject::new(b"/b")),
            pattern
        ));
    }

    #[test]
    fn the_documented_pair_example() {
        let pattern = of_pairs(b"/*.php");
        assert_eq!(pattern, of_pairs(b".p") | of_pairs(b"ph") | of_pairs(b"hp"));
        assert!(has_all_bits(
            of_subject_pairs(Subject::new(b"/shop/index.php")),
            pattern
        ));
        assert!(!has_all_bits(
            of_subject_pairs(Subject::new(b"/about")),
            pattern
        ));
    }
}
