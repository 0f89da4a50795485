//! Divides uncompressed bytes into WARC records, and finds the next one after damage.
//!
//! A record is a head, a block as long as the head's Content-Length says, and two line ends. The head
//! is a version line such as `WARC/1.1`, named fields, and an empty line.

use std::io::{self, Read};

use memchr::memmem;

use crate::head::{Fields, HeadCopy, head_length};
use crate::lookahead::Lookahead;
use crate::{Damage, Record};

const VERSION_PREFIX: &[u8] = b"WARC/1.";
const MAX_HEAD_BYTES: usize = 64 << 10;
/// The rest of a longer block is skipped, which bounds the memory that a record can take.
const MAX_BLOCK_BYTES: u64 = 16 << 20;
/// Reading this far past a block reaches the end of the record's gzip member. The decoder checks the
/// member's checksum there, so a corrupt record fails before it is visited.
const READ_PAST_BLOCK_BYTES: usize = 16;

/// Reads records from streams. It keeps its memory from one stream to the next, because a file can
/// have millions of gzip members.
#[derive(Default)]
pub(crate) struct Framer {
    lookahead: Lookahead,
    head_copy: HeadCopy,
}

#[derive(Debug, thiserror::Error)]
enum FramingError {
    #[error(transparent)]
    Damaged(#[from] Damage),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Framer {
    /// Visits every record of the input. If the input fails, the record being read is not visited.
    pub fn read_all(
        &mut self,
        input: &mut impl Read,
        visit: &mut impl FnMut(Result<Record<'_>, Damage>),
    ) -> io::Result<()> {
        self.lookahead.clear();
        while let Some(next_byte) = self.lookahead.fill(input, 1)?.first() {
            // Archivers differ in how many line ends they put between records.
            if next_byte.is_ascii_whitespace() {
                self.lookahead.consume(1);
                continue;
            }
            match self.visit_record(input, visit) {
                Ok(()) => {}
                Err(FramingError::Damaged(damage)) => {
                    self.skip_to_next_record(input)?;
                    visit(Err(damage));
                }
                Err(FramingError::Io(error)) => return Err(error),
            }
        }
        Ok(())
    }

    /// Visits and consumes the record that starts at the next byte. A damaged one is not consumed.
    fn visit_record(
        &mut self,
        input: &mut impl Read,
        visit: &mut impl FnMut(Result<Record<'_>, Damage>),
    ) -> Result<(), FramingError> {
        let head_length = read_head(&mut self.lookahead, input)?;
        let head = &self.lookahead.unread()[..head_length];
        if holds_another_version_line(head) {
            return Err(Damage::HeadCutShort.into());
        }
        self.head_copy.set(head);
        self.head_copy.blank_out_stray_bytes();
        let fields = self.head_copy.parse().map_err(|_| Damage::UnreadableHead)?;

        let content_length = content_length(&fields).ok_or(Damage::NoContentLength)?;
        let block_end = read_block(&mut self.lookahead, input, head_length, content_length)?;
        let block = &self.lookahead.unread()[head_length..block_end];
        visit(Ok(Record::new(fields, block)));
        self.lookahead.consume(block_end);
        Ok(())
    }

    /// Consumes bytes up to the next version line, or to the end of the input.
    fn skip_to_next_record(&mut self, input: &mut impl Read) -> io::Result<()> {
        // This steps past the start of the damaged record's own version line.
        self.lookahead.consume(1);
        loop {
            let bytes = self.lookahead.fill(input, MAX_HEAD_BYTES)?;
            let available = bytes.len();
            if let Some(start) = memmem::find(bytes, VERSION_PREFIX) {
                self.lookahead.consume(start);
                return Ok(());
            }
            let has_input_ended = available < MAX_HEAD_BYTES;
            if has_input_ended {
                self.lookahead.consume(available);
                return Ok(());
            }
            // The last few bytes stay, because they may be the start of a version line.
            self.lookahead.consume(available - VERSION_PREFIX.len());
        }
    }
}

/// Reads ahead to the end of the next record's head, and returns the head's length.
fn read_head(lookahead: &mut Lookahead, input: &mut impl Read) -> Result<usize, FramingError> {
    let bytes = lookahead.fill(input, VERSION_PREFIX.len())?;
    if !bytes.starts_with(VERSION_PREFIX) {
        return Err(Damage::NoVersionLine.into());
    }
    // Usually the whole head has been read already.
    if let Some(length) = head_length_within_limit(bytes) {
        return Ok(length);
    }
    let bytes = lookahead.fill(input, MAX_HEAD_BYTES)?;
    head_length_within_limit(bytes).ok_or(Damage::UnreadableHead.into())
}

fn head_length_within_limit(bytes: &[u8]) -> Option<usize> {
    head_length(&bytes[..bytes.len().min(MAX_HEAD_BYTES)])
}

/// Whether a record broke off within its head, which then runs on into the next record's. Read as one
/// head, the two could give one site's file to another site.
fn holds_another_version_line(head: &[u8]) -> bool {
    let rest = &head[1..];
    memmem::find_iter(rest, VERSION_PREFIX).any(|start| {
        // One digit and a line end follow in a version line, which is rarely so in a URL.
        let after_digit = rest.get(start + VERSION_PREFIX.len() + 1);
        after_digit.is_some_and(u8::is_ascii_whitespace)
    })
}

fn content_length(fields: &Fields) -> Option<u64> {
    fields.text("content-length")?.parse().ok()
}

/// Reads ahead past the block and checks that the record ends there. Returns the position in the
/// unread bytes where the block ends.
fn read_block(
    lookahead: &mut Lookahead,
    input: &mut impl Read,
    head_length: usize,
    content_length: u64,
) -> Result<usize, FramingError> {
    let kept_length = content_length.min(MAX_BLOCK_BYTES);
    let block_end = head_length + kept_length as usize;
    let excess = content_length - kept_length;
    if excess > 0 && !lookahead.discard_after(input, block_end, excess)? {
        return Err(Damage::WrongContentLength.into());
    }

    let bytes = lookahead.fill(input, block_end + READ_PAST_BLOCK_BYTES)?;
    let after_block = bytes.get(block_end..).unwrap_or_default();
    if after_block.starts_with(b"\r\n\r\n") || after_block.starts_with(b"\n\n") {
        Ok(block_end)
    } else {
        Err(Damage::WrongContentLength.into())
    }
}
