//! A buffer of bytes that have been read from a stream but not yet used.

use std::io::{self, Read};

/// Reading less than this at a time would mean several calls for one small record.
const MIN_READ_BYTES: usize = 8 << 10;

/// Unlike a `BufReader`, this can look any distance ahead. That lets a record's end be checked before
/// any of it is consumed, so that the search for the next record can start inside a damaged one.
#[derive(Default)]
pub(crate) struct Lookahead {
    bytes: Vec<u8>,
    /// The bytes before this position have been consumed.
    position: usize,
}

impl Lookahead {
    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.position..]
    }

    pub fn consume(&mut self, length: usize) {
        self.position += length;
    }

    /// Forgets the bytes, but keeps their memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.position = 0;
    }

    /// Returns the unread bytes, after reading until there are at least `wanted` or the input ends.
    pub fn fill(&mut self, input: &mut impl Read, wanted: usize) -> io::Result<&[u8]> {
        let available = self.unread().len();
        if available < wanted {
            self.bytes.drain(..self.position);
            self.position = 0;
            let length = (wanted - available).max(MIN_READ_BYTES);
            input.take(length as u64).read_to_end(&mut self.bytes)?;
        }
        Ok(self.unread())
    }

    /// Keeps the first `kept` unread bytes, and drops the `length` bytes that follow them without ever
    /// holding them all. Returns `false` if the input ends first.
    pub fn discard_after(
        &mut self,
        input: &mut impl Read,
        kept: usize,
        length: u64,
    ) -> io::Result<bool> {
        let available = self.fill(input, kept)?.len();
        if available < kept {
            return Ok(false);
        }
        let buffered = length.min((available - kept) as u64);
        let start = self.position + kept;
        self.bytes.drain(start..start + buffered as usize);

        let remaining = length - buffered;
        let skipped = io::copy(&mut input.take(remaining), &mut io::sink())?;
        Ok(skipped == remaining)
    }
}
