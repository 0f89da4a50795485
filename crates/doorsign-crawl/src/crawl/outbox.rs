//! The writes that wait for the store. The crawl runs on while the store waits for the disk, up to a limit.

use crate::store::Write;

/// About what a fast crawl brings in during one of SQLite's checkpoints.
const MOST_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Outbox {
    writes: Vec<Write>,
    bytes: usize,
}

impl Outbox {
    pub fn push(&mut self, write: Write) {
        self.bytes += size_of::<Write>();
        if let Write::Settled(_, visit, ..) = &write {
            self.bytes += visit.body.as_ref().map_or(0, Vec::len);
            self.bytes += visit.page.as_ref().map_or(0, |page| {
                page.text.content.len() + 100 * page.links().count()
            });
        }
        self.writes.push(write);
    }

    pub fn is_empty(&self) -> bool {
        self.writes.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= MOST_BYTES
    }

    pub fn take(&mut self) -> Vec<Write> {
        std::mem::take(self).writes
    }
}
