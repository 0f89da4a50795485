//! Turns entries into sitemap files, split at the protocol's limits.

mod markup;

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use markup::Markup;
use url::Url;

use super::{Entry, MAX_BYTES, MAX_ENTRIES, MAX_URL_CHARACTERS};
use crate::date::Date;
use crate::urls::{is_http, without_fragment};

/// The room for entries in one file. The rest is more than the declaration and the root's tags take.
const MAX_ENTRY_BYTES: usize = MAX_BYTES - 512;

/// Why a [`Writer`] refuses an entry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EntryError {
    /// The entry's URL cannot be parsed.
    #[error("not a valid URL")]
    InvalidUrl(#[source] url::ParseError),
    /// The entry's URL has another scheme, or none.
    #[error("not an http or https URL, or a path")]
    NotHttp,
    /// The entry's URL is too long once it is percent-encoded.
    #[error("longer than the protocol's 2,048 characters")]
    UrlTooLong,
    /// The entry's priority is out of range.
    #[error("the priority is not from 0.0 to 1.0")]
    InvalidPriority,
    /// The entry would not fit in a file of its own.
    #[error("the entry alone is longer than the limit of 50 MiB")]
    TooLarge,
}

/// A finished file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct File {
    /// Its name within the folder that the writer was given.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// Writes `sitemap.xml` or, past 50,000 URLs or 50 MiB, `sitemap-1.xml` and so on with `sitemap.xml` as their index.
///
/// ```
/// use doorsign::sitemap::{Entry, Writer};
/// let mut writer = Writer::new(&"https://example.com/".parse().unwrap(), false);
/// assert_eq!(writer.add(&Entry::new("/é?a&b")), Ok(None));
/// let files = writer.finish();
/// assert_eq!(files[0].name, "sitemap.xml");
/// let xml = String::from_utf8_lossy(&files[0].bytes);
/// assert!(xml.contains("<loc>https://example.com/%C3%A9?a&amp;b</loc>"));
/// ```
#[derive(Debug)]
pub struct Writer {
    folder: Url,
    gzip: bool,
    /// The file that is being filled.
    part: Part,
    finished_parts: usize,
    /// The index's entry for each finished part.
    index: Markup,
}

/// The entries of one file.
#[derive(Debug, Default)]
struct Part {
    entries: Markup,
    entry_count: usize,
    newest_lastmod: Option<Date>,
}

impl Part {
    fn has_room_for(&self, entry: &Markup) -> bool {
        self.entry_count < MAX_ENTRIES && self.entries.len() + entry.len() <= MAX_ENTRY_BYTES
    }

    fn add(&mut self, entry: &Markup, lastmod: &Option<Date>) {
        self.entries.append(entry);
        self.entry_count += 1;
        let newest = self.newest_lastmod.as_ref().map(Date::timestamp);
        if lastmod.as_ref().map(Date::timestamp) > newest {
            self.newest_lastmod.clone_from(lastmod);
        }
    }
}

impl Writer {
    /// `folder` is the address under which the files will be served. With `gzip`, their names end in `.gz`.
    pub fn new(folder: &Url, gzip: bool) -> Self {
        let mut folder = folder.clone();
        let path_with_slash = format!("{}/", folder.path().trim_end_matches('/'));
        folder.set_path(&path_with_slash);
        Self {
            folder,
            gzip,
            part: Part::default(),
            finished_parts: 0,
            index: Markup::default(),
        }
    }

    /// An entry's URL as it will be written: absolute, percent-encoded, and without its fragment.
    pub fn address(&self, loc: &str) -> Result<Url, EntryError> {
        // Almost any text would resolve against the folder, so only an evident path is resolved.
        let is_path = loc.starts_with('/') && !loc.contains(char::is_control);
        let parsed = if is_path {
            self.folder.join(loc)
        } else {
            Url::parse(loc)
        };
        let url = match parsed {
            Ok(url) => without_fragment(url),
            Err(url::ParseError::RelativeUrlWithoutBase) => return Err(EntryError::NotHttp),
            Err(error) => return Err(EntryError::InvalidUrl(error)),
        };
        if !is_http(&url) {
            return Err(EntryError::NotHttp);
        }
        if url.as_str().len() >= MAX_URL_CHARACTERS {
            return Err(EntryError::UrlTooLong);
        }
        Ok(url)
    }

    /// Adds an entry. If it starts a new file, the full one is returned. A refused entry changes nothing.
    pub fn add(&mut self, entry: &Entry) -> Result<Option<File>, EntryError> {
        if let Some(priority) = entry.priority
            && !(0.0..=1.0).contains(&priority)
        {
            return Err(EntryError::InvalidPriority);
        }
        let url = self.address(&entry.loc)?;
        let markup = Markup::of_entry(&url, entry);
        if markup.len() > MAX_ENTRY_BYTES {
            return Err(EntryError::TooLarge);
        }
        let full_file = if self.part.has_room_for(&markup) {
            None
        } else {
            Some(self.finish_part())
        };
        self.part.add(&markup, &entry.lastmod);
        Ok(full_file)
    }

    /// Returns the remaining files. The last is the one to name in robots.txt.
    pub fn finish(mut self) -> Vec<File> {
        if self.finished_parts == 0 {
            return vec![self.file("sitemap", self.part.entries.to_document("urlset"))];
        }
        let last_part = self.finish_part();
        let index = self.file("sitemap", self.index.to_document("sitemapindex"));
        vec![last_part, index]
    }

    /// The address of one of the files.
    pub fn url_of(&self, name: &str) -> String {
        format!("{}{name}", &self.folder[..url::Position::AfterPath])
    }

    /// Turns the current part into a numbered file, lists that in the index, and starts an empty part.
    fn finish_part(&mut self) -> File {
        let part = std::mem::take(&mut self.part);
        self.finished_parts += 1;
        let stem = format!("sitemap-{}", self.finished_parts);
        let file = self.file(&stem, part.entries.to_document("urlset"));
        let url = self.url_of(&file.name);
        self.index.add_index_entry(&url, &part.newest_lastmod);
        file
    }

    fn file(&self, stem: &str, document: String) -> File {
        if self.gzip {
            File {
                name: format!("{stem}.xml.gz"),
                bytes: compress(document.as_bytes()).expect("writing to memory cannot fail"),
            }
        } else {
            File {
                name: format!("{stem}.xml"),
                bytes: document.into_bytes(),
            }
        }
    }
}

fn compress(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}
