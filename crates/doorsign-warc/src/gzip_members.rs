//! Reads a gzip file member by member.
//!
//! As a rule each record is a gzip member of its own, so damage to one need not cost any other.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use flate2::bufread::GzDecoder;

use crate::framing::Framer;
use crate::{Damage, ReadErrorCause, Record};

const GZIP_FIRST_BYTE: u8 = 0x1F;

/// Visits the records of every member, and returns the position where the last intact member ends.
pub(crate) fn read_all(
    mut file: BufReader<File>,
    visit: &mut impl FnMut(Result<Record<'_>, Damage>),
) -> Result<u64, ReadErrorCause> {
    let mut framer = Framer::default();
    // One decoder serves all members. A new one for each fragments the heap, which then grows to ten
    // times the memory in use.
    let mut decoder = GzDecoder::new(LentFile(None));
    let mut intact_end = 0;
    let mut member_start = 0;
    while !file.fill_buf()?.is_empty() {
        let mut has_visited_record = false;
        decoder.reset(LentFile(Some(file)));
        let result = framer.read_all(&mut decoder, &mut |record| {
            has_visited_record |= record.is_ok();
            visit(record);
        });
        let returned = decoder.reset(LentFile(None));
        file = returned.0.expect("the file was lent to the decoder above");

        match result {
            Ok(()) => intact_end = file.stream_position()?,
            // An error of the system says nothing about the file's contents.
            Err(error) if error.raw_os_error().is_some() => return Err(error.into()),
            // A member's checksum comes at its end, so the records already visited may be wrong.
            // That is not so if the member was only cut short.
            Err(error) if has_visited_record && error.kind() != io::ErrorKind::UnexpectedEof => {
                return Err(ReadErrorCause::Corrupt);
            }
            Err(_) => {
                // Further failures before the next intact member are false starts within the same
                // damage, so only the first is reported.
                if member_start == intact_end {
                    visit(Err(Damage::BadCompression));
                }
                seek_to_next_candidate(&mut file, member_start)?;
            }
        }
        member_start = file.stream_position()?;
    }
    Ok(intact_end)
}

/// Moves to the next byte after `failed_start` that could begin a member, or to the end of the file.
fn seek_to_next_candidate(file: &mut BufReader<File>, failed_start: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(failed_start + 1))?;
    file.skip_until(GZIP_FIRST_BYTE)?;
    if !file.fill_buf()?.is_empty() {
        // The byte that was found has been skipped too.
        file.seek_relative(-1)?;
    }
    Ok(())
}

/// The decoder's input, which is the file during a member and empty in between. The decoder can only
/// be reset by giving it another input.
struct LentFile(Option<BufReader<File>>);

impl Read for LentFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Some(file) => file.read(buffer),
            None => Ok(0),
        }
    }
}

impl BufRead for LentFile {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        match &mut self.0 {
            Some(file) => file.fill_buf(),
            None => Ok(&[]),
        }
    }

    fn consume(&mut self, length: usize) {
        if let Some(file) = &mut self.0 {
            file.consume(length);
        }
    }
}
