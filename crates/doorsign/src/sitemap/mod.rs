//! Reads and writes sitemaps.
//!
//! [`Reader`] streams URL sets, indexes, text, RSS, Atom and ALIWEB's site.idx, gzipped or not. The content decides the format.
//! It recovers from what real files get wrong and reports each [`Fault`] with its position.
//!
//! ```
//! use doorsign::sitemap::{Item, Reader};
//!
//! let xml = r#"<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
//!   <url><loc>https://example.com/a</loc><lastmod>yesterday</lastmod></url>
//! </urlset>"#;
//! let items: Vec<Item> = Reader::new(xml.as_bytes(), None).collect();
//! assert!(matches!(&items[0], Item::Fault(fault) if fault.position.line == 2));
//! assert!(matches!(&items[1], Item::Url(entry) if entry.loc == "https://example.com/a" && entry.lastmod.is_none()));
//! ```

mod entry;
mod fault;
mod language;
mod reader;
mod scope;
mod vocabulary;
mod writer;

pub use entry::{Alternate, ChangeFrequency, Entry, News, Relationship, Restriction, Video};
pub use fault::{Fault, FaultKind, Position};
pub use language::is_language;
pub use reader::{Format, Item, Reader};
pub use scope::Scope;
pub use writer::{EntryError, File, Writer};

/// The most bytes of a sitemap, after decompression.
pub const MAX_BYTES: usize = 50 << 20;
/// The most entries that the protocol allows in a file.
pub const MAX_ENTRIES: usize = 50_000;
/// The longest URL that the protocol allows.
pub const MAX_URL_CHARACTERS: usize = 2048;
