//! What a crawl needs from a store, in order to be resumed, revisited, searched or audited later.
//!
//! A store gives the crawl a [`StoredCrawl`] at the start, and then takes a [`Change`] for all that the crawl learns.

mod change;
mod page_record;
mod signs;
mod stored;
mod writer;

use std::convert::Infallible;
use std::sync::Arc;

pub use self::change::{Change, PageChange};
pub use self::page_record::{OuterDirectives, PageLinks, PageRecord};
pub use self::signs::{DirectivePlace, SavedAlternate, SavedDirective, SavedSignal, SavedSigns};
pub use self::stored::{StoredCrawl, StoredOrigin, StoredPage, StoredUrl};
pub(crate) use self::writer::{Output, run_writer};
use crate::FoundBy;

/// A URL's number. URLs are numbered from 1, in the order in which they were found, with no gaps.
pub type UrlId = u32;

/// How the crawl came to a URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    /// The kind of reference that led to it.
    pub found_by: FoundBy,
    /// The page, sitemap or robots.txt that holds the reference.
    pub found_on: Option<Arc<str>>,
    /// How many links it lies from a seed.
    pub depth: u32,
}

/// Keeps a crawl from one run to the next.
///
/// One thread calls `begin`, then `save` any number of times, then `commit`, and so on. An error ends the crawl.
pub trait Store: Send + 'static {
    /// Why the store failed.
    type Error: std::error::Error + Send + Sync + 'static;

    /// Reads what earlier runs left. It is called once, before anything is saved.
    fn load(&mut self) -> Result<StoredCrawl, Self::Error>;

    /// Whether pages should come with their text, which takes time to extract.
    fn keeps_text(&self) -> bool;

    /// Starts a group of changes that are kept all together or not at all.
    fn begin(&mut self) -> Result<(), Self::Error>;

    /// Saves one change.
    fn save(&mut self, change: &Change) -> Result<(), Self::Error>;

    /// Makes the group of changes last, even if the process is killed.
    fn commit(&mut self) -> Result<(), Self::Error>;
}

/// The store of a crawl that saves nothing.
pub(crate) struct NoStore;

impl Store for NoStore {
    type Error = Infallible;

    fn load(&mut self) -> Result<StoredCrawl, Infallible> {
        Ok(StoredCrawl::default())
    }

    fn keeps_text(&self) -> bool {
        false
    }

    fn begin(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn save(&mut self, _: &Change) -> Result<(), Infallible> {
        Ok(())
    }

    fn commit(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
