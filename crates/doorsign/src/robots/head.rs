//! The first 24 bytes of a URL or pattern, held as three machine words.
//!
//! Most patterns are shorter than that, so comparing two heads usually settles a match with no loop
//! and no branch. Words are little-endian: the first byte of a text is the lowest byte of its word.

use std::hint::select_unpredictable;

use wide::bytemuck::pod_read_unaligned;

pub(super) const WORD_BYTES: usize = size_of::<u64>();

/// The first [`Head::BYTES`] bytes of a text. Those past the end of a shorter text are arbitrary.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub words: [u64; 3],
}

impl Head {
    pub const BYTES: usize = 3 * WORD_BYTES;

    /// Loads the head from a buffer that has at least [`Self::BYTES`] bytes.
    #[inline(always)]
    pub fn load(buffer: &[u8]) -> Self {
        let words: [u64; 3] = pod_read_unaligned(&buffer[..Self::BYTES]);
        Self {
            words: words.map(u64::from_le),
        }
    }

    /// The head of a text of any length.
    ///
    /// A text that is shorter than a word is padded by repeating its last byte. The first word then
    /// holds no byte that the text lacks, so it can be searched in place of the text.
    #[inline(always)]
    pub fn of_text(text: &[u8]) -> Self {
        let Some(last_word_start) = text.len().checked_sub(WORD_BYTES) else {
            return Self {
                words: [padded_word(text); 3],
            };
        };
        // A word that would cross the end is read from further back and shifted into place.
        let words = [0, WORD_BYTES, 2 * WORD_BYTES].map(|wanted_start| {
            let start = branchless_min(wanted_start, last_word_start);
            let bytes_early = (wanted_start - start) as u32;
            word_at(text, start).wrapping_shr(8 * bytes_early)
        });
        Self { words }
    }

    /// A head in which the first `length` bytes are all ones and the rest are zero.
    #[inline(always)]
    pub fn mask(length: usize) -> Self {
        // Loading across the border between the two halves gives any number of leading ones.
        static ONES_THEN_ZEROS: [[u8; Head::BYTES]; 2] = [[0xFF; Head::BYTES], [0; Head::BYTES]];
        let start = Self::BYTES - branchless_min(length, Self::BYTES);
        Self::load(&ONES_THEN_ZEROS.as_flattened()[start..])
    }

    #[inline(always)]
    pub fn first_word(self) -> u64 {
        self.words[0]
    }

    /// The text's first byte, or zero if it is empty.
    #[inline(always)]
    pub fn first_byte(self) -> u8 {
        self.first_word() as u8
    }

    /// Whether two heads agree in their first `length` bytes, as far as a head reaches.
    #[inline(always)]
    pub fn agrees_with(self, other: Self, length: usize) -> bool {
        let mask = Self::mask(length);
        let mut differences = 0;
        for index in 0..self.words.len() {
            differences |= (self.words[index] ^ other.words[index]) & mask.words[index];
        }
        differences == 0
    }
}

#[inline(always)]
fn padded_word(text: &[u8]) -> u64 {
    let last = text.len().wrapping_sub(1);
    let bytes = std::array::from_fn(|position| {
        let byte = text.get(branchless_min(position, last));
        byte.copied().unwrap_or(0)
    });
    u64::from_le_bytes(bytes)
}

/// The eight bytes from `start` on.
#[inline(always)]
pub(super) fn word_at(bytes: &[u8], start: usize) -> u64 {
    u64::from_le(pod_read_unaligned(&bytes[start..start + WORD_BYTES]))
}

/// The lesser of two lengths that the processor cannot predict.
///
/// In a loop the compiler would turn a plain `min` into a branch, which is often mispredicted.
#[inline(always)]
pub(super) fn branchless_min(one: usize, other: usize) -> usize {
    select_unpredictable(one < other, one, other)
}
