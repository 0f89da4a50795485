//! A site's sitemaps as a whole: finding and walking them, and writing a set of them.

mod from_folder;
mod walk;
mod write;

pub use from_folder::Exclusion;
pub use walk::{Step, Trouble, Walk};
pub use write::{SitemapSet, Written};
