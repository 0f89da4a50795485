#![doc = include_str!("../README.md")]

mod crawl;
mod error;
mod event;
mod inspector;
mod options;
mod revisit;
mod scheduler;
pub mod sitemaps;
mod source;
pub mod store;
mod visit;
mod visit_code;

pub use crawl::{Control, Crawl};
pub use error::CrawlError;
pub use event::{Event, Stop, Summary};
pub use inspector::{FileFinding, Inspector, SitemapInspector};
pub use options::Options;
pub use source::{FolderSource, Source, identifies};
pub use visit::{FoundBy, Outcome, Visit, VisitReport};
pub use visit_code::VisitCode;
