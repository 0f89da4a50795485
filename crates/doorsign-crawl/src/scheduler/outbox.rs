//! Changes and events that wait for the writer thread. The crawl runs on while the disk is busy, up to a limit.

use crate::store::{Change, Output};
use crate::{Event, Visit};

/// This is about what a fast crawl brings in while SQLite makes one checkpoint.
const MAX_BYTES: usize = 16 << 20;
const ESTIMATED_BYTES_PER_LINK: usize = 100;

#[derive(Default)]
pub(super) struct Outbox {
    outputs: Vec<Output>,
    estimated_bytes: usize,
}

impl Outbox {
    /// Queues a change for the store. A visit in it is reported once it has been saved.
    pub fn save(&mut self, change: Change) {
        if let Change::Settled { visit, .. } = &change {
            self.estimated_bytes += content_bytes(visit);
        }
        self.push(Output::Change(change));
    }

    /// Queues an event for which there is nothing to save.
    pub fn report(&mut self, event: Event) {
        self.push(Output::Event(event));
    }

    fn push(&mut self, output: Output) {
        self.estimated_bytes += size_of::<Output>();
        self.outputs.push(output);
    }

    pub fn is_empty(&self) -> bool {
        self.outputs.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.estimated_bytes >= MAX_BYTES
    }

    pub fn take(&mut self) -> Vec<Output> {
        std::mem::take(self).outputs
    }
}

fn content_bytes(visit: &Visit) -> usize {
    let mut bytes = 0;
    if let Some(body) = &visit.body {
        bytes += body.len();
    }
    if let Some(page) = &visit.page {
        bytes += page.text.content.len();
        bytes += ESTIMATED_BYTES_PER_LINK * page.links().count();
    }
    bytes
}
