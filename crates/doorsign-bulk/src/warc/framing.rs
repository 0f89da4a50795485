//! Divides uncompressed bytes into WARC records, and finds the next one after damage.

use std::io::{self, Read};

use super::head::Head;

pub(super) const START: &[u8] = b"WARC/1.";
const MAX_HEAD_BYTES: usize = 1 << 16;
/// Of a longer block the rest is passed over. It is far more than is read of a robots.txt.
const MAX_BLOCK_BYTES: usize = 16 << 20;

pub(super) enum Frame<'a> {
    Whole { head: Head<'a>, block: &'a [u8] },
    Damaged(&'static str),
}

/// Keeps its buffer from one gzip member to the next.
#[derive(Default)]
pub(super) struct Framer {
    buffer: Vec<u8>,
    at: usize,
}

impl Framer {
    /// An error of the input ends the pass, and the record that was being read is not visited.
    pub fn each(&mut self, input: &mut impl Read, visit: &mut impl FnMut(Frame)) -> io::Result<()> {
        self.at = self.buffer.len();
        loop {
            while self
                .fill(input, 1)?
                .first()
                .is_some_and(u8::is_ascii_whitespace)
            {
                self.at += 1;
            }
            if self.at == self.buffer.len() {
                return Ok(());
            }
            match self.measure(input)? {
                Ok((head, block)) => {
                    let (head, rest) = self.buffer[self.at..].split_at(head);
                    visit(Frame::Whole {
                        head: Head(head),
                        block: &rest[..block],
                    });
                    self.at += head.len() + block;
                }
                Err(cause) => {
                    self.skip_to_next(input)?;
                    visit(Frame::Damaged(cause));
                }
            }
        }
    }

    /// At least so many unread bytes, unless the input ends first.
    fn fill(&mut self, input: &mut impl Read, wanted: usize) -> io::Result<&[u8]> {
        if self.buffer.len() - self.at < wanted {
            self.buffer.drain(..std::mem::take(&mut self.at));
            input
                .take((wanted - self.buffer.len()).max(1 << 13) as u64)
                .read_to_end(&mut self.buffer)?;
        }
        Ok(&self.buffer[self.at..])
    }

    /// The lengths of the next record's head and block.
    fn measure(
        &mut self,
        input: &mut impl Read,
    ) -> io::Result<Result<(usize, usize), &'static str>> {
        if !self.fill(input, START.len())?.starts_with(START) {
            return Ok(Err("it does not start as a WARC record"));
        }
        if Head::at_start(&self.buffer[self.at..]).is_none() {
            self.fill(input, MAX_HEAD_BYTES)?;
        }
        let lengths = Head::at_start(&self.buffer[self.at..]).and_then(|head| {
            Some((
                head.0.len(),
                head.field("content-length")?.parse::<u64>().ok()?,
            ))
        });
        let Some((head, length)) = lengths else {
            return Ok(Err("it has no Content-Length"));
        };
        let fields = &self.buffer[self.at + 1..self.at + head];
        if memchr::memmem::find_iter(fields, START).any(|at| {
            fields
                .get(at + START.len() + 1)
                .is_some_and(u8::is_ascii_whitespace)
        }) {
            return Ok(Err("its head is cut short by the next record"));
        }
        let block = length.min(MAX_BLOCK_BYTES as u64) as usize;
        let mut excess = length - block as u64;
        if excess > 0 && self.fill(input, head + block)?.len() >= head + block {
            let end = self.at + head + block;
            let held = excess.min((self.buffer.len() - end) as u64);
            self.buffer.drain(end..end + held as usize);
            excess -= held + io::copy(&mut input.take(excess - held), &mut io::sink())?;
        }
        // Reading past the end of a gzip member is what checks its sum.
        let after = self.fill(input, head + block + 16)?.get(head + block..);
        let ends_there =
            |after: &[u8]| after.starts_with(b"\r\n\r\n") || after.starts_with(b"\n\n");
        Ok(if excess == 0 && after.is_some_and(ends_there) {
            Ok((head, block))
        } else {
            Err("it does not end where its Content-Length says")
        })
    }

    fn skip_to_next(&mut self, input: &mut impl Read) -> io::Result<()> {
        self.at += 1;
        loop {
            let bytes = self.fill(input, MAX_HEAD_BYTES)?;
            let (found, length) = (memchr::memmem::find(bytes, START), bytes.len());
            if found.is_some() || length < MAX_HEAD_BYTES {
                self.at += found.unwrap_or(length);
                return Ok(());
            }
            self.at += length - START.len();
        }
    }
}
