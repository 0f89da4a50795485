//! A site's sitemaps as a whole: finding and walking them, and writing a set of them.

mod from_folder;
mod linting;
mod service_pages;
mod walk;
mod write;

pub use from_folder::Exclusion;
pub use linting::{Linting, lint_served_robots};
pub use walk::{SkipReason, Step, Walk};
pub use write::{SitemapSet, Written};
