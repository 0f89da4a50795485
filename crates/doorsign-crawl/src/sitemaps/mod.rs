//! A site's sitemaps as a whole: finding them, walking their indexes, and listing their entries.

mod listing;
mod step;
mod walk;

pub use listing::{EntryKind, ListedEntry, ListingEvent, ListingSummary, list_file, list_site};
pub use step::{OpenedSitemap, SkipReason, Step};
pub use walk::Walk;
