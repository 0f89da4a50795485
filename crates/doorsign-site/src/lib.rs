#![doc = include_str!("../README.md")]

mod candidates;
mod folder;
mod service_pages;
mod sitemap_set;
mod table;

pub use candidates::{AddedFolder, Candidate, Exclusion};
pub use folder::{BuildFolder, FolderError, FolderPage};
pub use sitemap_set::{RefusedEntry, SitemapError, SitemapSet, WrittenSitemaps};
pub use table::{AddedTable, RowProblem};
