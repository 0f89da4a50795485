//! Holds the bytes of a table that have been read but not yet handed out as rows.

use std::io::{self, Read};
use std::path::Path;

use super::error::TableError;
use crate::error::cannot_read;
use crate::{Input, display_name, open_text};

/// One read asks for this much, which makes it the usual size of a block.
const READ_BYTES: usize = 256 << 10;
const MAX_ROW_BYTES: usize = 64 << 20;

pub(super) struct InputBuffer {
    /// The file's name in messages.
    pub name: String,
    input: Input,
    pub pending: Vec<u8>,
    /// Whether the input has ended, so that `pending` is all that is left.
    pub is_complete: bool,
}

impl InputBuffer {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            name: display_name(path),
            input: open_text(path)?,
            pending: Vec::new(),
            is_complete: false,
        })
    }

    /// Appends more input to the pending bytes, which do not hold a whole row yet.
    pub fn read_more(&mut self) -> io::Result<()> {
        if self.pending.len() > MAX_ROW_BYTES {
            return Err(self.error(TableError::RowTooLong));
        }
        let read = if self.pending.len() > READ_BYTES {
            self.read_until_doubled()
        } else {
            self.read_once()
        };
        match read {
            Ok(length) => self.is_complete = length == 0,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(cannot_read(Path::new(&self.name), error)),
        }
        Ok(())
    }

    /// Takes only what is ready, so that the rows of a slow pipe are answered early.
    fn read_once(&mut self) -> io::Result<usize> {
        let old_length = self.pending.len();
        self.pending.resize(old_length + READ_BYTES, 0);
        let read = self.input.read(&mut self.pending[old_length..]);
        let added = *read.as_ref().unwrap_or(&0);
        self.pending.truncate(old_length + added);
        read
    }

    /// A long row is scanned again after each read, so doubling keeps the total work linear.
    fn read_until_doubled(&mut self) -> io::Result<usize> {
        let wanted = self.pending.len() as u64;
        self.input
            .by_ref()
            .take(wanted)
            .read_to_end(&mut self.pending)
    }

    /// Removes and returns the first `length` pending bytes. Only the few that remain are copied.
    pub fn take(&mut self, length: usize) -> Vec<u8> {
        let rest = self.pending.split_off(length);
        std::mem::replace(&mut self.pending, rest)
    }

    /// Adds the file's name to a problem with its content.
    pub fn error(&self, cause: TableError) -> io::Error {
        cannot_read(Path::new(&self.name), io::Error::other(cause))
    }
}
