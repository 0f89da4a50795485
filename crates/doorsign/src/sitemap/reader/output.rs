//! The queue into which every format's parser puts its entries and faults.

use std::collections::VecDeque;

use url::Url;

use super::window::InputError;
use crate::sitemap::{Entry, Fault, FaultKind, Format, Item, MAX_ENTRIES, Position};

/// Faults are dropped while this many items are waiting, so that a hostile file cannot fill memory.
const MAX_QUEUED_ITEMS: usize = 20_000;

/// The items that have been found and not yet handed out, and what is known of the file as a whole.
#[derive(Default)]
pub(super) struct Output {
    pub items: VecDeque<Item>,
    pub format: Option<Format>,
    /// The address against which relative URLs are resolved.
    pub base: Option<Url>,
    /// Whether a fatal fault has ended the reading.
    pub is_stopped: bool,
    /// The start of the last valid URL, such as `https://example.com/`. See [`Self::parse_url`].
    pub last_valid_root: String,
    entry_count: usize,
}

impl Output {
    pub fn new(base: Option<Url>) -> Self {
        Self {
            base,
            ..Self::default()
        }
    }

    /// Whether the file is a URL set or an index, to which the protocol's schema applies.
    pub fn is_sitemap_xml(&self) -> bool {
        matches!(self.format, Some(Format::UrlSet | Format::Index))
    }

    #[cold]
    pub fn add_fault(&mut self, kind: FaultKind, position: Position, message: impl Into<String>) {
        if kind.is_fatal() {
            self.is_stopped = true;
        } else if self.items.len() >= MAX_QUEUED_ITEMS {
            return;
        }
        self.items.push_back(Item::Fault(Fault {
            kind,
            message: message.into(),
            position,
        }));
    }

    #[inline]
    pub fn add_page(&mut self, entry: Entry) {
        self.count_entry(entry.position);
        self.items.push_back(Item::Url(entry));
    }

    pub fn add_sitemap(&mut self, entry: Entry) {
        self.count_entry(entry.position);
        self.items.push_back(Item::Sitemap(entry));
    }

    #[inline]
    fn count_entry(&mut self, position: Position) {
        self.entry_count += 1;
        if self.entry_count == MAX_ENTRIES + 1 {
            let message =
                "the file has more than 50,000 entries, and search engines may refuse the rest";
            self.add_fault(FaultKind::TooManyEntries, position, message);
        }
    }

    /// Adds the fault, if any, that only the end of the file can show.
    pub fn finish(&mut self, error: Option<InputError>, end: Position) {
        if self.is_stopped {
            return;
        }
        if let Some(error) = error {
            self.add_fault(error.kind(), end, error.to_string());
        } else if self.format.is_none() {
            let message = "this is not a sitemap: it holds no URL set, index, feed or list of URLs";
            self.add_fault(FaultKind::NotASitemap, Position::START, message);
        } else if self.entry_count == 0 {
            self.add_fault(
                FaultKind::Empty,
                Position::START,
                "the sitemap has no entries",
            );
        }
    }
}
