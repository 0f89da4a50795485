//! Whole sites, on the web or in a folder: a crawler that cannot be rude, its store, search, and sitemaps.
//!
//! ```
//! # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let server = doorsign_testkit::Server::files(&[("/", "<title>Home</title>")]);
//! # let seed = doorsign_gate::parse_url(&server.url("/"))?;
//! use doorsign_crawl::{Crawl, Event, Options, Source};
//! use doorsign_gate::Gate;
//! use futures_util::TryStreamExt;
//!
//! let gate = Gate::builder("ExampleBot/1.0").trust(&seed).build()?;
//! let mut crawl = Crawl::start(Source::Web(gate), vec![seed], Options::default())?;
//! while let Some(event) = crawl.try_next().await? {
//!     if let Event::Visit(visit) = event {
//!         assert_eq!(visit.page.unwrap().title.as_deref(), Some("Home"));
//!     }
//! }
//! # Ok(()) }
//! ```

pub mod audit;
mod crawl;
mod error;
mod event;
mod folder;
mod revisit;
mod route;
mod search;
pub mod sitemaps;
mod source;
mod store;

pub use crawl::{Control, Crawl, Options};
pub use error::CrawlError;
pub use event::{Event, FoundBy, Outcome, Stop, Summary, Visit};
pub use folder::Folder;
pub use search::{Hit, Index};
pub use source::Source;
