//! Whole sites, on the web or in a folder.

mod folder;
pub mod sitemaps;
mod source;
mod twins;

pub use folder::Folder;
pub use source::Source;
